"""What the operator can see of a player, and do to them."""

from typing import Any

import msgspec

from wulin_letters.delivery import delivery_of
from wulin_npc_agent.context import ServerContext
from wulin_schemas.delivery import DELIVERY
from wulin_schemas.envelope import Event, Kind, Record
from wulin_schemas.ids import is_id
from wulin_schemas.inbox import INBOX, NOBODY, InvitationIssued
from wulin_schemas.player import (
    PLAYER,
    BlockPlayer,
    GetPlayer,
    GetPlayerHistory,
    GiftGranted,
    GrantGift,
    HistoryEntry,
    HistoryPage,
    PlayerView,
    ReplyWritten,
    ResetPlayer,
)
from wulin_schemas.postmaster import POSTMASTER
from wulin_schemas.problems import Refusal
from wulin_schemas.vault import Encrypted
from wulin_story import commands
from wulin_story.scheduling import due_times
from wulin_story.state import Player

_PAGE_BYTES = 200_000
_PERSONAL: tuple[Kind[Event], ...] = (INBOX, PLAYER, POSTMASTER)


class Operating:
    def __init__(self, context: ServerContext) -> None:
        self._context = context

    async def get(self, request: GetPlayer) -> PlayerView:
        await self._require(request.player)
        return _view(request.player, await self._context.players.load(request.player))

    async def grant(self, request: GrantGift) -> PlayerView:
        edition, world = await self._context.worlds.current()
        granted = GiftGranted(gift=request.gift, edition=edition)
        return await self._execute(request.player, commands.Grant(granted, world))

    async def reset(self, request: ResetPlayer) -> PlayerView:
        return await self._execute(request.player, commands.Reset())

    async def block(self, request: BlockPlayer) -> PlayerView:
        return await self._execute(request.player, commands.Block(request.blocked))

    async def history(self, request: GetPlayerHistory) -> HistoryPage:
        """Their mail and their story, in the log's order. Its delivery follows each letter."""
        await self._require(request.player)
        log, after, size_bytes = self._context.log, max(request.after, 0), 0
        kinds = {kind.subject(request.player): kind for kind in _PERSONAL}
        heads = {subject: await log.next(subject, after) for subject in kinds}
        entries: list[HistoryEntry] = []
        while waiting := [record for record in heads.values() if record]:
            record = min(waiting, key=lambda record: record.sequence)
            size_bytes += len(record.raw)
            if entries and size_bytes > _PAGE_BYTES:
                return HistoryPage(entries=tuple(entries), next=after)
            for event in kinds[record.subject].events(record):
                entries.append(await self._entry(record, event))
                entries += await self._delivery_of(request.player, event)
            after = record.sequence
            heads[record.subject] = await log.next(record.subject, after)
        return HistoryPage(entries=tuple(entries), next=None)

    async def _delivery_of(self, player: str, event: Event) -> list[HistoryEntry]:
        if not isinstance(event, ReplyWritten | InvitationIssued):
            return []
        records = self._context.log.history(DELIVERY.subject(delivery_of(player, event)))
        return [await self._entry(r, each) async for r in records for each in DELIVERY.events(r)]

    async def _entry(self, record: Record, event: Event) -> HistoryEntry:
        data: dict[str, Any] = msgspec.structs.asdict(event)
        for name, value in data.items():
            if isinstance(value, Encrypted):
                data[name] = await self._context.vault.decrypt(value, object)
        return HistoryEntry(
            sequence=record.sequence,
            time=record.envelope.time,
            type=type(event).__name__,
            data=data,
        )

    async def _require(self, player: str) -> None:
        """Refuses an id that nobody has, or that has been erased."""
        if not (is_id(player) and player != NOBODY and await self._has_written(player)):
            raise Refusal("unknown_player", "No player has this id.", 404)
        await self._context.vault.identify(player)

    async def _has_written(self, player: str) -> bool:
        last = self._context.log.last
        return bool(await last(INBOX.subject(player)) or await last(POSTMASTER.subject(player)))

    async def _execute(self, player: str, command: commands.Command) -> PlayerView:
        await self._require(player)
        return _view(player, (await self._context.players.execute(player, command)).state)


def _view(player: str, state: Player) -> PlayerView:
    return PlayerView(
        player=player,
        letters=state.letters,
        blocked=state.blocked,
        progress=state.progress,
        timers=due_times(state),
    )
