"""`/healthz`, `/readyz` and `/metrics`, on a port of their own."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from wulin_schemas.problems import Refusal

Message = MutableMapping[str, Any]


class Health:
    def __init__(self, check_ready: Callable[[], Awaitable[None]]) -> None:
        self.check_ready = check_ready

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
                return 200, b"alive\n"
            case "/metrics":
                return 200, generate_latest()
            case "/readyz":
                try:
                    await self.check_ready()
                except Refusal as refusal:
                    return 503, f"{refusal}\n".encode()
                return 200, b"ready\n"
        return 404, b"try /healthz, /readyz or /metrics\n"
