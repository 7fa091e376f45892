"""Matches of unsubmitted code. They change nothing, so they are not in the log."""

from wulin_schemas.combat import Replay
from wulin_schemas.gauntlet import Gauntlet
from wulin_schemas.rematch import Rematch
from wulin_schemas.requests import Request
from wulin_schemas.series import Series


class Trial(Series, frozen=True, kw_only=True):
    """The code on trial is side a. A slow trial is cut short: `matches` is how many were played."""

    replay: Replay | None = None
    """Of the first seed, if it was asked for."""


class RunTrial(Request[Trial], frozen=True, kw_only=True):
    service = "arena-sim"
    timeout_s = 120
    repeatable = True
    fighter: str
    code: str
    sect: str
    opponent: str
    map: str
    matches: int
    seed: int | None
    replay: bool
    language: str


class RunGauntlet(Request[Gauntlet], frozen=True, kw_only=True):
    service = "arena-sim"
    timeout_s = 120
    repeatable = True
    fighter: str
    code: str
    sect: str
    baseline: str | None
    baseline_sect: str
    opponents: list[str]
    maps: list[str]
    both_sides: bool
    matches: int | None
    margin: float
    seed: int | None
    language: str


class RunRematch(Request[Rematch], frozen=True, kw_only=True):
    """Refused unless `fighter` fought in the match."""

    service = "arena-sim"
    timeout_s = 120
    repeatable = True
    fighter: str
    code: str
    match: str
    replay: bool
    language: str
