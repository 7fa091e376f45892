"""How much NATS holds, for `wulin status` and as metrics."""

import asyncio

import msgspec
from nats.js import JetStreamContext
from nats.js.api import PeerInfo
from prometheus_client import Gauge

from wulin_eventlog.streams import ALL_STREAMS, reaching_nats

_WATCH_S = 15
_AWAY_AFTER_NS = 5 * 10**9

BYTES = Gauge("wulin_stream_bytes", "What a stream takes on each node that has it", ["stream"])
MAX_BYTES = Gauge("wulin_stream_max_bytes", "Where it refuses more; -1 for no limit", ["stream"])
MESSAGES = Gauge("wulin_stream_messages", "Messages in a stream", ["stream"])
MISSING = Gauge("wulin_stream_missing_copies", "Copies on nodes that are away", ["stream"])


class Stored(msgspec.Struct, frozen=True, kw_only=True):
    stream: str
    messages: int
    size_bytes: int
    max_bytes: int
    copies: int
    missing_copies: int


async def measure(jetstream: JetStreamContext, stream: str) -> Stored:
    with reaching_nats():
        info = await jetstream.stream_info(stream)
    followers = (info.cluster and info.cluster.replicas) or []
    return Stored(
        stream=stream,
        messages=info.state.messages,
        size_bytes=info.state.bytes,
        max_bytes=info.config.max_bytes or -1,
        copies=info.config.num_replicas or 1,
        missing_copies=sum(_is_away(follower) for follower in followers),
    )


def _is_away(follower: PeerInfo) -> bool:
    # NATS takes minutes to call a node offline, but says when it last heard from it.
    return bool(follower.offline) or (follower.active or 0) > _AWAY_AFTER_NS


async def watch_storage(jetstream: JetStreamContext) -> None:
    while True:
        for stream in ALL_STREAMS:
            stored = await measure(jetstream, stream)
            BYTES.labels(stream).set(stored.size_bytes)
            MAX_BYTES.labels(stream).set(stored.max_bytes)
            MESSAGES.labels(stream).set(stored.messages)
            MISSING.labels(stream).set(stored.missing_copies)
        await asyncio.sleep(_WATCH_S)
