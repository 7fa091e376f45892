"""Asking another service, and waiting for its answer."""

import asyncio
import time
from typing import TypeVar

import msgspec
import nats.errors
from nats.aio.client import Client

from wulin_eventlog.causes import Cause, current_cause
from wulin_runtime.tracing import span
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.requests import Answer, Request, reply_type, subject_of

Reply = TypeVar("Reply")

CORRELATION_HEADER = "Wulin-Correlation"
CAUSATION_HEADER = "Wulin-Causation"
SPAN_HEADER = "Wulin-Span"
_RESTART_PATIENCE_S = 3


class Bus:
    def __init__(self, client: Client) -> None:
        self._client = client

    async def ask(
        self, request: Request[Reply], service: str | None = None, *, replica: str | None = None
    ) -> Reply:
        """Raises the service's `Refusal`, or `Unavailable` when no answer comes."""
        service = service or request.service
        subject = subject_of(type(request), service, replica)
        try:
            with span(f"ask {type(request).__name__}", "client", service=service) as span_id:
                body = await self._send(request, subject, span_id)
        except nats.errors.MaxPayloadError:
            raise Refusal(
                "request_too_large", "The request is too large to pass on.", 413
            ) from None
        except nats.errors.Error as error:
            raise Unavailable("service_unavailable", f"{service} does not answer.") from error
        answer = msgspec.json.decode(body, type=Answer)
        if answer.problem:
            raise Refusal.of(answer.problem)
        reply: Reply = msgspec.json.decode(answer.result, type=reply_type(type(request)))
        return reply

    async def _send(self, request: Request[Reply], subject: str, span_id: str | None) -> bytes:
        cause = current_cause.get() or Cause.fresh()
        headers = {CORRELATION_HEADER: cause.correlation}
        if cause.causation:
            headers[CAUSATION_HEADER] = cause.causation
        if span_id:
            headers[SPAN_HEADER] = span_id
        body = msgspec.json.encode(request)
        deadline = time.monotonic() + min(request.timeout_s, _RESTART_PATIENCE_S)
        while True:
            try:
                reply = await self._client.request(
                    subject, body, request.timeout_s, headers=headers
                )
                return reply.data
            except nats.errors.NoRespondersError:
                # Nobody got it, so sending it again cannot make it happen twice.
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(0.1)
