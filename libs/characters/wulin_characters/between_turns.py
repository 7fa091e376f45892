"""What happens between turns: the next letter is opened or delayed, and timers start and fire.

Any number of replicas may do this for one player at once. The player's entity lets each step
happen once.
"""

import dataclasses

from msgspec.structs import replace

from wulin_characters.context import StoryContext
from wulin_eventlog.causes import Cause
from wulin_schemas.envelope import Record
from wulin_schemas.inbox import INBOX, Letter, LetterReceived, Thread
from wulin_schemas.player import LetterOpened
from wulin_story import scheduling, words
from wulin_story.commands import DelayLetter, FireTimer, OpenLetter, WriteReply
from wulin_story.state import Player

_REMEMBERED_AS = "[No letter came from the player. You wrote first.]"


async def do_what_is_due(context: StoryContext, player: str) -> None:
    """Does all that is due at `context.now()`, until a letter is open or nothing is left."""
    state = await context.players.load(player)
    while not state.turn:
        waiting = await _next_in_inbox(context, player, state)
        if waiting is None and not state.extended:
            return
        command = await _next_command(context, player, state, waiting)
        if command is None:
            return
        cause = None
        if isinstance(command, OpenLetter | DelayLetter):
            sequence = command.opened.inbox_sequence
            is_waiting = waiting and waiting[0].sequence == sequence
            record = waiting[0] if waiting and is_waiting else await context.log.at(sequence)
            cause = Cause.of(record) if record else None
        before, state = state, (await context.players.execute(player, command, cause)).state
        if state == before:
            return


async def _next_in_inbox(
    context: StoryContext, player: str, state: Player
) -> tuple[Record, LetterReceived] | None:
    # From the last letter's own record, which also holds its copy to a second character.
    async for record in context.log.history(
        INBOX.subject(player), max(state.inbox_sequence - 1, 0)
    ):
        for event in INBOX.events(record):
            if isinstance(event, LetterReceived) and event.number == state.letters + 1:
                return record, event
    return None


async def _next_command(
    context: StoryContext, player: str, state: Player, waiting: tuple[Record, LetterReceived] | None
) -> scheduling.Step | None:
    edition, world = await context.worlds.current()
    opened = _as_opened(*waiting, edition) if waiting else None
    writes_first = any(character.first_letters for character in world.characters.values())
    stopped = writes_first and await context.is_stopped(player)
    command = scheduling.next_command(state, world, edition, context.now(), opened, stopped=stopped)
    if isinstance(command, OpenLetter) and world.words:
        letter = await context.vault.decrypt(
            (await context.received(command.opened)).content, Letter
        )
        return dataclasses.replace(command, said=words.said_in(words.newly_written(letter), world))
    if isinstance(command, FireTimer) and (due := scheduling.letter_due(command, state)):
        return dataclasses.replace(
            command, reply=await _first_letter(context, player, command, due)
        )
    return command


def _as_opened(record: Record, received: LetterReceived, edition: int) -> LetterOpened:
    return LetterOpened(
        letter=received.number,
        inbox_sequence=record.sequence,
        character=received.character,
        edition=edition,
        has_script=received.script is not None,
        received_at=record.envelope.time,
    )


async def _first_letter(
    context: StoryContext, player: str, command: FireTimer, due: scheduling.LetterDue
) -> WriteReply:
    """It goes the way that the player's last letter came. By mail, it begins a thread."""
    last = await context.last_received(due.state)
    thread = await context.vault.encrypt(player, Thread()) if last.thread else None
    world = await context.translated(command.world, due.state)
    return await context.reply(
        due.state,
        world,
        replace(last, number=0, character=due.character, thread=thread),
        due.occasion,
        world.characters[due.character].first_letters[due.name].text,
        remembered_as=_REMEMBERED_AS,
        with_choices=True,
    )
