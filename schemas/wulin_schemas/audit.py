"""Seals over the log, and the proofs that follow from them.

A position counts the log's records from 1. A note is text with signatures, as C2SP defines it.
"""

from datetime import datetime
from typing import Literal

import msgspec

from wulin_schemas.requests import Request


class Seal(msgspec.Struct, frozen=True, kw_only=True):
    """One message of the seals stream. It can be checked with nothing but itself and `key`."""

    key: str
    """The first public key that this log ever had."""
    handovers: tuple[str, ...] = ()
    """The notes that lead from `key` to the key that signed the checkpoint."""
    checkpoint: str
    sequence: int
    """NATS's number for the last record that is covered."""
    time: datetime


class Alarm(msgspec.Struct, frozen=True, kw_only=True):
    """Why nothing is being signed."""

    code: str
    detail: str


class SealStatus(msgspec.Struct, frozen=True, kw_only=True):
    key: str
    handovers: tuple[str, ...]
    checkpoint: str
    size: int
    root: bytes
    time: datetime
    unsealed: int
    """Records that have come since."""
    alarm: Alarm | None


class GetSealStatus(Request[SealStatus], frozen=True, kw_only=True):
    """Refused with `not_sealed` until there is a first seal."""

    service = "replay-store"


class ScrubStatus(msgspec.Struct, frozen=True, kw_only=True):
    """The last whole pass of one replica over all that is stored. What it found are alarms."""

    finished: datetime | None = None
    records: int = 0


class GetScrubStatus(Request[ScrubStatus], frozen=True, kw_only=True):
    service = "replay-store"


class Closing(msgspec.Struct, frozen=True, kw_only=True):
    seal: Seal
    standings: str | None
    """A note with the hash of the leaderboard as it is served at that very record."""
    cosigned: tuple[str, ...] = ()
    """Checkpoints up to this seal's, with the signatures of witnesses."""


class CloseExport(Request[Closing], frozen=True, kw_only=True):
    """A seal over all that the log held when this was asked. Refused during an alarm."""

    service = "replay-store"
    timeout_s = 30
    repeatable = True


class InclusionProof(msgspec.Struct, frozen=True, kw_only=True):
    """RFC 9162, section 2.1.3. `leaf_index` is the position less one."""

    leaf_index: int
    size: int
    leaf_hash: bytes
    path: list[bytes]


class ProveInclusion(Request[InclusionProof], frozen=True, kw_only=True):
    """`size` defaults to that of the latest checkpoint."""

    service = "replay-store"
    position: int
    size: int | None = None


class ConsistencyProof(msgspec.Struct, frozen=True, kw_only=True):
    """RFC 9162, section 2.1.4."""

    old_size: int
    size: int
    path: list[bytes]


class ProveConsistency(Request[ConsistencyProof], frozen=True, kw_only=True):
    service = "replay-store"
    old_size: int
    size: int | None = None


class WitnessStatus(msgspec.Struct, frozen=True, kw_only=True):
    """A witness of the operator's policy, and the last checkpoint that it cosigned."""

    name: str
    key: str
    checkpoint: str | None = None
    size: int = 0
    time: datetime | None = None


class Witnesses(msgspec.Struct, frozen=True, kw_only=True):
    witnesses: list[WitnessStatus]


class ListWitnesses(Request[Witnesses], frozen=True, kw_only=True):
    service = "replay-store"


class AddCosignature(Request[None], frozen=True, kw_only=True):
    """From a witness that fetches checkpoints itself, since the server cannot reach it."""

    service = "replay-store"
    repeatable = True
    checkpoint: str
    """With the log's signature and the witness's."""


class SealedRecord(msgspec.Struct, frozen=True, kw_only=True):
    position: int
    record: str
    """The stored bytes. As a string, they stay the same when the JSON around them is laid out."""


class Inclusions(msgspec.Struct, frozen=True, kw_only=True):
    checkpoint: str
    paths: list[list[bytes]]
    """RFC 9162's inclusion proof of each record."""


class SignedNames(msgspec.Struct, frozen=True, kw_only=True):
    """What fighters were called when a receipt was given. No witness vouches for it."""

    fighters: dict[str, str]
    """By id."""
    note: str
    """The seal key's signature on their hash, so that the receipt's holder can change none."""


class Receipt(Inclusions, frozen=True, kw_only=True):
    """A few records, and the proof that they are in the log."""

    key: str
    handovers: tuple[str, ...]
    records: list[SealedRecord]
    earlier: list[Inclusions] = []
    """For witnesses whose last checkpoint is an earlier one."""
    names: SignedNames | None = None


class GetReceipt(Request[Receipt], frozen=True, kw_only=True):
    service = "replay-store"
    timeout_s = 20
    of: Literal["submission", "match", "tournament"]
    id: str
    version: int = 0
    """Of a submission, whose `id` is its fighter's."""
