"""A backup is a ZIP file. Its `log.jsonl` is an export like any other."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile, ZipFile

import msgspec

from wulin_audit.integrity import SealCheck, Stretch, chunks_of
from wulin_schemas.audit import Seal
from wulin_schemas.problems import Refusal

T = TypeVar("T")

FORMAT = 1

MANIFEST = "manifest.json"
LOG = "log.jsonl"
SEALS = "seals.jsonl"
VAULT = "vault.jsonl"
PRIVATE = "private.jsonl"
BUDGETS = "budgets.jsonl"

_AGE_HEADER = b"age-encryption.org/"


class Secrets(msgspec.Struct, frozen=True, kw_only=True):
    seal_key: str
    server_secret: str
    operator_token: str
    auditor_token: str


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int
    time: datetime
    seal: Seal
    """It covers the whole of the log."""
    gaps: list[int]
    """Sequences that NATS had no record at. Events name sequences, so a restore keeps them."""
    secrets: Secrets


class Entry(msgspec.Struct, frozen=True):
    """One value of a bucket."""

    key: str
    value: bytes


class _Format(msgspec.Struct):
    format: int


class Archive:
    def __init__(self, members: ZipFile) -> None:
        self._members = members
        stored = members.read(MANIFEST)
        if msgspec.json.decode(stored, type=_Format).format > FORMAT:
            raise Refusal("newer_backup", "A later release made this backup. Restore it with that.")
        self.manifest = msgspec.json.decode(stored, type=Manifest)

    def rows(self, name: str, shape: type[T]) -> Iterator[T]:
        with self._members.open(name) as member:
            yield from map(msgspec.json.Decoder(shape).decode, member)

    def log(self, check: SealCheck) -> Iterator[Stretch]:
        with self._members.open(LOG) as member:
            yield from check.read(chunks_of(member))


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """Every member's checksum has been checked by the time that this returns."""
    with path.open("rb") as file:
        if file.read(len(_AGE_HEADER)) == _AGE_HEADER:
            raise Refusal("bad_backup", f"{path} is encrypted. Open it with `age --decrypt` first.")
        try:
            members = ZipFile(file)
            for name in (LOG, SEALS, VAULT, PRIVATE, BUDGETS):
                with members.open(name) as member:
                    for _ in chunks_of(member):
                        pass
            archive = Archive(members)
        except (
            BadZipFile,
            KeyError,
            EOFError,
            OSError,
            RuntimeError,
            ValueError,
            zlib.error,
        ) as error:
            raise Refusal("bad_backup", f"{path} is not a whole backup: {error}.") from None
        yield archive
