"""Bringing a new engine to where the log says that a playthrough is."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing

from wulin_eventlog.reading import read
from wulin_pal_bridge_proxy.engine_pool import EnginePool
from wulin_pal_engine.session import Divergence, Session
from wulin_paladin import playthrough
from wulin_paladin.checkpoints import Unreadable
from wulin_paladin.memory.journal import LOST_NOTE, unpack_note
from wulin_paladin.playthrough import Playthrough
from wulin_runtime.link import Link
from wulin_schemas.playthrough import (
    PLAYTHROUGH,
    Checkpoint,
    CommandPlayed,
    NoteWritten,
    PlaythroughEvent,
)

logger = logging.getLogger(__name__)


async def resume(link: Link, engines: EnginePool, id: str, state: Playthrough) -> Session:
    """Call it during the playthrough's turn, after the claim that keeps others from adding more."""
    start = playthrough.started(state)
    if checkpoint := state.checkpoint:
        try:
            parts = await _parts(link, checkpoint)
            session = await engines.launch_again(id, start, checkpoint)
            await session.restore(checkpoint, parts)
            await _catch_up(link, session, id, checkpoint.after)
            if session.next_number == state.commands + 1:
                return session
            raise Unreadable("its command is not where it says")
        except (Unreadable, Divergence) as cause:
            logger.warning("playthrough %s is played again from its title: %s", id, cause)
    session = await engines.launch_again(id, start)
    session.check_title(start.digest)
    await _catch_up(link, session, id, after=0)
    return session


async def _parts(link: Link, checkpoint: Checkpoint) -> dict[str, bytes]:
    found = await asyncio.gather(*map(link.private.find, checkpoint.part_hashes))
    parts = {h: part for h, part in zip(checkpoint.part_hashes, found, strict=True) if part}
    if len(parts) < len(found):
        raise Unreadable("a part of its checkpoint is lost")
    return parts


async def _catch_up(link: Link, session: Session, id: str, after: int) -> None:
    async with aclosing(_events(link, id, after)) as events:
        async for event in events:
            if isinstance(event, CommandPlayed) and event.number == session.next_number:
                await session.repeat(event)
                session.history.clear()
            # A checkpoint holds the notes that came before its command.
            elif isinstance(event, NoteWritten) and (session.last or session.next_number == 1):
                content = await link.private.find(event.note_hash)
                session.repeat_note(unpack_note(content) if content else LOST_NOTE)


async def _events(link: Link, id: str, after: int) -> AsyncGenerator[PlaythroughEvent, None]:
    async with aclosing(read(link.log, after=after, subject=PLAYTHROUGH.subject(id))) as batches:
        async for batch in batches:
            for record in batch:
                for event in PLAYTHROUGH.events(record):
                    yield event
