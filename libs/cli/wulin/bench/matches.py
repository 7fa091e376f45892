"""`wulin bench matches`: what a rated match costs the whole system, in CPU and in bytes."""

import asyncio
import statistics
from collections import Counter
from contextlib import aclosing
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from time import perf_counter, time

from msgspec.structs import replace

from wulin.bench._report import Count, Figure, Report, Rounds, compare, show
from wulin.bench._system import System, running, scratch_folder
from wulin.client import Client
from wulin.options import JsonOption
from wulin_eventlog.reading import read
from wulin_eventlog.streams import ALL_STREAMS, LOG_STREAM
from wulin_runtime.link import Link
from wulin_sandbox.house import HOUSE_FIGHTERS, HouseFighter
from wulin_sandbox.pool import Pool
from wulin_sandbox.series import tally_series
from wulin_schemas.fighter import ModerateFighter
from wulin_schemas.ladder import ProposeRound
from wulin_schemas.match import MATCH, MatchScheduled

_FIELDS = {
    "fighters of every strength": list(HOUSE_FIGHTERS.values()),
    "the simplest fighters": [h for h in HOUSE_FIGHTERS.values() if h.strength == "novice"],
}
_AT_MOST = dict(zip(_FIELDS, (1.3, 2), strict=True))


@dataclass(frozen=True)
class _Season:
    """From everybody submitting code until every rating has settled. All is for one match."""

    cpu_ms: dict[str, float]
    wall_ms: float
    offline_cpu_ms: float
    stored_bytes: dict[str, float]


async def command(
    *, rounds: Rounds = 5, fighters: Count = 8, house: Count | None = None, json: JsonOption = False
) -> None:
    """Run the ladder on a whole system, and play the same pairings as `wulin fight` does.

    Parameters
    ----------
    fighters
        How many submit new code in each round. Each then plays until it has settled.
    house
        At most this many house fighters take part.
    """
    report = Report()
    for field, models in _FIELDS.items():
        seasons = await _play_seasons(rounds, fighters, models[:house])
        report += _report(field, seasons)
    show(report, json)


async def _play_seasons(rounds: int, fighters: int, models: list[HouseFighter]) -> list[_Season]:
    with scratch_folder() as folder:
        async with running(folder, ["arena-sim"]) as system:
            for name in HOUSE_FIGHTERS.keys() - {model.name for model in models}:
                await system.link.bus.ask(ModerateFighter(fighter=name, banned=True))
        async with (
            running(folder, settings={"WULIN_LADDER": "true"}) as system,
            Client(system.url) as wulin,
            Pool(1) as pool,
        ):
            entries = {
                (await wulin.register(f"Bench {number}", model.sect)).token: model.code
                for number, model in zip(range(fighters), cycle(models))
            }
            # The first warms every process, and has the house fighters' own placement in it.
            return [
                await _season(system, folder, wulin, pool, entries, number)
                for number in range(1 + rounds)
            ][1:]


async def _season(
    system: System, folder: Path, wulin: Client, pool: Pool, entries: dict[str, str], number: int
) -> _Season:
    link = system.link
    start = await link.log.end()
    bytes_before, cpu_before_s, began_s = (
        await _stored(link, folder),
        system.cpu_s(),
        perf_counter(),
    )
    for wulin.token, code in entries.items():
        await wulin.submit(f"{code}\n// {number}")
    ended_s = await _settled(link)
    cpu_s, stored = system.cpu_s(), await _stored(link, folder)
    scheduled = await _scheduled_matches(link, after=start)
    matches = len(scheduled)
    return _Season(
        cpu_ms={name: (s - cpu_before_s[name]) * 1000 / matches for name, s in cpu_s.items()},
        wall_ms=(ended_s - began_s) * 1000 / matches,
        offline_cpu_ms=await _offline_cpu_s(link, pool, scheduled) * 1000 / matches,
        stored_bytes={name: (size - bytes_before[name]) / matches for name, size in stored.items()},
    )


async def _settled(link: Link) -> float:
    """When the log last grew, once nobody is left to place and no reaction has work."""
    end, grew_s = await link.log.end(), perf_counter()
    while True:
        await asyncio.sleep(0.1)
        if end != (end := await link.log.end()):
            grew_s = perf_counter()
        elif not await _reactions_lag(link):
            proposal = await link.bus.ask(ProposeRound(at_s=int(time())))
            if not proposal.round and not proposal.waiting:
                return grew_s


async def _reactions_lag(link: Link) -> bool:
    consumers = await link.jetstream.consumers_info(LOG_STREAM)
    return any(c.num_pending or c.num_ack_pending for c in consumers if c.config.durable_name)


async def _scheduled_matches(link: Link, after: int) -> list[MatchScheduled]:
    """The ladder is at rest, so each has been played."""
    async with aclosing(read(link.log, after=after, subject=MATCH.subject())) as batches:
        events = [event async for batch in batches for r in batch for event in MATCH.events(r)]
    return [event for event in events if isinstance(event, MatchScheduled)]


async def _offline_cpu_s(link: Link, pool: Pool, scheduled: list[MatchScheduled]) -> float:
    """The worker's time in matches and nothing else: no start-up, no messages, no summing."""
    pairings = Counter((replace(s.setup, seed=1), s.a.code_hash, s.b.code_hash) for s in scheduled)
    used_s = 0.0
    for (setup, *hashes), matches in pairings.items():
        a, b = [(await link.private.get(digest or "")).decode() for digest in hashes]
        used_s += (await tally_series(pool, setup, a, b, matches)).cpu_s
    return used_s


async def _stored(link: Link, folder: Path) -> dict[str, int]:
    streams = [await link.jetstream.stream_info(name) for name in ALL_STREAMS]
    tables = sum(file.stat().st_size for file in folder.glob("*/*.sqlite"))
    return {"NATS": sum(stream.state.bytes for stream in streams), "projections": tables}


def _report(field: str, seasons: list[_Season]) -> Report:
    row = compare(
        f"A rated match, {field}",
        "wulin fight",
        "CPU ms",
        [sum(season.cpu_ms.values()) for season in seasons],
        [season.offline_cpu_ms for season in seasons],
        at_most=_AT_MOST[field],
    )
    figures = [
        Figure(f"A match of {field}: {name}", cpu_ms, "CPU ms")
        for name in seasons[0].cpu_ms
        if (cpu_ms := statistics.median(season.cpu_ms[name] for season in seasons)) >= 0.05
    ]
    for name in seasons[0].stored_bytes:
        # The mean, since SQLite moves its pages into the file only now and then.
        size = statistics.mean(season.stored_bytes[name] for season in seasons)
        figures.append(Figure(f"A match of {field}: stored in {name}", size, "bytes"))
    per_second = 1000 / statistics.median(season.wall_ms for season in seasons)
    figures.append(Figure(f"The ladder with {field}", per_second, "matches per second"))
    return Report(rows=[row], figures=figures)
