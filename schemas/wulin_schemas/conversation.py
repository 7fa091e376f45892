"""What the operator is told about conversations and quests, and the bodies of their routes."""

from datetime import datetime
from typing import Annotated

import msgspec

from wulin_schemas.player import HoldReason
from wulin_schemas.requests import Request


class CallCount(msgspec.Struct, frozen=True, kw_only=True):
    """`refused` is None for the calls that took effect."""

    character: str
    tool: str
    target: str | None
    refused: str | None
    count: int


class Conversation(msgspec.Struct, frozen=True, kw_only=True):
    """One player's letters to one character. A delay runs from arrival to the written reply."""

    character: str
    letters: int
    tokens: int
    mean_delay_s: float
    longest_delay_s: float
    times_held: int
    calls: tuple[CallCount, ...]


class PlayerSummary(msgspec.Struct, frozen=True, kw_only=True):
    player: str
    letters: int
    steps_done: int
    next_steps: tuple[str, ...]
    ending: str | None
    blocked: bool
    held: HoldReason | None
    last_letter_at: datetime | None
    address: str | None = None
    """The gateway adds this from the vault."""


class PlayerList(msgspec.Struct, frozen=True, kw_only=True):
    """The furthest along come first."""

    players: tuple[PlayerSummary, ...]
    total: int


class ConversationReport(msgspec.Struct, frozen=True, kw_only=True):
    summary: PlayerSummary
    conversations: tuple[Conversation, ...]


class StepReport(msgspec.Struct, frozen=True, kw_only=True):
    """Of the players `here`, some are `stuck` (still writing, in vain) and some have `left`.

    `refusals` are the commonest since those players last made progress.
    """

    quest: str
    step: str
    hint: str
    done: int
    here: int
    stuck: int
    left: int
    refusals: tuple[CallCount, ...]


class QuestReport(msgspec.Struct, frozen=True, kw_only=True):
    title: str
    players: int
    endings: dict[str, int]
    steps: tuple[StepReport, ...]


class ListPlayers(Request[PlayerList], frozen=True, kw_only=True):
    service = "diagnostics"
    offset: Annotated[int, msgspec.Meta(ge=0, le=2**53)] = 0
    limit: Annotated[int, msgspec.Meta(ge=1, le=500)] = 50


class GetConversationReport(Request[ConversationReport], frozen=True, kw_only=True):
    service = "diagnostics"
    player: str


class GetQuestReport(Request[QuestReport], frozen=True, kw_only=True):
    service = "diagnostics"


class PlayerAddress(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An address travels in a body, because a path ends up in logs."""

    address: Annotated[str, msgspec.Meta(max_length=320)]


class Blocking(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    blocked: bool


class WorldFiles(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    files: dict[str, str]
