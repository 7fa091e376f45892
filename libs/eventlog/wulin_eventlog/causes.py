"""Why the running task is running. Records and log lines are stamped with it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from wulin_schemas.envelope import Record


@dataclass(frozen=True)
class Cause:
    correlation: str
    causation: str | None = None

    @staticmethod
    def fresh() -> "Cause":
        return Cause(secrets.token_hex(16))

    @staticmethod
    def of(record: Record) -> "Cause":
        return Cause(record.envelope.correlation, record.envelope.id)


current_cause: ContextVar[Cause | None] = ContextVar("cause", default=None)


@contextmanager
def caused_by(cause: Cause) -> Iterator[None]:
    reset = current_cause.set(cause)
    try:
        yield
    finally:
        current_cause.reset(reset)
