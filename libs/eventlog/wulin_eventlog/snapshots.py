"""Saved folds, so that loading a long-lived entity reads only its tail. They are disposable."""

import inspect
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from wulin_eventlog.buckets import Bucket
from wulin_eventlog.log import MAX_RECORD_BYTES, Log
from wulin_eventlog.streams import SNAPSHOTS_BUCKET
from wulin_schemas.ids import content_hash, derive_id
from wulin_schemas.problems import Unavailable

S = TypeVar("S")


class _Snapshot(msgspec.Struct):
    folded_by: str
    sequence: int
    record_hash: str
    state: msgspec.Raw


class Snapshots(Generic[S]):
    def __init__(self, log: Log, rules: Any, state_type: Any) -> None:
        self._log = log
        self._bucket = Bucket(log.jetstream, SNAPSHOTS_BUCKET)
        self._state_type = state_type
        self._folded_by = _code_in(Path(inspect.getfile(rules)).parent)

    async def load(self, subject: str) -> tuple[S, int] | None:
        saved = await self._bucket.get(self._key(subject))
        if saved is None:
            return None
        with suppress(msgspec.DecodeError):
            snapshot = msgspec.json.decode(saved, type=_Snapshot)
            record = await self._log.at(snapshot.sequence)
            # After a restore the log may hold another record there, or none.
            same_log = record and content_hash(record.raw) == snapshot.record_hash
            if same_log and snapshot.folded_by == self._folded_by:
                return msgspec.json.decode(snapshot.state, type=self._state_type), snapshot.sequence
        return None

    async def save(self, subject: str, state: S, sequence: int, raw_record: bytes) -> None:
        encoded = msgspec.json.encode(state)
        if len(encoded) <= MAX_RECORD_BYTES:
            snapshot = _Snapshot(
                self._folded_by, sequence, content_hash(raw_record), msgspec.Raw(encoded)
            )
            with suppress(Unavailable):
                await self._bucket.put(self._key(subject), msgspec.json.encode(snapshot))

    def _key(self, subject: str) -> str:
        """Each service has its own keys, so that none can plant a state in another."""
        return f"{self._log.user}.{subject}"


@cache
def _code_in(domain: Path) -> str:
    """Other code may fold the same events to another state."""
    sources = (content_hash(file.read_bytes()) for file in sorted(domain.glob("*.py")))
    return derive_id(version("wulin"), *sources)
