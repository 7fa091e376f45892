"""Both ends of `wulin rebuild`: every projection of every replica folds again."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

import msgspec
import nats.errors
from nats.aio.client import Client

from wulin_eventlog.projections import Projector
from wulin_schemas.problems import Unavailable
from wulin_schemas.requests import REBUILD_SUBJECT, RebuildProgress

_FIRST_REPLY_S = 2
_SILENCE_S = 30


async def rebuild_all(client: Client) -> AsyncIterator[RebuildProgress]:
    """Progress from every projection that answers, until they are all done."""
    inbox = client.new_inbox()
    replies = await client.subscribe(inbox)
    await client.publish(REBUILD_SUBJECT, reply=inbox)
    started = unfinished = 0
    while True:
        try:
            reply = await replies.next_msg(_SILENCE_S if unfinished else _FIRST_REPLY_S)
        except TimeoutError:
            if started and not unfinished:
                return
            raise Unavailable("rebuild_unanswered", "A projection does not answer.") from None
        if reply.data:
            progress = msgspec.json.decode(reply.data, type=RebuildProgress)
            first = progress.position is None
            started += first
            unfinished += first - progress.done
            yield progress


async def rebuild_on_request(client: Client, projector: Projector) -> None:
    calls = await client.subscribe(REBUILD_SUBJECT)
    try:
        async for call in calls.messages:
            projector.drop()
            async for progress in _progress(projector):
                await client.publish(call.reply, msgspec.json.encode(progress))
    finally:
        with suppress(nats.errors.Error):
            await calls.unsubscribe()


async def _progress(projector: Projector) -> AsyncIterator[RebuildProgress]:
    name = projector.projection.name
    yield RebuildProgress(projection=name, position=None, done=False)
    done = False
    while not done:
        try:
            await projector.check_ready()
            done = True
        except Unavailable:
            done = projector.stopped_by is not None
            await asyncio.sleep(0.1)
        yield RebuildProgress(
            projection=name, position=projector.position, done=done, error=projector.stopped_by
        )
