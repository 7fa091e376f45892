"""Each request about tournaments, answered from the arena's tables."""

import asyncio
import sqlite3
from datetime import datetime

import msgspec
from msgspec.structs import asdict

from wulin_arena.tournament import rounds
from wulin_arena.tournament.state import Tournament, unknown_tournament
from wulin_arena.tournament.table import cross_table
from wulin_eventlog.locks import Locks
from wulin_eventlog.projections import Projector
from wulin_replay_store.arena_queries import page_of_matches
from wulin_replay_store.board_tables import load_standing
from wulin_replay_store.tournament_tables import load_tournament
from wulin_runtime.service import Service
from wulin_schemas.tournament import (
    EntryMade,
    GetRoundProgress,
    ListUnfinishedTournaments,
    MatchOutcome,
    Placing,
    RoundProgress,
)
from wulin_schemas.tournament_views import (
    CrossTable,
    EntryView,
    GetCrossTable,
    GetTournament,
    ListTournamentMatches,
    ListTournaments,
    TournamentPage,
    TournamentStanding,
    TournamentSummary,
    TournamentView,
)
from wulin_schemas.views import MatchPage

MOST_REMOVED = 100
_KEPT_STANDINGS = 32


def wire(service: Service, arena: Projector) -> None:
    service.answer(ListUnfinishedTournaments, arena.query(_unfinished))
    service.answer(GetRoundProgress, arena.query(_progress))
    service.answer(ListTournaments, arena.query(_page))
    service.answer(GetCrossTable, arena.query(_cross_table))
    service.answer(ListTournamentMatches, arena.query(_match_page))
    service.answer(GetTournament, _Views(arena).view)


def _unfinished(db: sqlite3.Connection, _: ListUnfinishedTournaments) -> dict[str, datetime | None]:
    query = "SELECT id, status, deadline FROM tournaments WHERE status IN ('open', 'playing')"
    return {
        tournament: datetime.fromisoformat(deadline) if status == "open" else None
        for tournament, status, deadline in db.execute(query)
    }


def _progress(db: sqlite3.Connection, request: GetRoundProgress) -> RoundProgress:
    rows = "FROM tournament_matches INDEXED BY in_round WHERE tournament = ? AND round = ?"
    key = request.tournament, request.round
    scheduled, played = db.execute(f"SELECT count(*), count(game) {rows}", key).fetchone()
    outcomes = (
        db.execute(f"SELECT id, winner, game {rows}", key) if played >= request.matches else ()
    )
    [[ladder_waiting]] = db.execute(
        """SELECT count(*) FROM matches INDEXED BY waiting
        WHERE digest IS NULL AND challenger IS NULL
            AND json_extract(CAST(scheduled AS TEXT), '$.purpose') = 'ladder'"""
    )
    return RoundProgress(
        scheduled=scheduled,
        played=played,
        outcomes={match: MatchOutcome(winner, game) for match, winner, game in outcomes},
        ladder_waiting=ladder_waiting,
    )


def _page(db: sqlite3.Connection, request: ListTournaments) -> TournamentPage:
    rows = db.execute(
        "SELECT sequence, id FROM tournaments WHERE sequence < ? ORDER BY sequence DESC LIMIT ?",
        (request.before or 2**62, request.limit + 1),
    ).fetchall()
    page = rows[: request.limit]
    return TournamentPage(
        tournaments=[_summary(db, id, load_tournament(db, id)) for _, id in page],
        next=page[-1]["sequence"] if len(rows) > len(page) else None,
    )


def _cross_table(db: sqlite3.Connection, request: GetCrossTable) -> CrossTable:
    state = load_tournament(db, request.tournament)
    return CrossTable(
        scores={
            own: {other: (score.wins, score.draws, score.losses) for other, score in row.items()}
            for own, row in cross_table(state.field, rounds.meetings_of(state)).items()
        }
    )


