"""`wulin mcp`: MCP on standard input and output, relayed to a server's /mcp."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any, TypeVar

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.types.version import LATEST_MODERN_VERSION

from wulin.client import DEFAULT_SERVER
from wulin.options import ServerOption, TokenOption
from wulin_client.proxies import is_this_machine, reading_proxy_settings
from wulin_text.briefs import INSTRUCTIONS

T = TypeVar("T")


async def command(*, server: ServerOption = DEFAULT_SERVER, token: TokenOption = "") -> None:
    """Serve the game's tools over MCP on standard input and output.

    With no token, it acts for the first fighter that the `register` tool makes.
    """
    direct = httpx2.AsyncHTTPTransport() if is_this_machine(server) else None
    with reading_proxy_settings():
        http = httpx2.AsyncClient(timeout=httpx2.Timeout(130, connect=10), transport=direct)
    async with http:
        relay = _Relay(f"{server.rstrip('/')}/mcp", http)
        relay.act_for(token.strip())
        front: Server[Any] = Server(
            "wulin",
            version=version("wulin"),
            instructions=INSTRUCTIONS,
            on_list_tools=lambda *_: relay.ask(Client.list_tools),
            on_call_tool=lambda _, call: relay.call_tool(call),
            on_list_resources=lambda *_: relay.ask(Client.list_resources),
            on_read_resource=lambda _, wanted: relay.ask(lambda c: c.read_resource(wanted.uri)),
        )
        async with stdio_server() as (incoming, outgoing):
            await front.run(incoming, outgoing, front.create_initialization_options())


class _Relay:
    """The server keeps no session, so it may start late or restart without ending ours."""

    def __init__(self, url: str, http: httpx2.AsyncClient) -> None:
        self._url = url
        self._http = http

    def act_for(self, token: str) -> None:
        if token:
            self._http.headers.setdefault("Authorization", f"Bearer {token}")

    async def ask(self, question: Callable[[Client], Awaitable[T]]) -> T:
        transport = streamable_http_client(
            self._url, http_client=self._http, keep_open_on_network_error=True
        )
        async with Client(
            transport, mode=LATEST_MODERN_VERSION, validate_tool_results=False
        ) as client:
            try:
                return await question(client)
            except MCPError as error:
                failure = error  # Raised in here, it would leave inside an ExceptionGroup.
        if failure.code == types.INVALID_PARAMS:
            raise failure
        detail = f"No answer from Wulin at {self._url}: {failure.message}. Is it running?"
        raise MCPError(types.INTERNAL_ERROR, detail)

    async def call_tool(self, call: types.CallToolRequestParams) -> types.CallToolResult:
        result = await self.ask(lambda client: client.call_tool(call.name, call.arguments))
        if call.name == "register" and not result.is_error:
            self.act_for(result.structured_content["token"])
        return result
