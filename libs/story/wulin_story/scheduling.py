"""What a player's story does next, between turns: take a letter, or start or fire a timer.

What is overdue happens in the order of its times, so downtime lets no letter beat a deadline.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import reduce

from wulin_schemas.player import LetterOpened, Occasion
from wulin_schemas.world import FirstLetter, World
from wulin_story import opening, timers
from wulin_story.commands import DelayLetter, FireTimer, OpenLetter, SetTimers
from wulin_story.player import evolve
from wulin_story.rules import STORY_RULES
from wulin_story.state import Player

Step = SetTimers | FireTimer | DelayLetter | OpenLetter

_AT_ONCE = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class LetterDue:
    character: str
    name: str
    letter: FirstLetter
    occasion: Occasion
    state: Player
    """After the letter's effects, which its footer shows."""


def next_command(
    state: Player,
    world: World,
    edition: int,
    now: datetime,
    waiting: LetterOpened | None = None,
    *,
    stopped: bool = False,
) -> Step | None:
    """`waiting` is the inbox's next letter. The caller adds `said` or `reply` to the command."""
    if state.turn:
        return None
    setting = SetTimers(world, edition, now, stopped)
    if timers.set_timers(setting, state):
        return setting
    steps = [
        *_timers_due(state, world, edition, now, has_written=waiting is not None),
        *_letters_due(state, world, edition, now, waiting),
    ]
    return min(steps, key=lambda step: step[0])[1] if steps else None


def letter_due(command: FireTimer, state: Player) -> LetterDue | None:
    """None if the timer writes no letter."""
    due = timers.unwritten(command.world, state).get(command.timer)
    if due is None:
        return None
    after = reduce(evolve, timers.before_writing(command, due, state, STORY_RULES.current), state)
    name = command.timer.partition("/")[2]
    return LetterDue(due.character, name, due.letter, due.occasion, after)


def due_times(state: Player) -> dict[str, datetime]:
    """Of timers and delayed letters, the soonest first."""
    times = {name: timer.due for name, timer in state.timers.items()}
    times |= {timer_of_letter(delayed.letter): delayed.until for delayed in state.delayed}
    return dict(sorted(times.items(), key=lambda entry: entry[1]))


def next_due(state: Player) -> datetime | None:
    return min(due_times(state).values(), default=None)


def timer_of_letter(letter: int) -> str:
    return f"letter {letter}"


def _timers_due(
    state: Player, world: World, edition: int, now: datetime, *, has_written: bool
) -> Iterator[tuple[datetime, Step]]:
    if (days := state.timers.get(timers.DAYS)) and days.due <= now:
        yield days.due, FireTimer(timers.DAYS, world, edition, now)
    if state.bout and state.bout.outcome:
        return  # Nobody speaks of a duel's outcome before the letter that tells it.
    for name, due in timers.unwritten(world, state).items():
        timer = state.timers.get(name)
        if timer and timer.due <= now and not (due.letter.nudge and has_written):
            # With no wait, it belongs to the reply before it, and not behind the next letters.
            time = timer.due if timer.due > timer.started_at else _AT_ONCE
            yield time, FireTimer(name, world, edition, now)


def _letters_due(
    state: Player, world: World, edition: int, now: datetime, waiting: LetterOpened | None
) -> Iterator[tuple[datetime, Step]]:
    for delayed in state.delayed:
        if delayed.until <= now:
            yield delayed.until, OpenLetter(opening.as_opened(delayed, edition), world, now)
    if waiting is None:
        return
    delaying = DelayLetter(waiting, world)
    if opening.delayed_until(waiting, world, state) is None:
        yield waiting.received_at, OpenLetter(waiting, world, now)
    elif opening.delay_letter(delaying, state, STORY_RULES.current):
        yield waiting.received_at, delaying
