"""Each request about the arena, answered from its tables."""

import sqlite3
from datetime import datetime

import msgspec
from msgspec.structs import asdict

from wulin_arena.fighter import unknown_fighter
from wulin_arena.ladder import NEIGHBOURS
from wulin_arena.match import unknown_match
from wulin_arena.standings import Standing
from wulin_replay_store.arena_tables import decode_scheduled, decode_standing, load_standing
from wulin_schemas.ladder import Candidate, Contender, FindCandidates
from wulin_schemas.match import Entrant
from wulin_schemas.problems import Refusal
from wulin_schemas.views import (
    AgentStanding,
    CountWaiting,
    EntrantView,
    GetLeaderboard,
    GetMatch,
    GetProfile,
    GetVersion,
    Leaderboard,
    ListMatches,
    MatchPage,
    MatchView,
    Profile,
    RatingPoint,
    VersionRecord,
)

_LISTED = "status != 'banned'"
_ACTIVE = "status IN ('placing', 'settled')"


def leaderboard(db: sqlite3.Connection, request: GetLeaderboard) -> Leaderboard:
    rows = db.execute(
        f"SELECT standing FROM fighters WHERE {_LISTED} ORDER BY score DESC, id LIMIT ? OFFSET ?",
        (request.limit, request.offset),
    )
    agents = db.execute(
        f"""SELECT agent, count(*) AS fighters, max(score) AS best_rating,
            sum(score) / count(*) AS mean_rating, sum(matches) AS matches, sum(wins) AS wins
        FROM fighters WHERE {_LISTED} AND agent IS NOT NULL AND matches > 0
        GROUP BY agent ORDER BY best_rating DESC, agent LIMIT 50"""
    )
    return Leaderboard(
        fighters=[decode_standing(r[0]).view(n) for n, r in enumerate(rows, request.offset + 1)],
        total=db.execute(f"SELECT count(*) FROM fighters WHERE {_LISTED}").fetchone()[0],
        agents=[AgentStanding(**row) for row in agents],
    )


def profile(db: sqlite3.Connection, request: GetProfile) -> Profile:
    standing = load_standing(db, request.fighter)
    if standing is None:
        raise unknown_fighter()
    [ahead] = db.execute(
        f"""SELECT count(*) FROM fighters
        WHERE {_LISTED} AND score >= :score AND (score > :score OR id < :id)""",
        {"score": standing.score, "id": standing.id},
    ).fetchone()
    versions = db.execute(
        "SELECT * FROM versions WHERE fighter = ? ORDER BY version DESC LIMIT 100", (standing.id,)
    )
    ratings = db.execute(
        """SELECT id AS match, version, rating
        FROM sides INDEXED BY rated JOIN matches USING (sequence)
        WHERE fighter = ? AND rating IS NOT NULL ORDER BY sides.sequence DESC LIMIT 200""",
        (standing.id,),
    )
    return Profile(
        **asdict(standing.view(None if standing.banned else ahead + 1)),
        versions=[msgspec.convert(dict(row), VersionRecord) for row in versions],
        ratings=[RatingPoint(**row) for row in ratings][::-1],
    )


def version(db: sqlite3.Connection, request: GetVersion) -> VersionRecord:
    row = db.execute(
        "SELECT * FROM versions WHERE fighter = ? AND version = ?",
        (request.fighter, request.version),
    ).fetchone()
    if row is None:
        raise Refusal("unknown_version", f"This fighter has no version {request.version}.", 404)
    return msgspec.convert(dict(row), VersionRecord)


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
    page = rows[: request.limit]
    return MatchPage(
        matches=[_match_view(db, row) for row in page],
        next=page[-1]["sequence"] if len(rows) > len(page) else None,
    )


def waiting(db: sqlite3.Connection, request: CountWaiting) -> int:
    query = "SELECT count(*) FROM matches WHERE challenger = ? AND digest IS NULL"
    return int(db.execute(query, (request.challenger,)).fetchone()[0])


def candidates(db: sqlite3.Connection, request: FindCandidates) -> list[Candidate]:
    rows = db.execute(
        "SELECT standing FROM fighters WHERE status = 'placing' ORDER BY placed, id LIMIT ?",
        (request.most,),
    ).fetchall()
    placing = [decode_standing(row[0]) for row in rows]
    return [Candidate(contender=_contender(s), neighbours=_neighbours(db, s)) for s in placing]


def _neighbours(db: sqlite3.Connection, standing: Standing) -> list[Contender]:
    others = f"SELECT standing, mu, id FROM fighters WHERE {_ACTIVE} AND id != :id"
    rows = db.execute(
        f"""SELECT standing FROM (
            SELECT * FROM ({others} AND mu >= :mu ORDER BY mu LIMIT :most) UNION ALL
            SELECT * FROM ({others} AND mu < :mu ORDER BY mu DESC LIMIT :most))
        ORDER BY abs(mu - :mu), id LIMIT :most""",
        {"id": standing.id, "mu": standing.skill.mu, "most": NEIGHBOURS},
    )
    return [_contender(decode_standing(row[0])) for row in rows]


def _contender(standing: Standing) -> Contender:
    assert standing.code_hash
    return Contender(
        fighter=standing.id,
        version=standing.version,
        sect=standing.sect,
        code_hash=standing.code_hash,
    )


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
    )


def _entrant_view(db: sqlite3.Connection, entrant: Entrant, sect: str) -> EntrantView:
    # Today's name, so that a rename by the operator reaches old matches too.
    standing = load_standing(db, entrant.fighter) if entrant.fighter else None
    name = standing.name if standing else entrant.name or ""
    return EntrantView(id=entrant.fighter, name=name, sect=sect, version=entrant.version)
