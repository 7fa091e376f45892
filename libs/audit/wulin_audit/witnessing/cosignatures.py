"""A witness's keys and signatures, as in c2sp.org/tlog-cosignature."""

import re
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA44PublicKey

from wulin_audit.notes import KEY_NAME, Note, decode_base64, key_id, key_text, split_signature
from wulin_audit.statements import Checkpoint
from wulin_schemas.problems import Refusal

MAX_NAME_BYTES = 255

_ED25519, _ML_DSA_44 = 4, 6
_KEY_BYTES = {_ED25519: 32, _ML_DSA_44: 1312}
# The end of the year 9999. No date can show a later time.
_LATEST_TIME_S = 253_402_300_799


@dataclass(frozen=True)
class Cosignature:
    line: str
    time_s: int


@dataclass(frozen=True)
class WitnessKey:
    name: str
    algorithm: int
    raw: bytes

    @staticmethod
    def parse(text: str) -> "WitnessKey":
        with suppress(ValueError):
            name, _, encoded = text.split("+", 2)
            algorithm, *raw = decode_base64(encoded)
            key = WitnessKey(name, algorithm, bytes(raw))
            if _is_name(name) and _KEY_BYTES.get(algorithm) == len(raw) and str(key) == text:
                return key
        detail = "That is no witness's key. One is NAME+ID+KEY, of type 4 (Ed25519) or 6 (ML-DSA)."
        raise Refusal("bad_witness_key", detail)

    @property
    def id(self) -> bytes:
        return key_id(self.name, bytes([self.algorithm]) + self.raw)

    def __str__(self) -> str:
        return key_text(self.name, bytes([self.algorithm]) + self.raw)

    def cosignature_on(self, note: Note) -> Cosignature | None:
        for line in note.signatures:
            with suppress(ValueError, OverflowError, InvalidSignature):
                name, signer, signature = split_signature(line)
                time_s = int.from_bytes(signature[:8])
                if (name, signer) == (self.name, self.id) and 0 < time_s <= _LATEST_TIME_S:
                    self._verify(signature[8:], note, time_s)
                    return Cosignature(line, time_s)
        return None

    def _verify(self, signature: bytes, note: Note, time_s: int) -> None:
        if self.algorithm == _ED25519:
            message = _ed25519_message(note.text, time_s)
            Ed25519PublicKey.from_public_bytes(self.raw).verify(signature, message)
        else:
            message = _ml_dsa_message(self.name, Checkpoint.parse(note.lines), time_s)
            MLDSA44PublicKey.from_public_bytes(self.raw).verify(signature, message)


class Cosigner:
    """It signs with Ed25519, which every verifier reads and which keeps receipts small."""

    def __init__(self, name: str, seed: bytes) -> None:
        if not _is_name(name):
            detail = f"A witness's name has 1 to {MAX_NAME_BYTES} bytes, with no space and no +."
            raise Refusal("bad_witness_name", detail)
        self._private = Ed25519PrivateKey.from_private_bytes(sha256(seed).digest())
        self.key = WitnessKey(name, _ED25519, self._private.public_key().public_bytes_raw())

    def signature_line(self, checkpoint: Checkpoint, time_s: int) -> str:
        signature = self._private.sign(_ed25519_message(checkpoint.text, time_s))
        encoded = b64encode(self.key.id + time_s.to_bytes(8) + signature).decode()
        return f"— {self.key.name} {encoded}\n"


def _is_name(name: str) -> bool:
    fits = len(name.encode(errors="replace")) <= MAX_NAME_BYTES
    return fits and name.isprintable() and bool(re.fullmatch(KEY_NAME, name))


def _ed25519_message(text: str, time_s: int) -> bytes:
    return f"cosignature/v1\ntime {time_s}\n{text}".encode()


def _ml_dsa_message(name: str, checkpoint: Checkpoint, time_s: int) -> bytes:
    def with_length(text: str) -> bytes:
        return len(text.encode()).to_bytes(1) + text.encode()

    whole_tree = (0).to_bytes(8) + checkpoint.size.to_bytes(8) + checkpoint.root
    signer = with_length(name) + time_s.to_bytes(8)
    return b"subtree/v1\n\0" + signer + with_length(checkpoint.origin) + whole_tree
