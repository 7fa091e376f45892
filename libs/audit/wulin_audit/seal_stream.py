"""The seals stream in NATS."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

import msgspec
from nats.js.errors import APIError, NotFoundError

from wulin_audit.statements import Checkpoint
from wulin_eventlog.log import CONFLICT_CODES, Log
from wulin_eventlog.reading import read
from wulin_eventlog.streams import SEALS_STREAM, SEALS_SUBJECT, reaching_nats
from wulin_schemas.audit import Seal
from wulin_schemas.problems import Refusal

_decode = msgspec.json.Decoder(Seal).decode


def decode_seal(raw: bytes) -> Seal:
    try:
        return _decode(raw)
    except msgspec.DecodeError as error:
        raise Refusal("bad_seal", f"It is not a seal: {error}.") from None


class SealStream:
    def __init__(self, log: Log) -> None:
        self._log = log

    async def last(self) -> tuple[int, bytes | None]:
        """The newest message and its number in the stream."""
        # Not `Log.last`: if the stream has been removed, a sealer still has its remembered seal.
        with reaching_nats():
            try:
                message = await self._log.jetstream.get_msg(SEALS_STREAM, subject=SEALS_SUBJECT)
            except NotFoundError:
                return 0, None
        return message.seq or 0, message.data or b""

    async def append(self, seal: Seal, after: int) -> bool:
        """False if another replica came first, which is what keeps replicas from forking."""
        expected = {"Nats-Expected-Last-Subject-Sequence": str(after)}
        with reaching_nats():
            try:
                body = msgspec.json.encode(seal)
                await self._log.jetstream.publish(SEALS_SUBJECT, body, headers=expected)
            except APIError as error:
                if error.err_code not in CONFLICT_CODES:
                    raise
                return False
        return True

    async def beyond(self, size: int, *, follow: bool = False) -> AsyncGenerator[Seal, None]:
        """The seals of more than `size` records, oldest first."""
        start = await self._last_within(size)
        async with aclosing(
            read(self._log, after=start, follow=follow, stream=SEALS_STREAM)
        ) as batches:
            async for batch in batches:
                for message in batch:
                    if _size_of(message.raw) > size:
                        yield decode_seal(message.raw)

    async def _last_within(self, size: int) -> int:
        low, (high, _) = 0, await self.last()
        while low < high:
            middle = (low + high + 1) // 2
            message = await self._log.next(SEALS_SUBJECT, middle - 1, SEALS_STREAM)
            within = message and _size_of(message.raw) <= size
            low, high = (middle, high) if within else (low, middle - 1)
        return low


def _size_of(raw: bytes) -> int:
    with suppress(Refusal):
        return Checkpoint.of(decode_seal(raw).checkpoint).size
    return 0
