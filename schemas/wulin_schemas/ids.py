"""Ids and hashes. Every id is ours and is safe as one token of a NATS subject."""

import hashlib
import re

import msgspec

_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


def derive_id(*parts: str | int) -> str:
    """The same parts give the same id, which is what makes a repeat harmless."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:24]


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def content_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
