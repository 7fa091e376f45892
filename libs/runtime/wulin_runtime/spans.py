"""Tracing with OpenTelemetry.

A trace's id is the correlation id, and an append's span id derives from its record's id. So a
reaction finds its parent in the record alone, and the log carries nothing for tracing's sake.
"""

import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version

from nats.js import JetStreamContext
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import TraceIdRatioBased

from wulin_eventlog.causes import Cause, current_cause
from wulin_eventlog.log import Log
from wulin_runtime.settings import TracingSettings, read_settings
from wulin_schemas.envelope import Event, Kind, Record
from wulin_schemas.problems import Refusal


class _Ids(RandomIdGenerator):
    """The SDK has no other way to be told the ids of the span that starts next."""

    trace_id = 0
    span_id: int | None = None

    def generate_trace_id(self) -> int:
        return self.trace_id

    def generate_span_id(self) -> int:
        return self.span_id or super().generate_span_id()


class Spans:
    def __init__(self, service: str, environment: Mapping[str, str]) -> None:
        self._ids = _Ids()
        self._provider = TracerProvider(
            # By trace id, so every service picks the same traces.
            TraceIdRatioBased(read_settings(TracingSettings, environment).trace_ratio),
            Resource.create({"service.name": service, "service.version": version("wulin")}),
            shutdown_on_exit=False,
            id_generator=self._ids,
        )
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("wulin")

    def close(self) -> None:
        self._provider.shutdown()

    def log(self, jetstream: JetStreamContext, user: str) -> Log:
        return _TracedLog(jetstream, user, self)

    @contextmanager
    def open(
        self, name: str, role: str, parent: str | None, attributes: Mapping[str, str | int]
    ) -> Iterator[str | None]:
        if (cause := current_cause.get()) is None:
            yield None
            return
        span = self._tracer.start_span(
            name,
            self._prepare(cause, _number(parent, 8) if parent else None),
            trace.SpanKind[role.upper()],
            {f"wulin.{key}": value for key, value in attributes.items()},
        )
        # The SDK would record an exception's message, which may quote a letter.
        with trace.use_span(span, True, record_exception=False, set_status_on_exception=False):
            try:
                yield f"{span.get_span_context().span_id:016x}"
            except Exception as error:
                refusal = error.problem if isinstance(error, Refusal) else None
                span.set_attribute("error.type", refusal.code if refusal else type(error).__name__)
                if refusal is None or refusal.status >= 500:
                    span.set_status(trace.StatusCode.ERROR)
                raise

    def appended(self, record: Record, cause: Cause, started_ns: int) -> None:
        events = [event.type for event in record.envelope.events]
        self._tracer.start_span(
            f"append {record.envelope.kind}",
            self._prepare(cause, None, own_id=_number(record.envelope.id, 8)),
            trace.SpanKind.PRODUCER,
            {"wulin.sequence": record.sequence, "wulin.events": events},
            start_time=started_ns,
        ).end()

    def _prepare(self, cause: Cause, parent_id: int | None, own_id: int | None = None) -> Context:
        """The next span's parent: the one named, else the open one, else the causing record's."""
        trace_id = _number(cause.correlation, 16)
        self._ids.trace_id, self._ids.span_id = trace_id, own_id
        current = trace.get_current_span().get_span_context()
        if parent_id is None and current.trace_id == trace_id:
            parent_id = current.span_id
        if parent_id is None and cause.causation:
            parent_id = _number(cause.causation, 8)
        if parent_id is None:
            return Context()
        parent = trace.SpanContext(trace_id, parent_id, is_remote=parent_id != current.span_id)
        return trace.set_span_in_context(trace.NonRecordingSpan(parent))


class _TracedLog(Log):
    def __init__(self, jetstream: JetStreamContext, user: str, spans: Spans) -> None:
        super().__init__(jetstream, user)
        self._spans = spans

    async def append(
        self, kind: Kind[Event], entity: str, events: Sequence[Event], *, after: int, cause: Cause
    ) -> Record:
        started_ns = time.time_ns()
        record = await super().append(kind, entity, events, after=after, cause=cause)
        self._spans.appended(record, cause, started_ns)
        return record


def _number(id: str, size_bytes: int) -> int:
    """An id of the right size in hex is taken as it is, and any other is hashed."""
    if len(id) == 2 * size_bytes and not id.strip("0123456789abcdef"):
        return int(id, 16)
    return int.from_bytes(hashlib.sha256(id.encode()).digest()[:size_bytes])
