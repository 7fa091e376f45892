"""The part of the arena's projection that holds the board, and what rounds are planned from."""

import sqlite3

import msgspec

from wulin_arena.ranking.board import move_between, row_of
from wulin_arena.ranking.results import Entry, Progress, Results
from wulin_arena.ranking.rules import ranking_rules
from wulin_arena.standings import Standing, after_fighter_event, after_rated_match
from wulin_schemas.envelope import Record
from wulin_schemas.fighter import CodeSubmitted, FighterEvent
from wulin_schemas.ladder import Rating, RoundPlanned
from wulin_schemas.match import MatchPlayed, MatchScheduled
from wulin_schemas.rules import FIRST_VERSION
from wulin_schemas.views import RatingMove

# In `fighters`, the status, mu and placed are version 1's. A replica of that release asks for them.
TABLES = """
CREATE TABLE fighters (
    id TEXT PRIMARY KEY, standing BLOB, status TEXT, score INTEGER, mu INTEGER, placed INTEGER,
    agent TEXT, matches INTEGER, wins INTEGER);
CREATE INDEX board ON fighters (score DESC, id) WHERE status != 'banned';
CREATE INDEX by_strength ON fighters (mu) WHERE status IN ('placing', 'settled');
CREATE INDEX placing ON fighters (placed, id) WHERE status = 'placing';

CREATE TABLE past_rows (
    fighter TEXT, sequence INTEGER, version INTEGER, status TEXT, score INTEGER, rating INTEGER,
    low INTEGER, high INTEGER, wins INTEGER, losses INTEGER, draws INTEGER,
    PRIMARY KEY (fighter, sequence)) WITHOUT ROWID;
CREATE TABLE past_rules (sequence INTEGER PRIMARY KEY, rules TEXT);

CREATE TABLE entries (fighter TEXT PRIMARY KEY, entry BLOB);
CREATE TABLE moves (fighter TEXT PRIMARY KEY, move BLOB) WITHOUT ROWID;
CREATE TABLE last_matches (fighter TEXT PRIMARY KEY, sequence INTEGER) WITHOUT ROWID;
CREATE TABLE progress (sequence INTEGER, progress BLOB);
INSERT INTO progress VALUES (0, NULL)
"""

decode_standing = msgspec.json.Decoder(Standing).decode
decode_entry = msgspec.msgpack.Decoder(Entry).decode


def load_standing(db: sqlite3.Connection, fighter: str) -> Standing | None:
    row = db.execute("SELECT standing FROM fighters WHERE id = ?", (fighter,)).fetchone()
    return decode_standing(row[0]) if row else None


def load_entry(db: sqlite3.Connection, fighter: str) -> Entry | None:
    row = db.execute("SELECT entry FROM entries WHERE fighter = ?", (fighter,)).fetchone()
    return decode_entry(row[0]) if row else None


def load_progress(db: sqlite3.Connection) -> Progress:
    [stored] = db.execute("SELECT progress FROM progress").fetchone()
    return msgspec.msgpack.decode(stored, type=Progress) if stored else Progress()


def rules_in_force(db: sqlite3.Connection, as_of: int | None = None) -> str:
    row = db.execute(
        "SELECT rules FROM past_rules WHERE ?1 IS NULL OR sequence <= ?1 ORDER BY sequence DESC",
        (as_of,),
    ).fetchone()
    return row[0] if row else FIRST_VERSION


class _StoredEntries(dict[str, Entry]):
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def __missing__(self, fighter: str) -> Entry:
        if (entry := load_entry(self._db, fighter)) is None:
            raise KeyError(fighter)
        return self.setdefault(fighter, entry)


