"""Reading the log in order, in batches, with no gap and no repeat.

The client's own ordered consumer is pushed to, answers flow control four times a second and
buffers without bound behind a slow reader. This one pulls, so the reader sets the pace.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

import msgspec
import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.js import JetStreamContext
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy

from wulin_eventlog.log import Log
from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_schemas.envelope import Record
from wulin_schemas.problems import Unavailable

BATCH = 256
_QUIET_S = 3
_MAX_FAILURES = 10
_SHORT_REPLY_TOKENS = 9

logger = logging.getLogger(__name__)


async def read(
    log: Log,
    *,
    after: int = 0,
    subject: str | list[str] | None = None,
    follow: bool = False,
    stream: str = LOG_STREAM,
) -> AsyncGenerator[list[Record], None]:
    """Records past `after`: at least all that are stored now or, with `follow`, for good."""
    failures = 0
    end = 0 if follow else None  # following has no end to reach, so it does not ask for one
    while True:
        try:
            end = await log.end(stream) if end is None else end
            with reaching_nats():
                async with aclosing(
                    _pull(log.jetstream, stream, subject, after, follow)
                ) as batches:
                    async for batch in batches:
                        after, failures = batch[-1].sequence, 0
                        yield batch
            if after < end:
                await _check_none_left(log, stream, subject, after, end)
            return
        except Unavailable as error:
            failures += 1
            if failures >= _MAX_FAILURES and not follow:
                raise
            logger.warning("reading %s again after %d: %s", stream, after, error)
            await asyncio.sleep(0.5)


async def _check_none_left(
    log: Log, stream: str, subject: str | list[str] | None, after: int, end: int
) -> None:
    """The node that served the reader may be behind. The leader answers this."""
    for each in subject if isinstance(subject, list) else [subject or ">"]:
        if (unread := await log.next(each, after, stream)) and unread.sequence <= end:
            raise Unavailable("log_unavailable", "A node of the log is behind its leader.")


async def _pull(
    jetstream: JetStreamContext,
    stream: str,
    subject: str | list[str] | None,
    after: int,
    follow: bool,
) -> AsyncGenerator[list[Record], None]:
    # Cut off, the client would take the server for an old one, and ask on a forbidden subject.
    if not jetstream._nc.is_connected:
        raise Unavailable("log_unavailable", "The log cannot be reached.")
    name = f"reader-{secrets.token_hex(8)}"
    config = ConsumerConfig(
        name=name,
        filter_subject=subject if isinstance(subject, str) else None,
        filter_subjects=subject if isinstance(subject, list) else None,
        deliver_policy=DeliverPolicy.BY_START_SEQUENCE,
        opt_start_seq=after + 1,
        ack_policy=AckPolicy.NONE,
        inactive_threshold=15,
        num_replicas=1,
        mem_storage=True,
    )
    pending = (await jetstream.add_consumer(stream, config)).num_pending or 0
    inbox = _Inbox(jetstream._nc, stream, name)
    subscription = await inbox.open()
    delivered = 0
    try:
        while pending or follow:
            messages = await inbox.fetch(min(pending, BATCH) or 1)
            if not messages:
                # Quiet, or lost: only the consumer can say which.
                info = await jetstream.consumer_info(stream, name)
                sent = info.delivered.consumer_seq if info.delivered else 0
                if not (inbox.arrived or subscription.pending_msgs):
                    _expect(sent, delivered)
                pending = (info.num_pending or 0) + sent - delivered
                continue
            delivered += len(messages)
            _expect(messages[-1].metadata.sequence.consumer, delivered)
            pending = messages[-1].metadata.num_pending
            yield [Record(_sequence_of(m), m.subject, m.data) for m in messages]
    finally:
        with suppress(nats.errors.Error):
            await subscription.unsubscribe()


class _Inbox:
    """The client's own `fetch` starts two tasks for each message, which is most of a rebuild."""

    def __init__(self, client: Client, stream: str, consumer: str) -> None:
        self.arrived: list[Msg] = []
        self._client = client
        self._subject = client.new_inbox()
        self._pull_subject = f"$JS.API.CONSUMER.MSG.NEXT.{stream}.{consumer}"
        self._wanted = 0
        self._full = asyncio.Event()

    async def open(self) -> Subscription:
        return await self._client.subscribe(self._subject, cb=self._take)

    async def fetch(self, wanted: int) -> list[Msg]:
        """Fewer than `wanted`, or none, if the rest do not come in time."""
        if not self.arrived:
            self._wanted = wanted
            self._full.clear()
            pull = msgspec.json.encode({"batch": wanted, "expires": _QUIET_S * 10**9})
            await self._client.publish(self._pull_subject, pull, self._subject)
            with suppress(TimeoutError):
                async with asyncio.timeout(_QUIET_S):
                    await self._full.wait()
        messages, self.arrived = self.arrived, []
        return messages

    async def _take(self, message: Msg) -> None:
        # One with no reply subject only says that a pull has ended.
        if message.reply:
            self.arrived.append(message)
            if len(self.arrived) >= self._wanted:
                self._full.set()


def _sequence_of(message: Msg) -> int:
    """`message.metadata` parses all of the reply subject, at a tenth of a rebuild's cost."""
    tokens = message.reply.split(".")
    return int(tokens[5] if len(tokens) == _SHORT_REPLY_TOKENS else tokens[Msg.Ack.StreamSeq])


def _expect(sent: int, received: int) -> None:
    if sent != received:
        raise Unavailable("log_unavailable", "Records were lost on their way to a reader.")
