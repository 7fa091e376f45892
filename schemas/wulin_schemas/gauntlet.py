"""A draft's results against several opponents, and whether it is better than a baseline.

A score is in percent, and a draw counts half. A difference of scores is in points of percent.
"""

from typing import Literal

import msgspec

from wulin_schemas.combat import Side
from wulin_schemas.report import Diagnosis
from wulin_schemas.review import Patterns

DEFAULT_MARGIN = 5.0
DEFAULT_MATCHES = 400
"""Of a gauntlet with no baseline."""
WHOLE_HOUSE = "house"
ALL_MAPS = "all"

Verdict = Literal["better", "worse", "same", "undecided"]
"""`same` means that any difference is smaller than the margin."""

Stop = Literal["verdict", "matches", "repeats", "time"]
"""Why no more was played. `repeats` means that new seeds brought no new games."""


class Score(msgspec.Struct, frozen=True, kw_only=True):
    """The 95% interval from `low` to `high` is as wide as for the `distinct` games alone."""

    matches: int
    distinct: int
    wins: int
    losses: int
    draws: int
    score: float
    low: float
    high: float


class Row(msgspec.Struct, frozen=True, kw_only=True):
    """A row with no `opponent` sums all of them, and likewise with no `map`."""

    opponent: str | None
    map: str | None
    draft: Score
    baseline: Score | None


class Example(msgspec.Struct, frozen=True, kw_only=True):
    """Enough to play one match again. `side` is the draft's."""

    opponent: str
    map: str
    side: Side
    seed: int


class Regression(msgspec.Struct, frozen=True, kw_only=True):
    """An opponent, a map, or the two together, where the draft scored less than the baseline."""

    opponent: str | None
    map: str | None
    difference: float
    pairs: int
    sure: bool
    """Whether chance is ruled out. At most one gauntlet in 20 is wrongly sure of any of them."""
    example: Example
    """The first match in which the baseline did better."""


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    """The draft's score less the baseline's, over `pairs` of matches with the same seed.

    The 95% interval from `low` to `high` holds whenever the test stops.
    """

    verdict: Verdict
    difference: float
    low: float
    high: float
    margin: float
    pairs: int
    distinct: int
    worse: list[Regression]
    """The strongest evidence comes first."""


class Gauntlet(msgspec.Struct, frozen=True, kw_only=True):
    """Seeds count up from `seed`. `diagnostics` is the sum of the draft's own."""

    seed: int
    opponents: list[str]
    maps: list[str]
    sides: list[Side]
    stopped: Stop
    draft: Score
    baseline: Score | None
    comparison: Comparison | None
    table: list[Row]
    diagnostics: Diagnosis
    review: Patterns | None = None
    """What the draft's losses have in common."""
    opponents_diagnostics: Diagnosis | None = None
    """The sum of the other side's, without its console output or error text."""
