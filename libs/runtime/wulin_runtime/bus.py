"""Asking another service, and waiting for its answer."""

import asyncio
import time
from functools import partial
from typing import TypeVar

import msgspec
import nats.errors
from nats.aio.client import Client

from wulin_eventlog.causes import Cause, current_cause
from wulin_runtime import heartbeats
from wulin_runtime.tracing import span
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.requests import Answer, Request, is_repeatable, reply_type, subject_of

Reply = TypeVar("Reply")

CORRELATION_HEADER = "Wulin-Correlation"
CAUSATION_HEADER = "Wulin-Causation"
SPAN_HEADER = "Wulin-Span"
_RESTART_PATIENCE_S = 3
# A request that kills its replica must not kill them all.
_MOST_COPIES = 2


class Bus:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._heartbeats = heartbeats.HeartbeatListener(client)
        # The silence of a service of the first release means nothing.
        self._has_heartbeats: dict[str, bool] = {}

    async def ask(
        self, request: Request[Reply], service: str | None = None, *, replica: str | None = None
    ) -> Reply:
        """Raises the service's `Refusal`, or `Unavailable` when no answer comes."""
        service = service or request.service
        subject = subject_of(type(request), service, replica)
        try:
            with span(f"ask {type(request).__name__}", "client", service=service) as span_id:
                body = await self._send(request, service, subject, span_id)
        except nats.errors.MaxPayloadError:
            raise Refusal(
                "request_too_large", "The request is too large to pass on.", 413
            ) from None
        except nats.errors.Error as error:
            raise Unavailable("service_unavailable", f"{service} does not answer.") from error
        answer = msgspec.json.decode(body, type=Answer)
        self._has_heartbeats[service] = answer.heartbeats
        if answer.problem:
            raise Refusal.of(answer.problem)
        reply: Reply = msgspec.json.decode(answer.result, type=reply_type(type(request)))
        return reply

    async def _send(
        self, request: Request[Reply], service: str, subject: str, span_id: str | None
    ) -> bytes:
        """If the replica that has it falls silent, send it again where that is safe, or give up."""
        cause = current_cause.get() or Cause.fresh()
        headers = {CORRELATION_HEADER: cause.correlation}
        if cause.causation:
            headers[CAUSATION_HEADER] = cause.causation
        if span_id:
            headers[SPAN_HEADER] = span_id
        await self._heartbeats.start()
        with self._heartbeats.expecting() as heartbeat:
            headers[heartbeats.HEADER] = heartbeat.subject
            deliver = partial(self._deliver, request, subject, headers)
            copies = [asyncio.create_task(deliver())]
            try:
                # An earlier copy is still waited for, since its replica may only have been slow.
                while not (done := await _first_done(copies)):
                    if heartbeat.ever_heard or self._has_heartbeats.get(service):
                        heartbeat.count_miss()
                    if heartbeat.missed >= heartbeats.MOST_MISSED:
                        if not is_repeatable(request) or len(copies) == _MOST_COPIES:
                            raise nats.errors.TimeoutError
                        heartbeat.missed = 0
                        copies.append(asyncio.create_task(deliver()))
                return done.pop().result()
            finally:
                for copy in copies:
                    # Cancelling one that has failed keeps asyncio from logging its error.
                    copy.cancel()

    async def _deliver(
        self, request: Request[Reply], subject: str, headers: dict[str, str]
    ) -> bytes:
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


async def _first_done(copies: list[asyncio.Task[bytes]]) -> set[asyncio.Task[bytes]]:
    """Empty if none is done by the time of the next heartbeat."""
    first = asyncio.FIRST_COMPLETED
    return (await asyncio.wait(copies, timeout=heartbeats.EVERY_S, return_when=first))[0]
