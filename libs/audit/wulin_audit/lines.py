"""The lines of an export. Each has one spelling, so no byte of one can change unnoticed.

A record's `position` and short `hash` prove nothing: the checkpoints do. They are there so that
damage can be traced to its line.
"""

from binascii import hexlify
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from wulin_audit.merkle import leaf_hash
from wulin_schemas.envelope import LOG_SUBJECTS, Envelope, Record
from wulin_schemas.problems import Refusal

MAX_LINE_BYTES = 16 * 1024 * 1024
RECORD_HEAD = b'{"position":%d,"hash":"%b",'


class RecordLine(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    position: int
    hash: str
    code: tuple[str, ...] = ()
    """Fighters' code whose hash is in the record."""
    record: msgspec.Raw = msgspec.Raw()
    base64: bytes | None = None
    """In place of `record`, for a stored message that is not one line of JSON."""

    @property
    def raw(self) -> bytes:
        return bytes(self.record) if self.base64 is None else self.base64


class HandoverLine(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    handover: str


class CheckpointLine(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    checkpoint: str
    after: int
    """The size of the checkpoint before this one in the file."""
    end: bool = False
    """A file that stops at any other line has been cut."""
    standings: str | None = None


Line = RecordLine | HandoverLine | CheckpointLine

_SHAPES: dict[bytes, type[Line]] = {
    b'{"position":': RecordLine,
    b'{"handover":': HandoverLine,
    b'{"checkpoint":': CheckpointLine,
}


class _Address(msgspec.Struct):
    kind: str
    entity: str


_decode_address = msgspec.json.Decoder(_Address).decode
_decode_any = msgspec.json.Decoder(msgspec.Raw).decode


def short_hash(leaf: bytes) -> bytes:
    return hexlify(leaf[:8])


def record_line(position: int, raw: bytes, code: Sequence[str] = ()) -> bytes:
    digest = short_hash(leaf_hash(raw)).decode()
    if _fits_on_a_line(raw):
        return encode(RecordLine(position, digest, tuple(code), record=msgspec.Raw(raw)))
    return encode(RecordLine(position, digest, tuple(code), base64=raw))


def encode(line: Line) -> bytes:
    return msgspec.json.encode(line) + b"\n"


def decode(text: bytes) -> Line:
    if shape := _SHAPES.get(text[: text.find(b":") + 1]):
        with suppress(ValueError, RecursionError):
            line: Line = msgspec.json.decode(text, type=shape)
            if msgspec.json.encode(line) == text:
                return line
    raise Refusal("bad_line", "This is not a line of an export, or it has been changed.")


def as_record(position: int, raw: bytes) -> Record:
    """The subject is not sealed, so it is taken from the envelope, which is."""
    try:
        address = _decode_address(raw)
    except (ValueError, RecursionError):
        return Record(position, LOG_SUBJECTS, raw)
    return Record(position, f"{LOG_SUBJECTS}.{address.kind}.{address.entity}", raw)


def envelope_of(record: Record) -> Envelope | None:
    """None for a message that somebody put in the stream by hand."""
    try:
        return record.envelope
    except (ValueError, RecursionError):
        return None


def _fits_on_a_line(raw: bytes) -> bool:
    try:
        raw.decode()
        return len(_decode_any(raw)) == len(raw) and b"\n" not in raw and b"\r" not in raw
    except (ValueError, RecursionError):
        return False
