"""Spans that follow a cause across services. With no endpoint set, OpenTelemetry is not imported.

A span holds names, ids and the kinds of errors. It never holds a request, an event or a message.
"""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Literal

from nats.js import JetStreamContext

from wulin_eventlog.log import Log

if TYPE_CHECKING:
    from wulin_runtime.spans import Spans

Role = Literal["client", "server", "consumer", "internal"]

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_spans: "Spans | None" = None


@contextmanager
def exporting(service: str, environment: Mapping[str, str]) -> Iterator[None]:
    global _spans
    if any(map(environment.get, _ENDPOINTS)):
        from wulin_runtime.spans import Spans

        _spans = Spans(service, environment)
    try:
        yield
    finally:
        if _spans:
            _spans.close()
        _spans = None


def span(
    name: str, role: Role = "internal", *, parent: str | None = None, **attributes: str | int
) -> AbstractContextManager[str | None]:
    """Yields the span's id, which another service can name as its `parent`."""
    return _spans.open(name, role, parent, attributes) if _spans else nullcontext()


def traced_log(jetstream: JetStreamContext, user: str) -> Log:
    return _spans.log(jetstream, user) if _spans else Log(jetstream, user)
