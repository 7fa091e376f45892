"""Content that stays outside the log, which holds only its hash."""

from nats.js import JetStreamContext

from wulin_eventlog.buckets import Bucket
from wulin_eventlog.streams import PRIVATE_BUCKET
from wulin_schemas.ids import content_hash
from wulin_schemas.problems import Refusal

# A restore puts these in the place of content whose loss the operator has accepted.
LOST_CODE = b"// The server has lost this code, so the fighter forfeits. Submit it again.\n"
LOST_TRANSCRIPT = b"{}"
LOST_DIALOG = b"[]"
LOST_SAVE = b"lost"
LOST_SECRET = b"lost secret"
STAND_INS = frozenset({LOST_CODE, LOST_TRANSCRIPT, LOST_DIALOG, LOST_SAVE, LOST_SECRET})


class MissingContent(Exception):
    """The log names content that the bucket does not hold."""


def is_as_stored(digest: str, content: bytes) -> bool:
    return content_hash(content) == digest or content in STAND_INS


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
        if content == LOST_SAVE:
            raise Refusal("content_lost", "The server has lost this save.", 410)
        if content is None or not is_as_stored(digest, content):
            raise MissingContent(f"private content {digest} is missing or altered")
        return content

    async def find(self, digest: str) -> bytes | None:
        """For content that its reader can do without: None if it is lost, missing or altered."""
        content = await self._bucket.get(digest)
        return content if content is not None and content_hash(content) == digest else None

    async def hashes(self) -> list[str]:
        return await self._bucket.keys()
