"""One JSON object a line, with the correlation id of whatever is being handled."""

import logging
from datetime import UTC, datetime

import msgspec

from wulin_eventlog.causes import current_cause


class JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "service": self._service,
            "message": record.getMessage(),
        }
        if cause := current_cause.get():
            line["correlation"] = cause.correlation
        if record.exc_info:
            line["error"] = self.formatException(record.exc_info)
        return msgspec.json.encode(line).decode()


def log_as_json(service: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service))
    # Libraries stay at warnings: their chatter can hold addresses and letters.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("runtime", "eventlog", service.replace("-", "_")):
        logging.getLogger(f"wulin_{package}").setLevel(level.upper())
