"""What is known of one player. No length of correspondence makes it larger."""

from datetime import date, datetime

import msgspec

from wulin_schemas.player import DuelOutcome, HoldReason, LetterDelayed, LetterOpened, Progress
from wulin_schemas.tools import RefusalReason
from wulin_schemas.vault import Encrypted
from wulin_story.rules import STORY_RULES, StoryRules

MAX_ROUNDS = STORY_RULES.current.max_rounds
MAX_EXCHANGES = STORY_RULES.current.max_exchanges
EXCHANGES_KEPT_BY_CONDENSING = STORY_RULES.current.exchanges_kept_by_condensing


class Result(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What came of one tool call."""

    tool: str | None
    change: int = 0
    refused: RefusalReason | None = None


class Round(msgspec.Struct, frozen=True, kw_only=True):
    content: Encrypted
    final: bool
    results: tuple[Result, ...] = ()


class Turn(msgspec.Struct, frozen=True, kw_only=True):
    """The letter that is being answered."""

    opened: LetterOpened
    rounds: tuple[Round, ...] = ()
    held: HoldReason | None = None

    @property
    def answered(self) -> bool:
        return self.answered_under(STORY_RULES.current)

    def answered_under(self, rules: StoryRules) -> bool:
        return len(self.rounds) >= rules.max_rounds or any(round.final for round in self.rounds)

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(result for round in self.rounds for result in round.results)


class Memory(msgspec.Struct, frozen=True, kw_only=True):
    summary: Encrypted | None = None
    exchanges: tuple[Encrypted, ...] = ()


class OpenDuel(msgspec.Struct, frozen=True, kw_only=True):
    """A duel, from when it is agreed until its outcome has been written to the player."""

    match: str
    challenge: LetterOpened
    script_from: LetterOpened | None
    outcome: DuelOutcome | None = None


class Timer(msgspec.Struct, frozen=True, kw_only=True):
    started_at: datetime
    due: datetime
    replies: int
    """How many the player had then. With one more, a nudge's silence begins again."""


class Player(msgspec.Struct, frozen=True, kw_only=True):
    letters: int = 0
    inbox_sequence: int = 0
    replies: int = 0
    turn: Turn | None = None
    progress: Progress = Progress()
    ending_told: bool = False
    memories: dict[str, Memory] = {}
    script_from: LetterOpened | None = None
    """The last letter that brought a fighter, until a duel uses it."""
    bout: OpenDuel | None = None
    """Their duel, if one is open. `wulin log show` prints it under this name."""
    blocked: bool = False
    tokens: tuple[date, int] | None = None
    told_to_wait_on: date | None = None
    extended: bool = False
    """They have met a world that needs more than version 1 of the rules."""
    edition: int = 0
    """The newest that a letter of theirs has come under."""
    began_at: datetime | None = None
    letters_to: dict[str, int] = {}
    delayed: tuple[LetterDelayed, ...] = ()
    timers: dict[str, Timer] = {}
    first_letters: tuple[str, ...] = ()
    """The timers whose letters have been written."""
    nudged: bool = False
    """Since their last letter."""

    def tokens_on(self, day: date) -> int:
        return self.tokens[1] if self.tokens and self.tokens[0] == day else 0

    def memory_of(self, character: str) -> Memory:
        return self.memories.get(character, Memory())

    def turn_of(self, letter: int) -> Turn | None:
        return self.turn if self.turn and self.turn.opened.letter == letter else None
