"""A paired test of "is the draft better", which may be looked at after every round.

A pair is the draft's match and the baseline's with the same seed. Its difference is the draft's
score less the baseline's, from -1 to 1.

To test that the mean difference is at most `m`, bet a share of one's money on each pair being over
`m`, at odds that are fair if the mean is `m`. If the mean is at most `m`, the chance that the money
ever grows 40-fold is at most 1 in 40 (Ville's inequality). The interval is every `m` that neither
this bet nor its mirror image has ruled out. No normal approximation is used.

Opponents and maps have different means. That does no harm at the end of a round, which has one
pair of each, with seeds of their own: by the inequality of arithmetic and geometric means, a round
wins no more than if every pair had the round's mean.
"""

from collections import Counter
from collections.abc import Hashable
from math import exp, log

from wulin_schemas.gauntlet import Verdict

ERROR_RATE = 0.05

# The money is split evenly among these shares. Large ones find a large or steady difference soon,
# and small ones find a small difference among noisy results.
_STAKES = (0.9, 0.6, 0.3, 0.15, 0.08)
_NEEDED = log(2 / ERROR_RATE)
_BISECTIONS = 20


class PairedTest:
    """Add whole rounds of pairs before asking anything."""

    def __init__(self) -> None:
        self._differences: Counter[float] = Counter()
        self._games: set[Hashable] = set()

    def add(self, difference: float, games: Hashable) -> None:
        """`games` is equal for two pairs if one repeats the other."""
        self._differences[difference] += 1
        self._games.add(games)

    @property
    def pairs(self) -> int:
        return self._differences.total()

    @property
    def distinct(self) -> int:
        return len(self._games)

    @property
    def mean(self) -> float:
        return sum(value * count for value, count in self._differences.items()) / self.pairs

    def verdict(self, margin: float) -> Verdict:
        if self.evidence(1, 0) >= _NEEDED:
            return "better"
        if self.evidence(-1, 0) >= _NEEDED:
            return "worse"
        if min(self.evidence(1, -margin), self.evidence(-1, -margin)) >= _NEEDED:
            return "same"
        return "undecided"

    def interval(self) -> tuple[float, float]:
        return self._lower_bound(1), -self._lower_bound(-1)

    def is_surely_worse(self, among: int) -> bool:
        """The error rate is shared `among` all the tests that are asked this."""
        return self.evidence(-1, 0) >= log(among / ERROR_RATE)

    def evidence(self, sign: int, bound: float) -> float:
        """The logarithm of the money won by betting that `sign` times the mean is over `bound`.

        It is cut to the share of the pairs that are distinct, which only makes the test stricter.
        """
        winnings = [
            sum(
                count * log(1 - stake + stake * (1 + sign * value) / (1 + bound))
                for value, count in self._differences.items()
            )
            for stake in _STAKES
        ]
        most = max(winnings)
        money = most + log(sum(exp(each - most) for each in winnings) / len(_STAKES))
        return money * self.distinct / self.pairs

    def _lower_bound(self, sign: int) -> float:
        ruled_out, possible = -1.0, 1.0
        for _ in range(_BISECTIONS):
            middle = (ruled_out + possible) / 2
            if self.evidence(sign, middle) >= _NEEDED:
                ruled_out = middle
            else:
                possible = middle
        return ruled_out
