"""`wulin bench storage`: what each further ladder match takes of NATS's disk and memory."""

from functools import partial
from pathlib import Path

import psutil

from wulin.bench._long_log import write_matches
from wulin.bench._report import Count, Report, Rounds, compare, show, take_turns
from wulin.bench._system import scratch_folder, without_fsync
from wulin.options import JsonOption
from wulin_eventlog.streams import LOG_STREAM

_TIMES = 10
# Bytes, and then memory. The first is 1.5 kB of the 4.3 kB that release 0.1.0 stored.
_ROWS = {"Bytes stored for each further match": 0.35, "NATS's memory for each further match": 0.5}


async def command(*, rounds: Rounds = 5, matches: Count = 20_000, json: JsonOption = False) -> None:
    """Start NATS on a log and on one ten times as long, and compare what it then holds.

    The baseline is the same two logs with each match's diagnosis, as release 0.1.0 stored them.

    Parameters
    ----------
    matches
        In the shorter log.
    """
    with scratch_folder() as folder:
        measures = []
        for diagnosed in False, True:
            short, long = (folder / f"{name}-{diagnosed}" for name in ("short", "long"))
            await write_matches(short, matches, [], diagnosed=diagnosed)
            await write_matches(long, matches * _TIMES, [], diagnosed=diagnosed)
            measures.append(partial(_per_match, short, long, matches * (_TIMES - 1)))
        ours, theirs = await take_turns(rounds, *measures)
    rows = [
        compare(
            work,
            "the records of release 0.1.0",
            "bytes",
            [sizes[index] for sizes in ours],
            [sizes[index] for sizes in theirs],
            at_most=at_most,
        )
        for index, (work, at_most) in enumerate(_ROWS.items())
    ]
    show(Report(rows=rows), json)


async def _per_match(short: Path, long: Path, matches_more: int) -> list[float]:
    sizes = zip(await _sizes(short), await _sizes(long), strict=True)
    return [(larger - smaller) / matches_more for smaller, larger in sizes]


async def _sizes(folder: Path) -> tuple[int, int]:
    """Just after a start, NATS holds its index of subjects and has nothing in its caches."""
    async with without_fsync(folder) as link:
        stored = (await link.jetstream.stream_info(LOG_STREAM)).state.bytes
        [server] = psutil.Process().children()
        return stored, server.memory_info().rss
