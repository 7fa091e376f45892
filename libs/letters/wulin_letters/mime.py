"""Raw mail as a tree of bounded size, and its bytes as text."""

import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32, compat32
from itertools import count

from w3lib.encoding import html_to_unicode

from wulin_schemas.problems import Refusal

MAX_MAIL_BYTES = 25 * 1024 * 1024
MAX_MAIL_LINES = 500_000
MAX_PARTS = 100
MAX_DEPTH = 10

_MAX_HEADER_LENGTH = 8_000
_MAX_PARAMETERS_LENGTH = 1_000
# The last range is Unicode's tags: a copy of ASCII that models can read and people cannot see.
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\u200e\u200f\ufeff\U000e0000-\U000e007f]"
)


class _Verbatim(Compat32):
    """Leaves headers unparsed: the default policy raises on ones that real clients send."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        # The time to split a header's parameters grows with the square of its length.
        parameters = name.lower().startswith("content-")
        return value[: _MAX_PARAMETERS_LENGTH if parameters else _MAX_HEADER_LENGTH]


class _Part(Message):
    """The parser attaches a part before it reads it, so a refusal comes before the work."""

    def __init__(self, policy: Compat32 = compat32) -> None:
        super().__init__(policy)
        self._depth = 0
        self._parts = count(1)

    def attach(self, payload: Message | str) -> None:
        assert isinstance(payload, _Part)
        payload._depth, payload._parts = self._depth + 1, self._parts
        if payload._depth > MAX_DEPTH:
            raise Refusal("nested_too_deep", f"MIME parts nest over {MAX_DEPTH} deep.", 413)
        if next(self._parts) > MAX_PARTS:
            raise Refusal("too_many_parts", f"The mail has over {MAX_PARTS} MIME parts.", 413)
        super().attach(payload)


def parse(raw: bytes) -> Message:
    if len(raw) > MAX_MAIL_BYTES or raw.count(b"\n") > MAX_MAIL_LINES:
        limits = f"{MAX_MAIL_BYTES >> 20} MiB or {MAX_MAIL_LINES:,} lines"
        raise Refusal("mail_too_large", f"The mail is over {limits}.", 413)
    raw = raw.removeprefix(b"\xef\xbb\xbf").lstrip(b"\r\n")
    if not raw:
        raise Refusal("empty_mail", "The mail is empty: it has no headers and no body.")
    return message_from_bytes(raw, _Part, policy=_Verbatim())


def leaves(part: Message) -> Iterator[Message]:
    """The parts that hold content. An attached letter is one part, since it is not ours to read."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    for child in part.get_payload():
        if isinstance(child, Message):
            yield from leaves(child)


def content(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def decode(data: bytes, charset: str | None) -> str:
    """Reads a charset's label as browsers do, which is how mail clients mean it."""
    return html_to_unicode(f"text/plain; charset={charset}" if charset else None, data)[1]


def without_controls(text: str) -> str:
    return _CONTROLS.sub("", text)


def raw_header(message: Message, name: str) -> str:
    """One line, with any 8-bit text read and encoded words left alone."""
    value: str = message.get(name, "")
    return without_controls(
        " ".join(value.encode(errors="surrogateescape").decode(errors="replace").split())
    )


def words(value: str) -> str:
    """A header's text with its encoded words (RFC 2047) read."""
    try:
        chunks = decode_header(value)
    except HeaderParseError:
        return value
    text = "".join(_chunk(data, charset) for data, charset in chunks)
    return without_controls(" ".join(text.split()))


def _chunk(data: bytes | str, charset: str | None) -> str:
    if isinstance(data, str):
        return data
    return decode(data, charset) if charset else data.decode("raw-unicode-escape", "replace")
