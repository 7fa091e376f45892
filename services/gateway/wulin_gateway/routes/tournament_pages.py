"""The pages of tournaments."""

from litestar import Router, get
from litestar.params import FromPath, FromQuery

from wulin_gateway.callers import Call
from wulin_gateway.pages.rendering import Page, render
from wulin_gateway.parameters import Number, Position
from wulin_gateway.routes.pages import MATCHES_PER_PAGE
from wulin_runtime.service import Service
from wulin_sandbox.limits import SOURCE_BYTES
from wulin_schemas.tournament_views import (
    GetCrossTable,
    GetTournament,
    ListTournamentMatches,
    ListTournaments,
)

TABLE_SIDE = 64
"""A larger cross table is shown a square at a time."""


def router(service: Service) -> Router:
    ask = service.bus.ask

    @get("/")
    async def tournaments(request: Call, before: Number = None) -> Page:
        page = await ask(ListTournaments(before=before))
        return render(request, "tournaments.html", page=page, before=before)

    @get("/{tournament:str}")
    async def overview(request: Call, tournament: FromPath[str]) -> Page:
        view = await ask(GetTournament(tournament=tournament))
        entries = {entry.id: entry for entry in view.entries}
        return render(
            request, "tournament.html", tournament=view, entries=entries, most_bytes=SOURCE_BYTES
        )

    @get("/{tournament:str}/table")
    async def table(
        request: Call, tournament: FromPath[str], row: Position = 0, column: Position = 0
    ) -> Page:
        view = await ask(GetTournament(tournament=tournament))
        return render(
            request,
            "tournament_table.html",
            tournament=view,
            scores=(await ask(GetCrossTable(tournament=tournament))).scores,
            offsets={"row": row, "column": column},
            side=TABLE_SIDE,
        )

    @get("/{tournament:str}/matches")
    async def matches(
        request: Call,
        tournament: FromPath[str],
        fighter: FromQuery[str | None] = None,
        opponent: FromQuery[str | None] = None,
        before: Number = None,
    ) -> Page:
        query = ListTournamentMatches(
            tournament=tournament,
            fighter=fighter,
            opponent=opponent,
            before=before,
            limit=MATCHES_PER_PAGE,
        )
        view = await ask(GetTournament(tournament=tournament))
        return render(
            request, "tournament_matches.html", tournament=view, query=query, page=await ask(query)
        )

    handlers = [tournaments, overview, table, matches]
    return Router("/tournaments", route_handlers=handlers, include_in_schema=False)
