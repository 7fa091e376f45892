"""Comparing a stored log with every one of its seals, to say which records are damaged."""

import sqlite3
from collections.abc import Iterator, Sequence

from wulin_audit.merkle import EMPTY_ROOT, Frontier, leaf_hash
from wulin_audit.seal_stream import decode_seal
from wulin_audit.seals import Opened
from wulin_audit.statements import Checkpoint
from wulin_runtime.damage import MOST_NAMED, Damage, listed
from wulin_schemas.audit import Seal
from wulin_schemas.envelope import Record
from wulin_schemas.problems import Refusal

_TABLE = """
CREATE TABLE seals (size INTEGER, root BLOB, holds INTEGER, PRIMARY KEY (size, root)) WITHOUT ROWID
"""


class Runs:
    """Rising numbers, kept as ranges. Past a few ranges, the rest are only counted."""

    def __init__(self) -> None:
        self._runs: list[range] = []
        self._total = 0

    def __bool__(self) -> bool:
        return bool(self._runs)

    def __str__(self) -> str:
        return listed([_span(run.start, run.stop - 1) for run in self._runs], self._total)

    def add(self, start: int, stop: int) -> None:
        if start >= stop:
            return
        if self._runs and self._runs[-1].stop == start:
            start = self._runs.pop().start
        else:
            self._total += 1
        if len(self._runs) < MOST_NAMED:
            self._runs.append(range(start, stop))


class LogCheck:
    """Give it the seals, then the records, then ask what it has found."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self.tree = Frontier()
        self.sequence = 0
        """Of the last record that was read."""
        self.end = 0
        """The last sequence that the log is known to have had."""
        self.newest: Opened | None = None
        self._db = scratch
        self._db.execute(_TABLE)
        self._furthest: tuple[tuple[int, int], Seal] | None = None
        self._seal_number = 0
        self._bad_seals = Runs()
        self._seal_damage: list[str] = []
        self._due: int | None = None
        self._held_to = 0
        self._first_failed_at: int | None = None
        self.unreadable = Runs()
        """The gaps and zeroed records since the last seal that held."""
        self._has_zeros = False

    def add_seals(self, messages: Sequence[Record]) -> None:
        for message in messages:
            self._bad_seals.add(self._seal_number + 1, message.sequence)
            self._seal_number = message.sequence
            try:
                self._add_seal(decode_seal(message.raw))
            except (Refusal, UnicodeError):
                self._bad_seals.add(message.sequence, message.sequence + 1)

    def end_seals(self, remembered: Seal | None, seals_end: int, log_end: int) -> None:
        """Only the newest seal's signatures are checked. It covers all that the others do."""
        self._bad_seals.add(self._seal_number + 1, seals_end + 1)
        self.newest = self._open(self._furthest[1]) if self._furthest else None
        kept = self._open(remembered) if remembered else None
        if kept and not (self.newest and self.newest.gave_up(kept.checkpoint)):
            self._add_seal(kept.seal)
            if not self.newest or kept.progress > self.newest.progress:
                self.newest = kept
                detail = f"The seal of {kept.checkpoint.size} records is gone from the seals."
                self._seal_damage.append(detail)
        self.end = max(log_end, self.newest.seal.sequence if self.newest else 0)
        self._db.execute("UPDATE seals SET holds = root = ? WHERE size = 0", [EMPTY_ROOT])
        self._due = self._size_after(0)

    def add_records(self, records: Sequence[Record]) -> None:
        leaves: list[bytes] = []
        for record in records:
            # No record is written with a zero byte, and a lost sector reads as zeros.
            zeroed = b"\0" in record.raw
            if zeroed or record.sequence > self.sequence + 1:
                self._has_zeros |= zeroed
                self.unreadable.add(self.sequence + 1, record.sequence + zeroed)
            self.sequence = record.sequence
            leaves.append(leaf_hash(record.raw))
            if self.tree.size + len(leaves) == self._due:
                self.tree.extend(leaves)
                leaves = []
                self._compare()
        self.tree.extend(leaves)

    def holds(self, checkpoint: Checkpoint) -> bool:
        query = "SELECT 1 FROM seals WHERE size = ? AND root = ? AND holds"
        return bool(self._db.execute(query, [checkpoint.size, checkpoint.root]).fetchone())

    def findings(self) -> Iterator[Damage]:
        end = self.end
        if cut := end > self.sequence:
            gone = _span(self.sequence + 1, end)
            yield Damage("log", f"The end of the log is gone: records {gone}.")
        disagrees = self._first_failed_at is not None or self._due is not None
        holds = (
            f"The seals hold up to record {self._held_to}." if self._held_to else "No seal holds."
        )
        # A gap alone proves nothing: the log may have had it when it was sealed.
        if self.unreadable and (disagrees or self._has_zeros):
            detail = f"These records of the log cannot be read: {self.unreadable}. {holds}"
            yield Damage("log", detail)
        elif self._first_failed_at is not None or (disagrees and not cut):
            among = _span(self._held_to + 1, self._first_failed_at or end)
            yield Damage("log", f"The log is not as it was sealed in records {among}. {holds}")
        if self._bad_seals:
            yield Damage("seals", f"These seals cannot be read: {self._bad_seals}.")
        yield from (Damage("seals", detail) for detail in self._seal_damage)
        query = "SELECT min(size) FROM seals WHERE NOT holds AND size <= "
        query += "(SELECT max(size) FROM seals WHERE holds)"
        if (size := self._db.execute(query).fetchone()[0]) is not None:
            yield Damage("seals", f"The seal of {size} records is altered, or another log's.")

    def _add_seal(self, seal: Seal) -> None:
        at = Checkpoint.of(seal.checkpoint)
        self._db.execute("INSERT OR IGNORE INTO seals VALUES (?, ?, NULL)", [at.size, at.root])
        progress = len(seal.handovers), at.size
        if not self._furthest or progress >= self._furthest[0]:
            self._furthest = progress, seal

    def _open(self, seal: Seal) -> Opened | None:
        try:
            return Opened.of(seal)
        except Refusal as refusal:
            self._seal_damage.append(f"The last seal does not hold. {refusal}")
            return None

    def _compare(self) -> None:
        size, root = self.tree.size, self.tree.root()
        self._db.execute("UPDATE seals SET holds = root = ? WHERE size = ?", [root, size])
        if self.holds(Checkpoint("", size, root)):
            self._held_to, self._first_failed_at = self.sequence, None
            self.unreadable, self._has_zeros = Runs(), False
        elif self._first_failed_at is None:
            self._first_failed_at = self.sequence
        self._due = self._size_after(size)

    def _size_after(self, size: int) -> int | None:
        query = "SELECT min(size) FROM seals WHERE size > ?"
        following: int | None = self._db.execute(query, [size]).fetchone()[0]
        return following


def _span(first: int, last: int) -> str:
    return f"{first} to {last}" if first < last else str(first)
