"""`wulin bench sequential`: how often a gauntlet's test errs, and how many matches it saves.

The results are drawn at random, so the truth is known. The test is the real one.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import ceil, sqrt
from random import Random
from statistics import fmean

from wulin.bench._report import Count, Figure, Report, compare, show
from wulin.options import JsonOption
from wulin_arena.comparison import MOST_PAIRS, Comparer
from wulin_arena.distinct import Z_95
from wulin_schemas.gauntlet import DEFAULT_MARGIN, Comparison, Example

MARGIN = DEFAULT_MARGIN / 100
# The share of pairs in which the two versions have the same luck.
_SAME_LUCK = 0.5


@dataclass(frozen=True)
class Case:
    """`gains` is the draft's true gain against each opponent, in points of percent."""

    name: str
    gains: tuple[float, ...]
    maps: int = 4
    sides: int = 2

    @property
    def gain(self) -> float:
        return fmean(self.gains)

    def round(self) -> Iterator[tuple[Example, float, float]]:
        """Each match of a round, with the draft's chance of winning it and the baseline's."""
        places = product(enumerate(self.gains), range(self.maps), range(self.sides))
        for (opponent, gain), map_number, side in places:
            chance = (0.5, 0.35, 0.65)[(opponent + map_number + side) % 3]
            match = Example(opponent=str(opponent), map=str(map_number), side="a", seed=0)
            yield match, chance + gain / 100, chance

    def fixed_pairs(self) -> int:
        """What a test of fixed size needs to be sure of one of the three verdicts.

        Its 95% interval must be no wider than the margin. It is told the true variance.
        """
        variances = []
        for _, p, q in self.round():
            differ = _SAME_LUCK * abs(p - q) + (1 - _SAME_LUCK) * (p * (1 - q) + q * (1 - p))
            variances.append(differ - (p - q) ** 2)
        return ceil((2 * Z_95 / MARGIN) ** 2 * fmean(variances))


NO_CHANGE = Case("No change", (0, 0, 0, 0))
ONE_PAIRING = Case("No change, one opponent and map", (0,), maps=1, sides=1)
AT_THE_MARGIN = Case("+5 points, the margin", (5, 5, 5, 5))
CLEAR_GAIN = Case("+20 points", (20, 20, 20, 20))
HIDDEN_LOSS = Case("+20 against three, -20 against one", (20, 20, 20, -20))
CASES = (
    NO_CHANGE,
    ONE_PAIRING,
    Case("+20 against two, -20 against two", (20, 20, -20, -20)),
    Case("+2.5 points", (2.5, 2.5, 2.5, 2.5)),
    AT_THE_MARGIN,
    Case("-10 points", (-10, -10, -10, -10)),
    CLEAR_GAIN,
    HIDDEN_LOSS,
)


def command(*, runs: Count = 500, json: JsonOption = False) -> None:
    """Simulate gauntlets with a baseline, to count the test's errors and the matches it saves.

    Parameters
    ----------
    runs
        Gauntlets for each case.
    """
    show(sum((_report(case, runs) for case in CASES), Report()), json)


def simulate(case: Case, runs: int) -> Counter[str]:
    """The sum of the pairs played, and how many runs came to each thing that `_judge` names."""
    counts: Counter[str] = Counter()
    for run in range(runs):
        result, was_fooled = _gauntlet(case, Random(f"{case.name} {run}"))
        counts.update(_judge(case, result), pairs=result.pairs, plain_interval_missed=was_fooled)
    return counts


def _gauntlet(case: Case, dice: Random) -> tuple[Comparison, bool]:
    """Also whether a plain 95% interval, looked at after each round, ever missed the truth."""
    comparer, one_round = Comparer(DEFAULT_MARGIN), list(case.round())
    pairs, total, squares, was_fooled = 0, 0, 0, False
    while pairs < MOST_PAIRS:
        for match, draft_chance, baseline_chance in one_round:
            luck = dice.random()
            baseline_luck = luck if dice.random() < _SAME_LUCK else dice.random()
            difference = (luck < draft_chance) - (baseline_luck < baseline_chance)
            comparer.add(match, difference, games=pairs)
            pairs, total, squares = pairs + 1, total + difference, squares + difference**2
        reach = Z_95 * sqrt(squares - total**2 / pairs)
        was_fooled |= pairs >= 30 and abs(total - pairs * case.gain / 100) > reach
        if comparer.end_round():
            break
    return comparer.result(), was_fooled


def _judge(case: Case, result: Comparison) -> list[str]:
    gain = case.gain
    true = {"better": gain > 0, "worse": gain < 0, "same": abs(gain) < DEFAULT_MARGIN}
    named = [case.gains[int(each.opponent)] if each.opponent else gain for each in result.worse]
    blamed = [true_gain for true_gain, each in zip(named, result.worse, strict=True) if each.sure]
    findings = {
        "wrong_verdict": not true.get(result.verdict, True),
        "undecided": result.verdict == "undecided",
        "interval_missed": not result.low <= gain <= result.high,
        "wrongly_blamed": any(true_gain >= 0 for true_gain in blamed),
        "rightly_blamed": any(true_gain < 0 for true_gain in blamed),
        "rightly_first": bool(named) and named[0] < 0,
    }
    return [name for name, holds in findings.items() if holds]


def _report(case: Case, runs: int) -> Report:
    counts = simulate(case, runs)
    shares = {
        "wrong_verdict": "a wrong verdict",
        "undecided": "no verdict",
        "interval_missed": "the interval misses",
        "plain_interval_missed": "a plain interval, read after each round, misses",
        "wrongly_blamed": "sure of a regression that is none",
    }
    if min(case.gains) < 0 < max(case.gains):
        shares["rightly_first"] = "a true regression is named first"
        shares["rightly_blamed"] = "sure of a true regression"
    played = [counts["pairs"] / runs], [case.fixed_pairs()]
    return Report(
        rows=[compare(case.name, "a test of fixed size", "pairs, on average", *played)],
        figures=[
            Figure(f"{case.name}: {what}", 100 * counts[key] / runs, "% of runs")
            for key, what in shares.items()
        ],
    )
