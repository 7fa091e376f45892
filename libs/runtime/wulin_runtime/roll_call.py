"""Both ends of a roll call, which every replica of every service answers, ready or not."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.metadata import version

import msgspec
import nats.errors
from nats.aio.client import Client

from wulin_schemas.problems import Refusal

ROLL_CALL_SUBJECT = "wulin.roll-call"


class Replica(msgspec.Struct, frozen=True, kw_only=True):
    service: str
    host: str
    version: str
    unready: str | None
    """The reason, or None when it is ready."""


async def call_roll(client: Client, patience_s: float) -> list[Replica]:
    """Nobody knows how many there are, so this always takes `patience_s`."""
    inbox = client.new_inbox()
    replies = await client.subscribe(inbox)
    await client.publish(ROLL_CALL_SUBJECT, reply=inbox)
    await asyncio.sleep(patience_s)
    bodies = [(await replies.next_msg()).data for _ in range(replies.pending_msgs)]
    await replies.unsubscribe()
    return [msgspec.json.decode(body, type=Replica) for body in bodies if body]


async def answer_roll_calls(
    client: Client, service: str, check_ready: Callable[[], Awaitable[None]]
) -> None:
    calls = await client.subscribe(ROLL_CALL_SUBJECT)
    try:
        async for call in calls.messages:
            me = Replica(
                service=service,
                host=socket.gethostname(),
                version=version("wulin"),
                unready=await why_unready(check_ready),
            )
            await client.publish(call.reply, msgspec.json.encode(me))
    finally:
        with suppress(nats.errors.Error):
            await calls.unsubscribe()


async def why_unready(check_ready: Callable[[], Awaitable[None]]) -> str | None:
    try:
        await check_ready()
    except Refusal as refusal:
        return str(refusal)
    return None
