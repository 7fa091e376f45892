"""Taking records from a durable consumer that all replicas of a service share.

A replica asks only for as many records as it has free slots, so none keeps work from the others.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from wulin_eventlog.consumers import BATCH, ask_for_messages
from wulin_eventlog.streams import LOG_STREAM

_PULL_S = 2
"""NATS forgets a pull in silence when it changes its leader, so no pull lasts longer."""
_GATHER_S = 0.25

logger = logging.getLogger(__name__)


class WorkQueue:
    def __init__(
        self,
        client: Client,
        durable: str,
        slots: int,
        handle: Callable[[Msg], Awaitable[None]],
        skips: Callable[[Msg], bool],
    ) -> None:
        """`handle` acknowledges its own messages. One that we `skip` takes no slot."""
        self._client = client
        self._durable = durable
        self._slots = slots
        self._handle = handle
        self._skips = skips
        self._inbox = client.new_inbox()
        self._subscription: Subscription | None = None
        self._pulling: asyncio.Task[None] | None = None
        self._free = asyncio.Semaphore(slots)
        self._taken: set[asyncio.Task[None]] = set()
        self._asked_for = 0
        self._last_skipped: Msg | None = None
        self._changed = asyncio.Event()

    async def start(self) -> None:
        self._subscription = await self._client.subscribe(self._inbox, cb=self._take)
        self._pulling = asyncio.create_task(self._pull())

    async def stop(self, patience_s: float) -> None:
        """Finish the work that has begun, and give the rest back."""
        pulling, self._pulling = self._pulling, None
        if pulling:
            pulling.cancel()
        if self._subscription and self._client.is_connected:
            with suppress(nats.errors.Error, TimeoutError):
                async with asyncio.timeout(_PULL_S):
                    await self._subscription.drain()  # type: ignore[no-untyped-call]
        if self._taken:
            await asyncio.wait(self._taken, timeout=patience_s)
        for task in self._taken:
            task.cancel()

    async def _pull(self) -> None:
        """All pulls of one turn expire together, so a lost one is missed only until then."""
        loop = asyncio.get_running_loop()
        while self._pulling:
            self._asked_for, ends_s = 0, loop.time() + _PULL_S
            with suppress(TimeoutError):
                async with asyncio.timeout_at(ends_s):
                    while self._pulling:
                        wanted = await self._wanted()
                        self._changed.clear()
                        await self._ask_for(wanted, ends_s - loop.time())
                        await self._changed.wait()

    async def _wanted(self) -> int:
        """Skipped records come in long runs, and a batch costs little more than one record."""
        skipped, self._last_skipped = self._last_skipped, None
        behind = skipped.metadata.num_pending if skipped else 0
        if skipped and not behind:
            await asyncio.sleep(_GATHER_S)
        free = self._slots - len(self._taken)
        return max(free, min(behind, BATCH)) - self._asked_for if free > 0 else 0

    async def _ask_for(self, count: int, expires_s: float) -> None:
        # A client that is cut off would keep every pull, and send them all when it is back.
        if count > 0 and self._client.is_connected:
            self._asked_for += count
            with suppress(nats.errors.Error):
                await ask_for_messages(
                    self._client, LOG_STREAM, self._durable, self._inbox, count, expires_s
                )

    async def _take(self, message: Msg) -> None:
        # One with no reply subject only says that a pull has ended.
        if not message.reply:
            return
        self._asked_for = max(self._asked_for - 1, 0)
        if self._skips(message):
            self._last_skipped = message
            self._changed.set()
            with suppress(nats.errors.Error):
                await message.ack()
        else:
            self._last_skipped = None
            task = asyncio.create_task(self._work_on(message))
            self._taken.add(task)
            task.add_done_callback(self._release)

    async def _work_on(self, message: Msg) -> None:
        try:
            async with self._free:
                if self._pulling:
                    return await self._handle(message)
            with suppress(nats.errors.Error):
                await message.nak()
        except Exception:
            logger.exception("%s failed on a record, which will come again", self._durable)

    def _release(self, task: asyncio.Task[None]) -> None:
        self._taken.discard(task)
        self._changed.set()
