"""The Merkle tree over the log, as a projection: a restart hashes only what is new."""

import sqlite3
from collections.abc import Sequence

from wulin_audit import merkle
from wulin_audit.seals import Tip
from wulin_audit.statements import Checkpoint
from wulin_eventlog.projections import Projection
from wulin_schemas.envelope import Record

# Only every fourth height is stored. Any other hash is at most seven more away.
_STEP = 4

_TABLES = """
CREATE TABLE nodes (
    height INTEGER, number INTEGER, hash BLOB, sequence INTEGER,
    PRIMARY KEY (height, number)) WITHOUT ROWID;
CREATE TABLE stream (began TEXT)
"""


class Tree:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @property
    def size(self) -> int:
        last = self._db.execute("SELECT max(number) FROM nodes WHERE height = 0").fetchone()[0]
        return 0 if last is None else int(last) + 1

    def root_at(self, size: int) -> bytes | None:
        return merkle.root(self.subtree, size) if size <= self.size else None

    def has(self, checkpoint: Checkpoint) -> bool:
        return self.root_at(checkpoint.size) == checkpoint.root

    def tip_at(self, sequence: int) -> Tip:
        """The tree as it was when NATS's `sequence` was the last."""
        size, sequence = self._db.execute(
            """SELECT number + 1, sequence FROM nodes WHERE height = 0 AND sequence <= ?
            ORDER BY number DESC LIMIT 1""",
            (sequence,),
        ).fetchone() or (0, 0)
        return Tip(size, sequence, merkle.root(self.subtree, size))

    def subtree(self, height: int, number: int) -> bytes:
        rise = height % _STEP
        return self._risen(height - rise, number, number + 1, rise)[0]

    def is_of_stream(self, began: str) -> bool:
        """The first stream that is asked about is taken to be the one that was hashed."""
        if row := self._db.execute("SELECT began FROM stream").fetchone():
            return bool(row[0] == began)
        with self._db:
            self._db.execute("INSERT INTO stream VALUES (?)", (began,))
        return True

    def append(self, records: Sequence[Record]) -> None:
        start = self.size
        self._db.executemany(
            "INSERT INTO nodes VALUES (0, ?, ?, ?)",
            [(n, merkle.leaf_hash(r.raw), r.sequence) for n, r in enumerate(records, start)],
        )
        height, start, end = 0, start >> _STEP, (start + len(records)) >> _STEP
        while start < end:
            row = self._risen(height, start, end, _STEP)
            height += _STEP
            self._db.executemany(
                "INSERT INTO nodes VALUES (?, ?, ?, NULL)",
                [(height, number, digest) for number, digest in enumerate(row, start)],
            )
            start, end = start >> _STEP, end >> _STEP

    def _risen(self, height: int, start: int, end: int, rise: int) -> list[bytes]:
        """The nodes from `start` to `end` that stand `rise` above a stored height."""
        stored = self._db.execute(
            "SELECT hash FROM nodes WHERE height = ? AND number BETWEEN ? AND ? ORDER BY number",
            (height, start << rise, (end << rise) - 1),
        )
        row = [digest for (digest,) in stored]
        for _ in range(rise):
            row = merkle.parents(row)
        return row


TREE = Projection(name="tree", tables=_TABLES, apply=lambda db, records: Tree(db).append(records))
