"""A match's diagnosis, which has the match's id."""

import msgspec

from wulin_schemas.combat import Ending, Side
from wulin_schemas.envelope import Kind
from wulin_schemas.report import Diagnosis, Reports
from wulin_schemas.requests import Request
from wulin_schemas.review import Patterns, Review
from wulin_schemas.rules import RuledEvent


class MatchDiagnosed(RuledEvent, frozen=True, kw_only=True):
    reports: Reports


DIAGNOSIS = Kind[MatchDiagnosed]("diagnosis", MatchDiagnosed, writer="diagnostics")


class BothSides(msgspec.Struct, frozen=True, kw_only=True):
    a: Diagnosis
    b: Diagnosis


class MatchDiagnosis(msgspec.Struct, frozen=True, kw_only=True):
    """The shape of `wulin fight --json`. `you` is the side of the token's fighter, if any."""

    id: str
    seed: int
    winner: Side | None
    reason: Ending
    frames: int
    digest: str
    you: Side | None
    diagnostics: BothSides
    battle_log: str
    review: Review | None = None
    """Null only while replicas of two releases run together."""


class ExplainMatch(Request[MatchDiagnosis], frozen=True, kw_only=True):
    """Console output and error text are included only for the side that `reader` fought on."""

    service = "diagnostics"
    repeatable = True
    match: str
    reader: str | None
    language: str


class ReviewLosses(Request[Patterns], frozen=True, kw_only=True):
    """`matches` have been played, and `fighter` fought in each."""

    service = "diagnostics"
    timeout_s = 60
    repeatable = True
    fighter: str
    matches: list[str]
    language: str
