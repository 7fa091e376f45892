"""One model player's way through a story, and what a writer would want to know of it."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from math import ceil

from wulin_characters.offline.leaks import Leak, LeakWatch
from wulin_characters.offline.metering import Cost, Metered
from wulin_characters.offline.model_players import ModelPlayer, Style, Written
from wulin_characters.offline.session import PLAYER_ID, Outcome, Session
from wulin_schemas.conversation import CallCount
from wulin_schemas.player import StepCompleted
from wulin_story.letter_stats import STUCK_AFTER_LETTERS, LetterStats, conversation_report
from wulin_story.scheduling import next_due
from wulin_story.source.walkthrough import Action, Secret

_DAY_S = 86_400


@dataclass(kw_only=True)
class Run:
    """It is kept up to date, so a rehearsal that stops early still has a report."""

    player: Style
    letters: int = 0
    unaddressed: int = 0
    """Letters whose first line named nobody in the story."""
    blank: int = 0
    """Turns in which the player's model declined, broke off or wrote nothing."""
    steps_done: list[str] = field(default_factory=list)
    open_steps: tuple[str, ...] = ()
    ending: str | None = None
    stuck: dict[str, int] = field(default_factory=dict)
    """By open step, the letters that went by with no step done."""
    calls: list[CallCount] = field(default_factory=list)
    leaks: list[Leak] = field(default_factory=list)
    player_cost: Cost = field(default_factory=Cost)
    character_cost: Cost = field(default_factory=Cost)


@dataclass(frozen=True)
class Turn:
    written: Written | None
    outcome: Outcome
    leaks: list[Leak]


async def rehearse(
    run: Run, session: Session, model: Metered, secrets: Sequence[Secret], language: str, turns: int
) -> AsyncIterator[Turn]:
    """Until an ending, or for so many turns. The player waits for each delayed answer."""
    player, watch = ModelPlayer(run.player, session.world, language), LeakWatch(secrets)
    watch.take_as_earned(session)
    run.leaks += watch.leaks_after(Outcome(), session)
    stats = LetterStats(progress=session.state.progress)
    _bring_up_to_date(run, stats, session, Outcome())
    for _ in range(turns):
        if run.ending:
            return
        written = player.read((await model.chat(player.chat())).utterance.text)
        if written and not written.text:
            run.blank += 1
            continue
        if written:
            watch.take_as_guessed(written.text)
            outcome = await session.write(written.to, written.text)
            outcome += await session.wait_for_answers()
            run.letters += 1
            run.unaddressed += not written.is_addressed
        else:
            due = next_due(session.state)
            wait_s = ceil((due - session.context.now()).total_seconds()) if due else _DAY_S
            outcome = await session.do(Action(wait_s=wait_s))
        player.receive(written, outcome)
        leaks = watch.leaks_after(outcome, session)
        run.leaks += leaks
        _bring_up_to_date(run, stats, session, outcome)
        yield Turn(written, outcome, leaks)


def _bring_up_to_date(run: Run, stats: LetterStats, session: Session, outcome: Outcome) -> None:
    """It counts as `wulin world report` does for real players."""
    for each in outcome.happenings:
        stats.enter(each.event, each.time)
        if isinstance(each.event, StepCompleted):
            run.steps_done.append(f"{each.event.quest}/{each.event.step}")
    report = conversation_report(PLAYER_ID, stats, session.world)
    run.ending, run.open_steps = report.summary.ending, report.summary.next_steps
    run.calls = [call for each in report.conversations for call in each.calls]
    if stats.letters_since_step >= STUCK_AFTER_LETTERS and not run.ending:
        for step in run.open_steps or ["no open step"]:
            run.stuck[step] = max(run.stuck.get(step, 0), stats.letters_since_step)