class BoardBatch:
    """Most rows change several times within a batch, so each is written once, at its end."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.points: dict[tuple[str, int], int] = {}
        """For the charts: a fighter's rating, by the sequence of the last match before it."""
        self._db = db
        self._rules = rules_in_force(db)
        self._results = Results(_StoredEntries(db), load_progress(db))
        self._standings: dict[str, Standing] = {}
        self._past_rows: list[tuple[object, ...]] = []
        self._moves: dict[str, RatingMove] = {}
        self._last_matches: dict[str, int] = {}

    def fighter_changed(self, record: Record, event: FighterEvent) -> None:
        fighter = record.envelope.entity
        old = self._published(fighter) if isinstance(event, CodeSubmitted) else None
        if old and (old.rating is not None or old.status == "resting"):
            self._moves[fighter] = RatingMove(
                time=record.envelope.time, cause="new_code", before=old.rating, after=None
            )
        self._results.apply(fighter, event)
        self._keep(after_fighter_event(self._standing(fighter), event), record)

    def match_rated(
        self, record: Record, scheduled_at: int, scheduled: MatchScheduled, played: MatchPlayed
    ) -> None:
        self._results.apply(record.envelope.entity, played)
        a, b = (self._standing(each.fighter or "") for each in (scheduled.a, scheduled.b))
        for standing in after_rated_match(a, b, scheduled, played):
            self._keep(standing, record)
            self._last_matches[standing.id] = max(scheduled_at, self._last_match(standing.id))
            if self._rules == FIRST_VERSION:
                self.points[standing.id, scheduled_at] = standing.rating

    def round_planned(self, record: Record, event: RoundPlanned) -> None:
        rules = ranking_rules(event.rules).version
        changed = [rating.fighter for rating in event.plan.ratings]
        if rules != self._rules:
            self._rules = rules
            self._db.execute("REPLACE INTO past_rules VALUES (?, ?)", (record.sequence, rules))
            changed = [
                *self._standings,
                *(r[0] for r in self._db.execute("SELECT id FROM fighters")),
            ]
        for rating in event.plan.ratings:
            self._note_move(rating, record)
        self._results.apply(record.envelope.entity, event)
        for fighter in changed:
            self._keep(self._standing(fighter), record)

    def save(self, sequence: int) -> None:
        db, pack = self._db, msgspec.msgpack.encode
        db.executemany(
            "REPLACE INTO fighters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [self._fighter_row(standing) for standing in self._standings.values()],
        )
        db.executemany(
            "REPLACE INTO past_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", self._past_rows
        )
        entries, moves = self._results.entries.items(), self._moves.items()
        db.executemany("REPLACE INTO entries VALUES (?, ?)", [(f, pack(e)) for f, e in entries])
        db.executemany("REPLACE INTO moves VALUES (?, ?)", [(f, pack(m)) for f, m in moves])
        db.executemany("REPLACE INTO last_matches VALUES (?, ?)", self._last_matches.items())
        db.execute(
            "UPDATE progress SET sequence = ?, progress = ?",
            (sequence, pack(self._results.progress)),
        )

    def _note_move(self, rating: Rating, record: Record) -> None:
        fighter = rating.fighter
        # The round may have been planned just before newer code came.
        if rating.version != self._standing(fighter).version:
            return
        if move := move_between(self._published(fighter), rating, record.envelope.time):
            self._moves[fighter] = move
            if rating.rating is not None:
                self.points[fighter, self._last_match(fighter)] = rating.rating

    def _keep(self, standing: Standing, record: Record) -> None:
        self._standings[standing.id] = standing
        row = row_of(standing, self._published(standing.id), self._rules)
        self._past_rows.append((standing.id, record.sequence, *row))

    def _standing(self, fighter: str) -> Standing:
        known = self._standings.get(fighter) or load_standing(self._db, fighter)
        return known or Standing(id=fighter)

    def _published(self, fighter: str) -> Rating | None:
        return self._results.entries[fighter].published

    def _last_match(self, fighter: str) -> int:
        if fighter not in self._last_matches:
            query = "SELECT sequence FROM last_matches WHERE fighter = ?"
            [self._last_matches[fighter]] = self._db.execute(query, (fighter,)).fetchone() or [0]
        return self._last_matches[fighter]

    def _fighter_row(self, standing: Standing) -> tuple[object, ...]:
        score = row_of(standing, self._published(standing.id), self._rules).score
        sorted_by = (standing.status, score, standing.skill.mu, standing.placed)
        summed_by_agent = (standing.agent, standing.matches, standing.wins)
        return (standing.id, msgspec.json.encode(standing), *sorted_by, *summed_by_agent)
