"""Who can be written to, and what they have written back."""

import time

import msgspec

from wulin_eventlog.log import Log
from wulin_runtime.bus import Bus
from wulin_schemas.delivery import MAX_WAIT_S, ListReplies, ReceivedReply
from wulin_schemas.inbox import Addressee
from wulin_schemas.problems import Unavailable
from wulin_schemas.world import WORLD, WORLD_ID, WorldPublished


async def current_cast(log: Log) -> dict[str, Addressee]:
    """Read from the log, so that letters come in while npc-agent is away."""
    record = await log.last(WORLD.subject(WORLD_ID))
    for event in reversed(WORLD.events(record) if record else []):
        if isinstance(event, WorldPublished):
            return {addressee.key: addressee for addressee in event.cast}
    raise Unavailable("no_world", "No world has been published yet.")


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
