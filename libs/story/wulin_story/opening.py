"""A letter's turn begins: at once or after its character's delay, with its words checked."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from msgspec.structs import replace

from wulin_schemas.player import (
    LetterDelayed,
    LetterOpened,
    LettersCounted,
    PlayerEvent,
    WordsSaid,
)
from wulin_schemas.problems import Refusal
from wulin_schemas.world import World
from wulin_story.commands import DelayLetter, OpenLetter
from wulin_story.conditions import is_extended, terms_of
from wulin_story.effects import outcome_of
from wulin_story.progress import advance, holds, with_milestones
from wulin_story.rules import StoryRules
from wulin_story.state import Player
from wulin_story.timers import next_day


def open_letter(command: OpenLetter, state: Player, rules: StoryRules) -> list[PlayerEvent]:
    world = command.world
    if world and not rules.extended and is_extended(world):
        raise Refusal("old_rules", f"this world needs later rules than version {rules.version}")
    opened = None if state.turn else _in_its_turn(command, state)
    if opened is None or world is None:
        return [opened] if opened else []
    # Otherwise a late letter could meet a deadline, because the server was down when it passed.
    if (day := next_day(world, state)) and day.due <= answerable_at(opened):
        return []
    noticed = [] if state.blocked else list(_noticed(opened, command.said, world, state, rules))
    return [opened, *(with_milestones(noticed, world, state.progress) if noticed else ())]


def delay_letter(command: DelayLetter, state: Player, rules: StoryRules) -> list[PlayerEvent]:
    """With too many delayed already, the letter stays in the inbox until one has been answered."""
    letter, until = command.opened, delayed_until(command.opened, command.world, state)
    has_room = len(state.delayed) < (rules.max_delayed or 0)
    if state.turn or letter.letter != state.letters + 1 or until is None or not has_room:
        return []
    delayed = LetterDelayed(
        letter=letter.letter,
        inbox_sequence=letter.inbox_sequence,
        character=letter.character,
        edition=letter.edition,
        has_script=letter.has_script,
        received_at=letter.received_at,
        until=until,
    )
    return [delayed]


def delayed_until(letter: LetterOpened, world: World, state: Player) -> datetime | None:
    """A letter never passes an earlier one to the same character."""
    if state.blocked:
        return None
    times = [each.until for each in state.delayed if each.character == letter.character]
    character = world.characters.get(letter.character)
    for delay in character.delays if character else ():
        if holds(delay.when, world, state.progress):
            times.append(letter.received_at + timedelta(seconds=delay.after_s))
            break
    return max(times, default=None)


def as_opened(delayed: LetterDelayed, edition: int) -> LetterOpened:
    return LetterOpened(
        letter=delayed.letter,
        inbox_sequence=delayed.inbox_sequence,
        character=delayed.character,
        edition=edition,
        has_script=delayed.has_script,
        received_at=delayed.received_at,
        delayed_until=delayed.until,
    )


def answerable_at(opened: LetterOpened) -> datetime:
    return opened.delayed_until or opened.received_at


def letters_with(opened: LetterOpened, state: Player) -> dict[str, int]:
    if state.blocked:
        return state.letters_to
    return state.letters_to | {opened.character: state.letters_to.get(opened.character, 0) + 1}


def _in_its_turn(command: OpenLetter, state: Player) -> LetterOpened | None:
    opened = command.opened
    if opened.letter == state.letters + 1:
        must_wait = command.world and delayed_until(opened, command.world, state)
        return None if must_wait else replace(opened, delayed_until=None)
    first = min(state.delayed, key=lambda delayed: delayed.until, default=None)
    if first and first.letter == opened.letter and command.now and first.until <= command.now:
        return as_opened(first, opened.edition)
    return None


def _noticed(
    opened: LetterOpened, said: tuple[str, ...], world: World, state: Player, rules: StoryRules
) -> Iterator[PlayerEvent]:
    """Words are judged in the world's order, each after the ones before it."""
    progress, character = state.progress, opened.character
    event: PlayerEvent
    if any(term.about == "letters" for term in terms_of(world)):
        yield (event := LettersCounted(letters=letters_with(opened, state)))
        progress = advance(progress, event)
    for key, words in world.words.items():
        is_new = key in said and key not in progress.said
        is_heard = character in (words.to or world.characters)
        if is_new and is_heard and holds(words.when, world, progress):
            changes = outcome_of(words.effects, character, world, progress, rules).changes
            yield (event := WordsSaid(character=character, words=key, changes=changes))
            progress = advance(progress, event)
