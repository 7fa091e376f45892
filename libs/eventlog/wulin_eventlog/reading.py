"""Reading the log in order, in batches, with no gap and no repeat."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing

from nats.js import JetStreamContext

from wulin_eventlog.consumers import BATCH as BATCH
from wulin_eventlog.consumers import pull, record_in
from wulin_eventlog.log import Log
from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_schemas.envelope import Record
from wulin_schemas.problems import Unavailable

_MAX_FAILURES = 10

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
    pulling = pull(jetstream, stream, subject=subject, after=after, follow=follow)
    async with aclosing(pulling) as batches:
        async for messages in batches:
            yield list(map(record_in, messages))
