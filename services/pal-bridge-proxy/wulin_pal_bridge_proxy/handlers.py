"""Starting, playing and stopping. A command is answered only once it is on the log."""

from contextlib import aclosing

from msgspec.structs import replace

from wulin_eventlog.entities import Entities
from wulin_eventlog.reading import read
from wulin_pal_bridge_proxy.adapters.replicas import Replicas
from wulin_pal_bridge_proxy.seats import Seats
from wulin_pal_engine.engine import EngineLost
from wulin_pal_engine.session import Session
from wulin_paladin import liveness, playthrough, turns, wire
from wulin_paladin.dialog import pack_lines
from wulin_paladin.playthrough import Claim, RecordCommand, Start, Stop
from wulin_runtime.link import Link
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import (
    MAX_LINE_CHARS,
    PLAYTHROUGH,
    CommandPlayed,
    DialogHeard,
    GameSaved,
    PlayCommand,
    PlaythroughStarted,
    StartPlaythrough,
    StopPlaythrough,
)
from wulin_schemas.problems import Refusal


class Playthroughs:
    def __init__(self, link: Link, seats: Seats, replicas: Replicas) -> None:
        self._link, self._seats, self._replicas = link, seats, replicas
        self._entities = Entities(link.log, PLAYTHROUGH, playthrough)

    async def start(self, request: StartPlaythrough) -> None:
        if earlier := (await self._entities.load(request.id)).start:
            if (earlier.seed, earlier.agent) != (request.seed, request.agent):
                detail = "That key was used for another playthrough."
                raise Refusal("idempotency_key_reused", detail)
            return
        installation = await self._seats.installation()
        async with self._seats.turn(request.id):
            if (await self._entities.load(request.id)).start:
                return
            session = await self._seats.launch(request.id, installation, request.seed)
            start = PlaythroughStarted(
                seed=request.seed,
                agent=request.agent,
                token_hash=request.token_hash,
                data_hash=installation.data_hash,
                engine_hash=installation.engine_hash,
                protocol=wire.PROTOCOL,
                digest=session.title_digest,
            )
            await self._entities.execute(request.id, Start(start, self._replicas.me))
            await session.set_fast_forward(not self._seats.settings.pal_window)

    async def stop(self, request: StopPlaythrough) -> None:
        holder = (await self._entities.execute(request.id, Stop())).state.holder
        self._seats.interrupt(request.id)
        async with self._seats.turn(request.id):
            await self._seats.release(request.id)
        if holder and await self._replicas.is_another_alive(holder):
            await self._replicas.ask(holder, request)

    async def play(self, request: PlayCommand) -> Reply:
        if len(request.command) > MAX_LINE_CHARS:
            raise Refusal(
                "line_too_long", f"A command has {MAX_LINE_CHARS} characters at most.", 413
            )
        state = await self._entities.load(request.id)
        start = playthrough.running(state)
        if state.holder and await self._replicas.is_another_alive(state.holder):
            self._seats.interrupt(request.id)
            return await self._replicas.ask(state.holder, request)
        question = turns.question_in(request.command)
        if question and question.topic == "liveness":
            return await self._liveness(request.id)
        async with self._seats.turn(request.id):
            session = self._seats.session(request.id)
            if not (session and session.engine.is_alive and state.holder == self._replicas.me):
                session = await self._resume(request.id, start)
            if question:
                return await session.answer(question)
            if not _is_retry(request, session.last):
                try:
                    await self._carry_out(request, session)
                except EngineLost as lost:
                    return await self._record_loss(request, session, lost)
            return await session.report()

    async def _liveness(self, id: str) -> Reply:
        session = self._seats.session(id)
        found = await session.engine.liveness() if session else liveness.DEAD
        detail = "The next command starts the engine again." if found.verdict == "dead" else ""
        return Reply(status="done", reason="answered", detail=detail, liveness=found)

    async def _resume(self, id: str, start: PlaythroughStarted) -> Session:
        """Saves hold neither the dice nor a script's place, so every input is played again."""
        installation = await self._seats.installation()
        installation.check_data_is(start.data_hash)
        session = await self._seats.launch(id, installation, start.seed)
        session.check_title(start.digest)
        await self._entities.execute(id, Claim(self._replicas.me))
        async with aclosing(read(self._link.log, subject=PLAYTHROUGH.subject(id))) as batches:
            async for batch in batches:
                for event in (event for record in batch for event in PLAYTHROUGH.events(record)):
                    if isinstance(event, CommandPlayed):
                        await session.repeat(event)
        await session.set_fast_forward(not self._seats.settings.pal_window)
        return session

    async def _carry_out(self, request: PlayCommand, session: Session) -> None:
        played = await session.play(request.command)
        keep, lines = self._link.private.put, session.game.new_lines
        slots = sorted({saved.slot for saved in session.game.heard(wire.Saved)})
        saves = [GameSaved(slot, await keep(session.engine.read_save(slot))) for slot in slots]
        dialog = DialogHeard(lines[0].seq, await keep(pack_lines(lines))) if lines else None
        session.last = await self._record(
            request, replace(played, saves=tuple(saves), dialog=dialog)
        )

    async def _record_loss(self, request: PlayCommand, session: Session, lost: EngineLost) -> Reply:
        """With no inputs, so that the next command resumes from just before this one."""
        await self._seats.release(request.id)
        played = turns.without_effect(
            session.game.before, session.digest, request.command, session.next_number, lost.outcome
        )
        return turns.bare_report(await self._record(request, played))

    async def _record(self, request: PlayCommand, played: CommandPlayed) -> CommandPlayed:
        played = replace(played, idempotency_hash=request.idempotency_hash)
        await self._entities.execute(request.id, RecordCommand(played, self._replicas.me))
        return played


def _is_retry(request: PlayCommand, last: CommandPlayed | None) -> bool:
    if not (last and request.idempotency_hash):
        return False
    return (last.idempotency_hash, last.command) == (request.idempotency_hash, request.command)
