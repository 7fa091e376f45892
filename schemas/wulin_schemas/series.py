"""The sum of many matches between the same two fighters."""

import msgspec

from wulin_schemas.report import Diagnosis
from wulin_schemas.review import Patterns


class Wins(msgspec.Struct, frozen=True, kw_only=True):
    a: int
    b: int


class WinRate(msgspec.Struct, frozen=True, kw_only=True):
    """The share of all matches that side a won, and its 95% Wilson interval."""

    a: float
    low: float
    high: float


class Distinct(msgspec.Struct, frozen=True, kw_only=True):
    """How many different games the seeds gave, and the win rate's interval for so many."""

    games: int
    low: float
    high: float


class Diagnoses(msgspec.Struct, frozen=True, kw_only=True):
    a: Diagnosis
    b: Diagnosis


class Series(msgspec.Struct, frozen=True, kw_only=True):
    """Seeds count up from `seed`. `decisions` is the calls of `onIdle` on both sides."""

    seed: int
    matches: int
    wins: Wins
    draws: int
    decisions: int
    win_rate: WinRate
    diagnostics: Diagnoses
    distinct: Distinct | None = None
    """Absent only in the answer of an older server."""
    review: Patterns | None = None
    """What the losses of side a have in common."""
