"""Whether a draft is better than its baseline, where it is worse, and when to stop playing."""

from collections import defaultdict
from collections.abc import Hashable

from wulin_arena.sequential import PairedTest
from wulin_schemas.gauntlet import Comparison, Example, Regression, Stop

Group = tuple[str | None, str | None]
"""An opponent and a map. None stands for all of them."""

EVERYTHING: Group = (None, None)
REPEATS_IN_A_ROW = 200
MOST_PAIRS = 5000
"""Unless the author asks for another number."""


def groups_of(opponent: str, map_key: str) -> list[Group]:
    return [(opponent, map_key), (opponent, None), (None, map_key), EVERYTHING]


def percent(share: float) -> float:
    return round(100 * share, 2) + 0.0  # never -0.0


class Comparer:
    """Add a round of pairs, then call `end_round`. `margin` is in points of percent."""

    def __init__(self, margin: float) -> None:
        self._margin = margin
        self._tests: defaultdict[Group, PairedTest] = defaultdict(PairedTest)
        self._whole = self._tests[EVERYTHING]
        self._examples: dict[Group, Example] = {}
        self._distinct = 0
        self._pairs_at_last_new_game = 0
        self._pairs_at_first_verdict = 0

    def add(self, match: Example, difference: float, games: Hashable) -> None:
        for group in groups_of(match.opponent, match.map):
            self._tests[group].add(difference, games)
            if difference < 0:
                self._examples.setdefault(group, match)

    def end_round(self) -> Stop | None:
        """The reason to stop, if there is one."""
        pairs = self._whole.pairs
        if self._whole.distinct > self._distinct:
            self._distinct, self._pairs_at_last_new_game = self._whole.distinct, pairs
        if self._whole.verdict(self._margin / 100) == "undecided":
            return "repeats" if pairs - self._pairs_at_last_new_game >= REPEATS_IN_A_ROW else None
        # A regression that is nearly proved is worth up to as many pairs again.
        self._pairs_at_first_verdict = self._pairs_at_first_verdict or pairs
        if pairs < 2 * self._pairs_at_first_verdict and self._has_only_a_suspect():
            return None
        return "verdict"

    def result(self) -> Comparison:
        low, high = self._whole.interval()
        return Comparison(
            verdict=self._whole.verdict(self._margin / 100),
            difference=percent(self._whole.mean),
            low=percent(low),
            high=percent(high),
            margin=self._margin,
            pairs=self._whole.pairs,
            distinct=self._whole.distinct,
            worse=self._regressions(),
        )

    def _has_only_a_suspect(self) -> bool:
        parts = self._parts().values()
        suspects = [test for test in parts if test.is_surely_worse(among=1)]
        return bool(suspects) and not any(test.is_surely_worse(len(parts)) for test in suspects)

    def _regressions(self) -> list[Regression]:
        parts = self._parts()
        behind = [group for group, test in parts.items() if test.mean < 0]
        behind.sort(key=lambda group: -parts[group].evidence(-1, 0))
        return [
            Regression(
                opponent=group[0],
                map=group[1],
                difference=percent(parts[group].mean),
                pairs=parts[group].pairs,
                sure=parts[group].is_surely_worse(among=len(parts)),
                example=self._examples[group],
            )
            for group in behind
        ]

    def _parts(self) -> dict[Group, PairedTest]:
        """Each part of the whole once: with one map, an opponent's sum is the same as its cell."""
        opponents = {opponent for opponent, _ in self._tests if opponent}
        maps = {map_key for _, map_key in self._tests if map_key}
        has_sums = len(opponents) > 1 and len(maps) > 1
        return {
            group: test
            for group, test in self._tests.items()
            if None not in group or (has_sums and group != EVERYTHING)
        }
