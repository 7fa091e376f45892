"""The arena's projection: fighters, their versions and their matches."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import starmap

import msgspec

from wulin_arena.standings import Standing, after_fighter_event, after_rated_match, result_for
from wulin_eventlog.projections import Projection
from wulin_schemas.combat import Recording, Side
from wulin_schemas.envelope import Record
from wulin_schemas.fighter import FIGHTER, CodeSubmitted, FighterEvent
from wulin_schemas.match import MATCH, MatchPlayed, MatchScheduled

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

_SIDES: tuple[Side, ...] = ("a", "b")

decode_standing = msgspec.json.Decoder(Standing).decode
decode_scheduled = msgspec.json.Decoder(MatchScheduled).decode


def load_standing(db: sqlite3.Connection, fighter: str) -> Standing | None:
    row = db.execute("SELECT standing FROM fighters WHERE id = ?", (fighter,)).fetchone()
    return decode_standing(row[0]) if row else None


class _Match(msgspec.Struct):
    sequence: int
    time: str
    scheduled: MatchScheduled
    outcome: Recording | None = None
    ratings: tuple[int | None, int | None] = (None, None)


class _Batch:
    """Most rows change several times within a batch, so each is written once, at its end."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._standings: dict[str, Standing] = {}
        self._matches: dict[str, _Match] = {}

    def fighter_changed(self, record: Record, event: FighterEvent) -> None:
        fighter = record.envelope.entity
        self._standings[fighter] = after_fighter_event(self._standing(fighter), event)
        if isinstance(event, CodeSubmitted):
            self._db.execute(
                "INSERT INTO versions (fighter, version, code_hash, submitted) VALUES (?, ?, ?, ?)",
                (fighter, event.code_version, event.code_hash, record.envelope.time.isoformat()),
            )

    def match_scheduled(self, record: Record, event: MatchScheduled) -> None:
        envelope = record.envelope
        self._matches[envelope.entity] = _Match(record.sequence, envelope.time.isoformat(), event)

    def match_played(self, record: Record, event: MatchPlayed) -> None:
        match = self._match(record.envelope.entity)
        match.outcome, scheduled = event.recording, match.scheduled
        if scheduled.purpose == "ladder" and scheduled.a.fighter and scheduled.b.fighter:
            a, b = self._standing(scheduled.a.fighter), self._standing(scheduled.b.fighter)
            a, b = after_rated_match(a, b, scheduled, event)
            self._standings |= {a.id: a, b.id: b}
            match.ratings = a.rating, b.rating

    def save(self) -> None:
        sides = [side for match in self._matches.values() for side in _side_rows(match)]
        self._db.executemany(
            "REPLACE INTO fighters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            map(_fighter_row, self._standings.values()),
        )
        self._db.executemany(
            "REPLACE INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            starmap(_match_row, self._matches.items()),
        )
        self._db.executemany("REPLACE INTO sides VALUES (?, ?, ?, ?, ?)", sides)
        self._db.executemany(
            """UPDATE versions SET wins = wins + (?3 = 'win'), losses = losses + (?3 = 'loss'),
            draws = draws + (?3 = 'draw') WHERE fighter = ?1 AND version = ?2""",
            [(fighter, version, result) for fighter, _, version, result, _ in sides if result],
        )

    def _standing(self, fighter: str) -> Standing:
        known = self._standings.get(fighter) or load_standing(self._db, fighter)
        return known or Standing(id=fighter)

    def _match(self, match_id: str) -> _Match:
        if match_id not in self._matches:
            [(sequence, time, scheduled)] = self._db.execute(
                "SELECT sequence, time, scheduled FROM matches WHERE id = ?", (match_id,)
            )
            self._matches[match_id] = _Match(sequence, time, decode_scheduled(scheduled))
        return self._matches[match_id]


def _fighter_row(standing: Standing) -> tuple[object, ...]:
    sorted_by = (standing.status, standing.score, standing.skill.mu, standing.placed)
    summed_by_agent = (standing.agent, standing.matches, standing.wins)
    return (standing.id, msgspec.json.encode(standing), *sorted_by, *summed_by_agent)


def _match_row(match_id: str, match: _Match) -> tuple[object, ...]:
    scheduled, end = match.scheduled, match.outcome
    challenger = scheduled.a.fighter if scheduled.purpose == "challenge" else None
    outcome = (end.winner, end.reason, end.frames, end.digest) if end else (None,) * 4
    stored = msgspec.json.encode(scheduled)
    return (match.sequence, match_id, match.time, stored, challenger, *outcome)


def _side_rows(match: _Match) -> Iterator[tuple[object, ...]]:
    """A duel by mail has one fighter only, and does not count in its record."""
    a, b = match.scheduled.a, match.scheduled.b
    outcome = match.outcome if a.fighter and b.fighter else None
    for side, entrant, rating in zip(_SIDES, (a, b), match.ratings, strict=True):
        if entrant.fighter:
            result = result_for(side, outcome.winner) if outcome else None
            yield entrant.fighter, match.sequence, entrant.version, result, rating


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
