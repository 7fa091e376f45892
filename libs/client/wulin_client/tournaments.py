"""A server's tournaments, from Python.

async with Client("http://127.0.0.1:8080", token) as wulin:
    await Tournaments(wulin).enter(tournament, invitation=code)
"""

from urllib.parse import quote

from wulin_client.server import Client
from wulin_schemas.tournament_views import (
    Cancellation,
    CrossTable,
    EntryOrder,
    EntryReceipt,
    InvitationOrder,
    TournamentLinks,
    TournamentOrder,
    TournamentPage,
    TournamentView,
)
from wulin_schemas.views import MatchPage


class Tournaments:
    """`enter` and `withdraw` need a fighter's token, and those after them the operator's."""

    def __init__(self, client: Client) -> None:
        self._client = client

    async def page(self, before: int | None = None, limit: int = 20) -> TournamentPage:
        query = {"before": before, "limit": limit}
        return await self._client.call("GET", "/tournaments", TournamentPage, query=query)

    async def view(self, tournament: str, wait_s: float = 0) -> TournamentView:
        query = {"wait": wait_s}
        return await self._client.call("GET", _path(tournament), TournamentView, query=query)

    async def cross_table(self, tournament: str) -> CrossTable:
        return await self._client.call("GET", f"{_path(tournament)}/cross-table", CrossTable)

    async def matches(
        self,
        tournament: str,
        fighter: str | None = None,
        opponent: str | None = None,
        before: int | None = None,
        limit: int = 20,
    ) -> MatchPage:
        query = {"fighter": fighter, "opponent": opponent, "before": before, "limit": limit}
        path = f"{_path(tournament)}/matches"
        return await self._client.call("GET", path, MatchPage, query=query)

    async def enter(
        self, tournament: str, version: int | None = None, invitation: str | None = None
    ) -> EntryReceipt:
        order = EntryOrder(version=version, invitation=invitation)
        return await self._client.call("PUT", f"{_path(tournament)}/entry", EntryReceipt, order)

    async def withdraw(self, tournament: str) -> None:
        await self._client.send("DELETE", f"/api/v1{_path(tournament)}/entry")

    async def open(self, order: TournamentOrder, key: str | None = None) -> TournamentLinks:
        """With a `key`, asking twice opens one tournament and gives the same codes."""
        path = "/operator/tournaments"
        return await self._client.call("POST", path, TournamentLinks, order, key=key)

    async def invite(self, tournament: str, count: int, key: str | None = None) -> TournamentLinks:
        path, order = f"/operator{_path(tournament)}/invitations", InvitationOrder(count=count)
        return await self._client.call("POST", path, TournamentLinks, order, key=key)

    async def remove(self, tournament: str, fighter: str) -> None:
        path = f"/api/v1/operator{_path(tournament)}/entries/{quote(fighter, safe='')}"
        await self._client.send("DELETE", path)

    async def close(self, tournament: str) -> TournamentView:
        return await self._client.call(
            "POST", f"/operator{_path(tournament)}/close", TournamentView
        )

    async def cancel(self, tournament: str, reason: str) -> TournamentView:
        path = f"/operator{_path(tournament)}/cancel"
        return await self._client.call("POST", path, TournamentView, Cancellation(reason=reason))


def _path(tournament: str) -> str:
    return f"/tournaments/{quote(tournament, safe='')}"
