"""What the checks must remember, kept on disk so that memory does not grow with the log."""

import sqlite3
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")


def open_scratch() -> sqlite3.Connection:
    """A temporary file, which SQLite removes when it is closed."""
    db = sqlite3.connect("")
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA temp_store = FILE;")
    return db


class Shelf(Generic[T]):
    """A mapping whose values come back in the order that their keys first came."""

    def __init__(self, db: sqlite3.Connection, name: str, shape: Any) -> None:
        self._db = db
        self._name = name
        self._decode = msgspec.json.Decoder(shape).decode
        db.execute(f"CREATE TABLE {name} (key TEXT UNIQUE, value BLOB)")

    def get(self, key: str) -> T | None:
        row = self._db.execute(f"SELECT value FROM {self._name} WHERE key = ?", (key,)).fetchone()
        return self._decode(row[0]) if row else None

    def put(self, key: str, value: T) -> None:
        self._db.execute(
            f"INSERT INTO {self._name} VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = ?2",
            (key, msgspec.json.encode(value)),
        )

    def items(self) -> Iterator[tuple[str, T]]:
        for key, value in self._db.execute(f"SELECT key, value FROM {self._name} ORDER BY rowid"):
            yield key, self._decode(value)
