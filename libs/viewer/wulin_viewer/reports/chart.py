"""Where things go in the chart of strength by round.

Places are percentages, so the chart fits any width while its text keeps one size.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor

from wulin_schemas.study import Strength

_RATING_STEPS = (25, 50, 100, 200, 250, 500, 1000, 2500)
_MOST_STEPS = 7
_MOST_ROUND_LABELS = 8
_MARGIN_PERCENT = 7
_APART_PERCENT = 1.6


@dataclass(frozen=True)
class Point:
    x: str
    y: str
    low: str
    high: str
    strength: Strength


@dataclass(frozen=True)
class Chart:
    ratings: list[tuple[str, int]]
    rounds: list[tuple[str, int]]
    tiers: list[tuple[str, str]]
    lines: dict[str, list[Point]]


def lay_out(curves: Mapping[str, Sequence[Strength]], tiers: Mapping[str, int]) -> Chart:
    """Each curve starts at round 0. Tiers of the house are drawn where they fall in the range."""
    values = [each for curve in curves.values() for each in curve]
    lowest, highest = min(v.low for v in values), max(v.high for v in values)
    step = next((s for s in _RATING_STEPS if highest - lowest <= s * _MOST_STEPS), 5000)
    bottom = floor(lowest / step) * step
    top = max(ceil(highest / step) * step, bottom + step)
    last = max(map(len, curves.values())) - 1
    between = (100 - 2 * _MARGIN_PERCENT) / last
    # Side by side within a round, so that no interval hides another.
    apart = min(_APART_PERCENT, min(between / 2, _MARGIN_PERCENT) / len(curves))

    def x(number: int, shift: float = 0) -> str:
        return f"{_MARGIN_PERCENT + number * between + shift:.2f}%"

    def y(rating: int) -> str:
        return f"{100 * (top - rating) / (top - bottom):.2f}%"

    return Chart(
        ratings=[(y(rating), rating) for rating in range(bottom, top + 1, step)],
        rounds=[(x(n), n) for n in range(0, last + 1, ceil(last / _MOST_ROUND_LABELS))],
        tiers=[(y(rating), tier) for tier, rating in tiers.items() if bottom <= rating <= top],
        lines={
            name: [
                Point(x(n, shift), y(each.rating), y(each.low), y(each.high), each)
                for n, each in enumerate(curve)
            ]
            for place, (name, curve) in enumerate(curves.items())
            for shift in [apart * (place - (len(curves) - 1) / 2)]
        },
    )
