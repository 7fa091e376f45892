"""Each request about the arena, answered from its tables."""

import sqlite3
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import asdict

from wulin_arena.match import unknown_match
from wulin_replay_store.arena_tables import decode_scheduled
from wulin_replay_store.board_queries import leaderboard as leaderboard
from wulin_replay_store.board_queries import profile as profile
from wulin_replay_store.board_tables import load_standing
from wulin_replay_store.next_round import candidates as candidates
from wulin_schemas.match import Entrant
from wulin_schemas.problems import Refusal
from wulin_schemas.views import (
    CountWaiting,
    EntrantView,
    GetMatch,
    GetVersion,
    ListMatches,
    MatchPage,
    MatchView,
    VersionRecord,
)


def version(db: sqlite3.Connection, request: GetVersion) -> VersionRecord:
    return msgspec.convert(_version_row(db, request.fighter, request.version), VersionRecord)


def submission_sequence(db: sqlite3.Connection, fighter: str, number: int) -> int:
    return int(_version_row(db, fighter, number)["sequence"])


def _version_row(db: sqlite3.Connection, fighter: str, number: int) -> dict[str, Any]:
    query = "SELECT * FROM versions WHERE fighter = ? AND version = ?"
    if (row := db.execute(query, (fighter, number)).fetchone()) is None:
        raise Refusal("unknown_version", f"This fighter has no version {number}.", 404)
    return dict(row)


def one_match(db: sqlite3.Connection, request: GetMatch) -> MatchView:
    row = db.execute("SELECT * FROM matches WHERE id = ?", (request.match,)).fetchone()
    if row is None:
        raise unknown_match()
    return _match_view(db, row)


def match_page(db: sqlite3.Connection, request: ListMatches) -> MatchPage:
    if request.fighter is None:
        query = "SELECT * FROM matches WHERE sequence < :before ORDER BY sequence DESC LIMIT :limit"
    else:
        query = """SELECT matches.* FROM sides JOIN matches USING (sequence)
            WHERE fighter = :fighter AND sides.sequence < :before
                AND (:version IS NULL OR version = :version)
                AND (:result IS NULL OR result = :result)
            ORDER BY sides.sequence DESC LIMIT :limit"""
    bounds = {"before": request.before or 2**62, "limit": request.limit + 1}
    rows = db.execute(query, asdict(request) | bounds).fetchall()
    return page_of_matches(db, rows, request.limit)


def page_of_matches(db: sqlite3.Connection, rows: list[sqlite3.Row], limit: int) -> MatchPage:
    """A row past the limit shows that there is a next page."""
    page = rows[:limit]
    return MatchPage(
        matches=[_match_view(db, row) for row in page],
        next=page[-1]["sequence"] if len(rows) > len(page) else None,
    )


def waiting(db: sqlite3.Connection, request: CountWaiting) -> int:
    query = "SELECT count(*) FROM matches WHERE challenger = ? AND digest IS NULL"
    return int(db.execute(query, (request.challenger,)).fetchone()[0])


def _match_view(db: sqlite3.Connection, row: sqlite3.Row) -> MatchView:
    scheduled = decode_scheduled(row["scheduled"])
    setup = scheduled.setup
    return MatchView(
        id=row["id"],
        status="played" if row["digest"] else "scheduled",
        purpose=scheduled.purpose,
        scheduled=datetime.fromisoformat(row["time"]),
        seed=setup.seed,
        map=setup.map,
        a=_entrant_view(db, scheduled.a, setup.sect_a),
        b=_entrant_view(db, scheduled.b, setup.sect_b),
        winner=row["winner"],
        reason=row["reason"],
        frames=row["frames"],
        digest=row["digest"],
        tournament=scheduled.tournament,
    )


def _entrant_view(db: sqlite3.Connection, entrant: Entrant, sect: str) -> EntrantView:
    # Today's name, so that a rename by the operator reaches old matches too.
    standing = load_standing(db, entrant.fighter) if entrant.fighter else None
    name = standing.name if standing else entrant.name or ""
    return EntrantView(id=entrant.fighter, name=name, sect=sect, version=entrant.version)
