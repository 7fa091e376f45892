"""What every request passes through, routed or not: its cause, the engine's version, warnings."""

import asyncio
from contextlib import suppress
from typing import Any, cast

import msgspec
from litestar.datastructures import MutableScopeHeaders
from litestar.types import ASGIApp, Receive, Scope, Send

from wulin_eventlog.causes import Cause, caused_by
from wulin_gateway.ignored_parameters import ignored_parameters
from wulin_gateway.problems import PROBLEM_JSON
from wulin_runtime.tracing import span
from wulin_sandbox.version import ENGINE_VERSION

_ENGINE = b'{"engine":' + msgspec.json.encode({"version": ENGINE_VERSION})


def abandonable(app: ASGIApp) -> ASGIApp:
    """Work stops when its caller hangs up, who may by now have sent something newer."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").startswith("/api/"):
            return await app(scope, receive, send)
        messages: asyncio.Queue[Any] = asyncio.Queue(1)

        async def listen() -> None:
            while (message := await receive())["type"] != "http.disconnect":
                await messages.put(message)
            patience.reschedule(0)

        with suppress(TimeoutError):
            async with asyncio.timeout(None) as patience:
                listening = asyncio.create_task(listen())
                try:
                    await app(scope, messages.get, send)
                finally:
                    listening.cancel()
        return None

    return serve


def stamped(app: ASGIApp) -> ASGIApp:
    async def stamp(scope: Scope, receive: Receive, send: Send) -> None:
        cause = Cause.fresh()
        if scope.get("method") == "HEAD":
            # In a copy: the server, which leaves the body out, goes by the original.
            scope = cast(Scope, {**scope, "method": "GET"})
        with caused_by(cause), span("http", "server"):
            await app(scope, receive, _Stamper(send, cause, scope).send)

    return stamp


class _Stamper:
    def __init__(self, send: Send, cause: Cause, scope: Scope) -> None:
        path = scope.get("path", "")
        self._scope = scope
        self._send = send
        self._cause = cause
        self._in_api = path.startswith("/api/") or path == "/readyz"
        self._held_start: Any = None
        self._opening = _ENGINE

    async def send(self, message: Any) -> None:
        if message["type"] == "http.response.start":
            headers = MutableScopeHeaders.from_message(message)
            headers["Wulin-Engine-Version"] = ENGINE_VERSION
            headers["Wulin-Correlation"] = self._cause.correlation
            headers["X-Content-Type-Options"] = "nosniff"
            if self._in_api and (ignored := ignored_parameters(self._scope)):
                self._opening += b',"warnings":' + msgspec.json.encode(ignored)
                for warning in ignored:
                    headers.add("Wulin-Warning", warning.detail)
            media_type = headers.get("content-type", "").partition(";")[0]
            if media_type == PROBLEM_JSON or (self._in_api and media_type == "application/json"):
                self._held_start = message
                return
        elif start := self._held_start:
            self._held_start = None
            if (body := message["body"]).startswith(b"{") and not message.get("more_body"):
                message["body"] = self._opening + (b"}" if body == b"{}" else b"," + body[1:])
                MutableScopeHeaders(start)["content-length"] = str(len(message["body"]))
            await self._send(start)
        await self._send(message)
