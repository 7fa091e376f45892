"""`wulin bench growth`: the same requests to two systems, one with ten times the history."""

import secrets
import statistics
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from time import perf_counter

from wulin.bench._long_log import FIGHTERS, write_matches
from wulin.bench._report import Count, Report, Rounds, Row, compare, show, take_turns
from wulin.bench._system import EVERY_SERVICE, System, running, scratch_folder
from wulin.client import Client
from wulin.options import JsonOption
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.letters_api import LetterAccepted, LetterOrder, Replies
from wulin_schemas.problems import Refusal

_TIMES = 10
_AT_MOST = 1.5
_LEADERBOARD_AT_MOST = 1.3
_LETTER = LetterOrder(to="jack", text="What news of the road?")
_REPEATED = "repeated"


class _Server:
    """A whole system, with one user who owns a fighter and writes letters."""

    system: System
    wulin: Client

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open = AsyncExitStack()
        self._token: str | None = None

    async def fill(self, matches: int, letters: int) -> None:
        await write_matches(self._folder, matches, EVERY_SERVICE)
        await self.restart()
        self._token = (await self.wulin.register("Bench")).token
        for _ in range(letters):
            await self.write_letter()
        await self.repeat_letter()

    async def restart(self) -> float:
        """Seconds from starting NATS until every service is ready."""
        await self.stop()
        began_s = perf_counter()
        self.system = await self._open.enter_async_context(running(self._folder))
        ready_s = perf_counter() - began_s
        self.wulin = await self._open.enter_async_context(Client(self.system.url, self._token))
        return ready_s

    async def stop(self) -> None:
        await self._open.aclose()

    async def submit(self) -> None:
        await self.wulin.submit(f"{HOUSE_FIGHTERS['chunyang_novice'].code}// {secrets.token_hex()}")

    async def open_fighter_page(self) -> None:
        await self.wulin.send("GET", f"/fighters/{secrets.choice(FIGHTERS)}")

    async def open_front_page(self) -> None:
        await self.wulin.send("GET", "/")

    async def read_leaderboard(self) -> None:
        await self.wulin.leaderboard()

    async def repeat_letter(self) -> None:
        await self.wulin.call("POST", "/letters", LetterAccepted, _LETTER, key=_REPEATED)

    async def read_first_replies(self) -> None:
        await self.wulin.call("GET", "/letters", Replies)

    async def write_letter(self) -> None:
        letter = await self.wulin.call("POST", "/letters", LetterAccepted, _LETTER)
        query = {"answering": letter.number, "wait": 60}
        if not (await self.wulin.call("GET", "/letters", Replies, query=query)).replies:
            raise Refusal("no_reply", f"Letter {letter.number} got no reply.")


_REQUESTS = {
    "A submission": _Server.submit,
    "The front page": _Server.open_front_page,
    "A fighter's page": _Server.open_fighter_page,
    "The leaderboard": _Server.read_leaderboard,
    "The next letter, until its reply": _Server.write_letter,
    "A letter sent again": _Server.repeat_letter,
    "The first page of replies": _Server.read_first_replies,
}


async def command(
    *,
    rounds: Rounds = 5,
    matches: Count = 10_000,
    letters: Count = 100,
    requests: Count = 7,
    json: JsonOption = False,
) -> None:
    """Time a restart and everyday requests, and weigh each service, as the history grows tenfold.

    Parameters
    ----------
    matches
        In the smaller log.
    letters
        That the player of the smaller system has written.
    requests
        Of each kind in each round, whose median counts.
    """
    beside = f"{matches:,} matches, {letters:,} letters"
    with scratch_folder() as folder:
        servers = large, small = _Server(folder / "large"), _Server(folder / "small")
        try:
            await small.fill(matches, letters)
            await large.fill(matches * _TIMES, letters * _TIMES)
            # Now, since these are the processes that folded the log and answered the letters.
            large_mib, small_mib = (server.system.memory_mib() for server in servers)
            restarts_s = await take_turns(rounds, large.restart, small.restart)
            rows = [_row("A restart", beside, "s", restarts_s)]
            for work, request in _REQUESTS.items():
                # Turns of one request, or the machine's drift would hide a few milliseconds.
                measures = [partial(_time_ms, request, server) for server in servers]
                spent_ms = await take_turns(rounds * requests, *measures)
                rows.append(_row(work, beside, "ms", [_medians(ms, requests) for ms in spent_ms]))
        finally:
            for server in servers:
                await server.stop()
    rows += [
        compare(f"Memory of {name}, ten times the history", beside, "MiB", [mib], [small_mib[name]])
        for name, mib in large_mib.items()
        if name in small_mib
    ]
    show(Report(rows=rows), json)


async def _time_ms(request: Callable[[_Server], Awaitable[None]], server: _Server) -> float:
    began_s = perf_counter()
    await request(server)
    return (perf_counter() - began_s) * 1000


def _medians(spent: list[float], size: int) -> list[float]:
    return [statistics.median(spent[first : first + size]) for first in range(0, len(spent), size)]


def _row(work: str, beside: str, unit: str, spent: list[list[float]]) -> Row:
    large, small = spent
    at_most = _LEADERBOARD_AT_MOST if work == "The leaderboard" else _AT_MOST
    return compare(f"{work}, ten times the history", beside, unit, large, small, at_most=at_most)
