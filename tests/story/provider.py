"""A model provider on loopback that speaks OpenAI's protocol and does as a test tells it."""

import asyncio
import inspect
import json
import re
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def says(text, *calls, tokens=100, finish=None, **fields):
    """A call is (name, arguments). Arguments that are a string are sent as they are."""
    tool_calls = [
        {
            "id": f"call_{index}",
            "type": "function",
            "function": {"name": name, "arguments": a if isinstance(a, str) else json.dumps(a)},
        }
        for index, (name, a) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None, **fields}
    finish = finish or ("tool_calls" if calls else "stop")
    choice = {"index": 0, "message": message, "finish_reason": finish}
    usage = {"prompt_tokens": tokens, "completion_tokens": 0, "total_tokens": tokens}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "stand-in"}
    return Response(body | {"choices": [choice], "usage": usage})


def fails(status, message="no", **headers):
    return Response({"error": {"message": message, "type": "error"}}, status, headers)


async def hangs(request):
    await asyncio.Event().wait()


def letter_in(request):
    return [m["content"] for m in request["messages"] if m["role"] == "user"][-1]


def results_in(request):
    return [json.loads(m["content"]) for m in request["messages"] if m["role"] == "tool"]


class Provider:
    """Gives each of `plan` in turn, then `otherwise`. Either may be a function of the request.

    `routes` answers other paths, such as a token's.
    """

    def __init__(self):
        self.requests = []
        self.paths = []
        self.heads = []
        self.routes = {}
        self.plan = []
        self.otherwise = lambda request: says(f"You wrote: {letter_in(request)}")
        self.connections = set()

    async def serve(self, reader, writer):
        self.connections.add(asyncio.current_task())
        with suppress(ConnectionError, asyncio.IncompleteReadError, asyncio.CancelledError):
            head = await reader.readuntil(b"\r\n\r\n")
            length = int(re.search(rb"(?i)content-length: (\d+)", head)[1])
            path, body = head.split()[1].decode(), await reader.readexactly(length)
            if path in self.routes:
                request, response = body, self.routes[path]
            else:
                request = json.loads(body)
                self.requests.append(request)
                self.paths.append(path)
                self.heads.append(head)
                response = self.plan.pop(0) if self.plan else self.otherwise
            response = response(request) if callable(response) else response
            response = await response if inspect.isawaitable(response) else response
            if response is not None:
                writer.write(_encoded(response))
                await writer.drain()
        writer.close()


def _encoded(response):
    body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
    headers = {"content_type": "application/json", "content_length": len(body)}
    headers |= {"connection": "close", **response.headers}
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {response.status} X\r\n{lines}\r\n".encode() + body


@asynccontextmanager
async def running_provider():
    provider = Provider()
    server = await asyncio.start_server(provider.serve, "127.0.0.1", 0)
    provider.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    provider.settings = {
        "model": "openai/stand-in",
        "model_api_base": f"{provider.url}/v1",
        "model_api_key": "a-key-for-tests",
    }
    try:
        yield provider
    finally:
        server.close()
        for connection in provider.connections:
            connection.cancel()
