"""`wulin mail undelivered`, `resend`, `give-up`, `stopped` and `resume`."""

import sys

from wulin.client import Client
from wulin.options import JsonOption
from wulin.printing import say, say_json, say_table
from wulin.story.operator import DataOption, operator_client
from wulin_letters.delivery import parts_of
from wulin_schemas.conversation import PlayerAddress
from wulin_schemas.delivery import LetterId, StoppedPage, UndeliveredLetter, UndeliveredPage
from wulin_schemas.ids import is_id
from wulin_schemas.inbox import Resumed
from wulin_schemas.problems import Refusal, Unavailable

_MAIL = "/operator/mail"


async def undelivered(*, data: DataOption = None, json: JsonOption = False) -> None:
    """List replies that have not arrived. A kept one goes by itself; resend the others."""
    async with operator_client(data) as client:
        letters = await _undelivered(client)
    if json:
        return say_json({"letters": letters})
    if not letters:
        return say("No reply is kept, failed or withheld.")
    rows = (
        (e.id, e.address, f"{e.time:%Y-%m-%d %H:%M}", e.status, e.reason, e.smtp_code or "")
        for e in letters
    )
    return say_table(["Id", "To", "Since", "Status", "Why", "Code"], rows)


async def resend(*ids: str, all: bool = False, data: DataOption = None) -> None:
    """Send failed or withheld replies again, each player's in order.

    Parameters
    ----------
    ids
        Ids from `wulin mail undelivered`.
    all
        Every failed reply, except to stopped addresses.
    """
    if all == bool(ids):
        raise Refusal("bad_arguments", "Give ids from `wulin mail undelivered`, or --all.")
    async with operator_client(data) as client:
        if all:
            ids = tuple(each.id for each in await _undelivered(client) if each.status == "failed")
        refusals = [await _resend(client, id) for id in sorted(set(ids), key=parts_of)]
    say(f"{refusals.count(None)} of {len(refusals)} are being sent again.")
    if any(code and not (all and code == "mail_stopped") for code in refusals):
        sys.exit(1)


async def give_up(id: str, /, *, data: DataOption = None) -> None:
    """Stop trying a kept reply, so that the player's later ones can go. It can still be resent."""
    async with operator_client(data) as client:
        await client.call("POST", f"{_path_of(id)}/give-up", LetterId)
    say(f"{id} is listed as failed, and is not tried again.")


async def stopped(*, data: DataOption = None, json: JsonOption = False) -> None:
    """List addresses that get no mail: they asked, bounced or complained."""
    async with operator_client(data) as client:
        pages = client.pages(f"{_MAIL}/stopped", StoppedPage)
        addresses = [each async for page in pages for each in page.addresses]
    if json:
        return say_json({"addresses": addresses})
    if not addresses:
        return say("No address is stopped.")
    rows = ((each.address, f"{each.time:%Y-%m-%d %H:%M}", each.reason) for each in addresses)
    return say_table(["Address", "Since", "Why"], rows)


async def resume(address: str, /, *, data: DataOption = None) -> None:
    """Write to a stopped address again. Replies that were withheld need `wulin mail resend`."""
    async with operator_client(data) as client:
        answer = await client.call(
            "POST", f"{_MAIL}/resume", Resumed, PlayerAddress(address=address)
        )
    say(f"{address} gets mail again." if answer.was_stopped else f"{address} was not stopped.")


async def _undelivered(client: Client) -> list[UndeliveredLetter]:
    pages = client.pages(f"{_MAIL}/undelivered", UndeliveredPage)
    return [each async for page in pages for each in page.letters]


def _path_of(id: str) -> str:
    if not is_id(id):
        raise Refusal("unknown_letter", "That is not an id from `wulin mail undelivered`.")
    return f"{_MAIL}/undelivered/{id}"


async def _resend(client: Client, id: str) -> str | None:
    """The code of the refusal, if there is one. It does not hold up the other letters."""
    try:
        await client.call("POST", f"{_path_of(id)}/resend", LetterId)
    except Unavailable:
        raise
    except Refusal as refusal:
        say(f"{id}: {refusal}")
        return refusal.code
    return None
