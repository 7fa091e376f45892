"""What can be asked of a player's entity. Each is harmless when it comes twice."""

from dataclasses import dataclass

from wulin_schemas.player import (
    AnswerRecorded,
    DuelOutcome,
    GiftGranted,
    LetterHeld,
    LetterOpened,
    LetterSetAside,
    MemoryCondensed,
    Occasion,
)
from wulin_schemas.vault import Encrypted
from wulin_schemas.world import World


@dataclass(frozen=True)
class OpenLetter:
    opened: LetterOpened


@dataclass(frozen=True)
class SetAside:
    aside: LetterSetAside


@dataclass(frozen=True)
class CondenseMemory:
    condensed: MemoryCondensed


@dataclass(frozen=True)
class RecordAnswer:
    answer: AnswerRecorded
    world: World


@dataclass(frozen=True, kw_only=True)
class WriteReply:
    answers: int
    occasion: Occasion
    content: Encrypted
    thread: Encrypted | None
    exchange: Encrypted | None = None
    tells_ending: bool = False


@dataclass(frozen=True)
class HoldLetter:
    """The notice goes out at most once a day."""

    held: LetterHeld
    notice: WriteReply | None = None


@dataclass(frozen=True)
class SettleDuel:
    match: str
    outcome: DuelOutcome
    world: World


@dataclass(frozen=True)
class Grant:
    granted: GiftGranted
    world: World


@dataclass(frozen=True)
class Reset:
    pass


@dataclass(frozen=True)
class Block:
    blocked: bool


Command = (
    OpenLetter
    | SetAside
    | CondenseMemory
    | RecordAnswer
    | WriteReply
    | HoldLetter
    | SettleDuel
    | Grant
    | Reset
    | Block
)
