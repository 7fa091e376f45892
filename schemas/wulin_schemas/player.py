"""One player's way through the story. Its id is the player's, as is their inbox's.

`letter` is always a letter's number in that inbox, and `edition` one of the world.
"""

from datetime import date, datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, UnsetType

from wulin_schemas.envelope import Kind
from wulin_schemas.requests import Request
from wulin_schemas.rules import ExtendedEvent, RuledEvent
from wulin_schemas.tools import Arguments, Call, RefusalReason
from wulin_schemas.vault import Encrypted
from wulin_schemas.world import MAX_COUNT, Changeable

Occasion = Literal["answer", "away", "waiting", "duel", "first", "nudge"]
HoldReason = Literal["player_tokens", "world_tokens", "model_unavailable"]
DuelOutcome = Literal["won", "lost", "called_off"]


class SpokenCall(msgspec.Struct, frozen=True, kw_only=True):
    """A tool call as the model wrote it."""

    name: str
    arguments: str
    reasoning: dict[str, Any] = {}
    """The provider's signature of the reasoning behind this call, as it came."""


class Utterance(msgspec.Struct, frozen=True, kw_only=True):
    """One answer of the model, in full."""

    text: str
    calls: tuple[SpokenCall, ...] = ()
    reasoning: dict[str, Any] = {}
    """As the provider sent it, to go back with the calls' results. No player sees it."""
    cut_off: bool = False
    """The answer broke off, so nothing of it is kept."""


class Exchange(msgspec.Struct, frozen=True, kw_only=True):
    """The beginning of a letter and of its reply, as the character remembers them."""

    letter: str
    reply: str


class Change(msgspec.Struct, frozen=True, kw_only=True):
    """What an effect did. A switch or an item ends at 0 or 1. Friendship's key is a character."""

    about: Changeable
    key: str
    by: int
    total: int


class LetterDelayed(RuledEvent, frozen=True, kw_only=True):
    """Its character is slow to answer. It is opened at `until`, and other letters go meanwhile."""

    letter: int
    inbox_sequence: int
    character: str
    edition: int
    has_script: bool
    received_at: datetime
    until: datetime


class LetterOpened(ExtendedEvent, frozen=True, kw_only=True):
    """It is this letter's turn. It will be answered under this edition, whatever comes out next."""

    letter: int
    inbox_sequence: int
    character: str
    edition: int
    has_script: bool
    received_at: datetime
    delayed_until: datetime | None = None


class LettersCounted(RuledEvent, frozen=True, kw_only=True):
    """By character, with the one just opened. Only a world that asks for the number records it."""

    letters: dict[str, int]


class WordsSaid(RuledEvent, frozen=True, kw_only=True):
    """The server found the world's `words` of this key in the open letter. No text is recorded."""

    character: str
    words: str
    changes: tuple[Change, ...] = ()


class TimersChanged(RuledEvent, frozen=True, kw_only=True):
    """A timer is `days`, or `CHARACTER/NAME` for a first letter. `started` has when each is due.

    `stopped` is whether mail to the player was stopped.
    """

    at: datetime
    edition: int
    stopped: bool
    started: dict[str, datetime]
    cancelled: tuple[str, ...]


class TimerFired(RuledEvent, frozen=True, kw_only=True):
    """`DaysPassed`, or the first letter, follows in the same record."""

    timer: str
    edition: int
    changes: tuple[Change, ...] = ()


class DaysPassed(RuledEvent, frozen=True, kw_only=True):
    """Since the first letter. Only the numbers that the world's conditions name are recorded."""

    days: int


class LetterSetAside(RuledEvent, frozen=True, kw_only=True):
    """The letter gets no answer, because its player is blocked."""

    letter: int


class LetterHeld(RuledEvent, frozen=True, kw_only=True):
    letter: int
    reason: HoldReason
    day: date


class MemoryCondensed(RuledEvent, frozen=True, kw_only=True):
    """A character's older exchanges became part of `summary`, which is a string."""

    letter: int
    character: str
    summary: Encrypted
    tokens: int
    day: date


class AnswerRecorded(ExtendedEvent, frozen=True, kw_only=True):
    """`content` is an `Utterance`. In the same record, one event follows for each call."""

    letter: int
    round: int
    model: str
    content: Encrypted
    calls: tuple[Call, ...]
    final: bool
    tokens: int
    day: date


class FriendshipChanged(RuledEvent, frozen=True, kw_only=True):
    character: str
    change: int


class SwitchSet(RuledEvent, frozen=True, kw_only=True):
    character: str
    switch: str


class SwitchCleared(RuledEvent, frozen=True, kw_only=True):
    character: str
    switch: str


class ItemGiven(RuledEvent, frozen=True, kw_only=True):
    character: str
    item: str


class ItemTaken(RuledEvent, frozen=True, kw_only=True):
    character: str
    item: str


class DuelAgreed(RuledEvent, frozen=True, kw_only=True):
    character: str
    match: str


class ToolUsed(RuledEvent, frozen=True, kw_only=True):
    """One of the world's own."""

    character: str
    tool: str
    arguments: Arguments
    changes: tuple[Change, ...]


