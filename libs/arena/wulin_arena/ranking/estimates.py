"""Each fighter's strength, from the results between present versions.

The house is fitted from its own matches, which fixes the scale. Everybody else is then fitted
from all results, but within what their results against the house make plausible. That bound is
the most that a group of accounts can give or take.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import isqrt

from wulin_arena.ranking.fit import (
    HIGHEST,
    STEPS_PER_POINT,
    Bounds,
    Total,
    fit,
    plausible,
    standard_error,
)
from wulin_arena.ranking.results import Entry
from wulin_arena.ranking.rules import RankingRules

Totals = Mapping[str, tuple[Total, ...]]

_SCALE_RESTS_ON = 4


@dataclass(frozen=True, slots=True)
class Estimate:
    """In the fit's steps."""

    strength: int
    error: int
    by_house: Bounds

    @property
    def capped(self) -> bool:
        return self.strength == self.by_house.high


def is_resting(entry: Entry, rules: RankingRules) -> bool:
    return entry.faulty == entry.played >= rules.faulty_matches_before_rest


def is_active(entry: Entry, rules: RankingRules) -> bool:
    return entry.code_hash is not None and not entry.banned and not is_resting(entry, rules)


def totals_among(active: Mapping[str, Entry]) -> Totals:
    """Results count only while both fighters are active, with the code that they had then."""
    versions = {fighter: entry.version for fighter, entry in active.items()}
    return {
        fighter: tuple(
            [
                Total(opponent, meetings.matches, meetings.half_points)
                for opponent, meetings in entry.met.items()
                if versions.get(opponent) == meetings.version
            ]
        )
        for fighter, entry in active.items()
    }


def estimate(totals: Totals, house: frozenset[str], rules: RankingRules) -> dict[str, Estimate]:
    """Only for those who have met the house often enough."""
    enough = max(min(rules.matches_before_rating, 2 * (len(house) - 1)), 1)
    anchors = _fit_house(tuple((fighter, totals[fighter]) for fighter in sorted(house)), rules)
    bounds = {}
    for fighter, against in totals.items():
        met = [
            (anchors[t.opponent], t.matches, t.half_points)
            for t in against
            if t.opponent in anchors
        ]
        if fighter not in house and sum([matches for _, matches, _ in met]) >= enough:
            bounds[fighter] = plausible(tuple(met))
    rated = anchors.keys() | bounds.keys()
    counted = {f: [total for total in totals[f] if total.opponent in rated] for f in rated}
    strengths = anchors | fit({fighter: counted[fighter] for fighter in bounds}, anchors, bounds)
    errors = {f: standard_error(strengths[f], counted[f], strengths) for f in rated}
    # The scale itself is only as sure as the mean of a few house fighters.
    scale_variance = sum([errors[f] ** 2 for f in anchors]) // (_SCALE_RESTS_ON * len(anchors) or 1)
    return {
        fighter: Estimate(
            strength=own,
            error=isqrt(errors[fighter] ** 2 + scale_variance),
            by_house=bounds.get(fighter)
            or Bounds(own - errors[fighter], own + errors[fighter] + 1),
        )
        for fighter, own in strengths.items()
    }


@lru_cache(maxsize=4)
def _fit_house(
    totals: tuple[tuple[str, tuple[Total, ...]], ...], rules: RankingRules
) -> dict[str, int]:
    strengths = fit({fighter: against for fighter, against in totals if against})
    anchors = [s for fighter, s in strengths.items() if fighter.endswith(rules.anchor_suffix)]
    if not (anchors := anchors or list(strengths.values())):
        return {}
    shift = rules.anchor_rating * STEPS_PER_POINT - sum(anchors) // len(anchors)
    return {fighter: max(0, min(s + shift, HIGHEST)) for fighter, s in strengths.items()}
