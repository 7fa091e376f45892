"""Appending to the log, and reading single records from it."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime

import msgspec
import nats.errors
from nats.js import JetStreamContext
from nats.js.errors import APIError, NotFoundError

from wulin_eventlog.causes import Cause
from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_schemas.envelope import Envelope, Event, Kind, Record, store
from wulin_schemas.ids import derive_id, is_id
from wulin_schemas.problems import Refusal

MAX_RECORD_BYTES = 512 * 1024
CONFLICT_CODES = (10071, 10164)
_NO_SUCH_MESSAGE = 10037
_APPEND_TRY_S = 2
_APPEND_PATIENCE_S = 8


class Conflict(Exception):
    """The entity has a record that the writer had not seen."""


def follows(record: Record, after: int) -> bool:
    """True if its entity has no record between `after` and this one. Its id tells."""
    envelope = record.envelope
    cause = Cause(envelope.correlation, envelope.causation)
    return envelope.id == _record_id(cause, envelope.kind, envelope.entity, after)


def _record_id(cause: Cause, kind: str, entity: str, after: int) -> str:
    return derive_id(cause.causation or cause.correlation, kind, entity, after)


class Log:
    def __init__(self, jetstream: JetStreamContext, user: str = "wulin") -> None:
        self.jetstream = jetstream
        self.user = user

    async def append(
        self, kind: Kind[Event], entity: str, events: Sequence[Event], *, after: int, cause: Cause
    ) -> Record:
        """Store one decision, provided that the entity's last record is still `after`."""
        if not is_id(entity):
            raise ValueError(f"{entity!r} is not an id")
        stored = [store(event) for event in events]
        envelope = Envelope(
            id=_record_id(cause, kind.name, entity, after),
            kind=kind.name,
            entity=entity,
            time=datetime.now(UTC),
            correlation=cause.correlation,
            causation=cause.causation,
            events=stored,
        )
        raw = msgspec.json.encode(envelope)
        if len(raw) > MAX_RECORD_BYTES:
            detail = f"A record holds {MAX_RECORD_BYTES} bytes at most; this one has {len(raw)}."
            raise Refusal("record_too_large", detail, 413)
        subject = kind.subject(entity)
        with reaching_nats():
            return Record(await self._publish(subject, raw, after), subject, raw)

    async def _publish(self, subject: str, raw: bytes, after: int) -> int:
        headers = {"Nats-Expected-Last-Subject-Sequence": str(after)}
        deadline = time.monotonic() + _APPEND_PATIENCE_S
        maybe_stored = False
        while True:
            try:
                return (
                    await self.jetstream.publish(subject, raw, _APPEND_TRY_S, None, headers)
                ).seq
            except APIError as error:
                if error.err_code not in CONFLICT_CODES:
                    raise
                if not maybe_stored:
                    raise Conflict from error
                # Our earlier try may be the very record that we now conflict with.
                if winner := await self.next(subject, after):
                    if winner.raw == raw:
                        return winner.sequence
                    raise Conflict from error
                if time.monotonic() > deadline:
                    raise
            except nats.errors.Error:
                maybe_stored = True
                if time.monotonic() > deadline:
                    raise
            await asyncio.sleep(0.2)

    async def at(self, sequence: int) -> Record | None:
        return await self._get(sequence, None)

    async def last(self, subject: str) -> Record | None:
        return await self._get(None, subject)

    async def next(self, subject: str, after: int, stream: str = LOG_STREAM) -> Record | None:
        return await self._get(after + 1, subject, stream)

    async def history(self, subject: str, after: int = 0) -> AsyncIterator[Record]:
        """One entity's records, a round trip each. For many records, see `reading.read`."""
        while record := await self.next(subject, after):
            yield record
            after = record.sequence

    async def _get(
        self, sequence: int | None, subject: str | None, stream: str = LOG_STREAM
    ) -> Record | None:
        # Never a direct read: a follower may answer one with stale data.
        with reaching_nats():
            try:
                message = await self.jetstream.get_msg(
                    stream, sequence, subject, next=bool(sequence and subject)
                )
            except NotFoundError as error:
                if error.err_code != _NO_SUCH_MESSAGE:
                    raise
                return None
        assert message.seq and message.subject
        return Record(message.seq, message.subject, message.data or b"")

    async def end(self, stream: str = LOG_STREAM) -> int:
        """The sequence of the newest record; 0 in an empty log."""
        with reaching_nats():
            return (await self.jetstream.stream_info(stream)).state.last_seq
