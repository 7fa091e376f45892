"""Checking that all the private content and keys which the log relies on are still there."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence

from wulin_audit.backup.stores import entry_of
from wulin_runtime.damage import MOST_NAMED, Damage, keys_missing, listed
from wulin_runtime.private import (
    LOST_CODE,
    LOST_DIALOG,
    LOST_SAVE,
    LOST_SECRET,
    LOST_TRANSCRIPT,
    is_as_stored,
)
from wulin_schemas.envelope import LOG_SUBJECTS, Record
from wulin_schemas.inbox import INBOX, NOBODY, PlayerErased
from wulin_schemas.vault import KeysChecked

# Patterns and not decoders, so that the events of a later release are checked too. A quotation
# mark in a user's text is escaped, so such text cannot match.
_CODE = re.compile(rb'"code_hash":"([0-9a-f]{64})"')
_TRANSCRIPTS = re.compile(rb'"transcript_hashes":\[(?:null|"(\w{64})"),(?:null|"(\w{64})")')
_SAVE = re.compile(rb'"slot":\d+,"content_hash":"([0-9a-f]{64})"')
_DIALOG = re.compile(rb'"first_seq":\d+,"content_hash":"([0-9a-f]{64})"')
_SECRET = re.compile(rb'"secret_hash":"([0-9a-f]{64})"')
_NOTE = re.compile(rb'"note_hash":"([0-9a-f]{64})"')
_SHOWN = re.compile(rb'"(?:floor|picture)_hash":"([0-9a-f]{64})"')
_CHECKPOINT = re.compile(rb'"part_hashes":\[((?:"[0-9a-f]{64}",?)+)\]')
_HASH = re.compile(rb"\w{64}")
_STAND_IN = {
    **dict.fromkeys([_NOTE, _SHOWN, _CHECKPOINT], LOST_SAVE),
    _SECRET: LOST_SECRET,
    _CODE: LOST_CODE,
    _TRANSCRIPTS: LOST_TRANSCRIPT,
    _SAVE: LOST_SAVE,
    _DIALOG: LOST_DIALOG,
}
_ERASED = f'"type":"{PlayerErased.__name__}"'.encode()

_NAMED_BY = {
    "fighter": [(_CODE, "the code of fighter")],
    "world": [(_CODE, "a duellist's code in world")],
    "match": [(_CODE, "the code in match"), (_TRANSCRIPTS, "a transcript of match")],
    "tournament": [(_SECRET, "the secret of tournament")],
    "playthrough": [
        (_SAVE, "a save of playthrough"),
        (_DIALOG, "dialog of playthrough"),
        (_NOTE, "a note of playthrough"),
        (_SHOWN, "a map or picture of playthrough"),
        (_CHECKPOINT, "a checkpoint of playthrough"),
    ],
}

_TABLES = """
CREATE TABLE content (
    hash TEXT PRIMARY KEY, what TEXT, entity TEXT, sequence INTEGER, stand_in BLOB, found INTEGER
) WITHOUT ROWID;
CREATE TABLE players (player TEXT PRIMARY KEY, erased INTEGER, key TEXT) WITHOUT ROWID;
"""


class ReferenceCheck:
    """Give it the records first: what they name was stored before them."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._db = scratch
        self._db.executescript(_TABLES)
        self._altered = 0
        self._vault_damage: str | None = None

    def add_records(self, records: Sequence[Record]) -> None:
        for record in records:
            kind, _, entity = record.subject.removeprefix(f"{LOG_SUBJECTS}.").partition(".")
            for pattern, what in _NAMED_BY.get(kind, ()):
                for digest in _captured(pattern, record.raw):
                    query = "INSERT OR IGNORE INTO content VALUES (?, ?, ?, ?, ?, 0)"
                    row = digest, what, entity, record.sequence, _STAND_IN[pattern]
                    self._db.execute(query, row)
            if kind == INBOX.name and entity != NOBODY:
                query = "INSERT INTO players VALUES (?1, ?2, NULL)"
                query += " ON CONFLICT (player) DO UPDATE SET erased = max(erased, ?2)"
                self._db.execute(query, [entity, is_erasure(record)])

    def add_content(self, messages: Sequence[Record]) -> None:
        for entry in map(entry_of, messages):
            if is_as_stored(entry.key, entry.value):
                self._db.execute("UPDATE content SET found = 1 WHERE hash = ?", [entry.key])
            elif entry.value:  # a deletion leaves an empty value
                self._altered += 1

    def add_keys(self, page: KeysChecked) -> None:
        self._vault_damage = self._vault_damage or page.damage
        for state, players in ("intact", page.intact), ("erased", page.erased):
            query = "UPDATE players SET key = ? WHERE player = ?"
            self._db.executemany(query, [(state, player) for player in players])

    def missing_content(self) -> dict[str, bytes]:
        """By hash, what can stand in for it."""
        return dict(self._db.execute("SELECT hash, stand_in FROM content WHERE NOT found"))

    def missing_keys(self) -> list[str]:
        return self._column("SELECT player FROM players WHERE key IS NULL AND NOT erased")

    def unfinished_erasures(self) -> list[str]:
        """Players whom the log has erased, and of whom the vault does not say so."""
        return self._column("SELECT player FROM players WHERE erased AND key IS NOT 'erased'")

    def findings(self) -> Iterator[Damage]:
        if total := self._count("content WHERE NOT found"):
            rows = self._db.execute(
                "SELECT what, entity, sequence, hash FROM content WHERE NOT found"
                " ORDER BY what NOT LIKE '%fighter', sequence DESC LIMIT ?",
                [MOST_NAMED],
            )
            names = ["{} {} (record {}, hash {:.12})".format(*row) for row in rows]
            detail = f"Private content is missing or altered: {listed(names, total)}."
            yield Damage("content", detail)
        elif self._altered:
            yield Damage("content", f"Altered entries in the private bucket: {self._altered}.")
        if self._vault_damage:
            yield Damage("vault", self._vault_damage)
        elif total := self._count("players WHERE key IS NULL"):
            query = f"SELECT player FROM players WHERE key IS NULL LIMIT {MOST_NAMED}"
            yield keys_missing(self._column(query), total)

    def _count(self, rows: str) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])

    def _column(self, query: str) -> list[str]:
        return [value for (value,) in self._db.execute(query)]


def is_erasure(record: Record) -> bool:
    return INBOX.holds(record) and _ERASED in record.raw


def _captured(pattern: re.Pattern[bytes], raw: bytes) -> Iterable[str]:
    groups = (group for found in pattern.finditer(raw) for group in found.groups() if group)
    return (digest.decode() for group in groups for digest in _HASH.findall(group))
