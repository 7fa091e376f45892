"""What can be asked of a player's entity. Each is harmless when it comes twice."""

from dataclasses import dataclass
from datetime import datetime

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
    """`said` has the keys of the world's words that occur in the letter."""

    opened: LetterOpened
    world: World | None = None
    now: datetime | None = None
    said: tuple[str, ...] = ()


@dataclass(frozen=True)
class DelayLetter:
    opened: LetterOpened
    world: World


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
class SetTimers:
    """Starts those whose conditions hold, and cancels the others."""

    world: World
    edition: int
    now: datetime
    stopped: bool = False


@dataclass(frozen=True)
class FireTimer:
    """A first letter's timer fires only with the letter, so that neither is without the other."""

    timer: str
    world: World
    edition: int
    now: datetime
    reply: WriteReply | None = None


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
    | DelayLetter
    | SetTimers
    | FireTimer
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
