"""Playing pairs of fighters against each other, on every map and from both sides."""

from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from itertools import product

from wulin_arena.gauntlet import GauntletMatch
from wulin_arena.tournament.table import Meeting
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.jobs import Played
from wulin_sandbox.match_lists import PlannedMatch, play_in_order
from wulin_sandbox.pool import Pool
from wulin_schemas.combat import Setup
from wulin_schemas.ids import derive_id

Progress = Callable[[int], None]


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """A set is a match on each map from each side."""

    maps: Sequence[str]
    sets: int
    seed: int

    @property
    def matches_each(self) -> int:
        return 2 * len(self.maps) * self.sets


@dataclass(frozen=True, kw_only=True)
class _PairMatch(PlannedMatch):
    a: str
    b: str


@dataclass(frozen=True)
class Pairing:
    """All the matches between two fighters. `first` is side a in the first of them."""

    played: Sequence[tuple[_PairMatch, Played]]

    @property
    def labels(self) -> tuple[str, str]:
        return self.played[0][0].a, self.played[0][0].b

    def seen_by(self, label: str) -> list[GauntletMatch]:
        """With that fighter's own transcripts, and none of its opponent's."""
        return [
            GauntletMatch(
                opponent=planned.a if place else planned.b,
                side="b" if place else "a",
                setup=planned.setup,
                recording=played.recording,
                conduct=played.conduct[place],
                transcript=played.transcripts[place],
                opponent_conduct=played.conduct[1 - place],
            )
            for planned, played in self.played
            for place in [(planned.a, planned.b).index(label)]
        ]

    def meeting(self) -> Meeting:
        matches = self.seen_by(self.labels[0])
        scores = Counter(match.score for match in matches)
        repeats = len(matches) - len({match.game for match in matches})
        return Meeting(*self.labels, scores[1], scores[0.5], scores[0], repeats)


async def play_pairings(
    pool: Pool,
    pairs: Iterable[tuple[Entrant, Entrant]],
    schedule: Schedule,
    progress: Progress | None = None,
) -> AsyncGenerator[Pairing, None]:
    """In the order of `pairs`. The two labels of a pair differ."""
    planned_matches = (planned for pair in pairs for planned in _planned_matches(pair, schedule))
    played = []
    async with aclosing(play_in_order(pool, planned_matches)) as results:
        async for result in results:
            played.append(result)
            if progress:
                progress(1)
            if len(played) == schedule.matches_each:
                yield Pairing(played)
                played = []


def seed_from(*parts: str | int) -> int:
    """It has 48 bits, so that JavaScript reads it exactly."""
    return int(derive_id(*parts)[:12], 16)


def _planned_matches(pair: tuple[Entrant, Entrant], schedule: Schedule) -> Iterator[_PairMatch]:
    """A seed follows from the two labels, so a fighter that joins changes no other match."""
    for number, map_key, (a, b) in product(range(schedule.sets), schedule.maps, (pair, pair[::-1])):
        seed = seed_from(schedule.seed, a.label, b.label, map_key, number)
        yield _PairMatch(
            setup=Setup(seed=seed, map=map_key, sect_a=a.sect, sect_b=b.sect),
            code_a=a.code,
            code_b=b.code,
            a=a.label,
            b=b.label,
        )
