"""How many requests one address may make, in a minute and at once."""

import asyncio
import time
from collections import Counter
from contextlib import suppress

from litestar.types import ASGIApp, Receive, Scope, Send

from wulin_eventlog.locks import Locks
from wulin_gateway.callers import address_in
from wulin_runtime.rates import Rate, Rates
from wulin_schemas.problems import Refusal, Unavailable

REQUESTS = Rate("requests from one address", most=6000, window_s=60)
MAX_AT_ONCE = 500
BLOCK = 20
"""Requests are counted this many ahead, so that most of them cost no trip to NATS."""

_COUNTER_PATIENCE_S = 1


class Admission:
    def __init__(self, rates: Rates) -> None:
        self._rates = rates
        self._locks = Locks()
        self._under_way: Counter[str] = Counter()
        self._window = 0
        self._paid_for: Counter[str] = Counter()

    def middleware(self, app: ASGIApp) -> ASGIApp:
        """Middleware, so that a refusal reaches the error handler like any other."""

        async def admit(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["path"] == "/readyz":
                return await app(scope, receive, send)
            address = address_in(scope)
            if self._under_way[address] >= MAX_AT_ONCE:
                detail = f"At most {MAX_AT_ONCE} requests at once from one address."
                raise Refusal("too_many_waiting", detail, 429, retry_after_s=2)
            self._under_way[address] += 1
            try:
                await self._count(address)
                return await app(scope, receive, send)
            finally:
                self._under_way[address] -= 1
                if not self._under_way[address]:
                    del self._under_way[address]

        return admit

    async def _count(self, address: str) -> None:
        async with self._locks[address]:
            if (window := int(time.time() // REQUESTS.window_s)) != self._window:
                self._window, self._paid_for = window, Counter()
            if not self._paid_for[address]:
                # What can be served without NATS is served while it is away.
                with suppress(Unavailable, TimeoutError):
                    async with asyncio.timeout(_COUNTER_PATIENCE_S):
                        await self._rates.spend(REQUESTS, address, BLOCK)
                self._paid_for[address] = BLOCK
            self._paid_for[address] -= 1
