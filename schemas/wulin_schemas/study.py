"""The report of a study, which compares agents by how well they write and improve a fighter."""

from typing import Annotated, Literal

import msgspec

from wulin_schemas.round_robin import PairingResult, RoundRobin

Ending = Literal[
    "finished",
    "out_of_time",
    "out_of_tokens",
    "out_of_calls",
    "went_silent",
    "crashed",
    "provider_failed",
]


class Budget(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What each contestant may use in each round. `tokens` and `model_calls` bind only models."""

    seconds: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 600
    tokens: Annotated[int, msgspec.Meta(ge=1, le=10**9)] = 200_000
    model_calls: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 30
    trials: Annotated[int, msgspec.Meta(ge=0, le=10_000)] = 10
    matches_per_trial: Annotated[int, msgspec.Meta(ge=1, le=500)] = 128


class Spent(msgspec.Struct, kw_only=True):
    """None is not known. A provider may have charged for `unanswered_calls`, and did not say."""

    seconds: float = 0
    trials: int = 0
    trials_refused: int = 0
    model_calls: int = 0
    unanswered_calls: int = 0
    tokens: int | None = None
    usd: float | None = None


class Strength(msgspec.Struct, frozen=True, kw_only=True):
    """On the ladder's scale, where the house masters average 1800, with a 95% interval."""

    rating: int
    low: int
    high: int


class Invalid(msgspec.Struct, frozen=True, kw_only=True):
    """Why a submission was refused."""

    code: str
    detail: str
    line: int | None = None


class TurnReport(msgspec.Struct, frozen=True, kw_only=True):
    """One contestant in one round. With no valid `submissions`, `code` is its last version."""

    contestant: str
    ending: Ending
    detail: str
    submissions: int
    invalid_submissions: int
    invalid: list[Invalid]
    """The first few."""
    spent: Spent
    strength: Strength
    code: str
    diff: str
    notes: str


class RoundReport(msgspec.Struct, frozen=True, kw_only=True):
    number: int
    turns: list[TurnReport]
    tournament: RoundRobin


class RunReport(msgspec.Struct, frozen=True, kw_only=True):
    """One repeat with one sect. `start` is the strength of the fighter that all begin with."""

    sect: str
    repeat: int
    start: Strength
    rounds: list[RoundReport]


class ContestantReport(msgspec.Struct, frozen=True, kw_only=True):
    """`strength[n]` is the mean over the repeats after round n. The rest are totals."""

    name: str
    model: str | None
    strength: list[Strength]
    spent: Spent
    invalid_submissions: int
    rounds_without_submission: int
    endings: dict[Ending, int]


class StudyReport(msgspec.Struct, frozen=True, kw_only=True):
    """`contestants` has the strongest first. `house` has the mean rating of each tier."""

    name: str
    engine: dict[str, str]
    seed: int
    rounds: int
    repeats: int
    sects: list[str]
    maps: list[str]
    budget: Budget
    rated_against: list[str]
    house: dict[str, int]
    contestants: list[ContestantReport]
    head_to_head: list[PairingResult]
    runs: list[RunReport]
