"""Starting, playing and stopping. A command is answered only once it is on the log."""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from wulin_eventlog.entities import Entities
from wulin_pal_bridge_proxy.adapters.replicas import Replicas
from wulin_pal_bridge_proxy.engine_pool import EnginePool
from wulin_pal_bridge_proxy.resuming import resume
from wulin_pal_engine.engine import EngineLost
from wulin_pal_engine.session import Session
from wulin_paladin import liveness, playthrough, turns, wire
from wulin_paladin.playthrough import Claim, RecordCommand, RecordNote, Start, Stop
from wulin_runtime.link import Link
from wulin_schemas.ids import content_hash
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import (
    MAX_LINE_CHARS,
    PLAYTHROUGH,
    CommandPlayed,
    NoteWritten,
    PlayCommand,
    PlaythroughStarted,
    StartPlaythrough,
    StopPlaythrough,
)
from wulin_schemas.problems import Refusal

_Before = tuple[wire.State, str, int]
"""The state and digest before a command, and its number."""


class Playthroughs:
    def __init__(self, link: Link, engines: EnginePool, replicas: Replicas) -> None:
        self._link, self._engines, self._replicas = link, engines, replicas
        self._entities = Entities(link.log, PLAYTHROUGH, playthrough)

    async def start(self, request: StartPlaythrough) -> None:
        if earlier := (await self._entities.load(request.id)).start:
            if _order(earlier) != _order(request):
                detail = "That key was used for another playthrough."
                raise Refusal("idempotency_key_reused", detail)
            return
        async with self._engines.turn(request.id):
            if (await self._entities.load(request.id)).start:
                return
            session, installation = await self._engines.launch_new(request)
            start = PlaythroughStarted(
                seed=request.seed,
                agent=request.agent,
                token_hash=request.token_hash,
                data_hash=installation.data_hash,
                engine_hash=installation.engine_hash,
                protocol=wire.PROTOCOL,
                digest=session.title_digest,
                game=session.info,
                adventure=request.adventure,
                variation=request.variation,
            )
            await self._entities.execute(request.id, Start(start, self._replicas.me))
            await session.set_fast_forward(not self._engines.settings.pal_window)

    async def stop(self, request: StopPlaythrough) -> None:
        holder = (await self._entities.execute(request.id, Stop())).state.holder
        self._engines.interrupt(request.id)
        async with self._engines.turn(request.id):
            await self._engines.release(request.id)
        if holder and await self._replicas.is_another_alive(holder):
            await self._replicas.ask(holder, request)

    async def play(self, request: PlayCommand) -> Reply:
        if len(request.command) > MAX_LINE_CHARS:
            raise Refusal(
                "line_too_long", f"A command has {MAX_LINE_CHARS} characters at most.", 413
            )
        state = await self._entities.load(request.id)
        playthrough.running(state)
        if state.holder and await self._replicas.is_another_alive(state.holder):
            self._engines.interrupt(request.id)
            return await self._replicas.ask(state.holder, request)
        question = turns.question_in(request.command)
        if question and question.topic == "liveness":
            return await self._liveness(request.id)
        async with self._engines.turn(request.id):
            session = self._engines.session(request.id)
            if not (session and session.engine.is_alive and state.holder == self._replicas.me):
                session = await self._resume(request.id)
            if _is_retry(request, session.last):
                return await session.report()
            before = session.game.state, session.digest, session.next_number
            try:
                return await self._carry_out(request, session)
            except EngineLost as lost:
                if question:
                    raise
                return await self._record_loss(request, before, lost)

    async def _liveness(self, id: str) -> Reply:
        session = self._engines.session(id)
        found = await session.engine.liveness() if session else liveness.DEAD
        detail = "The next command starts the engine again." if found.verdict == "dead" else ""
        return Reply(status="done", reason="answered", detail=detail, liveness=found)

    async def _resume(self, id: str) -> Session:
        state = (await self._entities.execute(id, Claim(self._replicas.me))).state
        session = await resume(self._link, self._engines, id, state)
        await session.set_fast_forward(not self._engines.settings.pal_window)
        return session

    async def _carry_out(self, request: PlayCommand, session: Session) -> Reply:
        reply, event, content = await session.take(request.command, request.idempotency_hash)
        if isinstance(event, CommandPlayed):
            if picture := await self._picture(request.id, session, reply):
                event = replace(event, picture_hash=content_hash(picture))
                content = {**content, content_hash(picture): picture}
            if event.checkpoint:
                after = await self._link.log.end()
                event = replace(event, checkpoint=replace(event.checkpoint, after=after))
        await asyncio.gather(*map(self._link.private.put, content.values()))
        if isinstance(event, NoteWritten):
            note = RecordNote(event, self._replicas.me, has_key=bool(request.idempotency_hash))
            await self._entities.execute(request.id, note)
        elif event:
            session.last = await self._record(request, event)
            session.history.clear()
        return reply

    async def _picture(self, id: str, session: Session, reply: Reply) -> bytes | None:
        """None is kept of a game whose art nobody may be shown."""
        if not (session.info.public or self._engines.settings.pal_public):
            return None
        if not (self._engines.picture_is_due(id) or reply.progress):
            return None
        with suppress(EngineLost):
            if picture := await session.picture():
                self._engines.note_picture(id)
                return picture
        return None

    async def _record_loss(self, request: PlayCommand, before: _Before, lost: EngineLost) -> Reply:
        """With no inputs, so that the next command resumes from just before this one."""
        await self._engines.release(request.id)
        state, digest, number = before
        played = turns.without_effect(state, digest, request.command, number, lost.outcome)
        return turns.bare_report(await self._record(request, played))

    async def _record(self, request: PlayCommand, played: CommandPlayed) -> CommandPlayed:
        played = replace(played, idempotency_hash=request.idempotency_hash)
        await self._entities.execute(request.id, RecordCommand(played, self._replicas.me))
        return played


def _order(start: PlaythroughStarted | StartPlaythrough) -> tuple[object, ...]:
    return start.seed, start.agent, start.adventure, start.variation


def _is_retry(request: PlayCommand, last: CommandPlayed | None) -> bool:
    if not (last and request.idempotency_hash):
        return False
    return (last.idempotency_hash, last.command) == (request.idempotency_hash, request.command)
