"""`wulin tournament open`, `invite`, `remove`, `close` and `cancel`: the operator's commands."""

import asyncio
import re
import secrets
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from wulin.files import require_writable, written_whole
from wulin.options import JsonOption
from wulin.printing import say, say_json, say_lines
from wulin.story.operator import DataOption, operator_client
from wulin.tournaments.name_lists import NameList, codes_file, read_names
from wulin.tournaments.taking_part import TournamentId, id_in
from wulin_client.tournaments import Tournaments
from wulin_schemas.gauntlet import ALL_MAPS
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.tournament import Format
from wulin_schemas.tournament_views import TournamentLinks, TournamentOrder
from wulin_text import tournaments as words

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_RETRIES = 3


async def open_(
    name: str,
    /,
    *,
    deadline: str,
    invite: Path | None = None,
    codes: Path | None = None,
    column: str | None = None,
    maps: str = ALL_MAPS,
    rules: str | None = None,
    format: Format = "auto",
    rounds: int | None = None,
    sets: int = 1,
    finalists: int = 0,
    data: DataOption = None,
    json: JsonOption = False,
) -> None:
    """Open a tournament on a server. Play starts by itself at the deadline.

    Parameters
    ----------
    deadline
        Such as 2027-03-01T18:00 (this machine's time), 2027-03-01T18:00+09:00, or 90m, 2h or 7d.
    invite
        A CSV file of names. Each gets a code for one entry. Without it, anyone may enter.
    codes
        The CSV file to write the codes to. Default: beside the names, with the tournament's id.
    column
        The heading over the names, if it is not recognised.
    maps
        Keys with commas, or all.
    rules
        The version of the arena's rules. Default: the server's newest.
    format
        auto is a round robin up to 64 entries, and Swiss beyond.
    rounds
        Of Swiss. Default: 10 for 64 entries, and one more for each doubling. With more rounds
        than half the entries, a round robin is played.
    sets
        How often a pair meets on each map from each side.
    finalists
        This many of the best go on to a knockout.
    """
    if not invite and (codes or column):
        raise Refusal("bad_flags", "--codes and --column go with --invite.")
    names = _read(invite, column, codes) if invite else None
    order = TournamentOrder(
        name=name,
        deadline=deadline_from(deadline, datetime.now(UTC)),
        maps=None if maps == ALL_MAPS else maps.split(","),
        arena_rules=rules,
        format=format,
        rounds=rounds,
        sets=sets,
        finalists=finalists,
        invitations=len(names.invitees) if names else 0,
    )
    async with operator_client(data) as client:
        opened = await _with_retries(partial(Tournaments(client).open, order))
    told = [f"Tournament {opened.id} is open until {words.moment(order.deadline)}: {opened.link}"]
    if invite and names:
        told += _write_codes(names, opened, codes or _beside(invite, opened))
    say_json(opened) if json else say_lines(told)


async def invite(
    tournament: TournamentId,
    names: Path,
    /,
    *,
    codes: Path | None = None,
    column: str | None = None,
    data: DataOption = None,
) -> None:
    """Invite more people to a tournament that is by invitation.

    Parameters
    ----------
    names
        A CSV file of only the new names.
    codes
        The CSV file to write their codes to. Default: beside the names.
    column
        The heading over the names, if it is not recognised.
    """
    listed = _read(names, column, codes)
    async with operator_client(data) as client:
        inviting = partial(Tournaments(client).invite, id_in(tournament), len(listed.invitees))
        issued = await _with_retries(inviting)
    say_lines(_write_codes(listed, issued, codes or _beside(names, issued)))


async def remove(tournament: TournamentId, fighter: str, /, *, data: DataOption = None) -> None:
    """Take an entry out before the deadline, on the record. A ban keeps it from entering again.

    Parameters
    ----------
    fighter
        Its id, as `wulin tournament show` lists it.
    """
    async with operator_client(data) as client:
        tournaments, tournament = Tournaments(client), id_in(tournament)
        if fighter not in [entry.id for entry in (await tournaments.view(tournament)).entries]:
            raise Refusal("not_entered", f"No entry has the id {fighter!r}.")
        await tournaments.remove(tournament, fighter)
    say("The entry is out.")


async def close(tournament: TournamentId, /, *, data: DataOption = None) -> None:
    """Close entries now and start play. The record shows that it was early."""
    async with operator_client(data) as client:
        say_lines(words.heading(await Tournaments(client).close(id_in(tournament))))


async def cancel(tournament: TournamentId, /, *, reason: str, data: DataOption = None) -> None:
    """End a tournament with no result.

    Parameters
    ----------
    reason
        Everybody can read it.
    """
    async with operator_client(data) as client:
        say_lines(words.heading(await Tournaments(client).cancel(id_in(tournament), reason)))


def deadline_from(text: str, now: datetime) -> datetime:
    if later := re.fullmatch(r"\+?(\d{1,6}) ?([smhd])", text.strip().lower()):
        return (now + timedelta(**{_UNITS[later[2]]: int(later[1])})).replace(microsecond=0)
    # A date alone could mean the start of that day or its end.
    if ":" in text:
        with suppress(ValueError, OverflowError):
            return datetime.fromisoformat(text.strip()).astimezone(UTC)
    detail = f"{text!r} is not a deadline such as 2027-03-01T18:00, or 2h from now."
    raise Refusal("bad_deadline", detail)


def _read(names: Path, column: str | None, codes: Path | None) -> NameList:
    """The codes are shown once, so first make sure that they can be kept."""
    listed = read_names(names, column)
    if codes:
        require_writable(codes)
        if codes.exists():
            raise Refusal("file_exists", f"{codes} exists, and stays. Choose another name.")
    with TemporaryFile(dir=(codes or names).parent):
        return listed


def _beside(names: Path, issued: TournamentLinks) -> Path:
    first = issued.invitations[0].number
    return names.with_name(f"codes-{issued.id}{f'-from-{first}' * (first > 1)}.csv")


async def _with_retries(ask: Callable[[str], Awaitable[TournamentLinks]]) -> TournamentLinks:
    """With one key, so that a reply that was lost comes again with the same codes."""
    key = secrets.token_hex(16)
    for _ in range(_RETRIES):
        with suppress(Unavailable):
            return await ask(key)
        await asyncio.sleep(1)
    return await ask(key)


def _write_codes(names: NameList, issued: TournamentLinks, path: Path) -> list[str]:
    with written_whole(path) as file:
        file.write(codes_file(names, issued.invitations))
    first, last = names.invitees[0].name, names.invitees[-1].name
    told = [
        f"{path} has {len(names.invitees)} codes, from {first} to {last}. Send each their link."
    ]
    if not names.headed:
        told.append("No heading was recognised, so the first row has a code too (see --column).")
    if twice := [n for n, count in Counter(e.name for e in names.invitees).items() if count > 1]:
        told.append(f"Listed more than once, with a code for each row: {'; '.join(twice)}.")
    return told
