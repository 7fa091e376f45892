"""One letter's turn. After a crash it goes on from the last answer that was recorded."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from wulin_characters.context import StoryContext, for_writer_of
from wulin_characters.memory import recall
from wulin_characters.model import Model
from wulin_schemas import player as events
from wulin_schemas.inbox import Letter, LetterReceived
from wulin_schemas.player import Exchange, Utterance
from wulin_schemas.world import World
from wulin_story import commands, persona
from wulin_story.model_text import is_notes
from wulin_story.notices import notices
from wulin_story.player import standing_of
from wulin_story.progress import holds
from wulin_story.state import Memory, Player, Turn
from wulin_story.tools import read_calls

BeforeAsking = Callable[[Player, World, LetterReceived], Awaitable[None]]
"""Runs before the model sees a letter, and may raise to make the letter wait."""


@dataclass(frozen=True)
class Replied:
    opened: events.LetterOpened
    is_new: bool
    """False if another replica wrote the reply first."""
    by_model: bool | None
    """False if the model wrote nothing usable, and None if it was not asked."""


async def answer_letter(
    context: StoryContext,
    model: Model,
    player: str,
    letter: int,
    before_asking: BeforeAsking | None = None,
) -> Replied | None:
    """Answers the letter if it is open. If the model raises, the letter stays open."""
    state = await context.players.load(player)
    if state.blocked:
        aside = commands.SetAside(events.LetterSetAside(letter=letter))
        state = (await context.players.execute(player, aside)).state
    if not (turn := state.turn_of(letter)):
        return None
    received = await context.received(turn.opened)
    content = await context.vault.decrypt(received.content, Letter)
    world = for_writer_of(content, await context.worlds.edition(turn.opened.edition))
    character = world.characters.get(received.character)
    reachable = character and holds(character.reachable_when, world, state.progress)
    if not reachable and not turn.rounds:
        text = character.away if character else notices(world.reader).gone
        reply = await context.reply(state, world, received, "away", text)
        return await _send(context, turn, reply, by_model=None)
    return await _converse(context, model, state, world, received, content, before_asking)


async def _converse(
    context: StoryContext,
    model: Model,
    state: Player,
    world: World,
    received: LetterReceived,
    letter: Letter,
    before_asking: BeforeAsking | None,
) -> Replied | None:
    words = persona.words_of(letter, has_script=received.script is not None)
    recalled = None
    while turn := state.turn_of(received.number):
        scene = await _scene(context, state, turn, world, words)
        if turn.answered:
            text, written = persona.reply_text(scene), bool(persona.written_letter(scene))
            # A letter that the provider refused would spoil every prompt that recalled it.
            remembered = words if written else None
            by_keyword = any(line.hears and line.text == text for line in scene.character.lines)
            offer = bool(letter.choice) or not by_keyword
            reply = await context.reply(
                state, world, received, "answer", text, remembered_as=remembered, with_choices=offer
            )
            return await _send(context, turn, reply, by_model=written)
        if before_asking and not turn.rounds:
            await before_asking(state, world, received)
        command: commands.Command
        if len(scene.exchanges) >= scene.standing.rules.max_exchanges:
            command = await _condense(context, model, scene, received)
        else:
            if recalled is None:
                recalled = await recall(context, received.content.player, scene)
            command = await _ask(context, model, replace(scene, recalled=recalled), received)
        state = (await context.players.execute(received.content.player, command)).state
    return None


async def _scene(
    context: StoryContext, state: Player, turn: Turn, world: World, words: str
) -> persona.Scene:
    vault, memory = context.vault, state.memory_of(turn.opened.character)
    summary, exchanges, utterances = await asyncio.gather(
        _summary(context, memory),
        asyncio.gather(*(vault.decrypt(e, Exchange) for e in memory.exchanges)),
        asyncio.gather(*(vault.decrypt(r.content, Utterance) for r in turn.rounds)),
    )
    return persona.Scene(
        standing=standing_of(state, turn, world),
        letter=words,
        summary=summary,
        exchanges=tuple(exchanges),
        rounds=tuple(zip(utterances, (r.results for r in turn.rounds), strict=True)),
    )


async def _summary(context: StoryContext, memory: Memory) -> str:
    return await context.vault.decrypt(memory.summary, str) if memory.summary else ""


async def _condense(
    context: StoryContext, model: Model, scene: persona.Scene, received: LetterReceived
) -> commands.CondenseMemory:
    answer = await model.condense(scene)
    notes = answer.utterance.text if is_notes(answer.utterance.text) else scene.summary
    summary = persona.excerpt(notes, persona.MAX_SUMMARY_BYTES)
    condensed = events.MemoryCondensed(
        letter=received.number,
        character=received.character,
        summary=await context.vault.encrypt(received.content.player, summary),
        tokens=answer.tokens,
        day=context.today(),
    )
    return commands.CondenseMemory(condensed)


async def _ask(
    context: StoryContext, model: Model, scene: persona.Scene, received: LetterReceived
) -> commands.RecordAnswer:
    answer = await model.answer(scene)
    utterance, world = persona.bounded(answer.utterance), scene.standing.world
    recorded = events.AnswerRecorded(
        letter=received.number,
        round=len(scene.rounds),
        model=model.name,
        content=await context.vault.encrypt(received.content.player, utterance),
        calls=read_calls(utterance.calls, world),
        final=answer.final or persona.ends_the_reply(utterance, scene),
        tokens=answer.tokens,
        day=context.today(),
    )
    return commands.RecordAnswer(recorded, world)


async def _send(
    context: StoryContext, turn: Turn, reply: commands.WriteReply, *, by_model: bool | None
) -> Replied:
    decision = await context.players.execute(reply.content.player, reply)
    return Replied(turn.opened, bool(decision.events), by_model)
