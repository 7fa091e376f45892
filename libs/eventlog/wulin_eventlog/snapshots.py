"""Saved folds, so that loading a long-lived entity reads only its tail. They are disposable.

Two releases that run together share an entity's key. Each ignores and replaces what the other
saved, so no snapshot of a past release stays behind for an entity that is still in use.
"""

from contextlib import suppress
from typing import Any, Generic, TypeVar

import msgspec

from wulin_eventlog.buckets import Bucket
from wulin_eventlog.fold_identity import fold_identity
from wulin_eventlog.log import MAX_RECORD_BYTES, Log
from wulin_eventlog.streams import SNAPSHOTS_BUCKET
from wulin_schemas.envelope import Event, Kind
from wulin_schemas.ids import content_hash, derive_id
from wulin_schemas.problems import Unavailable

S = TypeVar("S")


class _Snapshot(msgspec.Struct):
    folded_by: str
    sequence: int
    record_hash: str
    state: msgspec.Raw
    checksum: str


class Snapshots(Generic[S]):
    def __init__(
        self, log: Log, rules: Any, state_type: Any, kind: Kind[Event] | None = None
    ) -> None:
        self._log = log
        self._bucket = Bucket(log.jetstream, SNAPSHOTS_BUCKET)
        self._state_type = state_type
        self._folded_by = fold_identity(
            Snapshots, rules, rules.initial, rules.evolve, state_type, kind
        )

    async def load(self, subject: str) -> tuple[S, int] | None:
        saved = await self._bucket.get(self._key(subject))
        if saved is None:
            return None
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            snapshot = msgspec.json.decode(saved, type=_Snapshot)
            whole = snapshot.checksum == _checksum(subject, bytes(snapshot.state))
            if whole and snapshot.folded_by == self._folded_by:
                record = await self._log.at(snapshot.sequence)
                # After a restore the log may hold another record there, or none.
                if record and content_hash(record.raw) == snapshot.record_hash:
                    state = msgspec.json.decode(snapshot.state, type=self._state_type)
                    return state, snapshot.sequence
        return None

    async def save(self, subject: str, state: S, sequence: int, raw_record: bytes) -> None:
        encoded = msgspec.json.encode(state)
        if len(encoded) <= MAX_RECORD_BYTES:
            snapshot = _Snapshot(
                folded_by=self._folded_by,
                sequence=sequence,
                record_hash=content_hash(raw_record),
                state=msgspec.Raw(encoded),
                checksum=_checksum(subject, encoded),
            )
            with suppress(Unavailable):
                await self._bucket.put(self._key(subject), msgspec.json.encode(snapshot))

    def _key(self, subject: str) -> str:
        """Each service has its own keys, so that none can plant a state in another."""
        return f"{self._log.user}.{subject}"


def _checksum(subject: str, state: bytes) -> str:
    """A damaged state may still be valid JSON."""
    return derive_id(subject, content_hash(state))
