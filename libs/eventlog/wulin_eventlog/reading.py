"""Reading the log in order, in batches, with no gap and no repeat.

The client's own ordered consumer is pushed to, answers flow control four times a second and
buffers without bound behind a slow reader. This one pulls, so the reader sets the pace.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

import nats.errors
from nats.js import JetStreamContext
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy

from wulin_eventlog.log import Log
from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_schemas.envelope import Record
from wulin_schemas.problems import Unavailable

_BATCH = 256
_QUIET_S = 3
_MAX_FAILURES = 10

logger = logging.getLogger(__name__)


async def read(
    log: Log,
    *,
    after: int = 0,
    subject: str | None = None,
    follow: bool = False,
    stream: str = LOG_STREAM,
) -> AsyncGenerator[list[Record], None]:
    """Records past `after`, until the end or, with `follow`, for good and through any outage."""
    failures = 0
    while True:
        try:
            with reaching_nats():
                async with aclosing(
                    _pull(log.jetstream, stream, subject, after, follow)
                ) as batches:
                    async for batch in batches:
                        after, failures = batch[-1].sequence, 0
                        yield batch
            return
        except Unavailable as error:
            failures += 1
            if failures >= _MAX_FAILURES and not follow:
                raise
            logger.warning("reading %s again after %d: %s", stream, after, error)
            await asyncio.sleep(0.5)


async def _pull(
    jetstream: JetStreamContext, stream: str, subject: str | None, after: int, follow: bool
) -> AsyncGenerator[list[Record], None]:
    name = f"reader-{secrets.token_hex(8)}"
    config = ConsumerConfig(
        name=name,
        filter_subject=subject,
        deliver_policy=DeliverPolicy.BY_START_SEQUENCE,
        opt_start_seq=after + 1,
        ack_policy=AckPolicy.NONE,
        inactive_threshold=15,
        num_replicas=1,
        mem_storage=True,
    )
    pending = (await jetstream.add_consumer(stream, config)).num_pending or 0
    subscription = await jetstream.pull_subscribe_bind(name, stream)
    delivered = 0
    try:
        while pending or follow:
            try:
                messages = await subscription.fetch(min(pending, _BATCH) or 1, _QUIET_S)
            except TimeoutError:
                # Quiet, or lost: only the consumer can say which.
                info = await subscription.consumer_info()
                if not subscription.pending_msgs:
                    _expect(info.delivered.consumer_seq if info.delivered else 0, delivered)
                pending = info.num_pending or 0
                continue
            delivered += len(messages)
            _expect(messages[-1].metadata.sequence.consumer, delivered)
            pending = messages[-1].metadata.num_pending
            yield [Record(m.metadata.sequence.stream, m.subject, m.data) for m in messages]
    finally:
        with suppress(nats.errors.Error):
            await subscription.unsubscribe()


def _expect(sent: int, received: int) -> None:
    if sent != received:
        raise Unavailable("log_unavailable", "Records were lost on their way to a reader.")
