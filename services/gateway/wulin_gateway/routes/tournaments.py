"""Tournaments: watching and entering them, and the operator's powers over them."""

from typing import Annotated

from litestar import Router, delete, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter

from wulin_gateway.callers import Call, bearer
from wulin_gateway.openapi import BEARER
from wulin_gateway.operators import operator_router
from wulin_gateway.parameters import IdempotencyKey, Limit, Number, Wait
from wulin_gateway.usecases.tournaments import Tournaments
from wulin_runtime.service import Service
from wulin_schemas.tournament import CancelTournament, CloseEntries, WithdrawEntry
from wulin_schemas.tournament_views import (
    Cancellation,
    CrossTable,
    EntryOrder,
    EntryReceipt,
    GetCrossTable,
    InvitationOrder,
    ListTournamentMatches,
    TournamentLinks,
    TournamentOrder,
    TournamentPage,
    TournamentView,
)
from wulin_schemas.views import MatchPage

MAX_LISTED = 50
_LATEST_VERSION = EntryOrder()


def router(service: Service) -> Router:
    tournaments = Tournaments(service)
    routers = [_for_everybody(service, tournaments), _for_the_operator(service, tournaments)]
    return Router("/", route_handlers=routers)


def _for_everybody(service: Service, tournaments: Tournaments) -> Router:
    ask = service.bus.ask

    @get("/")
    async def list_tournaments(
        before: Number = None, limit: Annotated[int, QueryParameter(ge=1, le=MAX_LISTED)] = 20
    ) -> TournamentPage:
        """Newest first."""
        return await tournaments.page(before, limit)

    @get("/{tournament:str}")
    async def one_tournament(tournament: FromPath[str], wait: Wait = 0) -> TournamentView:
        """Its terms, entries, progress, standings and bracket."""
        return await tournaments.view(tournament, wait)

    @get("/{tournament:str}/cross-table")
    async def cross_table(tournament: FromPath[str]) -> CrossTable:
        """Each entry's score against each that it has met."""
        return await ask(GetCrossTable(tournament=tournament))

    @get("/{tournament:str}/matches")
    async def tournament_matches(
        tournament: FromPath[str],
        fighter: FromQuery[str | None] = None,
        opponent: FromQuery[str | None] = None,
        before: Number = None,
        limit: Limit = 20,
    ) -> MatchPage:
        """Newest first."""
        return await ask(
            ListTournamentMatches(
                tournament=tournament,
                fighter=fighter,
                opponent=opponent,
                before=before,
                limit=limit,
            )
        )

    @put("/{tournament:str}/entry", security=BEARER)
    async def enter(
        request: Call, tournament: FromPath[str], data: JSONBody[EntryOrder] = _LATEST_VERSION
    ) -> EntryReceipt:
        """Enter a version that you have submitted, in place of any that you entered before."""
        return await tournaments.enter(bearer(request), tournament, data)

    @delete("/{tournament:str}/entry", security=BEARER)
    async def withdraw(request: Call, tournament: FromPath[str]) -> None:
        """Take your entry out, before the deadline."""
        await tournaments.withdraw(bearer(request), tournament)

    handlers = [list_tournaments, one_tournament, cross_table, tournament_matches, enter, withdraw]
    return Router("/api/v1/tournaments", route_handlers=handlers, tags=["tournaments"])


def _for_the_operator(service: Service, tournaments: Tournaments) -> Router:
    ask = service.bus.ask

    @post("/tournaments")
    async def open_tournament(
        data: JSONBody[TournamentOrder], key: IdempotencyKey = None
    ) -> TournamentLinks:
        """Open a tournament, and commit to the secret of its seeds."""
        return await tournaments.open(data, key)

    @post("/tournaments/{tournament:str}/invitations")
    async def invite(
        tournament: FromPath[str], data: JSONBody[InvitationOrder], key: IdempotencyKey = None
    ) -> TournamentLinks:
        """Issue more invitations."""
        return await tournaments.invite(tournament, data.count, key)

    @delete("/tournaments/{tournament:str}/entries/{fighter:str}")
    async def remove_entry(tournament: FromPath[str], fighter: FromPath[str]) -> None:
        """Take an entry out, before the deadline. Only a ban keeps it from entering again."""
        await ask(WithdrawEntry(tournament=tournament, fighter=fighter, by_operator=True))

    @post("/tournaments/{tournament:str}/close", status_code=200)
    async def close_entries(tournament: FromPath[str]) -> TournamentView:
        """Close entries now, and start play."""
        await ask(CloseEntries(tournament=tournament))
        return await tournaments.view(tournament)

    @post("/tournaments/{tournament:str}/cancel", status_code=200)
    async def cancel(tournament: FromPath[str], data: JSONBody[Cancellation]) -> TournamentView:
        """End it with no result. The reason is public."""
        await ask(CancelTournament(tournament=tournament, reason=data.reason))
        return await tournaments.view(tournament)

    return operator_router(service, [open_tournament, invite, remove_entry, close_entries, cancel])
