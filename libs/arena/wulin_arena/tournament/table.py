"""Standings with intervals, and a cross table, from the results between entries.

The ratings are the ladder's fit. They follow from totals and use only integers, so neither the
order of the results nor the processor changes them. Auditors recompute them, so what is released
here never changes.
"""

from collections.abc import Iterable
from typing import NamedTuple

from wulin_arena.ranking.fit import HIGHEST, Total, fit, points, standard_error
from wulin_schemas.tournament import Placing

MEAN_RATING = 1500

# A 95% interval reaches this many hundredths of a standard error each way.
_INTERVAL_PERCENT = 196
# That error takes the opponents' strengths as known. In Swiss they are not, because each has met
# only a few. So this much is added, times the share of the field that an entry has not met. The
# number comes from simulated fields (`wulin bench tournament`).
_UNMET_PERCENT = 55
# Every entry starts with one draw against an average opponent. That keeps groups that have not
# met each other on one scale.
_AVERAGE = ""
_FIRST_DRAW = Total(_AVERAGE, matches=1, half_points=1)


class Meeting(NamedTuple):
    """Some matches between two entries, as `first` saw them, whichever side it was on."""

    first: str
    second: str
    wins: int = 0
    draws: int = 0
    losses: int = 0
    repeats: int = 0
    """How many of them only repeated an earlier game. Those do not narrow an interval."""


class Score(NamedTuple):
    wins: int = 0
    draws: int = 0
    losses: int = 0
    repeats: int = 0

    @property
    def matches(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def half_points(self) -> int:
        return 2 * self.wins + self.draws

    def plus(self, other: "Score") -> "Score":
        return Score(*(own + more for own, more in zip(self, other, strict=True)))


def cross_table(entries: Iterable[str], meetings: Iterable[Meeting]) -> dict[str, dict[str, Score]]:
    """Each entry's score against each that it has met. A pair may have any number of meetings."""
    table: dict[str, dict[str, Score]] = {entry: {} for entry in entries}
    for first, second, wins, draws, losses, repeats in meetings:
        if wins + draws + losses:
            for own, other, score in (
                (first, second, Score(wins, draws, losses, repeats)),
                (second, first, Score(losses, draws, wins, repeats)),
            ):
                table[own][other] = score.plus(table[own][other]) if other in table[own] else score
    return table


def standings(entries: Iterable[str], meetings: Iterable[Meeting]) -> list[Placing]:
    """Best first: by rating, then by wins less losses, then in the order of `entries`.

    The ratings average `MEAN_RATING`, so they compare only within one table. No entry is "".
    """
    table = cross_table(entries, meetings)
    average = {_AVERAGE: HIGHEST // 2}
    totals = {
        entry: [_FIRST_DRAW, *(Total(o, s.matches, s.half_points) for o, s in against.items())]
        for entry, against in table.items()
    }
    fitted = fit(totals, fixed=average)
    strengths, mean = fitted | average, sum(fitted.values()) // (len(fitted) or 1)
    placings = []
    for entry, against in table.items():
        distinct = [Total(o, max(s.matches - s.repeats, 1), 0) for o, s in against.items()]
        error = standard_error(fitted[entry], [_FIRST_DRAW, *distinct], strengths)
        others = len(table) - 1
        percent = _INTERVAL_PERCENT + _UNMET_PERCENT * (others - len(against)) // (others or 1)
        lead, reach = fitted[entry] - mean, error * percent // 100
        placings.append(
            Placing(
                entry=entry,
                rating=MEAN_RATING + points(lead),
                low=MEAN_RATING + points(lead - reach),
                high=MEAN_RATING + points(lead + reach),
                wins=sum(score.wins for score in against.values()),
                draws=sum(score.draws for score in against.values()),
                losses=sum(score.losses for score in against.values()),
            )
        )
    return sorted(placings, key=lambda each: (-each.rating, each.losses - each.wins))
