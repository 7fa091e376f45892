"""A Bradley-Terry fit on the Elo scale.

It uses only integers, so every processor gets the same answer. It reads only totals, and visits
fighters in the order of their ids, so the order of the matches does not matter.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from math import isqrt
from typing import NamedTuple

STEPS_PER_POINT = 16
"""Strengths are in sixteenths of an Elo point."""
HIGHEST = 5000 * STEPS_PER_POINT

# The game is not transitive, so whom a fighter meets most would decide its strength. Past this
# many matches an opponent gains no weight, and more matches only make that result more exact.
FULL_WEIGHT_MATCHES = 8
# Each pair starts with one part of a win each way, so that a sweep has a finite strength.
PARTS_PER_MATCH = 32

_CERTAIN = 2**30
_STEPS_PER_LOGIT = 2779  # 16 * 400 / ln 10
_ODDS_PER_STEP = 18453382017408809987  # 2**64 * 10 ** (1 / (16 * 400))
_LARGEST_LEAD = 2400 * STEPS_PER_POINT
# A longer step of Newton's method can swing back and forth for ever.
_LONGEST_STEP = 200 * STEPS_PER_POINT
_MOST_PASSES = 1000


class Total(NamedTuple):
    """One fighter's results against one opponent. A win is two half points, and a draw is one."""

    opponent: str
    matches: int
    half_points: int


class Bounds(NamedTuple):
    low: int = 0
    high: int = HIGHEST


def fit(
    totals: Mapping[str, Sequence[Total]],
    fixed: Mapping[str, int] = {},
    bounds: Mapping[str, Bounds] = {},
) -> dict[str, int]:
    """The most likely strength of each fighter in `totals`, within its bounds.

    Every opponent is in `totals` or `fixed`. With none fixed, only differences mean anything.
    """
    chance, free = _chances(), Bounds()
    terms = {fighter: _terms(against) for fighter, against in totals.items()}
    strengths = {fighter: sum(bounds.get(fighter, free)) // 2 for fighter in totals} | dict(fixed)
    unsettled = set(totals)
    for _ in range(_MOST_PASSES):
        if not unsettled:
            break
        for fighter in sorted(unsettled):
            unsettled.discard(fighter)
            own, (surprise, weights) = strengths[fighter], terms[fighter]
            information = 0
            for opponent, weight in weights.items():
                expected = chance[own - strengths[opponent]]
                surprise -= weight * expected
                information += weight * expected * (_CERTAIN - expected)
            size = min(
                abs(surprise) * _CERTAIN * _STEPS_PER_LOGIT // (information or 1), _LONGEST_STEP
            )
            low, high = bounds.get(fighter, free)
            strengths[fighter] = max(low, min(own + (size if surprise > 0 else -size), high))
            if strengths[fighter] != own:
                unsettled.add(fighter)
                unsettled.update(weights.keys() & terms.keys())
    return {fighter: strengths[fighter] for fighter in totals}


def standard_error(own: int, against: Iterable[Total], strengths: Mapping[str, int]) -> int:
    """Of the strength `own`, with its opponents' taken as known."""
    chance, information, variance = _chances(), 0, 0
    for opponent, matches, _ in against:
        expected, weight = chance[own - strengths[opponent]], min(matches, FULL_WEIGHT_MATCHES)
        spread = weight * expected * (_CERTAIN - expected)
        information += spread
        variance += weight * spread // matches
    return min(isqrt(variance) * _CERTAIN * _STEPS_PER_LOGIT // (information or 1), HIGHEST)


@lru_cache(maxsize=2048)
def plausible(results: tuple[tuple[int, int, int], ...]) -> Bounds:
    """The strengths whose expected score is within one standard deviation of the real one.

    Each result is an opponent's strength, then matches and half points. As with Wilson's
    interval, a fighter that never lost has no upper bound, and one that never won has a tight one.
    """
    chance = _chances()

    def side_of(own: int) -> int:
        excess, variance = 0, 0
        for strength, matches, half_points in results:
            expected, weight = chance[own - strength], min(matches, FULL_WEIGHT_MATCHES)
            excess += weight * (expected - _CERTAIN * half_points // (2 * matches))
            variance += weight**2 * expected * (_CERTAIN - expected) // matches
        return 0 if excess**2 <= variance else 1 if excess > 0 else -1

    low = bisect_left(range(HIGHEST), 0, key=side_of)
    return Bounds(low, bisect_left(range(HIGHEST), 1, lo=low, key=side_of))


def points(strength: int) -> int:
    """The nearest whole Elo point."""
    return (strength + STEPS_PER_POINT // 2) // STEPS_PER_POINT


def _terms(against: Iterable[Total]) -> tuple[int, dict[str, int]]:
    """A fighter's whole score, and the weight of each opponent."""
    score, weights = 0, {}
    for opponent, matches, half_points in against:
        parts = min(matches, FULL_WEIGHT_MATCHES) * PARTS_PER_MATCH
        score += _CERTAIN * parts * half_points // (2 * matches) + _CERTAIN
        weights[opponent] = parts + 2
    return score, weights


@cache
def _chances() -> list[int]:
    """The expected score at each lead. A negative lead indexes from the end."""
    ahead, odds = [], 2**64
    for _ in range(_LARGEST_LEAD):
        ahead.append(_CERTAIN * odds // (odds + 2**64))
        odds = odds * _ODDS_PER_STEP >> 64
    behind = [_CERTAIN - chance for chance in reversed(ahead[1:])]
    beyond = HIGHEST + 1 - _LARGEST_LEAD
    return ahead + ahead[-1:] * beyond + behind[:1] * beyond + behind
