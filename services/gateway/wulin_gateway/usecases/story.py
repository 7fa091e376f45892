"""Joining what diagnostics knows of players to who they are, which only the vault knows."""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from wulin_runtime.service import Service
from wulin_runtime.vault import Erased, Vault
from wulin_schemas.conversation import (
    ConversationReport,
    GetConversationReport,
    ListPlayers,
    PlayerList,
    PlayerSummary,
)
from wulin_schemas.player import GetPlayer, PlayerView
from wulin_schemas.problems import Refusal


class PlayerDirectory:
    def __init__(self, service: Service) -> None:
        self._bus = service.bus
        self._vault = Vault(service.bus)

    async def players(self, offset: int, limit: int) -> PlayerList:
        page = await self._bus.ask(ListPlayers(offset=offset, limit=limit))
        return replace(page, players=tuple(await asyncio.gather(*map(self._named, page.players))))

    async def find(self, address: str) -> PlayerView:
        identity = await self._vault.find(address)
        if identity is None:
            raise Refusal("unknown_player", "No player has this address.", 404)
        return await self._bus.ask(GetPlayer(player=identity.player))

    async def report(self, player: str) -> ConversationReport:
        report = await self._bus.ask(GetConversationReport(player=player))
        return replace(report, summary=await self._named(report.summary))

    async def _named(self, summary: PlayerSummary) -> PlayerSummary:
        with suppress(Erased):
            return replace(summary, address=(await self._vault.identify(summary.player)).address)
        return summary
