"""What arena-sim needs for the ladder's next round."""

import asyncio
import sqlite3

from wulin_arena.ladder import NEIGHBOURS
from wulin_arena.ranking.results import Results
from wulin_arena.ranking.rounds import propose
from wulin_arena.ranking.rules import ranking_rules
from wulin_arena.standings import Standing
from wulin_eventlog.projections import Projector
from wulin_replay_store.board_tables import decode_entry, decode_standing, load_progress
from wulin_schemas.ladder import Candidate, Contender, FindCandidates, Proposal, ProposeRound

_ACTIVE = "status IN ('placing', 'settled')"


async def proposal(arena: Projector, request: ProposeRound) -> Proposal:
    async with arena.current() as db:
        progress = load_progress(db)
        if progress.seen == request.unless_seen:
            return Proposal(round=None, seen=progress.seen, waiting=len(progress.waiting))
        entries = {fighter: decode_entry(e) for fighter, e in db.execute("SELECT * FROM entries")}
    # The fit of a large field is too long to hold up every other query.
    return await asyncio.to_thread(
        propose, Results(entries, progress), request.at_s, ranking_rules()
    )


def candidates(db: sqlite3.Connection, request: FindCandidates) -> list[Candidate]:
    """For an arena-sim that still opens rounds under version 1."""
    rows = db.execute(
        "SELECT standing FROM fighters WHERE status = 'placing' ORDER BY placed, id LIMIT ?",
        (request.most,),
    ).fetchall()
    placing = [decode_standing(row[0]) for row in rows]
    return [Candidate(contender=s.contender, neighbours=_neighbours(db, s)) for s in placing]


def _neighbours(db: sqlite3.Connection, standing: Standing) -> list[Contender]:
    others = f"SELECT standing, mu, id FROM fighters WHERE {_ACTIVE} AND id != :id"
    rows = db.execute(
        f"""SELECT standing FROM (
            SELECT * FROM ({others} AND mu >= :mu ORDER BY mu LIMIT :most) UNION ALL
            SELECT * FROM ({others} AND mu < :mu ORDER BY mu DESC LIMIT :most))
        ORDER BY abs(mu - :mu), id LIMIT :most""",
        {"id": standing.id, "mu": standing.skill.mu, "most": NEIGHBOURS},
    )
    return [decode_standing(row[0]).contender for row in rows]
