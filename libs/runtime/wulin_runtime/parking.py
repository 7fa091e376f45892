"""Records that a reaction keeps failing on, kept with their error until someone retries them."""

from datetime import UTC, datetime

import msgspec
from nats.js import JetStreamContext

from wulin_eventlog.buckets import Bucket
from wulin_eventlog.streams import PARKED_BUCKET, reaching_nats
from wulin_runtime.logs import describe
from wulin_schemas.envelope import Record

MAX_TRIES = 5
_MAX_ERROR_CHARS = 1000


class Failure(msgspec.Struct, frozen=True, kw_only=True):
    service: str
    reaction: str
    sequence: int
    subject: str
    error: str
    tries: int
    time: datetime

    @property
    def parked(self) -> bool:
        return self.tries >= MAX_TRIES


class Parking:
    def __init__(self, jetstream: JetStreamContext) -> None:
        self._bucket = Bucket(jetstream, PARKED_BUCKET)
        self._jetstream = jetstream
        self._counted: dict[str, tuple[int, int]] = {}

    async def note(self, service: str, reaction: str, record: Record, error: Exception) -> Failure:
        """Count one more failure. NATS's own count also has postponements and dead replicas."""
        key = f"{service}.{reaction}.{record.sequence}"
        earlier = await self._get(key)
        failure = Failure(
            service=service,
            reaction=reaction,
            sequence=record.sequence,
            subject=record.subject,
            error=describe(error, service)[:_MAX_ERROR_CHARS],
            tries=earlier.tries + 1 if earlier else 1,
            time=datetime.now(UTC),
        )
        await self._bucket.put(key, msgspec.json.encode(failure))
        return failure

    async def clear(self, service: str, reaction: str, sequence: int) -> None:
        key = f"{service}.{reaction}.{sequence}"
        if await self._get(key):
            await self._bucket.delete(key)

    async def parked(self) -> list[Failure]:
        failures = [await self._get(key) for key in await self._bucket.keys()]
        return sorted((f for f in failures if f and f.parked), key=lambda f: f.sequence)

    async def count(self, service: str, reaction: str) -> int:
        """One round trip while nothing in the bucket changes, so it can be asked often."""
        stream, prefix = f"KV_{PARKED_BUCKET}", f"$KV.{PARKED_BUCKET}."
        subjects = f"{prefix}{service}.{reaction}.*"
        revision, count = self._counted.get(subjects, (0, 0))
        with reaching_nats():
            if (await self._jetstream.stream_info(stream)).state.last_seq == revision:
                return count
            state = (await self._jetstream.stream_info(stream, subjects)).state
        failures = [await self._get(key.removeprefix(prefix)) for key in state.subjects or ()]
        count = sum(failure.parked for failure in failures if failure)
        self._counted[subjects] = state.last_seq, count
        return count

    async def _get(self, key: str) -> Failure | None:
        stored = await self._bucket.get(key)
        return msgspec.json.decode(stored, type=Failure) if stored else None
