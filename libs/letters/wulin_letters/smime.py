"""Takes the letter out of an opaque S/MIME signature (RFC 8551), and refuses an encrypted one.

The signature is not checked, and proves nothing about the sender.
"""

from collections.abc import Iterator
from email.message import Message

from wulin_letters import mime
from wulin_schemas.problems import Refusal

_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_PKCS7 = bytes.fromhex("2a864886f70d0107")
_SIGNED_DATA, _ENVELOPED_DATA = _PKCS7 + b"\2", _PKCS7 + b"\3"
_AUTH_ENVELOPED_DATA = bytes.fromhex("2a864886f70d0109100117")
_OCTET_STRING, _OBJECT_ID, _CONSTRUCTED = 0x04, 0x06, 0x20
_MAX_VALUES = 100_000


def encrypted() -> Refusal:
    detail = "The letter is encrypted, and Wulin has no key to open it. Send it unencrypted."
    return Refusal("encrypted_letter", detail)


def is_wrapped(part: Message) -> bool:
    unnamed_type = part.get_content_type() == "application/octet-stream"
    named = unnamed_type and part.get_filename("").lower() == "smime.p7m"
    return named or part.get_content_type() in _TYPES


def unwrapped(part: Message) -> Message:
    """In SignedData, the only octet strings before the certificates are the content's pieces."""
    values = _values(mime.content(part))
    kind = next((value for tag, value in values if tag == _OBJECT_ID), None)
    if kind in (_ENVELOPED_DATA, _AUTH_ENVELOPED_DATA):
        raise encrypted()
    pieces = []
    if kind == _SIGNED_DATA:
        for tag, value in values:
            if tag == _OCTET_STRING:
                pieces.append(value)
            elif pieces:
                break
    if not any(piece.strip() for piece in pieces):
        raise Refusal("bad_smime", "The S/MIME part holds no letter. Send it again unsigned.")
    return mime.parse(b"".join(pieces))


def _values(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each primitive BER value with its tag, in order. Nesting is ignored, so any depth is safe."""
    at = 0
    for _ in range(_MAX_VALUES):
        if at + 2 > len(data):
            return
        tag, length, at = data[at], data[at + 1], at + 2
        if length & 0x80:
            size = length & 0x7F
            length, at = int.from_bytes(data[at : at + size]), at + size
        if not tag & _CONSTRUCTED:
            if at + length > len(data):
                break
            yield tag, data[at : at + length]
            at += length
    raise Refusal("bad_smime", "The S/MIME part is damaged. Send the letter again unsigned.")
