"""What every request passes through, routed or not: its cause, its rate, the engine's version."""

from contextlib import suppress
from typing import Any

import msgspec
from litestar.datastructures import MutableScopeHeaders
from litestar.types import ASGIApp, Receive, Scope, Send

from wulin_eventlog.causes import Cause, caused_by
from wulin_gateway.callers import address_in
from wulin_gateway.problems import PROBLEM_JSON
from wulin_runtime.rates import Rate, Rates
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas.problems import Unavailable

REQUESTS = Rate("requests from one address", most=6000, window_s=60)

_ENGINE = b'{"engine":' + msgspec.json.encode({"version": ENGINE_VERSION})


def limited(app: ASGIApp, rates: Rates) -> ASGIApp:
    """Middleware, so that a refusal reaches the error handler like any other."""

    async def limit(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] != "/readyz":
            # What can be served without NATS is served while it is away.
            with suppress(Unavailable):
                await rates.spend(REQUESTS, address_in(scope))
        await app(scope, receive, send)

    return limit


def stamped(app: ASGIApp) -> ASGIApp:
    async def stamp(scope: Scope, receive: Receive, send: Send) -> None:
        cause = Cause.fresh()
        with caused_by(cause):
            await app(scope, receive, _Stamper(send, cause, scope.get("path", "")).send)

    return stamp


class _Stamper:
    def __init__(self, send: Send, cause: Cause, path: str) -> None:
        self._send = send
        self._cause = cause
        self._in_api = path.startswith("/api/") or path == "/readyz"
        self._held_start: Any = None

    async def send(self, message: Any) -> None:
        if message["type"] == "http.response.start":
            headers = MutableScopeHeaders.from_message(message)
            headers["Wulin-Engine-Version"] = ENGINE_VERSION
            headers["Wulin-Correlation"] = self._cause.correlation
            headers["X-Content-Type-Options"] = "nosniff"
            media_type = headers.get("content-type", "").partition(";")[0]
            if media_type == PROBLEM_JSON or (self._in_api and media_type == "application/json"):
                self._held_start = message
                return
        elif start := self._held_start:
            self._held_start = None
            if (body := message["body"]).startswith(b"{") and not message.get("more_body"):
                message["body"] = _ENGINE + (b"}" if body == b"{}" else b"," + body[1:])
                MutableScopeHeaders(start)["content-length"] = str(len(message["body"]))
            await self._send(start)
        await self._send(message)
