"""`wulin tournament list`, `show`, `enter` and `withdraw`."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter
from msgspec.structs import replace

from wulin.client import DEFAULT_SERVER, Client
from wulin.fighting.sending import blaming_file, require_token
from wulin.options import Flag, JsonOption, ServerOption, TokenOption
from wulin.printing import say, say_json, say_lines, say_table
from wulin.tournaments.name_lists import names_by_invitation
from wulin_client.tournaments import Tournaments
from wulin_sandbox.source import read_code
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.tournament_views import EntryReceipt, TournamentView
from wulin_text import tournaments as words

TournamentId = Annotated[str, Parameter(help="Its id, or the link to its page.")]

_WAIT_S = 60
_OUTAGE_PAUSE_S = 2
_ELSEWHERE = ("unreachable", "bad_reply", "unknown_tournament", "bad_token")


async def list_(*, server: ServerOption = DEFAULT_SERVER, json: JsonOption = False) -> None:
    """List a server's tournaments, newest first."""
    async with Client(server) as client:
        page = await Tournaments(client).page()
        listed = page.tournaments
        while page.next:
            page = await Tournaments(client).page(before=page.next)
            listed += page.tournaments
    if json:
        return say_json({"tournaments": listed})
    if not listed:
        return say(words.list_brief(page))
    rows = [(each.id, each.name, each.entry_count, words.phase(each)) for each in listed]
    return say_table(["Id", "Name", "Entries", "Status"], rows)


async def show(
    tournament: TournamentId,
    /,
    *,
    wait: Flag = False,
    codes: Annotated[tuple[Path, ...], Parameter(negative=(), show_default=False)] = (),
    server: ServerOption = DEFAULT_SERVER,
    json: JsonOption = False,
) -> None:
    """Show a tournament's entries, or its progress and standings.

    Parameters
    ----------
    wait
        First wait for its end.
    codes
        A file that `open` or `invite` wrote. It shows whose each entry is, and who has none.
    """
    link, tournament = tournament, id_in(tournament)
    people = {
        n: name for path in codes for n, name in names_by_invitation(path, tournament).items()
    }
    async with _client_for(link, server) as client:
        view = await Tournaments(client).view(tournament)
        while wait and view.status in ("open", "playing"):
            with suppress(Unavailable):
                view = await Tournaments(client).view(tournament, _WAIT_S)
                continue
            await asyncio.sleep(_OUTAGE_PAUSE_S)
    if json:
        return say_json(msgspec.to_builtins(view) | ({"people": people} if people else {}))
    say_lines(words.heading(view))
    _show_entries(view, people)
    used = {entry.invitation for entry in view.entries}
    absent = [name for number, name in people.items() if number not in used]
    closing = [*words.knockout(view), *([f"No entry: {'; '.join(absent)}."] if absent else [])]
    return say_lines([*closing, f"{client.server}/tournaments/{view.id}"])


async def enter(
    tournament: TournamentId,
    file: Path | None = None,
    /,
    *,
    invitation: str | None = None,
    code_version: int | None = None,
    token: TokenOption = "",
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Enter the token's fighter as it is now. Enter again before the deadline to replace it.

    Parameters
    ----------
    file
        Submit this first. It also becomes the fighter's code on the ladder.
    invitation
        Its code, unless the link has it. Only the first entry needs it.
    code_version
        Enter this earlier version, not the latest.
    """
    require_token(token)
    if file and code_version:
        raise Refusal("bad_flags", "Give a file or --code-version, not both.")
    invitation = invitation or tournament.partition("#invitation=")[2] or None
    async with _client_for(tournament, server, token) as client:
        if file:
            receipt = await _enter_file(client, id_in(tournament), file, invitation)
        else:
            receipt = await Tournaments(client).enter(id_in(tournament), code_version, invitation)
    say(words.entered(receipt))


async def _enter_file(
    client: Client, tournament: str, file: Path, invitation: str | None
) -> EntryReceipt:
    """An entry that is sure to be refused must not change the fighter's code on the ladder."""
    code, view, me = read_code(file), await Tournaments(client).view(tournament), await client.me()
    own = next((entry for entry in view.entries if entry.id == me.id), None)
    if view.status != "open":
        kept = f" Your entry is version {own.version}." if own else ""
        detail = f"It takes no more entries, so {file} was not submitted.{kept}"
        raise Refusal("entries_closed", detail, 409)
    if view.invited and not (own or invitation):
        detail = "This tournament needs an invitation. Give your whole link, or --invitation CODE."
        raise Refusal("no_invitation", detail, 403)
    with blaming_file(file):
        version = (await client.submit(code)).version
    try:
        return await Tournaments(client).enter(tournament, version, invitation)
    except Unavailable:
        raise
    except Refusal as refusal:
        detail = f"{refusal} {file} is version {version} on the ladder, but is not entered."
        raise Refusal.of(replace(refusal.problem, detail=detail)) from None


async def withdraw(
    tournament: TournamentId, /, *, token: TokenOption = "", server: ServerOption = DEFAULT_SERVER
) -> None:
    """Take the token's fighter out of a tournament, before the deadline."""
    require_token(token)
    async with _client_for(tournament, server, token) as client:
        await Tournaments(client).withdraw(id_in(tournament))
    say("You have no entry now.")


def id_in(given: str) -> str:
    """A link never chooses the server, so a token goes only where --server says."""
    if found := re.fullmatch(r"(?:\S*/tournaments/)?([\w-]+)(?:[/?#]\S*)?", given.strip()):
        return found[1]
    raise Refusal("unknown_tournament", f"{given!r} is not a tournament's id or link.", 404)


@asynccontextmanager
async def _client_for(given: str, server: str, token: str | None = None) -> AsyncIterator[Client]:
    """Somebody who has only a link expects it to choose the server, so tell them how to."""
    linked, is_link, _ = given.strip().partition("/tournaments/")
    async with Client(server, token) as client:
        try:
            yield client
        except Refusal as refusal:
            if not (is_link and linked and linked != client.server and refusal.code in _ELSEWHERE):
                raise
            advice = f"If the link's server is the one you mean, set WULIN_URL to {linked}"
            detail = f"{refusal}\n{advice}"
            raise Refusal.of(replace(refusal.problem, detail=detail)) from None


def _show_entries(view: TournamentView, people: dict[int, str]) -> None:
    rows: dict[str, dict[str, object]] = {
        entry.id: {"Fighter": entry.name, "Version": entry.version, "Id": entry.id}
        | ({"Invited": people.get(entry.invitation or 0, "")} if people else {})
        for entry in view.entries
    }
    placed = [
        {
            "#": row.place,
            "Fighter": row.name,
            "Rating": row.rating,
            "95%": f"{row.low} to {row.high}",
            "Won-lost-drawn": f"{row.wins}-{row.losses}-{row.draws}",
            **rows[row.entry],
        }
        for row in view.standings
    ]
    if shown := placed or list(rows.values()):
        say_table(list(shown[0]), (list(row.values()) for row in shown))
