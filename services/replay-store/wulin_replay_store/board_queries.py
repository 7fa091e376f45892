"""The leaderboard, and one fighter's profile."""

import sqlite3

import msgspec
from msgspec.structs import asdict

from wulin_arena.fighter import unknown_fighter
from wulin_arena.ranking.board import Row, row_of, view_of
from wulin_arena.ranking.estimates import is_active
from wulin_arena.ranking.results import Entry, Score
from wulin_arena.ranking.rules import ranking_rules
from wulin_arena.standings import Standing
from wulin_replay_store.board_tables import (
    decode_entry,
    decode_standing,
    load_entry,
    load_standing,
    rules_in_force,
)
from wulin_schemas.views import (
    AgentStanding,
    GetLeaderboard,
    GetProfile,
    Leaderboard,
    MapRecord,
    OpponentRecord,
    Profile,
    RatingMove,
    RatingPoint,
    VersionRecord,
)

_LISTED = "status != 'banned'"
_MOST_OPPONENTS = 100

_BOARD_THEN = """FROM fighters CROSS JOIN past_rows AS past ON past.fighter = id AND sequence = (
        SELECT max(sequence) FROM past_rows WHERE fighter = id AND sequence <= :as_of)
    WHERE past.status != 'banned'"""


def leaderboard(db: sqlite3.Connection, request: GetLeaderboard) -> Leaderboard:
    rules = rules_in_force(db, request.as_of)
    [now] = db.execute("SELECT sequence FROM progress").fetchone()
    as_of = now if request.as_of is None else min(request.as_of, now)
    page, total = _page_now(db, request, rules) if as_of == now else _page_then(db, request)
    agents = db.execute(
        f"""SELECT agent, count(*) AS fighters, max(score) AS best_rating,
            sum(score) / count(*) AS mean_rating, sum(matches) AS matches, sum(wins) AS wins
        FROM fighters WHERE {_LISTED} AND agent IS NOT NULL AND score >= 0
        GROUP BY agent ORDER BY best_rating DESC, agent LIMIT 50"""
    )
    return Leaderboard(
        fighters=[view_of(*each, place) for place, each in enumerate(page, request.offset + 1)],
        total=total,
        agents=[AgentStanding(**row) for row in agents],
        as_of=as_of,
        rules=rules,
    )


def _page_now(
    db: sqlite3.Connection, request: GetLeaderboard, rules: str
) -> tuple[list[tuple[Standing, Row]], int]:
    rows = db.execute(
        f"""SELECT standing, entry FROM fighters LEFT JOIN entries ON fighter = id
        WHERE {_LISTED} ORDER BY score DESC, id LIMIT :limit OFFSET :offset""",
        asdict(request),
    )
    found = [(decode_standing(s), decode_entry(e).published if e else None) for s, e in rows]
    [total] = db.execute(f"SELECT count(*) FROM fighters WHERE {_LISTED}").fetchone()
    return [(standing, row_of(standing, published, rules)) for standing, published in found], total


def _page_then(
    db: sqlite3.Connection, request: GetLeaderboard
) -> tuple[list[tuple[Standing, Row]], int]:
    """With today's names, so that a rename by the operator reaches every page."""
    rows = db.execute(
        f"""SELECT standing, {", ".join(f"past.{field}" for field in Row._fields)} {_BOARD_THEN}
        ORDER BY past.score DESC, id LIMIT :limit OFFSET :offset""",
        asdict(request),
    )
    page = [(decode_standing(standing), Row(*row)) for standing, *row in rows]
    return page, db.execute(f"SELECT count(*) {_BOARD_THEN}", asdict(request)).fetchone()[0]


def profile(db: sqlite3.Connection, request: GetProfile) -> Profile:
    standing, entry = load_standing(db, request.fighter), load_entry(db, request.fighter)
    if standing is None:
        raise unknown_fighter()
    rules, published = rules_in_force(db), entry.published if entry else None
    row = row_of(standing, published, rules)
    [ahead] = db.execute(
        f"""SELECT count(*) FROM fighters
        WHERE {_LISTED} AND score >= :score AND (score > :score OR id < :id)""",
        {"score": row.score, "id": standing.id},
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
    move = db.execute("SELECT move FROM moves WHERE fighter = ?", (standing.id,)).fetchone()
    by_opponent, by_map = _records(db, entry, rules) if entry else ([], [])
    return Profile(
        **asdict(view_of(standing, row, None if standing.banned else ahead + 1)),
        versions=[msgspec.convert(dict(version), VersionRecord) for version in versions],
        ratings=[RatingPoint(**point) for point in ratings][::-1],
        by_opponent=by_opponent,
        by_map=by_map,
        last_move=msgspec.msgpack.decode(move[0], type=RatingMove) if move else None,
        capped=bool(published and published.version == standing.version and published.capped),
    )


def _records(
    db: sqlite3.Connection, entry: Entry, rules: str
) -> tuple[list[OpponentRecord], list[MapRecord]]:
    opponents, by_map = [], dict[str, list[Score]]()
    for opponent, meetings in entry.met.items():
        standing, other = load_standing(db, opponent), load_entry(db, opponent)
        assert standing and other
        if other.version == meetings.version and is_active(other, ranking_rules(rules)):
            row = row_of(standing, other.published, rules)
            opponents.append(
                OpponentRecord(
                    id=opponent,
                    name=standing.name,
                    house=standing.house,
                    version=other.version,
                    rating=row.rating if row.score >= 0 else None,
                    **_summed(list(meetings.by_map.values())),
                )
            )
            for map_key, score in meetings.by_map.items():
                by_map.setdefault(map_key, []).append(score)
    opponents.sort(key=lambda record: (-(record.rating or 0), record.id))
    maps = [MapRecord(map=map_key, **_summed(scores)) for map_key, scores in sorted(by_map.items())]
    return opponents[:_MOST_OPPONENTS], maps


def _summed(scores: list[Score]) -> dict[str, int]:
    return {
        "wins": sum(score.wins for score in scores),
        "losses": sum(score.losses for score in scores),
        "draws": sum(score.draws for score in scores),
    }
