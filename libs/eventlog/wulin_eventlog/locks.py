"""One lock per key, kept only while somebody holds or awaits it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from wulin_schemas.problems import Unavailable

PATIENCE_S = 10


class Locks:
    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    @asynccontextmanager
    async def soon(self, key: str) -> AsyncIterator[None]:
        """For work that needs NATS. While it is away, each in the line would wait out a timeout."""
        lock = self[key]
        try:
            async with asyncio.timeout(PATIENCE_S):
                await lock.acquire()
        except TimeoutError:
            raise Unavailable("contended", "Too many requests wait for the log.") from None
        try:
            yield
        finally:
            lock.release()
