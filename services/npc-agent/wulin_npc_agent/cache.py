"""Where the encrypted index of letters is kept: beside the snapshots, and as disposable."""

from contextlib import suppress

from wulin_characters import memory
from wulin_eventlog.buckets import Bucket
from wulin_eventlog.fold_identity import fold_identity
from wulin_eventlog.log import Log
from wulin_eventlog.streams import SNAPSHOTS_BUCKET
from wulin_schemas.ids import content_hash, derive_id
from wulin_schemas.problems import Unavailable


class BucketCache:
    """A value that is damaged, or that other code saved, counts as missing."""

    def __init__(self, log: Log) -> None:
        self._bucket = Bucket(log.jetstream, SNAPSHOTS_BUCKET)
        self._prefix = f"{log.user}."
        self._folded_by = fold_identity(memory)

    async def get(self, key: str) -> bytes | None:
        checksum, _, value = (await self._bucket.get(self._prefix + key) or b"").partition(b" ")
        return value if checksum == self._checksum(key, value) else None

    async def put(self, key: str, value: bytes) -> None:
        with suppress(Unavailable):
            await self._bucket.put(self._prefix + key, self._checksum(key, value) + b" " + value)

    def _checksum(self, key: str, value: bytes) -> bytes:
        return derive_id(self._folded_by, key, content_hash(value)).encode()
