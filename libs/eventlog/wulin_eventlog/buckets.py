"""A key-value bucket whose reads go through the leader and whose errors are ours."""

from contextlib import aclosing

from nats.js import JetStreamContext
from nats.js.errors import APIError, KeyNotFoundError, KeyWrongLastSequenceError
from nats.js.kv import KV_OP, KeyValue

from wulin_eventlog.consumers import pull
from wulin_eventlog.log import CONFLICT_CODES
from wulin_eventlog.streams import reaching_nats


class Bucket:
    def __init__(self, jetstream: JetStreamContext, name: str) -> None:
        self._jetstream = jetstream
        self._stream, self._prefix = f"KV_{name}", f"$KV.{name}."
        self._values = KeyValue(name, self._stream, self._prefix, jetstream, direct=False)

    async def get(self, key: str) -> bytes | None:
        return (await self.get_with_revision(key))[0]

    async def get_with_revision(self, key: str) -> tuple[bytes | None, int]:
        with reaching_nats():
            try:
                entry = await self._values.get(key)
            except KeyNotFoundError as missing:
                # A deleted key leaves a marker, whose revision the next write must expect.
                return None, (missing.entry.revision or 0) if missing.entry else 0
        return entry.value or b"", entry.revision or 0

    async def put(self, key: str, value: bytes) -> None:
        with reaching_nats():
            await self._values.put(key, value)

    async def replace(self, key: str, value: bytes, revision: int) -> bool:
        """Write only if nobody has since `revision`."""
        with reaching_nats():
            try:
                await self._values.update(key, value, last=revision)
            except KeyWrongLastSequenceError:
                return False
            except APIError as error:
                if error.err_code not in CONFLICT_CODES:
                    raise
                return False
        return True

    async def delete(self, key: str) -> None:
        with reaching_nats():
            await self._values.delete(key)

    async def keys(self) -> list[str]:
        """The client's own listing leaves a consumer behind for five minutes."""
        deleted: dict[str, bool] = {}
        with reaching_nats():
            async with aclosing(pull(self._jetstream, self._stream, headers_only=True)) as batches:
                async for batch in batches:
                    deleted |= {entry.subject: KV_OP in (entry.headers or ()) for entry in batch}
        return [subject.removeprefix(self._prefix) for subject, gone in deleted.items() if not gone]
