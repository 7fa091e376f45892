"""Which timers a player should have, and what happens when one fires. The time is passed in."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from wulin_schemas.player import (
    DaysPassed,
    Occasion,
    PlayerEvent,
    ReplyWritten,
    TimerFired,
    TimersChanged,
)
from wulin_schemas.world import FirstLetter, World
from wulin_story.commands import FireTimer, SetTimers
from wulin_story.conditions import terms_of
from wulin_story.effects import outcome_of
from wulin_story.progress import ending_in, holds, with_milestones
from wulin_story.rules import StoryRules
from wulin_story.state import Player

DAYS = "days"


class Day(NamedTuple):
    number: int
    due: datetime


class Unwritten(NamedTuple):
    character: str
    letter: FirstLetter

    @property
    def occasion(self) -> Occasion:
        return "nudge" if self.letter.nudge else "first"


def next_day(world: World, state: Player) -> Day | None:
    """The next on which a condition about `days` changes."""
    numbers = (term.at_least for term in terms_of(world) if term.about == "days")
    number = min((each for each in numbers if each > state.progress.days), default=None)
    if number is None or state.began_at is None:
        return None
    return Day(number, state.began_at + timedelta(days=number))


def unwritten(world: World, state: Player) -> dict[str, Unwritten]:
    """The first letters whose timers should run, by timer. Of nudges, that is only the soonest."""
    if state.blocked or state.began_at is None:
        return {}
    wanted = {
        timer: each
        for timer, each in _first_letters(world)
        if timer not in state.first_letters and holds(each.letter.when, world, state.progress)
    }
    nudges = [timer for timer, each in wanted.items() if each.letter.nudge]
    soonest = min(nudges, key=lambda timer: wanted[timer].letter.after_s, default=None)
    is_waiting = state.delayed or state.bout
    if is_waiting or state.nudged or ending_in(world, state.progress):
        soonest = None
    return {t: each for t, each in wanted.items() if t == soonest or not each.letter.nudge}


def set_timers(command: SetTimers, state: Player) -> list[PlayerEvent]:
    """Days pass for a player who has stopped their mail, but nobody writes to them."""
    if state.turn:
        return []
    letters = {} if command.stopped else unwritten(command.world, state)
    started = {
        name: command.now + timedelta(seconds=each.letter.after_s)
        for name, each in letters.items()
        if not _is_running(name, each, state)
    }
    day, days = next_day(command.world, state), state.timers.get(DAYS)
    if day and (days is None or days.due != day.due):
        started[DAYS] = day.due
    cancelled = [name for name in state.timers if not (day if name == DAYS else name in letters)]
    if not started and not cancelled:
        return []
    changed = TimersChanged(
        at=command.now,
        edition=command.edition,
        stopped=command.stopped,
        started=started,
        cancelled=tuple(cancelled),
    )
    return [changed]


def fire(command: FireTimer, state: Player, rules: StoryRules) -> list[PlayerEvent]:
    timer, reply = state.timers.get(command.timer), command.reply
    if state.turn or timer is None or command.now < timer.due:
        return []
    if command.timer == DAYS:
        day = next_day(command.world, state)
        if day is None or day.due != timer.due:
            return []
        fired = TimerFired(timer=DAYS, edition=command.edition)
        return with_milestones([fired, DaysPassed(days=day.number)], command.world, state.progress)
    due = unwritten(command.world, state).get(command.timer)
    if due is None or reply is None or (reply.answers, reply.occasion) != (0, due.occasion):
        return []
    if not _is_running(command.timer, due, state):
        return []
    written = ReplyWritten(number=state.replies + 1, character=due.character, **vars(reply))
    return [*before_writing(command, due, state, rules), written]


def before_writing(
    command: FireTimer, due: Unwritten, state: Player, rules: StoryRules
) -> list[PlayerEvent]:
    world, progress = command.world, state.progress
    changes = outcome_of(due.letter.effects, due.character, world, progress, rules).changes
    fired = TimerFired(timer=command.timer, edition=command.edition, changes=changes)
    return with_milestones([fired], world, progress)


def _is_running(name: str, due: Unwritten, state: Player) -> bool:
    timer = state.timers.get(name)
    return timer is not None and (timer.replies == state.replies or not due.letter.nudge)


def _first_letters(world: World) -> Iterator[tuple[str, Unwritten]]:
    for key, character in world.characters.items():
        for name, letter in character.first_letters.items():
            yield f"{key}/{name}", Unwritten(key, letter)
