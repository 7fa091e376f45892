"""A recorded match, played again with a draft in its author's place."""

from typing import Literal

import msgspec

from wulin_schemas.combat import Ending, Frame, Replay, Side
from wulin_schemas.review import Review
from wulin_schemas.series import Diagnoses


class Action(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a fighter did in one frame. `id` is a direction, a skill or a kind of fault."""

    kind: Literal["move", "cast", "wait", "idle", "busy", "forfeit"]
    id: str | None = None


class Parting(msgspec.Struct, frozen=True, kw_only=True):
    """The first frame that goes differently, and the `field` as it begins in both matches.

    `side` did `original` in the recorded match and `rematch` in the new one. It is the author's
    side, unless the opponent ran out of CPU time in only one of them, or the sandbox has changed.
    """

    frame: int
    field: Frame
    side: Side
    original: Action
    rematch: Action


class Outcome(msgspec.Struct, frozen=True, kw_only=True):
    winner: Side | None
    reason: Ending
    frames: int
    digest: str


class Rematch(msgspec.Struct, frozen=True, kw_only=True):
    """`diagnostics`, `review`, `battle_log` and `replay` are of the new match."""

    match: str
    seed: int
    map: str
    sect: str
    you: Side
    opponent: str
    opponent_version: int
    original: Outcome
    rematch: Outcome
    parting: Parting | None
    """None if the two matches go alike to the end."""
    diagnostics: Diagnoses
    review: Review
    battle_log: str
    replay: Replay | None = None
