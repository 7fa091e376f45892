"""The part of the arena's projection that holds tournaments, and where their matches are."""

import sqlite3

import msgspec

from wulin_arena.tournament.rounds import outcome_of
from wulin_arena.tournament.state import Tournament, evolve, unknown_tournament
from wulin_schemas.envelope import Record
from wulin_schemas.match import MatchPlayed, MatchScheduled
from wulin_schemas.tournament import EntryWithdrawn, TournamentEvent

TABLES = """
CREATE TABLE tournaments (
    sequence INTEGER PRIMARY KEY, id TEXT UNIQUE, status TEXT, deadline TEXT,
    last_sequence INTEGER, state BLOB);
CREATE INDEX unfinished ON tournaments (sequence) WHERE status IN ('open', 'playing');

CREATE TABLE removed_entries (
    tournament TEXT, fighter TEXT, sequence INTEGER, entry BLOB,
    PRIMARY KEY (tournament, fighter)) WITHOUT ROWID;

CREATE TABLE tournament_matches (
    tournament TEXT, sequence INTEGER, round INTEGER, id TEXT, a TEXT, b TEXT,
    winner TEXT, game TEXT, PRIMARY KEY (tournament, sequence)) WITHOUT ROWID;
CREATE INDEX in_round ON tournament_matches (tournament, round, game)
"""

decode_tournament = msgspec.json.Decoder(Tournament).decode


def load_tournament(db: sqlite3.Connection, tournament: str) -> Tournament:
    row = db.execute("SELECT state FROM tournaments WHERE id = ?", (tournament,)).fetchone()
    if row is None:
        raise unknown_tournament()
    return decode_tournament(row[0])


class TournamentBatch:
    """A tournament's state is large, so it is written once, at the end of a batch."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._changed: dict[str, tuple[Tournament, int]] = {}

    def tournament_changed(self, record: Record, event: TournamentEvent) -> None:
        tournament, state = record.envelope.entity, self._state(record)
        if isinstance(event, EntryWithdrawn) and event.by in ("operator", "ban"):
            entry = msgspec.json.encode(state.entries[event.fighter])
            self._db.execute(
                "REPLACE INTO removed_entries VALUES (?, ?, ?, ?)",
                (tournament, event.fighter, record.sequence, entry),
            )
        self._changed[tournament] = evolve(state, event), record.sequence

    def match_scheduled(self, record: Record, event: MatchScheduled) -> None:
        place = event.tournament, record.sequence, event.round, record.envelope.entity
        self._db.execute(
            "INSERT INTO tournament_matches VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)",
            (*place, event.a.fighter, event.b.fighter),
        )

    def match_played(self, tournament: str, scheduled_at: int, event: MatchPlayed) -> None:
        outcome = outcome_of(event.recording)
        self._db.execute(
            """UPDATE tournament_matches SET winner = ?, game = ?
            WHERE tournament = ? AND sequence = ?""",
            (outcome.winner, outcome.game, tournament, scheduled_at),
        )

    def save(self) -> None:
        for tournament, (state, sequence) in self._changed.items():
            deadline, stored = state.terms.deadline.isoformat(), msgspec.json.encode(state)
            self._db.execute(
                """UPDATE tournaments SET status = ?, deadline = ?, last_sequence = ?, state = ?
                WHERE id = ?""",
                (state.status, deadline, sequence, stored, tournament),
            )

    def _state(self, record: Record) -> Tournament:
        tournament = record.envelope.entity
        if tournament in self._changed:
            return self._changed[tournament][0]
        self._db.execute(
            "INSERT OR IGNORE INTO tournaments (sequence, id, state) VALUES (?, ?, '{}')",
            (record.sequence, tournament),
        )
        return load_tournament(self._db, tournament)
