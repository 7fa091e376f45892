"""The arena's projection: fighters, their versions, their matches and tournaments."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import starmap

import msgspec

from wulin_arena.standings import result_for
from wulin_eventlog.projections import Projection
from wulin_replay_store import board_tables, tournament_tables
from wulin_replay_store.board_tables import BoardBatch
from wulin_replay_store.board_tables import decode_standing as decode_standing
from wulin_replay_store.board_tables import load_standing as load_standing
from wulin_replay_store.tournament_tables import TournamentBatch
from wulin_schemas.combat import Recording, Side
from wulin_schemas.envelope import Record
from wulin_schemas.fighter import FIGHTER, CodeSubmitted, FighterEvent
from wulin_schemas.ladder import LADDER, RoundPlanned
from wulin_schemas.match import MATCH, MatchPlayed, MatchScheduled
from wulin_schemas.tournament import TOURNAMENT

_TABLES = f"""{board_tables.TABLES};
{tournament_tables.TABLES};

CREATE TABLE versions (
    fighter TEXT, version INTEGER, code_hash TEXT, submitted TEXT, sequence INTEGER,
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

decode_scheduled = msgspec.json.Decoder(MatchScheduled).decode


class _Match(msgspec.Struct):
    sequence: int
    time: str
    scheduled: MatchScheduled
    outcome: Recording | None = None


class _Batch:
    """Most rows change several times within a batch, so each is written once, at its end."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.board = BoardBatch(db)
        self.tournaments = TournamentBatch(db)
        self._matches: dict[str, _Match] = {}

    def fighter_changed(self, record: Record, event: FighterEvent) -> None:
        fighter, time = record.envelope.entity, record.envelope.time.isoformat()
        self.board.fighter_changed(record, event)
        if isinstance(event, CodeSubmitted):
            self._db.execute(
                """INSERT INTO versions (fighter, version, code_hash, submitted, sequence)
                VALUES (?, ?, ?, ?, ?)""",
                (fighter, event.code_version, event.code_hash, time, record.sequence),
            )

    def match_scheduled(self, record: Record, event: MatchScheduled) -> None:
        envelope = record.envelope
        self._matches[envelope.entity] = _Match(record.sequence, envelope.time.isoformat(), event)
        if event.tournament:
            self.tournaments.match_scheduled(record, event)

    def match_played(self, record: Record, event: MatchPlayed) -> None:
        match = self._match(record.envelope.entity)
        match.outcome, scheduled = event.recording, match.scheduled
        if scheduled.purpose == "ladder" and scheduled.a.fighter and scheduled.b.fighter:
            self.board.match_rated(record, match.sequence, scheduled, event)
        elif scheduled.tournament:
            self.tournaments.match_played(scheduled.tournament, match.sequence, event)

    def save(self, sequence: int) -> None:
        self.board.save(sequence)
        self.tournaments.save()
        sides = [side for match in self._matches.values() for side in _side_rows(match)]
        self._db.executemany(
            "REPLACE INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            starmap(_match_row, self._matches.items()),
        )
        self._db.executemany("REPLACE INTO sides VALUES (?, ?, ?, ?, NULL)", sides)
        self._db.executemany(
            "UPDATE sides SET rating = ? WHERE fighter = ? AND sequence = ?",
            [(rating, *side) for side, rating in self.board.points.items()],
        )
        self._db.executemany(
            """UPDATE versions SET wins = wins + (?3 = 'win'), losses = losses + (?3 = 'loss'),
            draws = draws + (?3 = 'draw') WHERE fighter = ?1 AND version = ?2""",
            [(fighter, version, result) for fighter, _, version, result in sides if result],
        )

    def _match(self, match_id: str) -> _Match:
        if match_id not in self._matches:
            [(sequence, time, scheduled)] = self._db.execute(
                "SELECT sequence, time, scheduled FROM matches WHERE id = ?", (match_id,)
            )
            self._matches[match_id] = _Match(sequence, time, decode_scheduled(scheduled))
        return self._matches[match_id]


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
    for side, entrant in zip(_SIDES, (a, b), strict=True):
        if entrant.fighter:
            result = result_for(side, outcome.winner) if outcome else None
            yield entrant.fighter, match.sequence, entrant.version, result


def _apply(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    if not records:
        return
    batch = _Batch(db)
    for record in records:
        if MATCH.holds(record):
            for fact in MATCH.events(record):
                if isinstance(fact, MatchScheduled):
                    batch.match_scheduled(record, fact)
                else:
                    batch.match_played(record, fact)
        elif FIGHTER.holds(record):
            for change in FIGHTER.events(record):
                batch.fighter_changed(record, change)
        elif TOURNAMENT.holds(record):
            for event in TOURNAMENT.events(record):
                batch.tournaments.tournament_changed(record, event)
        else:
            for step in LADDER.events(record):
                if isinstance(step, RoundPlanned):
                    batch.board.round_planned(record, step)
    batch.save(records[-1].sequence)


ARENA = Projection(
    name="arena", tables=_TABLES, apply=_apply, kinds=[FIGHTER, MATCH, LADDER, TOURNAMENT]
)
