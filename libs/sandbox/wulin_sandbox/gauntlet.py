"""A draft against several opponents on several maps, and beside a baseline if there is one.

A round is one match for each opponent, map and side. Only whole rounds are counted.
"""

import time
from collections.abc import AsyncGenerator, Callable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from itertools import cycle, islice, product
from math import ceil, inf

from wulin_arena.comparison import Comparer
from wulin_arena.diagnose import diagnose
from wulin_arena.gauntlet import GauntletMatch, Scoreboard
from wulin_arena.review.sample import Game, Sample
from wulin_arena.totals import add_diagnoses
from wulin_names import DEFAULT_LANGUAGE
from wulin_names.explain import explain
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.limits import SERIES_MATCHES
from wulin_sandbox.match_lists import PlannedMatch, play_in_order
from wulin_sandbox.pool import Pool, require_playable
from wulin_sandbox.reviewing import review_sample
from wulin_schemas.combat import Setup, Side
from wulin_schemas.gauntlet import DEFAULT_MARGIN, Gauntlet, Row, Stop
from wulin_schemas.problems import Refusal
from wulin_schemas.report import Diagnosis

Round = list[tuple[GauntletMatch, GauntletMatch | None]]
"""Each match of the draft, with the baseline's match of the same seed."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The opponents' labels differ. `matches` are the draft's, and are rounded up to rounds."""

    draft: Entrant
    opponents: Sequence[Entrant]
    maps: Sequence[str]
    sides: Sequence[Side]
    matches: int
    seed: int
    baseline: Entrant | None = None
    margin: float = DEFAULT_MARGIN

    @property
    def entrants(self) -> list[Entrant]:
        return [each for each in (self.draft, self.baseline, *self.opponents) if each]

    @property
    def round_size(self) -> int:
        return len(self.opponents) * len(self.maps) * len(self.sides)

    @property
    def most_matches(self) -> int:
        return ceil(self.matches / self.round_size) * self.round_size


@dataclass(frozen=True, kw_only=True)
class _GauntletMatch(PlannedMatch):
    opponent: str
    side: Side


async def play_gauntlet(
    pool: Pool,
    plan: Plan,
    *,
    progress: Callable[[int], None] | None = None,
    time_limit_s: float = inf,
    language: str = DEFAULT_LANGUAGE,
) -> Gauntlet:
    """With a baseline it stops at the first verdict. `progress` is told of the draft's matches."""
    gauntlet = await add_up(pool, plan, play_rounds(pool, plan, progress, time_limit_s), language)
    if gauntlet is None:
        detail = f"One round of {plan.round_size} matches took over {time_limit_s:g} s."
        raise Refusal("too_slow", f"{detail} Choose fewer opponents or maps.")
    return gauntlet


async def add_up(
    pool: Pool, plan: Plan, rounds: AsyncGenerator[Round, None], language: str = DEFAULT_LANGUAGE
) -> Gauntlet | None:
    """The scores, diagnosis and review of some rounds, wherever they were played. None if none."""
    drafts, baselines, comparer = Scoreboard(), Scoreboard(), Comparer(plan.margin)
    summed: tuple[Diagnosis, ...] = ()
    sample = Sample()
    stopped: Stop | None = None
    async with aclosing(rounds):
        async for pairs in rounds:
            for draft, baseline in pairs:
                drafts.add(draft)
                sample += Sample.of(Game(draft.side, draft.setup, draft.recording, draft.opponent))
                both = _diagnoses(draft, language)
                summed = tuple(map(add_diagnoses, summed, both)) if summed else both
                if baseline:
                    baselines.add(baseline)
                    games = draft.game, baseline.game
                    comparer.add(draft.example, draft.score - baseline.score, games)
            if plan.baseline and (stopped := comparer.end_round()):
                break
    if not summed:
        return None
    opponents = [each.label for each in plan.opponents]
    *table, total = (
        Row(
            opponent=group[0],
            map=group[1],
            draft=drafts.score(group),
            baseline=baselines.score(group) if plan.baseline else None,
        )
        for group in product([*opponents, None], [*plan.maps, None])
    )
    return Gauntlet(
        seed=plan.seed,
        opponents=opponents,
        maps=list(plan.maps),
        sides=list(plan.sides),
        stopped=stopped or ("matches" if total.draft.matches == plan.most_matches else "time"),
        draft=total.draft,
        baseline=total.baseline,
        comparison=comparer.result() if plan.baseline else None,
        table=table,
        diagnostics=summed[0],
        opponents_diagnostics=summed[1],
        review=await review_sample(pool, sample, language),
    )


async def play_rounds(
    pool: Pool,
    plan: Plan,
    progress: Callable[[int], None] | None = None,
    time_limit_s: float = inf,
) -> AsyncGenerator[Round, None]:
    """An opponent's transcript goes no further than this."""
    _require_playable(plan)
    deadline = time.monotonic() + time_limit_s
    per_pair = 2 if plan.baseline else 1
    matches: list[GauntletMatch] = []
    async with aclosing(play_in_order(pool, _planned_matches(plan))) as results:
        async for planned, played in results:
            place = "ab".index(planned.side)
            matches.append(
                GauntletMatch(
                    opponent=planned.opponent,
                    side=planned.side,
                    setup=planned.setup,
                    recording=played.recording,
                    conduct=played.conduct[place],
                    transcript=played.transcripts[place],
                    opponent_conduct=played.conduct[1 - place],
                )
            )
            if progress and len(matches) % per_pair == 0:
                progress(1)
            if len(matches) == per_pair * plan.round_size:
                baselines = matches[1::2] if plan.baseline else [None] * len(matches)
                yield list(zip(matches[::per_pair], baselines, strict=True))
                matches = []
            if time.monotonic() > deadline:
                return


def _planned_matches(plan: Plan) -> Iterator[_GauntletMatch]:
    """Each pair has a seed of its own, because the test needs the pairs to be independent."""
    one_round = product(plan.opponents, plan.maps, plan.sides)
    all_rounds = islice(cycle(one_round), plan.most_matches)
    for seed, (opponent, map_key, side) in enumerate(all_rounds, plan.seed):
        for own in filter(None, (plan.draft, plan.baseline)):
            a, b = (own, opponent) if side == "a" else (opponent, own)
            yield _GauntletMatch(
                setup=Setup(seed=seed, map=map_key, sect_a=a.sect, sect_b=b.sect),
                code_a=a.code,
                code_b=b.code,
                opponent=opponent.label,
                side=side,
            )


def _require_playable(plan: Plan) -> None:
    if not 1 <= plan.matches <= SERIES_MATCHES:
        raise Refusal("bad_match_count", f"Matches must be from 1 to {SERIES_MATCHES:,}.")
    if not 0 < plan.margin < 100:
        raise Refusal("bad_margin", "The margin is in points of percent: over 0 and under 100.")
    seeds = plan.seed, plan.seed + plan.most_matches - 1
    for sect, map_key, seed in product({each.sect for each in plan.entrants}, plan.maps, seeds):
        require_playable(Setup(seed=seed, map=map_key, sect_a=sect, sect_b=sect))


def _diagnoses(match: GauntletMatch, language: str) -> tuple[Diagnosis, Diagnosis]:
    """The draft's, then its opponent's."""
    reports = diagnose(match.setup, match.recording)
    own, other = (reports.a, reports.b) if match.side == "a" else (reports.b, reports.a)
    return (
        explain(own, match.conduct, match.transcript, language),
        explain(other, match.opponent_conduct, None, language),
    )
