"""Listing the replicas of all services. Each one answers, whether or not it is ready."""

import socket
from collections.abc import Awaitable, Callable, Set
from contextlib import suppress
from importlib.metadata import version

import msgspec
import nats.errors
from nats.aio.client import Client

from wulin_runtime.alarms import Alarms
from wulin_schemas.problems import Refusal

REPLICAS_SUBJECT = "wulin.roll-call"
_SILENCE_S = 1.5
_LONG_SILENCE_S = 4


class Replica(msgspec.Struct, frozen=True, kw_only=True):
    service: str
    host: str
    version: str
    unready: str | None
    """The reason, or None when it is ready."""
    alarms: dict[str, str] = {}
    """What needs the operator, by name."""


async def list_replicas(client: Client, services: Set[str]) -> list[Replica]:
    """Nobody knows how many there are, so it ends when replies stop.

    It waits longer while one of `services` has not answered.
    """
    inbox = client.new_inbox()
    replies = await client.subscribe(inbox)
    await client.publish(REPLICAS_SUBJECT, reply=inbox)
    present: list[Replica] = []
    with suppress(TimeoutError):
        while True:
            complete = services <= {replica.service for replica in present}
            if body := (await replies.next_msg(_SILENCE_S if complete else _LONG_SILENCE_S)).data:
                present.append(msgspec.json.decode(body, type=Replica))
    await replies.unsubscribe()
    return present


async def answer_replica_queries(
    client: Client,
    service: str,
    check_ready: Callable[[], Awaitable[None]],
    alarms: Alarms | None = None,
) -> None:
    calls = await client.subscribe(REPLICAS_SUBJECT)
    try:
        async for call in calls.messages:
            me = Replica(
                service=service,
                host=socket.gethostname(),
                version=version("wulin"),
                unready=await why_unready(check_ready),
                alarms=alarms.raised() if alarms else {},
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