def _match_page(db: sqlite3.Connection, request: ListTournamentMatches) -> MatchPage:
    if not db.execute("SELECT 1 FROM tournaments WHERE id = ?", (request.tournament,)).fetchone():
        raise unknown_tournament()
    rows = db.execute(
        """SELECT matches.* FROM tournament_matches AS listed JOIN matches USING (sequence)
        WHERE tournament = :tournament AND listed.sequence < :before
            AND (:fighter IS NULL OR :fighter IN (a, b))
            AND (:opponent IS NULL OR :opponent IN (a, b))
        ORDER BY listed.sequence DESC LIMIT :limit""",
        asdict(request) | {"before": request.before or 2**62, "limit": request.limit + 1},
    ).fetchall()
    return page_of_matches(db, rows, request.limit)


class _Views:
    def __init__(self, arena: Projector) -> None:
        self._arena = arena
        self._locks = Locks()
        self._fitted: dict[tuple[str, int], list[Placing]] = {}

    async def view(self, request: GetTournament) -> TournamentView:
        tournament = request.tournament
        async with self._arena.current() as db:
            state = load_tournament(db, tournament)
            view = _view(db, tournament, state)
        names = {entry.id: entry.name for entry in view.entries}
        standings = [
            TournamentStanding(**asdict(placing), place=place, name=names[placing.entry])
            for place, placing in enumerate(await self._standings(tournament, state), 1)
        ]
        return msgspec.structs.replace(view, standings=standings)

    async def _standings(self, tournament: str, state: Tournament) -> list[Placing]:
        """Those that the log does not hold yet are fitted once a round, however many watch."""
        if state.finished or state.seeding:
            return rounds.standings_of(state)
        if not state.results:
            return []
        async with self._locks[tournament]:
            if (placings := self._fitted.get(key := (tournament, len(state.results)))) is None:
                placings = self._fitted[key] = await asyncio.to_thread(rounds.standings_of, state)
                if len(self._fitted) > _KEPT_STANDINGS:
                    del self._fitted[next(iter(self._fitted))]
            return placings


def _summary(db: sqlite3.Connection, tournament: str, state: Tournament) -> TournamentSummary:
    terms, final = state.terms, state.finished.standings if state.finished else []
    return TournamentSummary(
        id=tournament,
        name=terms.name,
        status=state.status,
        deadline=terms.deadline,
        invited=terms.invited,
        format=rounds.schedule_of(state).format if state.closed else terms.format,
        entry_count=len(state.entries),
        winner=_entry(db, state.entries[final[0].entry]) if final else None,
    )


def _view(db: sqlite3.Connection, tournament: str, state: Tournament) -> TournamentView:
    terms, closed, schedule = state.terms, state.closed, rounds.schedule_of(state)
    [[played, last_sequence]] = db.execute(
        """SELECT (SELECT count(game) FROM tournament_matches WHERE tournament = ?1), last_sequence
        FROM tournaments WHERE id = ?1""",
        (tournament,),
    )
    removed = db.execute(
        "SELECT fighter, entry FROM removed_entries WHERE tournament = ? ORDER BY sequence DESC",
        (tournament,),
    ).fetchmany(MOST_REMOVED)
    return TournamentView(
        **asdict(_summary(db, tournament, state)),
        maps=terms.maps,
        arena_rules=terms.arena_rules,
        sets=terms.sets,
        finalists=terms.finalists,
        invitations=len(state.invitations),
        secret_hash=state.opening.secret_hash,
        secret=closed.secret if closed else None,
        closed_early=closed.at if closed and closed.early else None,
        cancelled_because=state.cancelled.reason if state.cancelled else None,
        round=state.round,
        rounds=schedule.rounds + schedule.knockout_rounds,
        matches_played=played,
        matches=schedule.matches,
        entries=[_entry(db, made) for made in state.entries.values()],
        removed=[
            _entry(db, msgspec.json.decode(made, type=EntryMade))
            for fighter, made in removed
            if fighter not in state.entries
        ],
        standings=[],
        bracket=rounds.bracket_of(state),
        result_sequence=last_sequence if state.finished else None,
    )


def _entry(db: sqlite3.Connection, made: EntryMade) -> EntryView:
    today = load_standing(db, made.entry.fighter)
    assert today
    return EntryView(
        id=today.id,
        name=today.name,
        sect=made.entry.sect,
        version=made.entry.version,
        agent=today.agent,
        invitation=made.invitation,
        banned=today.banned,
    )
