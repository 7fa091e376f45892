"""`wulin bench fairness`: what one heavy but legal fighter costs a newcomer."""

import asyncio
import shutil
import statistics
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from wulin.bench._report import Count, Figure, Report, Rounds, compare, show, take_turns
from wulin.bench._system import System, running, scratch_folder
from wulin.client import Client
from wulin.options import JsonOption
from wulin_eventlog.reading import read
from wulin_runtime.link import Link
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.match import MATCH, MatchPlayed, MatchScheduled
from wulin_schemas.problems import Unavailable

# It spends some seconds of CPU in its first 80 calls, before anybody can knock it out.
HEAVY = """let thought = 1, calls = 0;
function onIdle(me) {
  const turns = calls++ < 80 ? TURNS : 0;
  for (let i = 0; i < turns; i++) thought = ((thought * 31 + i) % 65521) ** 1.5 % 1009 ** 0.7;
  me.wait();
}
"""
_TURNS = 120_000
_NEWCOMER = HOUSE_FIGHTERS["chunyang_adept"]
_SERVICES = ("arena-sim", "diagnostics", "gateway", "replay-store")
_LADDER_ON = {"WULIN_LADDER": "true"}
_CHALLENGES = 20
_QUIET_S = 5


@dataclass(frozen=True)
class _Arrival:
    matches_s: float
    trials_s: float
    trials_served: int
    heavy_cpu_s: float


async def command(
    *,
    rounds: Rounds = 3,
    matches: Count = 50,
    trials: Count = 30,
    turns: Count = _TURNS,
    settle: bool = True,
    json: JsonOption = False,
) -> None:
    """Time a newcomer's first rated matches, and a burst of trials, with a heavy fighter and none.

    The heavy fighter is being placed by the ladder, and has 20 challenges waiting too.

    Parameters
    ----------
    trials
        How many authors each ask for a trial at the same moment.
    turns
        Of the heavy fighter's loop, in each call.
    settle
        First let the house's own matches end, so that the newcomer is otherwise alone.
    """
    with scratch_folder() as folder:
        if settle:
            async with running(folder, _SERVICES, _LADDER_ON) as system:
                await _until_quiet(system.link)
        arrive = partial(_arrive, folder, matches, trials)
        beside, alone = await take_turns(
            rounds, partial(arrive, HEAVY.replace("TURNS", str(turns))), partial(arrive, None)
        )
    rows = [
        compare(
            f"A newcomer's first {matches} matches, with a heavy fighter",
            "none",
            "s",
            *([each.matches_s for each in arrivals] for arrivals in (beside, alone)),
            at_most=5,
        ),
        compare(
            f"{trials} trials at once, with a heavy fighter",
            "none",
            "s",
            *([each.trials_s for each in arrivals] for arrivals in (beside, alone)),
        ),
    ]
    served = 100 * sum(each.trials_served for each in beside) / (rounds * trials)
    heavy_cpu_s = statistics.median(each.heavy_cpu_s for each in beside)
    figures = [
        Figure("Trials served beside a heavy fighter", served, "%"),
        Figure("The heavy fighter in one match", heavy_cpu_s, "CPU s"),
    ]
    show(Report(rows=rows, figures=figures), json)


async def _arrive(settled: Path, matches: int, trials: int, heavy: str | None) -> _Arrival:
    async with _copy_of(settled) as system, Client(system.url) as newcomer, AsyncExitStack() as own:
        authors = [await own.enter_async_context(Client(system.url)) for _ in range(trials)]
        for number, author in enumerate(authors):
            await author.register(f"Author {number}")
        fighter = (await newcomer.register("Newcomer", _NEWCOMER.sect)).id
        # So that neither timing has the start of the workers in it.
        await newcomer.trial(_NEWCOMER.code, _NEWCOMER.name)
        heavy_cpu_s = await _bring_in(system, heavy) if heavy else 0

        after, began_s = await system.link.log.end(), perf_counter()
        await newcomer.submit(_NEWCOMER.code)
        await _rated_matches(system.link, after, fighter, matches)
        placed_s = perf_counter()
        answers = await asyncio.gather(*map(_is_served, authors))
        return _Arrival(placed_s - began_s, perf_counter() - placed_s, sum(answers), heavy_cpu_s)


@asynccontextmanager
async def _copy_of(settled: Path) -> AsyncIterator[System]:
    """The heavy fighter's matches would outlast a round, so each timing has its own system."""
    with TemporaryDirectory(prefix="wulin-bench-") as folder:
        shutil.copytree(settled, folder, dirs_exist_ok=True)
        async with running(Path(folder), _SERVICES, _LADDER_ON) as system:
            yield system


async def _bring_in(system: System, heavy: str) -> float:
    """Its CPU seconds in its first rated match."""
    after = await system.link.log.end()
    async with Client(system.url) as author:
        fighter = (await author.register("Heavy")).id
        await author.submit(heavy)
        [first] = await _rated_matches(system.link, after, fighter, 1)
        for _ in range(_CHALLENGES):
            await author.challenge(_NEWCOMER.name)
    if any(conduct.forfeit for conduct in first.conduct):
        raise ChildProcessError("The heavy fighter is not legal here. Pass fewer --turns.")
    return max(conduct.cpu_us for conduct in first.conduct) / 1e6


async def _rated_matches(link: Link, after: int, fighter: str, count: int) -> list[MatchPlayed]:
    """Returns once that many have been played."""
    own, played = set(), list[MatchPlayed]()
    async with aclosing(read(link.log, after=after, subject=MATCH.subject(), follow=True)) as log:
        while len(played) < count:
            for record in await anext(log):
                match MATCH.events(record):
                    case [MatchScheduled(purpose="ladder", a=a, b=b)]:
                        if fighter in (a.fighter, b.fighter):
                            own.add(record.envelope.entity)
                    case [MatchPlayed() as result] if record.envelope.entity in own:
                        played.append(result)
    return played[:count]


async def _is_served(author: Client) -> bool:
    try:
        await author.trial(_NEWCOMER.code, _NEWCOMER.name)
    except Unavailable:
        return False
    return True


async def _until_quiet(link: Link) -> None:
    end = None
    while end != (end := await link.log.end()):
        await asyncio.sleep(_QUIET_S)
