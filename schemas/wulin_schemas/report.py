"""What a fighter did in one match, or in many added up, and what the rules refused it."""

import msgspec

from wulin_schemas.conduct import ConsoleLine, FaultKind


class SkillReport(msgspec.Struct, frozen=True, kw_only=True):
    """A skill that deals no damage neither hits nor misses. `damage` leaves out poison."""

    casts: int = 0
    hits: int = 0
    misses: int = 0
    damage: int = 0
    misses_by_reason: dict[str, int] = {}


class Refusals(msgspec.Struct, frozen=True, kw_only=True):
    """Each field but `count` is keyed by reason.

    `first_frames` has the earliest few. `ids` has the skills or directions that were asked for;
    those of an `unknown_` reason are the fighter's own text.
    """

    count: int = 0
    by_reason: dict[str, int] = {}
    first_frames: dict[str, list[int]] = {}
    ids: dict[str, list[str]] = {}


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """One side, as the rules saw it.

    `idle_frames`: it was called and asked for nothing, or threw before it had asked.
    `rest_frames`: it asked to wait.
    `qi_starved_frames`: it was free to act, and either could afford none of the skills that were
    off cooldown, or had a cast refused for lack of qi.
    `damage_taken` is keyed by `skills`, `poison` and `mist`.
    """

    frames: int
    skills: dict[str, SkillReport]
    damage_dealt: int
    damage_taken: dict[str, int]
    qi_starved_frames: int
    idle_frames: int
    rest_frames: int
    moves_blocked: Refusals
    casts_refused: Refusals
    queue_overflows: Refusals


class Reports(msgspec.Struct, frozen=True, kw_only=True):
    a: Report
    b: Report


class ExplainedFault(msgspec.Struct, frozen=True, kw_only=True):
    """Faults of one kind on one line. Only the owner gets the code's own `message`."""

    kind: FaultKind
    frame: int
    line: int | None
    count: int
    message: str


class Diagnosis(Report, frozen=True, kw_only=True):
    """A report, with how the code behaved. `rules` has a sentence for each reason that occurs."""

    faults: list[ExplainedFault]
    decisions: int
    steps: int
    peak_steps: int
    console: list[ConsoleLine]
    console_cut: bool
    rules: dict[str, str]
