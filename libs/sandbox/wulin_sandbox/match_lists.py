"""Playing any list of matches on all of a pool's workers."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from wulin_arena.rulebook import CURRENT
from wulin_sandbox.jobs import Played
from wulin_sandbox.pool import Pool
from wulin_schemas.combat import Setup

# How far the other workers may run ahead of one slow match.
_AHEAD_PER_WORKER = 8


@dataclass(frozen=True, kw_only=True)
class PlannedMatch:
    """A match to be played. A subclass can add what its caller needs to know of it."""

    setup: Setup
    code_a: str
    code_b: str
    rules: str = CURRENT.version


AnyMatch = TypeVar("AnyMatch", bound=PlannedMatch)


async def play_in_order(
    pool: Pool, planned_matches: Iterable[AnyMatch]
) -> AsyncGenerator[tuple[AnyMatch, Played], None]:
    """Results come in the order of the list, so nothing depends on the number of workers.

    The list is read only as far as needed. To stop early, use `contextlib.aclosing`.
    """
    waiting = iter(planned_matches)
    begun: deque[tuple[AnyMatch, asyncio.Task[Played]]] = deque()
    playing: set[asyncio.Task[object] | None] = set()
    workers = asyncio.Semaphore(pool.size)

    async def play(planned: PlannedMatch) -> Played:
        async with workers:
            playing.add(asyncio.current_task())
            return await pool.play(
                planned.setup, planned.code_a, planned.code_b, rules=planned.rules
            )

    try:
        while True:
            for planned in islice(waiting, _AHEAD_PER_WORKER * pool.size - len(begun)):
                begun.append((planned, asyncio.create_task(play(planned))))
            if not begun:
                return
            planned, task = begun.popleft()
            played = await task
            playing.remove(task)
            yield planned, played
    except asyncio.CancelledError:
        playing.clear()
        raise
    finally:
        # Cancelling a match ends its worker, so after an early stop those under way may finish.
        for _, task in begun:
            if task not in playing:
                task.cancel()
        await asyncio.gather(*(task for _, task in begun), return_exceptions=True)
