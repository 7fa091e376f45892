"""`/healthz`, `/readyz` and `/metrics`, on a port of their own."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest

from wulin_runtime.replicas import why_unready

Message = MutableMapping[str, Any]

READY = Gauge("wulin_ready", "1 while /readyz answers 200", ["service_name"])


class Health:
    def __init__(
        self, name: str, check_ready: Callable[[], Awaitable[None]], is_alive: Callable[[], bool]
    ) -> None:
        self._name = name
        self._check_ready = check_ready
        self._is_alive = is_alive

    async def __call__(
        self, scope: Message, receive: object, send: Callable[[Message], Awaitable[None]]
    ) -> None:
        status, body = await self._get(scope["path"])
        headers = [(b"content-type", CONTENT_TYPE_LATEST.encode())]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    async def _get(self, path: str) -> tuple[int, bytes]:
        match path:
            case "/healthz":
                return (200, b"alive\n") if self._is_alive() else (503, b"NATS has shut us out\n")
            case "/metrics":
                READY.labels(self._name).set(await why_unready(self._check_ready) is None)
                return 200, generate_latest()
            case "/readyz":
                reason = await why_unready(self._check_ready)
                return (503, f"{reason}\n".encode()) if reason else (200, b"ready\n")
        return 404, b"try /healthz, /readyz or /metrics\n"
