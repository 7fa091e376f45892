"""One JSON object a line, with the correlation id of whatever is being handled."""

import logging
import os
import traceback
from datetime import UTC, datetime

import msgspec

from wulin_eventlog.causes import current_cause
from wulin_runtime.private import MissingContent
from wulin_schemas.envelope import NeedsUpgrade
from wulin_schemas.problems import Refusal

REPEAT_AFTER_S = 60

# In these, an exception's message or a library's warning may quote a letter or an address.
_SEE_LETTERS = ("gateway", "mail-ingress", "mail-egress", "npc-agent", "vault")


def describe(error: BaseException, service: str) -> str:
    """An error as it may be written down where erasing a player does not reach."""
    kind = type(error).__name__
    if service not in _SEE_LETTERS or isinstance(error, NeedsUpgrade | MissingContent):
        return f"{kind}: {error}"
    if isinstance(error, Refusal):
        return f"{kind}: {error.code}"
    if isinstance(error, OSError) and error.errno:
        return f"{kind}: {os.strerror(error.errno)}"
    return kind


class JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "service": self._service,
            "message": self._message(record),
        }
        if cause := current_cause.get():
            line["correlation"] = cause.correlation
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = self._traceback(error)
        return msgspec.json.encode(line).decode()

    def _message(self, record: logging.LogRecord) -> str:
        if self._service not in _SEE_LETTERS or record.name.startswith(("wulin", "opentelemetry")):
            return record.getMessage()
        return f"{record.name} reports from {record.filename}:{record.lineno}"

    def _traceback(self, error: BaseException) -> str:
        if self._service not in _SEE_LETTERS:
            return "".join(traceback.format_exception(error)).rstrip()
        inner = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
        earlier = f"{self._traceback(inner)}\nled to\n" if inner else ""
        frames = "".join(traceback.format_tb(error.__traceback__))
        return f"{earlier}{frames}{describe(error, self._service)}"


class RepeatFilter(logging.Filter):
    """A service that waits for NATS tries every second, and need not say so every time."""

    def __init__(self) -> None:
        super().__init__()
        self._since_s = 0.0
        self._seen: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno != logging.WARNING or current_cause.get():
            return True
        if abs(record.created - self._since_s) >= REPEAT_AFTER_S:
            self._since_s, self._seen = record.created, set()
        is_new = (message := record.getMessage()) not in self._seen
        self._seen.add(message)
        return is_new


def log_as_json(service: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service))
    handler.addFilter(RepeatFilter())
    # Libraries stay at warnings: their other messages can hold addresses and letters.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("runtime", "eventlog", service.replace("-", "_")):
        logging.getLogger(f"wulin_{package}").setLevel(level.upper())
