"""The arena's projection: fighters, their versions and their matches."""

import sqlite3
from collections.abc import Sequence

import msgspec

from wulin_arena.standings import Standing, after_fighter_event, after_rated_match, result_for
from wulin_eventlog.projections import Projection
from wulin_schemas.combat import Side
from wulin_schemas.envelope import Record
from wulin_schemas.fighter import FIGHTER, CodeSubmitted, FighterEvent
from wulin_schemas.match import MATCH, Entrant, MatchPlayed, MatchScheduled

_TABLES = """
CREATE TABLE fighters (
    id TEXT PRIMARY KEY, standing BLOB, status TEXT, score INTEGER, mu INTEGER, placed INTEGER,
    agent TEXT, matches INTEGER, wins INTEGER);
CREATE INDEX board ON fighters (score DESC, id) WHERE status != 'banned';
CREATE INDEX by_strength ON fighters (mu) WHERE status IN ('placing', 'settled');
CREATE INDEX placing ON fighters (placed, id) WHERE status = 'placing';

CREATE TABLE versions (
    fighter TEXT, version INTEGER, code_hash TEXT, submitted TEXT,
    wins INTEGER DEFAULT 0, losses INTEGER DEFAULT 0, draws INTEGER DEFAULT 0,
    PRIMARY KEY (fighter, version)) WITHOUT ROWID;

CREATE TABLE matches (
    sequence INTEGER PRIMARY KEY, id TEXT UNIQUE, time TEXT, scheduled BLOB, challenger TEXT,
    winner TEXT, reason TEXT, frames INTEGER, digest TEXT);
CREATE INDEX waiting ON matches (challenger) WHERE digest IS NULL;

CREATE TABLE sides (
    fighter TEXT, sequence INTEGER, version INTEGER, result TEXT, rating INTEGER,
    PRIMARY KEY (fighter, sequence)) WITHOUT ROWID;
CREATE INDEX rated ON sides (fighter, sequence) WHERE rating IS NOT NULL
"""

decode_standing = msgspec.json.Decoder(Standing).decode
decode_scheduled = msgspec.json.Decoder(MatchScheduled).decode


def load_standing(db: sqlite3.Connection, fighter: str) -> Standing | None:
    row = db.execute("SELECT standing FROM fighters WHERE id = ?", (fighter,)).fetchone()
    return decode_standing(row[0]) if row else None


class _Batch:
    """Standings change with nearly every record, so each is written once for a whole batch."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._changed: dict[str, Standing] = {}

    def fighter_changed(self, record: Record, event: FighterEvent) -> None:
        fighter = record.envelope.entity
        self._changed[fighter] = after_fighter_event(self._standing(fighter), event)
        if isinstance(event, CodeSubmitted):
            self._db.execute(
                "INSERT INTO versions (fighter, version, code_hash, submitted) VALUES (?, ?, ?, ?)",
                (fighter, event.code_version, event.code_hash, record.envelope.time.isoformat()),
            )

    def match_scheduled(self, record: Record, event: MatchScheduled) -> None:
        envelope = record.envelope
        challenger = event.a.fighter if event.purpose == "challenge" else None
        stored = msgspec.json.encode(event)
        self._db.execute(
            """INSERT INTO matches (sequence, id, time, scheduled, challenger)
            VALUES (?, ?, ?, ?, ?)""",
            (record.sequence, envelope.entity, envelope.time.isoformat(), stored, challenger),
        )
        self._db.executemany(
            "INSERT INTO sides (fighter, sequence, version) VALUES (?, ?, ?)",
            [(e.fighter, record.sequence, e.version) for e in (event.a, event.b) if e.fighter],
        )

    def match_played(self, record: Record, event: MatchPlayed) -> None:
        outcome = event.recording
        [(sequence, stored)] = self._db.execute(
            """UPDATE matches SET winner = ?, reason = ?, frames = ?, digest = ? WHERE id = ?
            RETURNING sequence, scheduled""",
            (
                outcome.winner,
                outcome.reason,
                outcome.frames,
                outcome.digest,
                record.envelope.entity,
            ),
        )
        scheduled = decode_scheduled(stored)
        if scheduled.a.fighter and scheduled.b.fighter:
            a, b = self._standing(scheduled.a.fighter), self._standing(scheduled.b.fighter)
            rated = scheduled.purpose == "ladder"
            if rated:
                a, b = after_rated_match(a, b, scheduled, event)
                self._changed |= {a.id: a, b.id: b}
            self._close_side(
                sequence, "a", scheduled.a, outcome.winner, a.rating if rated else None
            )
            self._close_side(
                sequence, "b", scheduled.b, outcome.winner, b.rating if rated else None
            )

    def save(self) -> None:
        self._db.executemany(
            "REPLACE INTO fighters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            map(_fighter_row, self._changed.values()),
        )

    def _close_side(
        self, sequence: int, side: Side, entrant: Entrant, winner: Side | None, rating: int | None
    ) -> None:
        result = result_for(side, winner)
        self._db.execute(
            "UPDATE sides SET result = ?, rating = ? WHERE fighter = ? AND sequence = ?",
            (result, rating, entrant.fighter, sequence),
        )
        self._db.execute(
            """UPDATE versions SET wins = wins + ?, losses = losses + ?, draws = draws + ?
            WHERE fighter = ? AND version = ?""",
            (result == "win", result == "loss", result == "draw", entrant.fighter, entrant.version),
        )

    def _standing(self, fighter: str) -> Standing:
        return (
            self._changed.get(fighter) or load_standing(self._db, fighter) or Standing(id=fighter)
        )


def _fighter_row(standing: Standing) -> tuple[object, ...]:
    sorted_by = (standing.status, standing.score, standing.skill.mu, standing.placed)
    summed_by_agent = (standing.agent, standing.matches, standing.wins)
    return (standing.id, msgspec.json.encode(standing), *sorted_by, *summed_by_agent)


def _apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    batch = _Batch(db)
    for record in records:
        for event in MATCH.events(record) if MATCH.holds(record) else FIGHTER.events(record):
            match event:
                case MatchScheduled():
                    batch.match_scheduled(record, event)
                case MatchPlayed():
                    batch.match_played(record, event)
                case _:
                    batch.fighter_changed(record, event)
    batch.save()


ARENA = Projection(name="arena", tables=_TABLES, apply=_apply, kinds=[FIGHTER, MATCH])
