"""Signed notes and their Ed25519 keys, as in c2sp.org/signed-note."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from wulin_schemas.problems import Refusal

MIN_SECRET_CHARS = 32
KEY_NAME = r"[^\s\x00-\x1f+]+"

_ED25519 = b"\1"
_KEY = re.compile(r"([!-*,-~]+)\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})")
_NOTE = re.compile(rf"((?:[ -~]+\n)+)\n((?:— {KEY_NAME} [A-Za-z0-9+/=]+\n){{1,100}})")


@dataclass(frozen=True)
class PublicKey:
    name: str
    raw: bytes

    @staticmethod
    def parse(text: str) -> "PublicKey":
        if found := _KEY.fullmatch(text):
            key = PublicKey(found[1], b64decode(found[2])[1:])
            if str(key) == text:
                return key
        detail = (
            "That is no public key. One looks like wulin/…+1a2b3c4d+AR…, from `wulin audit key`."
        )
        raise Refusal("bad_public_key", detail)

    @property
    def id(self) -> bytes:
        return key_id(self.name, _ED25519 + self.raw)

    def __str__(self) -> str:
        return key_text(self.name, _ED25519 + self.raw)


class PrivateKey:
    """Derived from a random line of text, so that any tool that makes secrets can make one."""

    def __init__(self, secret: str) -> None:
        if len(secret) < MIN_SECRET_CHARS:
            detail = f"Each line of the seal key file needs {MIN_SECRET_CHARS} random characters."
            raise Refusal("bad_seal_key", detail)
        seed = sha256(b"wulin seal key\n" + secret.encode()).digest()
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.raw_public = self._key.public_key().public_bytes_raw()

    def public(self, name: str) -> PublicKey:
        return PublicKey(name, self.raw_public)

    def signature_line(self, name: str, text: str) -> str:
        signature = self.public(name).id + self._key.sign(text.encode())
        return f"— {name} {b64encode(signature).decode()}\n"


def private_keys(key_file_text: str) -> list[PrivateKey]:
    """One a line, oldest first."""
    return [PrivateKey(secret) for secret in key_file_text.split()]


@dataclass(frozen=True)
class Note:
    text: str
    signatures: tuple[str, ...]

    @staticmethod
    def parse(note: str) -> "Note":
        if found := _NOTE.fullmatch(note):
            return Note(found[1], tuple(found[2].splitlines(keepends=True)))
        raise Refusal("bad_note", "It is not a signed note: text, an empty line and signatures.")

    @property
    def lines(self) -> list[str]:
        return self.text.splitlines()

    def __str__(self) -> str:
        return self.text + "\n" + "".join(self.signatures)

    def with_signatures(self, lines: Iterable[str]) -> "Note":
        return Note(self.text, tuple(dict.fromkeys([*self.signatures, *lines])))

    def is_signed_by(self, key: PublicKey) -> bool:
        for line in self.signatures:
            with suppress(ValueError, InvalidSignature):
                name, signer, signature = split_signature(line)
                if (name, signer) == (key.name, key.id):
                    verifier = Ed25519PublicKey.from_public_bytes(key.raw)
                    verifier.verify(signature, self.text.encode())
                    return True
        return False


def merged(notes: Iterable[str]) -> list[str]:
    """One note for each text, with all the signatures that it has."""
    by_text: dict[str, Note] = {}
    for note in map(Note.parse, notes):
        by_text[note.text] = by_text.get(note.text, note).with_signatures(note.signatures)
    return [str(note) for note in by_text.values()]


def key_id(name: str, typed_key: bytes) -> bytes:
    """`typed_key` is the byte that names the algorithm, then the public key."""
    return sha256(name.encode() + b"\n" + typed_key).digest()[:4]


def key_text(name: str, typed_key: bytes) -> str:
    return f"{name}+{key_id(name, typed_key).hex()}+{b64encode(typed_key).decode()}"


def split_signature(line: str) -> tuple[str, bytes, bytes]:
    """The key's name, its id and the signature."""
    _, name, encoded = line.split()
    raw = decode_base64(encoded)
    return name, raw[:4], raw[4:]


def sign(text: str, *signers: tuple[str, PrivateKey]) -> str:
    return text + "\n" + "".join(key.signature_line(name, text) for name, key in signers)


def decode_base64(text: str) -> bytes:
    """Only the one spelling that encoding gives, so that no character can change unnoticed."""
    raw = b64decode(text)
    if b64encode(raw).decode() != text:
        raise ValueError("not canonical base64")
    return raw
