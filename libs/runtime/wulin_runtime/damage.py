"""Stored data that is lost or changed, and how that is told to the operator."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from nats.js import JetStreamContext
from nats.js.errors import NotFoundError

from wulin_eventlog.streams import LOG_STREAM, PRIVATE_BUCKET, SEALS_STREAM
from wulin_runtime.alarms import Alarms
from wulin_schemas.problems import Refusal

ALARM_PREFIX = "damaged_"
HOW_TO_RECOVER = 'The way back is under "Damage" in docs/runbook.md.'
MOST_NAMED = 20

Part = Literal["log", "seals", "seal_key", "content", "vault"]

_LASTING_STREAMS: dict[str, Part] = {
    LOG_STREAM: "log",
    SEALS_STREAM: "seals",
    f"KV_{PRIVATE_BUCKET}": "content",
}


@dataclass(frozen=True)
class Damage:
    part: Part
    detail: str


class Damaged(Refusal):
    def __init__(self, heading: str, found: Sequence[Damage], code: str = "damaged") -> None:
        lines = [heading, *(f"- {damage.detail}" for damage in found), HOW_TO_RECOVER]
        super().__init__(code, "\n".join(lines), 409)


def report(alarms: Alarms, part: Part, found: Iterable[Damage]) -> None:
    """Raise or clear the alarm for one part."""
    if details := [damage.detail for damage in found if damage.part == part]:
        alarms.set(ALARM_PREFIX + part, " ".join([*details, HOW_TO_RECOVER]))
    else:
        alarms.clear(ALARM_PREFIX + part)


async def removed_streams(jetstream: JetStreamContext) -> list[Damage]:
    """They are all made before any is written to, so one is missed only if another is in use."""
    messages = {}
    for stream in _LASTING_STREAMS:
        with suppress(NotFoundError):
            messages[stream] = (await jetstream.stream_info(stream)).state.messages
    return [
        Damage(part, f"NATS no longer has the stream {stream}.")
        for stream, part in _LASTING_STREAMS.items()
        if stream not in messages and any(messages.values())
    ]


def listed(names: Sequence[str], total: int) -> str:
    named = names[:MOST_NAMED]
    return "; ".join(named) + (f"; and {total - len(named)} more" if total > len(named) else "")


def keys_missing(players: Sequence[str], total: int) -> Damage:
    detail = (
        f"The vault has no key for {total} of the log's players, so it is empty, older than the "
        f"log, altered or another server's. The players: {listed(players, total)}."
    )
    return Damage("vault", detail)
