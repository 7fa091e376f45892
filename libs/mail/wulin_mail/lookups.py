"""Who can be written to, what they have written back, and who a token's player is."""

import time
from contextlib import suppress

import msgspec

from wulin_eventlog.log import Log
from wulin_runtime.bus import Bus
from wulin_runtime.link import Link
from wulin_runtime.vault import Erased, Vault
from wulin_schemas.delivery import MAX_WAIT_S, ListReplies, ReceivedReply
from wulin_schemas.ids import is_id
from wulin_schemas.inbox import INBOX, NOBODY, Addressee
from wulin_schemas.picture import PICTURE, PictureStored
from wulin_schemas.problems import Unavailable
from wulin_schemas.vault import Identity
from wulin_schemas.world import WORLD, WORLD_ID, World, WorldPublished
from wulin_story.publication import cast_of
from wulin_story.translation import in_language


async def current_cast(log: Log, language: str = "") -> dict[str, Addressee]:
    published = await _latest_edition(log)
    cast = {addressee.key: addressee for addressee in published.cast}
    return cast | cast_of(in_language(published.world, language)) if language else cast


async def current_world(log: Log) -> World:
    return (await _latest_edition(log)).world


async def stored_picture(log: Log, id: str) -> PictureStored | None:
    record = await log.last(PICTURE.subject(id)) if is_id(id) else None
    return PICTURE.events(record)[0] if record else None


async def _latest_edition(log: Log) -> WorldPublished:
    """Read from the log, so that letters come in while npc-agent is away."""
    record = await log.last(WORLD.subject(WORLD_ID))
    for event in reversed(WORLD.events(record) if record else []):
        if isinstance(event, WorldPublished):
            return event
    raise Unavailable("no_world", "No world has been published yet.")


async def identity_of(link: Link, player: str) -> Identity | None:
    """For an id that anyone may have made up. The vault would take that for a lost key."""
    if is_id(player) and player != NOBODY and await link.log.last(INBOX.subject(player)):
        with suppress(Erased):
            return await Vault(link.bus).identify(player)
    return None


async def wait_for_replies(
    bus: Bus, query: ListReplies, wait_s: float
) -> tuple[ReceivedReply, ...]:
    """Empty if the time runs out first."""
    deadline = time.monotonic() + wait_s
    while True:
        turn_s = min(max(deadline - time.monotonic(), 0), MAX_WAIT_S)
        replies = await bus.ask(msgspec.structs.replace(query, wait_s=turn_s))
        if replies or turn_s < MAX_WAIT_S:
            return replies
