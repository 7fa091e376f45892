"""Many seeds of one pairing, spread over a pool. The sum does not depend on how they are spread."""

import asyncio
import heapq
import time
from collections.abc import Callable
from math import inf

from msgspec.structs import replace

from wulin_arena.distinct import wilson_interval
from wulin_names import DEFAULT_LANGUAGE, names
from wulin_sandbox import source
from wulin_sandbox.jobs import PlayBatch, Tally
from wulin_sandbox.limits import SERIES_MATCHES
from wulin_sandbox.pool import Pool, require_playable
from wulin_sandbox.reviewing import review_sample
from wulin_schemas.combat import Setup
from wulin_schemas.problems import Refusal
from wulin_schemas.report import Diagnosis
from wulin_schemas.series import Diagnoses, Distinct, Series, WinRate, Wins

_BATCH_CPU_S = 0.15


async def play_series(
    pool: Pool,
    setup: Setup,
    code_a: str,
    code_b: str,
    *,
    matches: int,
    progress: Callable[[int], None] | None = None,
    with_transcripts: tuple[bool, bool] = (True, True),
    cpu_budget_s: float = inf,
    time_limit_s: float = inf,
    language: str = DEFAULT_LANGUAGE,
) -> Series:
    """`progress` is told of each few matches played. Past either limit no more are begun."""
    tally = await tally_series(
        pool, setup, code_a, code_b, matches, progress, with_transcripts, cpu_budget_s, time_limit_s
    )
    low, high = _interval(tally.wins_a / tally.matches, len(tally.games))
    return Series(
        seed=setup.seed,
        matches=tally.matches,
        wins=Wins(a=tally.wins_a, b=tally.wins_b),
        draws=tally.matches - tally.wins_a - tally.wins_b,
        decisions=tally.a.decisions + tally.b.decisions,
        win_rate=win_rate(tally.wins_a, tally.matches),
        diagnostics=Diagnoses(a=_translated(tally.a, language), b=_translated(tally.b, language)),
        distinct=Distinct(games=len(tally.games), low=low, high=high),
        review=await review_sample(pool, tally.sample, language),
    )


async def tally_series(
    pool: Pool,
    setup: Setup,
    code_a: str,
    code_b: str,
    matches: int,
    progress: Callable[[int], None] | None = None,
    with_transcripts: tuple[bool, bool] = (True, True),
    cpu_budget_s: float = inf,
    time_limit_s: float = inf,
) -> Tally:
    if not 1 <= matches <= SERIES_MATCHES:
        raise Refusal("bad_match_count", f"Matches must be from 1 to {SERIES_MATCHES:,}.")
    require_playable(setup)
    require_playable(replace(setup, seed=setup.seed + matches - 1))
    sources = source.encode(code_a), source.encode(code_b)
    series_sum = _SeriesSum(setup.seed, matches)
    deadline = time.monotonic() + time_limit_s

    async def keep_one_worker_busy() -> None:
        batch = 1
        while series_sum.cpu_s < cpu_budget_s and (seeds := series_sum.take(batch, pool.size)):
            job = PlayBatch(
                setup=replace(setup, seed=seeds.start),
                sources=sources,
                matches=len(seeds),
                with_transcripts=with_transcripts,
            )
            tally = await pool.run(job, Tally)
            series_sum.enter(seeds, tally)
            batch = max(1, int(_BATCH_CPU_S * tally.matches / (tally.cpu_s or _BATCH_CPU_S)))
            if progress:
                progress(tally.matches)
            if time.monotonic() > deadline:
                return

    try:
        async with asyncio.TaskGroup() as lanes:
            for _ in range(pool.size):
                lanes.create_task(keep_one_worker_busy())
    except* Refusal as failures:
        raise failures.exceptions[0] from None
    return series_sum.total()


def win_rate(wins: int, matches: int) -> WinRate:
    low, high = _interval(wins / matches, matches)
    return WinRate(a=round(wins / matches, 4), low=low, high=high)


def _interval(share: float, games: int) -> tuple[float, float]:
    low, high = wilson_interval(share, games)
    return round(low, 4), round(high, 4)


class _SeriesSum:
    """Hands out seeds, and adds up what comes back in the order of the seeds."""

    def __init__(self, first_seed: int, matches: int) -> None:
        self.cpu_s = 0.0
        self._waiting = [(first_seed, first_seed + matches)]
        self._tallies: dict[int, Tally] = {}
        self._games: set[int] = set()

    def take(self, wanted: int, lanes: int) -> range:
        if not self._waiting:
            return range(0)
        # Near the end, leave some for the other workers.
        fair_share = 1 + sum(stop - start for start, stop in self._waiting) // (2 * lanes)
        start, stop = heapq.heappop(self._waiting)
        end = min(stop, start + wanted, start + fair_share)
        self._put_back(end, stop)
        return range(start, end)

    def enter(self, seeds: range, tally: Tally) -> None:
        self.cpu_s += tally.cpu_s
        self._put_back(seeds.start + tally.matches, seeds.stop)
        # Kept apart, since adding two tallies copies their games.
        self._games |= tally.games
        self._tallies[seeds.start] = replace(tally, games=frozenset())
        first = min(self._tallies)
        while (following := first + self._tallies[first].matches) in self._tallies:
            self._tallies[first] += self._tallies.pop(following)

    def total(self) -> Tally:
        first, *rest = (self._tallies[seed] for seed in sorted(self._tallies))
        return replace(sum(rest, first), games=frozenset(self._games))

    def _put_back(self, start: int, stop: int) -> None:
        if start < stop:
            heapq.heappush(self._waiting, (start, stop))


def _translated(diagnosis: Diagnosis, language: str) -> Diagnosis:
    rules = {reason: names(language).text("reason", reason) for reason in diagnosis.rules}
    return replace(diagnosis, rules=rules)
