"""A consumer that lasts for one reading. NATS allows only so many, for all services together.

The client's own ordered consumer is pushed to, answers flow control four times a second, buffers
without bound behind a slow reader, and stays for minutes after it. This one pulls, so the reader
sets the pace, and is deleted however the reading ends.
"""

import asyncio
import secrets
from collections.abc import AsyncGenerator
from contextlib import suppress

import msgspec
import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.js import JetStreamContext
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy

from wulin_schemas.envelope import Record
from wulin_schemas.problems import Unavailable

BATCH = 256
_QUIET_S = 3
_SHORT_REPLY_TOKENS = 9
_DELETION_PATIENCE_S = 1
_ABANDONED_AFTER_S = 15
"""When NATS deletes the consumer of a reader that was killed or cut off."""

_deletions: set[asyncio.Task[None]] = set()


async def pull(
    jetstream: JetStreamContext,
    stream: str,
    *,
    subject: str | list[str] | None = None,
    after: int = 0,
    follow: bool = False,
    headers_only: bool = False,
) -> AsyncGenerator[list[Msg], None]:
    """Batches of messages in order. Close it with `aclosing`."""
    # Cut off, the client would take the server for an old one, and ask on a forbidden subject.
    if not jetstream._nc.is_connected:
        raise Unavailable("log_unavailable", "The log cannot be reached.")
    config = ConsumerConfig(
        name=f"reader-{secrets.token_hex(8)}",
        filter_subject=subject if isinstance(subject, str) else None,
        filter_subjects=subject if isinstance(subject, list) else None,
        deliver_policy=DeliverPolicy.BY_START_SEQUENCE,
        opt_start_seq=after + 1,
        ack_policy=AckPolicy.NONE,
        headers_only=headers_only,
        inactive_threshold=_ABANDONED_AFTER_S,
        num_replicas=1,
        mem_storage=True,
    )
    consumer = _Consumer(jetstream, stream, config)
    try:
        await consumer.open()
        while consumer.pending or follow:
            if messages := await consumer.next_batch():
                yield messages
    finally:
        # In a task of its own, which a cancelled reader does not take with it.
        deletion = asyncio.create_task(consumer.delete())
        _deletions.add(deletion)
        deletion.add_done_callback(_deletions.discard)
        await asyncio.wait([deletion], timeout=_DELETION_PATIENCE_S)


async def ask_for_messages(
    client: Client, stream: str, consumer: str, inbox: str, count: int, expires_s: float
) -> None:
    """They go to `inbox` as they come, until the time is up."""
    # To NATS, no time at all means for ever.
    request = msgspec.json.encode({"batch": count, "expires": max(int(expires_s * 10**9), 1)})
    await client.publish(f"$JS.API.CONSUMER.MSG.NEXT.{stream}.{consumer}", request, inbox)


def record_in(message: Msg) -> Record:
    """`message.metadata` parses all of the reply subject, at a tenth of a rebuild's cost."""
    tokens = message.reply.split(".")
    sequence = tokens[5] if len(tokens) == _SHORT_REPLY_TOKENS else tokens[Msg.Ack.StreamSeq]
    return Record(int(sequence), message.subject, message.data)


class _Consumer:
    def __init__(self, jetstream: JetStreamContext, stream: str, config: ConsumerConfig) -> None:
        assert config.name
        self.pending = 0
        self._jetstream = jetstream
        self._address = stream, config.name
        self._inbox = _Inbox(jetstream._nc, *self._address)
        self._delivered = 0
        self._creation = asyncio.create_task(jetstream.add_consumer(stream, config))

    async def open(self) -> None:
        self.pending = (await asyncio.shield(self._creation)).num_pending or 0
        await self._inbox.open()

    async def next_batch(self) -> list[Msg]:
        if messages := await self._inbox.fetch(min(self.pending, BATCH) or 1):
            self._delivered += len(messages)
            _expect(messages[-1].metadata.sequence.consumer, self._delivered)
            self.pending = messages[-1].metadata.num_pending
        else:
            # Quiet, or lost: only the consumer can say which.
            info = await self._jetstream.consumer_info(*self._address)
            sent = info.delivered.consumer_seq if info.delivered else 0
            if self._inbox.is_empty():
                _expect(sent, self._delivered)
            self.pending = (info.num_pending or 0) + sent - self._delivered
        return messages

    async def delete(self) -> None:
        # A deletion that overtook the creation would find nothing to delete.
        with suppress(nats.errors.Error, TimeoutError):
            await self._creation
        with suppress(nats.errors.Error, TimeoutError):
            await self._inbox.close()
            if self._jetstream._nc.is_connected:
                await self._jetstream.delete_consumer(*self._address)


class _Inbox:
    """The client's own `fetch` starts two tasks for each message, which is most of a rebuild."""

    def __init__(self, client: Client, stream: str, consumer: str) -> None:
        self._arrived: list[Msg] = []
        self._client = client
        self._subject = client.new_inbox()
        self._subscription: Subscription | None = None
        self._address = stream, consumer
        self._wanted = 0
        self._full = asyncio.Event()

    async def open(self) -> None:
        self._subscription = await self._client.subscribe(self._subject, cb=self._take)

    async def close(self) -> None:
        if self._subscription:
            await self._subscription.unsubscribe()

    def is_empty(self) -> bool:
        return not (self._arrived or (self._subscription and self._subscription.pending_msgs))

    async def fetch(self, wanted: int) -> list[Msg]:
        """Fewer than `wanted`, or none, if the rest do not come in time."""
        if not self._arrived:
            self._wanted = wanted
            self._full.clear()
            await ask_for_messages(self._client, *self._address, self._subject, wanted, _QUIET_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(_QUIET_S):
                    await self._full.wait()
        messages, self._arrived = self._arrived, []
        return messages

    async def _take(self, message: Msg) -> None:
        # One with no reply subject only says that a pull has ended.
        if message.reply:
            self._arrived.append(message)
            if len(self._arrived) >= self._wanted:
                self._full.set()


def _expect(sent: int, received: int) -> None:
    if sent != received:
        raise Unavailable("log_unavailable", "Records were lost on their way to a reader.")
