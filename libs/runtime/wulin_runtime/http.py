"""Serving an ASGI application for as long as a service lives."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import uvicorn

from wulin_schemas.problems import Refusal


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the service, which decides in what order things stop."""
        yield


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise Refusal("port_busy", f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    # Accepted sockets inherit this; without it a reply in two writes waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@asynccontextmanager
async def serving(app: Any, host: str, port: int, **options: Any) -> AsyncIterator[None]:
    """Serve until the block ends, then let the requests under way finish."""
    # Named, or uvicorn takes httptools where that is installed, which has other limits.
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        **options,
    )
    server = _Server(config)
    with listen(host, port) as listener:
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            await task
