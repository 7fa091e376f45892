"""Running totals of one player's letters, and the reports that are made from them."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

import msgspec

from wulin_schemas import player as events
from wulin_schemas.conversation import (
    CallCount,
    Conversation,
    ConversationReport,
    PlayerSummary,
    QuestReport,
    StepReport,
)
from wulin_schemas.player import HoldReason, LetterOpened, PlayerEvent, Progress, Verdict
from wulin_schemas.world import World
from wulin_story.opening import answerable_at
from wulin_story.progress import advance, ending_in, next_steps, steps_done_in
from wulin_story.rules import STORY_RULES
from wulin_story.tools import result_of, tool_and_target

STUCK_AFTER_LETTERS = 5
LEFT_AFTER = timedelta(days=3)


class CharacterStats(msgspec.Struct, kw_only=True):
    letters: int = 0
    replies: int = 0
    tokens: int = 0
    total_delay_s: float = 0
    longest_delay_s: float = 0
    times_held: int = 0


class LetterStats(msgspec.Struct, kw_only=True):
    """Calls are counted by "character tool target refusal", with - for what is absent."""

    progress: Progress = Progress()
    last_opened: LetterOpened | None = None
    letters: int = 0
    last_letter_at: datetime | None = None
    """Of the newest. A delayed letter is opened after newer ones."""
    accounts: dict[str, CharacterStats] = {}
    calls: dict[str, int] = {}
    refusals_since_step: dict[str, int] = {}
    letters_since_step: int = 0
    held: HoldReason | None = None
    blocked: bool = False

    def enter(self, event: PlayerEvent, time: datetime) -> None:
        STORY_RULES.require(event.rules)
        self.progress = advance(self.progress, event)
        if isinstance(event, LetterOpened | events.LetterDelayed) and event.letter > self.letters:
            self.letters, self.last_letter_at = event.letter, event.received_at
        match event:
            case LetterOpened():
                self.last_opened = event
                self.letters_since_step += 1
                self.accounts.setdefault(event.character, CharacterStats()).letters += 1
            case events.StepCompleted() | events.ProgressReset():
                self.letters_since_step, self.refusals_since_step = 0, {}
            case events.PlayerBlocked() | events.PlayerUnblocked():
                self.blocked = isinstance(event, events.PlayerBlocked)
            case _ if isinstance(event, Verdict):
                self._count(event)
            case _ if self.last_opened:
                self._enter_in_turn(event, self.last_opened, time)

    def _enter_in_turn(self, event: PlayerEvent, opened: LetterOpened, time: datetime) -> None:
        account = self.accounts[opened.character]
        match event:
            case events.AnswerRecorded() | events.MemoryCondensed():
                account.tokens += event.tokens
            case events.LetterHeld():
                account.times_held += 1
                self.held = event.reason
            case events.LetterSetAside():
                self.held = None
            case events.ReplyWritten(occasion="answer" | "away"):
                delay_s = max(0.0, (time - answerable_at(opened)).total_seconds())
                account.replies += 1
                account.total_delay_s += delay_s
                account.longest_delay_s = max(account.longest_delay_s, delay_s)
                self.held = None

    def _count(self, verdict: Verdict) -> None:
        result = result_of(verdict)
        tool, target = tool_and_target(verdict)
        parts = (verdict.character, tool or "unknown", target, result.refused)
        key = " ".join(part or "-" for part in parts)
        self.calls[key] = self.calls.get(key, 0) + 1
        if result.refused:
            self.refusals_since_step[key] = self.refusals_since_step.get(key, 0) + 1


def summary_of(player: str, stats: LetterStats, world: World) -> PlayerSummary:
    progress = stats.progress
    return PlayerSummary(
        player=player,
        letters=stats.letters,
        steps_done=steps_done_in(world, progress),
        next_steps=tuple(f"{quest}/{step}" for quest, step in _current_steps(stats, world)),
        ending=progress.ending if ending_in(world, progress) else None,
        blocked=stats.blocked,
        held=stats.held,
        last_letter_at=stats.last_letter_at,
    )


def conversation_report(player: str, stats: LetterStats, world: World) -> ConversationReport:
    calls = _call_counts(sorted(stats.calls.items()))
    conversations = (
        Conversation(
            character=character,
            letters=account.letters,
            tokens=account.tokens,
            mean_delay_s=round(account.total_delay_s / max(account.replies, 1), 3),
            longest_delay_s=round(account.longest_delay_s, 3),
            times_held=account.times_held,
            calls=tuple(call for call in calls if call.character == character),
        )
        for character, account in stats.accounts.items()
    )
    summary = summary_of(player, stats, world)
    return ConversationReport(summary=summary, conversations=tuple(conversations))


def quest_report(all_stats: Iterable[LetterStats], world: World, now: datetime) -> QuestReport:
    tallies = {(q.key, step.key): Counter[str]() for q in world.quests for step in q.steps}
    refusals = {step: Counter[str]() for step in tallies}
    endings = Counter[str | None]()
    for stats in all_stats:
        endings[stats.progress.ending] += 1
        for step in tallies.keys() & stats.progress.steps:
            tallies[step]["done"] += 1
        for step in _current_steps(stats, world):
            tallies[step].update(["here", _activity(stats, now)])
            refusals[step].update(stats.refusals_since_step)
    steps = (
        StepReport(
            quest=quest.key,
            step=step.key,
            hint=step.hint,
            **{n: tallies[quest.key, step.key][n] for n in ("done", "here", "stuck", "left")},
            refusals=_call_counts(refusals[quest.key, step.key].most_common(3)),
        )
        for quest in world.quests
        for step in quest.steps
    )
    return QuestReport(
        title=world.title,
        players=endings.total(),
        endings={ending.key: endings[ending.key] for ending in world.endings},
        steps=tuple(steps),
    )


def _current_steps(stats: LetterStats, world: World) -> list[tuple[str, str]]:
    steps = [] if ending_in(world, stats.progress) else next_steps(world, stats.progress)
    return [(quest.key, step.key) for quest, step in steps]


def _activity(stats: LetterStats, now: datetime) -> str:
    if stats.last_letter_at and now - stats.last_letter_at > LEFT_AFTER:
        return "left"
    return "stuck" if stats.letters_since_step >= STUCK_AFTER_LETTERS else "playing"


def _call_counts(counts: Iterable[tuple[str, int]]) -> tuple[CallCount, ...]:
    rows = ((key.split(), count) for key, count in counts)
    return tuple(
        CallCount(
            character=character,
            tool=tool,
            target=None if target == "-" else target,
            refused=None if refused == "-" else refused,
            count=count,
        )
        for (character, tool, target, refused), count in rows
    )
