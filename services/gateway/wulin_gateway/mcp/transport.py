"""Streamable HTTP, with no sessions, so that any replica can answer any request."""

import base64
import logging
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import msgspec
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from wulin_gateway.callers import MAX_BODY_BYTES, Call, address, bearer, language
from wulin_gateway.mcp.calls import Calls, Connection, Outcome
from wulin_gateway.mcp.tools import TOOLS, description, input_schema
from wulin_gateway.problems import problem_of
from wulin_schemas.problems import Problem, Refusal
from wulin_text.briefs import INSTRUCTIONS
from wulin_text.safe import one_line

_GUIDE = types.Resource(
    uri="wulin://guide",
    name="guide",
    description="The rules, the skills and the bot API.",
    mime_type="text/markdown",
)
_TOOLS = [
    types.Tool(
        name=name,
        description=description(tool),
        input_schema=input_schema(tool),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.read_only, destructive_hint=False, open_world_hint=False
        ),
    )
    for name, tool in TOOLS.items()
]
_VERSION = version("wulin")
_LOCAL_ORIGINS = ["http://localhost:*", "http://127.0.0.1:*", "http://[::1]:*"]

# It announces every start and stop, which here is every request.
logging.getLogger("mcp").setLevel(logging.WARNING)


async def answer(calls: Calls, request: Call, send: Any) -> None:
    connection = Connection(bearer(request), address(request), language(request))
    own = urlsplit(calls.public_url)
    sessions = StreamableHTTPSessionManager(
        _server(calls, connection),
        stateless=True,
        json_response=True,
        max_request_body_size=MAX_BODY_BYTES,
        # A gateway is reached under many names, but a page elsewhere must not call it.
        security_settings=TransportSecuritySettings(
            validate_host=False, allowed_origins=[f"{own.scheme}://{own.netloc}", *_LOCAL_ORIGINS]
        ),
    )
    scope: Any = request.scope
    receive: Any = request.receive
    async with sessions.run():
        await sessions.handle_request(scope, receive, send)


def _server(calls: Calls, connection: Connection) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_TOOLS)

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"The tools are: {', '.join(TOOLS)}.")
        given = {key: value for key, value in (params.arguments or {}).items() if value is not None}
        try:
            tool = msgspec.convert(given, TOOLS[params.name], strict=False)
        except msgspec.ValidationError as error:
            return _refused(Refusal("invalid_request", f"{error}.", 400).problem)
        try:
            return _result(await calls.call(tool, connection))
        except Exception as error:
            return _refused(problem_of(error))

    async def list_resources(*_: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[_GUIDE])

    async def read_resource(
        _: object, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if params.uri != _GUIDE.uri:
            raise MCPError(types.INVALID_PARAMS, f"The only resource is {_GUIDE.uri}.")
        text = calls.guide(connection)
        guide = types.TextResourceContents(uri=_GUIDE.uri, mime_type=_GUIDE.mime_type, text=text)
        return types.ReadResourceResult(contents=[guide])

    return Server(
        "wulin",
        version=_VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_read_resource=read_resource,
    )


def _result(outcome: Outcome) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=outcome.text)]
    if outcome.picture:
        picture = base64.b64encode(outcome.picture).decode()
        content.append(types.ImageContent(data=picture, mime_type="image/png"))
    data = msgspec.to_builtins(outcome.data)
    return types.CallToolResult(content=content, structured_content=data)


def _refused(problem: Problem) -> types.CallToolResult:
    line = f" (line {problem.line})" if problem.line else ""
    hint = " Or pass it as the argument `token`." if problem.code == "no_token" else ""
    retry = f" Try again in {problem.retry_after_s} s." if problem.retry_after_s else ""
    text = f"{problem.code}{line}: {one_line(problem.detail, 1000)}{hint}{retry}"
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
