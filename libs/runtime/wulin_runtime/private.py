"""Content that stays outside the log, which holds only its hash."""

from nats.js import JetStreamContext

from wulin_eventlog.buckets import Bucket
from wulin_eventlog.streams import PRIVATE_BUCKET
from wulin_schemas.ids import content_hash

WRITTEN_OFF = b"written off"
"""Stands in for content whose loss the operator accepted at a restore."""


class MissingContent(Exception):
    """The log names content that the bucket does not hold."""


class PrivateContent:
    def __init__(self, jetstream: JetStreamContext) -> None:
        self._bucket = Bucket(jetstream, PRIVATE_BUCKET)

    async def put(self, content: bytes) -> str:
        """Call this before the append that names the hash."""
        digest = content_hash(content)
        await self._bucket.put(digest, content)
        return digest

    async def get(self, digest: str) -> bytes:
        content = await self._bucket.get(digest)
        if content is None or content_hash(content) != digest:
            raise MissingContent(f"private content {digest} is missing or altered")
        return content

    async def hashes(self) -> list[str]:
        return await self._bucket.keys()
