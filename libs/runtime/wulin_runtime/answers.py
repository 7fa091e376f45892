"""The answering side of a request."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from msgspec.structs import replace
from nats.aio.msg import Msg
from prometheus_client import Counter, Histogram

from wulin_eventlog.causes import Cause, caused_by
from wulin_runtime.bus import CAUSATION_HEADER, CORRELATION_HEADER, SPAN_HEADER
from wulin_runtime.tracing import span
from wulin_schemas.envelope import NeedsUpgrade
from wulin_schemas.problems import Problem, Refusal, Unavailable
from wulin_schemas.requests import Answer, Request

MAX_REPLY_BYTES = 1_000_000

ANSWERED = Counter("wulin_requests", "Requests answered, by HTTP status", ["request", "status"])
SECONDS = Histogram("wulin_request_seconds", "Time spent on one request", ["request"])

logger = logging.getLogger(__name__)


async def answer(
    request_type: type[Request[Any]], handler: Callable[[Any], Awaitable[object]], message: Msg
) -> bytes:
    name, headers = request_type.__name__, message.headers or {}
    correlation = headers.get(CORRELATION_HEADER) or Cause.fresh().correlation
    with (
        caused_by(Cause(correlation, headers.get(CAUSATION_HEADER))),
        SECONDS.labels(name).time(),
    ):
        try:
            with span(f"answer {name}", "server", parent=headers.get(SPAN_HEADER)):
                result = msgspec.json.encode(await handler(_decode(message.data, request_type)))
            if len(result) > MAX_REPLY_BYTES:
                raise Refusal("reply_too_large", "The answer is too large; ask for less.", 413)
            reply = Answer(result=msgspec.Raw(result))
        except NeedsUpgrade as unknown:
            # Another replica may be upgraded already, so asking again is worth it.
            reply = Answer(problem=Unavailable(unknown.code, str(unknown)).problem)
        except Refusal as refusal:
            reply = Answer(problem=refusal.problem)
        except Exception:
            logger.exception("%s failed", name)
            detail = f"Something broke. The server's log has it under {correlation}."
            reply = Answer(problem=Problem(code="internal_error", detail=detail, status=500))
    ANSWERED.labels(name, reply.problem.status if reply.problem else 200).inc()
    return msgspec.json.encode(replace(reply, heartbeats=True))


def _decode(body: bytes, request_type: type[Request[Any]]) -> object:
    try:
        return msgspec.json.decode(body, type=request_type)
    except msgspec.DecodeError as error:
        raise Refusal("invalid_request", f"The request is not valid: {error}.") from None
