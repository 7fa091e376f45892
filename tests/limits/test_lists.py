"""The lists that have no further pages keep their newest, or their best."""

import sqlite3
from contextlib import closing

import msgspec

from wulin_arena.standings import Standing
from wulin_replay_store.arena_queries import leaderboard, profile
from wulin_replay_store.arena_tables import ARENA
from wulin_schemas.views import GetLeaderboard, GetProfile


def test_versions_ratings_and_agents_are_capped():
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = sqlite3.Row
        db.executescript(ARENA.tables)
        for n in range(1, 202):
            standing = msgspec.json.encode(Standing(id=f"f{n}"))
            row = f"f{n}", standing, n, f"agent {n}"
            db.execute("INSERT INTO fighters VALUES (?, ?, 'settled', ?, 0, 0, ?, 1, 1)", row)
            db.execute(
                "INSERT INTO versions VALUES ('f1', ?, '', '2026-01-01T00:00:00Z', 1, 0, 0, 0)", [n]
            )
            db.execute("INSERT INTO matches (sequence, id) VALUES (?, ?)", [n, f"m{n}"])
            db.execute("INSERT INTO sides VALUES ('f1', ?, 1, 'win', ?)", [n, n])
        mine = profile(db, GetProfile(fighter="f1"))
        board = leaderboard(db, GetLeaderboard(offset=0, limit=1))

    assert [record.version for record in mine.versions] == list(range(201, 101, -1))
    assert [point.rating for point in mine.ratings] == list(range(2, 202))
    assert [agent.best_rating for agent in board.agents] == list(range(201, 151, -1))
