"""Reading a stream's files while nats-server is stopped.

nats-server cuts a block file off at the first message that it cannot read, and so destroys up to
8 MB of whole messages behind it. This reader changes nothing, and goes on after the damage.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wulin_schemas.envelope import Record

# A message is its length, sequence, time and subject's length, then the subject, the headers if it
# has any, the body and a checksum. The checksum is not verified: the seals and hashes do better.
_HEAD = struct.Struct("<IQqH")
_HEADERS_LENGTH = struct.Struct("<I")
_CHECKSUM_BYTES = 8
_HAS_HEADERS = 1 << 31
_DELETED = 0b11 << 62
_INDEX_MAGIC = b"\x0b"


class StreamFiles:
    def __init__(self, store: Path, stream: str, subject_prefix: str) -> None:
        self.folder = store / "jetstream" / "$G" / "streams" / stream
        self.unreadable: list[tuple[Path, int]] = []
        """Each file and offset at which `messages` met damage."""
        self._prefix = subject_prefix.encode()

    def blocks(self) -> list[Path]:
        found = (path for path in self.folder.glob("msgs/*.blk") if path.stem.isdigit())
        return sorted(found, key=lambda path: int(path.stem))

    def has_messages(self) -> bool:
        return any(block.stat().st_size for block in self.blocks())

    def indexed_end(self) -> int:
        """The last sequence when nats-server last wrote its index, as it does when it stops."""
        with suppress(FileNotFoundError), (self.folder / "msgs" / "index.db").open("rb") as index:
            if (head := index.read(64)).startswith(_INDEX_MAGIC):
                # After the version: messages, bytes, first sequence, its time, last sequence.
                return next(iter(list(_varints(head[2:]))[4:]), 0)
        return 0

    def messages(self) -> Iterator[Record]:
        self.unreadable, blocks, last = [], self.blocks(), 0
        for path in blocks:
            block, at = path.read_bytes(), 0
            while at < len(block):
                if parsed := self._parse(block, at):
                    at, message = parsed
                    if message:
                        last = message.sequence
                        yield message
                    continue
                damaged_at, at = at, self._next_message(block, at)
                # A crash can leave half a message at the very end. Nobody was told it was stored.
                if at < len(block) or path != blocks[-1] or last < self.indexed_end():
                    self.unreadable.append((path, damaged_at))

    def _parse(self, block: bytes, at: int) -> tuple[int, Record | None] | None:
        """Where the message ends, and the message unless it only marks a deletion."""
        if at + _HEAD.size > len(block):
            return None
        length, sequence, _, subject_bytes = _HEAD.unpack_from(block, at)
        start, end = at + _HEAD.size, at + (length & ~_HAS_HEADERS)
        body_start, body_end = start + subject_bytes, end - _CHECKSUM_BYTES
        if not body_start <= body_end < end <= len(block) or not any(block[body_end:end]):
            return None
        if sequence & _DELETED:
            return end, None
        subject = block[start:body_start]
        if length & _HAS_HEADERS:
            body_start += _HEADERS_LENGTH.size + _HEADERS_LENGTH.unpack_from(block, body_start)[0]
        if body_start > body_end or not subject.startswith(self._prefix):
            return None
        return end, Record(sequence, subject.decode(errors="replace"), block[body_start:body_end])

    def _next_message(self, block: bytes, after: int) -> int:
        subject_at = after + _HEAD.size
        while (subject_at := block.find(self._prefix, subject_at + 1)) != -1:
            if self._parse(block, subject_at - _HEAD.size):
                return subject_at - _HEAD.size
        return len(block)


def _varints(data: bytes) -> Iterator[int]:
    value = shift = 0
    for byte in data:
        value, shift = value | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            yield value
            value = shift = 0
