"""MCP at /mcp."""

import asyncio
import importlib

from litestar import Router, asgi
from litestar.types import Receive, Scope, Send

from wulin_gateway.callers import Call
from wulin_gateway.mcp.calls import Calls
from wulin_runtime.service import Service


def router(service: Service) -> Router:
    calls = Calls(service)

    @asgi("/mcp", copy_scope=False)
    async def mcp(scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK takes longer to load than the rest of the gateway, so load it on first use.
        transport = await asyncio.to_thread(importlib.import_module, "wulin_gateway.mcp.transport")
        await transport.answer(calls, Call(scope, receive, send), send)

    return Router("/", route_handlers=[mcp])