class ToolRefused(ExtendedEvent, frozen=True, kw_only=True):
    character: str
    tool: str | None
    target: str | None
    reason: RefusalReason


class DuelSettled(RuledEvent, frozen=True, kw_only=True):
    """`outcome` is the player's; a draw is lost. `switch` is what a victory set."""

    match: str
    outcome: DuelOutcome
    switch: str | None


class StepCompleted(RuledEvent, frozen=True, kw_only=True):
    quest: str
    step: str


class EndingReached(RuledEvent, frozen=True, kw_only=True):
    ending: str


class ReplyWritten(ExtendedEvent, frozen=True, kw_only=True):
    """An outgoing letter. Numbers count from 1, with no gaps; `answers` is the letter behind it.

    `content` is a `Reply`, `thread` that letter's `Thread`, and `exchange` an `Exchange`. A `first`
    letter or a `nudge` answers 0.
    """

    number: int
    answers: int
    character: str
    content: Encrypted
    thread: Encrypted | None
    occasion: Occasion = "answer"
    exchange: Encrypted | None = None
    tells_ending: bool = False


class Gift(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Items to hold, switches to set, words to have said, and friendships and counts to have."""

    items: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()
    friendship: dict[str, Annotated[int, msgspec.Meta(ge=-100, le=100)]] = {}
    # Left out unless given, since the first release refuses a field that it does not know.
    counts: dict[str, Annotated[int, msgspec.Meta(ge=0, le=MAX_COUNT)]] | UnsetType = UNSET
    words: tuple[str, ...] | UnsetType = UNSET


class GiftGranted(ExtendedEvent, frozen=True, kw_only=True):
    """The operator's doing, and so bound by no condition."""

    gift: Gift
    edition: int


class ProgressReset(RuledEvent, frozen=True, kw_only=True):
    """The story starts again, and the characters forget the player."""


class PlayerBlocked(RuledEvent, frozen=True, kw_only=True):
    """Letters are set aside from now on."""


class PlayerUnblocked(RuledEvent, frozen=True, kw_only=True):
    """New letters are answered again."""


Verdict = (
    FriendshipChanged
    | SwitchSet
    | SwitchCleared
    | ItemGiven
    | ItemTaken
    | DuelAgreed
    | ToolUsed
    | ToolRefused
)
PlayerEvent = (
    LetterOpened
    | LetterDelayed
    | LettersCounted
    | WordsSaid
    | TimersChanged
    | TimerFired
    | DaysPassed
    | LetterSetAside
    | LetterHeld
    | MemoryCondensed
    | AnswerRecorded
    | Verdict
    | DuelSettled
    | StepCompleted
    | EndingReached
    | ReplyWritten
    | GiftGranted
    | ProgressReset
    | PlayerBlocked
    | PlayerUnblocked
)
PLAYER = Kind[PlayerEvent]("player", PlayerEvent, writer="npc-agent")


class Progress(msgspec.Struct, frozen=True, kw_only=True):
    """Only keys and integers, so that it outlives any one edition. A step is (quest, step)."""

    friendship: dict[str, int] = {}
    switches: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    steps: tuple[tuple[str, str], ...] = ()
    ending: str | None = None
    counts: dict[str, int] = {}
    """One that has never changed is not here: it has the world's `start`."""
    said: tuple[str, ...] = ()
    letters: dict[str, int] = {}
    days: int = 0

    def friendship_with(self, character: str) -> int:
        return self.friendship.get(character, 0)


class PlayerView(msgspec.Struct, frozen=True, kw_only=True):
    player: str
    letters: int
    blocked: bool
    progress: Progress
    timers: dict[str, datetime] = {}
    """When each is due. A delayed letter's is `letter N`."""


class HistoryEntry(msgspec.Struct, frozen=True, kw_only=True):
    """One event about a player, with everything encrypted in it opened."""

    sequence: int
    time: datetime
    type: str
    data: dict[str, Any]


class HistoryPage(msgspec.Struct, frozen=True, kw_only=True):
    """`next` is the `after` of the following page."""

    entries: tuple[HistoryEntry, ...]
    next: int | None


class GetPlayer(Request[PlayerView], frozen=True, kw_only=True):
    service = "npc-agent"
    player: str


class GetPlayerHistory(Request[HistoryPage], frozen=True, kw_only=True):
    service = "npc-agent"
    timeout_s = 30
    player: str
    after: int = 0


class GrantGift(Request[PlayerView], frozen=True, kw_only=True):
    service = "npc-agent"
    player: str
    gift: Gift


class ResetPlayer(Request[PlayerView], frozen=True, kw_only=True):
    service = "npc-agent"
    player: str


class BlockPlayer(Request[PlayerView], frozen=True, kw_only=True):
    service = "npc-agent"
    player: str
    blocked: bool


class CheckModel(Request[str], frozen=True, kw_only=True):
    """Asks the model for one small tool call. The reply is a sentence; a failure is refused."""

    service = "npc-agent"
    timeout_s = 70
