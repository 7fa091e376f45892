"""`wulin mail send`."""

import io
import secrets
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from wulin.files import read_text
from wulin.local.system import DataOption, running_system
from wulin.options import JsonOption
from wulin.printing import say, say_json
from wulin_letters.addresses import DESIGNER, player_address
from wulin_letters.formatting import as_plain
from wulin_letters.mime import without_controls
from wulin_letters.reading import MAX_BODY_BYTES, typed_letter
from wulin_mail.lookups import wait_for_replies
from wulin_runtime.link import connect
from wulin_schemas.delivery import ListReplies, ReceivedReply
from wulin_schemas.inbox import PostLetter
from wulin_schemas.problems import Refusal
from wulin_text.utf8 import expecting_utf8


async def send(
    to: str,
    text: str | None = None,
    /,
    *,
    sender: Annotated[str, Parameter(name="--from")] = DESIGNER,
    subject: str = "",
    attach: Path | None = None,
    wait: float = 120,
    json: JsonOption = False,
    data: DataOption = None,
) -> None:
    """Write to a character as any player, and print the reply. It is also mailed as usual.

    Parameters
    ----------
    to
        The character: `jack`, or the whole address.
    text
        The letter. Default: standard input.
    sender
        The player's address.
    subject
        The subject.
    attach
        A fighter's .js file, for a duel.
    wait
        Seconds to wait for the reply. 0 only posts the letter.
    """
    environment = running_system(data)
    if text is None:
        with expecting_utf8("The letter"):
            text = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig").read(MAX_BODY_BYTES)
    script = read_text(attach) if attach else None
    request = PostLetter(
        address=player_address(sender),
        character=to,
        letter=typed_letter(text, subject, script),
        script=script,
        idempotency_key=secrets.token_hex(16),
    )
    async with connect(environment) as link:
        number = (await link.bus.ask(request)).number
        query = ListReplies(address=request.address, answering=number)
        replies = await wait_for_replies(link.bus, query, wait) if wait > 0 else ()
    if json:
        say_json({"number": number, "replies": replies})
    else:
        say("\n\n".join(map(_shown, replies)) or f"Letter {number} is posted.")
    if wait > 0 and not replies:
        look = f"`wulin player show {request.address}` says what became of the letter."
        raise Refusal("no_reply_yet", f"No reply came in {wait:g} s. {look}")


def _shown(reply: ReceivedReply) -> str:
    text = f"{reply.sender_name}:\n\n{as_plain(reply.text)}\n\n-- \n{reply.status}"
    return without_controls(text).rstrip()
