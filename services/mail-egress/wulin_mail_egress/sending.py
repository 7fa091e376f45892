"""Mails each reply and invitation until it is settled, and clears an erased player's away."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from datetime import UTC, datetime

from wulin_eventlog.entities import Entities
from wulin_eventlog.reading import read
from wulin_letters import delivery, inbox
from wulin_letters.composing import Outgoing, invitation
from wulin_letters.delivery import RecordAttempt, delivery_id, delivery_of
from wulin_mail.lookups import current_cast
from wulin_mail_egress.adapters.maildir import Maildir
from wulin_runtime.reactions import Postponed
from wulin_runtime.service import Service
from wulin_runtime.vault import Erased, Vault
from wulin_schemas.delivery import (
    DELIVERY,
    DeliveryEvent,
    LetterWithheld,
    PurgeOutbox,
    Reply,
    SendingDeferred,
    SendingFailed,
)
from wulin_schemas.envelope import Record
from wulin_schemas.inbox import INBOX, InboxEvent, InvitationIssued, PlayerErased, Thread
from wulin_schemas.player import PlayerEvent, ReplyWritten
from wulin_schemas.problems import Unavailable
from wulin_schemas.vault import Erasure

GIVE_UP_AFTER_S = 4 * 24 * 3600
MAX_PAUSE_S = 15 * 60

_MAX_TURN_PAUSE_S = 5

Send = Callable[[Outgoing], Awaitable[DeliveryEvent]]


class Courier:
    def __init__(self, service: Service, domain: str, send: Send, outbox: Maildir) -> None:
        self._log = service.log
        self._retry_s = service.common.retry_s
        self._domain = domain
        self._send = send
        self._outbox = outbox
        self._vault = Vault(service.bus)
        self._deliveries = Entities(service.log, DELIVERY, delivery)
        self._inboxes = Entities(service.log, INBOX, inbox)

    async def mail_reply(self, record: Record, event: PlayerEvent) -> None:
        if not isinstance(event, ReplyWritten) or event.thread is None:
            return
        player = record.envelope.entity
        id = delivery_of(player, event)
        if event.number > 1:
            await self._wait_behind(delivery_id(player, "reply", event.number - 1), id, record)
        await self._deliver(id, record, event)

    async def mail_invitation(self, record: Record, event: InboxEvent) -> None:
        if isinstance(event, InvitationIssued):
            await self._deliver(delivery_of(record.envelope.entity, event), record, event)

    async def purge(self, request: PurgeOutbox) -> Erasure:
        await self._outbox.purge(request.player)
        return Erasure(player=request.player)

    async def follow_erasures(self) -> None:
        """Every replica has its own Maildir, and may have been away when a player was erased."""
        end = await self._log.end()
        for player in await self._outbox.players():
            await self._purge_if_erased(player)
        later = read(self._log, after=end, subject=INBOX.subject(), follow=True)
        async with aclosing(later) as batches:
            async for batch in batches:
                for envelope in (record.envelope for record in batch):
                    if any(event.type == PlayerErased.__name__ for event in envelope.events):
                        await self._outbox.purge(envelope.entity)

    async def _purge_if_erased(self, player: str) -> None:
        if (await self._inboxes.load(player)).erased:
            await self._outbox.purge(player)

    async def _wait_behind(self, earlier: str, id: str, record: Record) -> None:
        """One player's replies leave in the order they were written."""
        state = await self._deliveries.load_when(earlier, lambda s: s.status != "waiting", 0.3)
        if state.status == "waiting":
            raise Postponed(min(self._pause_s(record), _MAX_TURN_PAUSE_S))
        if state.status == "deferred":
            # On record, so that the reply behind this one need not wait to find it out.
            await self._record(id, SendingDeferred(player=record.envelope.entity, smtp_code=None))
            raise Postponed(self._pause_s(record))

    async def _deliver(
        self, id: str, record: Record, event: ReplyWritten | InvitationIssued
    ) -> None:
        player = record.envelope.entity
        state = await self._deliveries.load(id)
        if state.settled:
            return
        outcome = await self._attempt(id, record, event)
        overdue = state.status == "deferred" and _age_s(record) > GIVE_UP_AFTER_S
        if isinstance(outcome, SendingDeferred) and overdue:
            outcome = SendingFailed(player=player, reason="expired", smtp_code=outcome.smtp_code)
        await self._record(id, outcome)
        # An erasure may have swept the Maildir while this letter was being written to it.
        await self._purge_if_erased(player)
        if isinstance(outcome, SendingDeferred):
            raise Postponed(self._pause_s(record))

    async def _attempt(
        self, id: str, record: Record, event: ReplyWritten | InvitationIssued
    ) -> DeliveryEvent:
        player = record.envelope.entity
        wishes = await self._inboxes.load(player)
        if wishes.erased or wishes.stopped:
            return LetterWithheld(player=player, reason="erased" if wishes.erased else "stopped")
        try:
            letter = await self._open(id, record, event)
        except Erased:
            return LetterWithheld(player=player, reason="erased")
        return await self._send(letter)

    async def _open(
        self, id: str, record: Record, event: ReplyWritten | InvitationIssued
    ) -> Outgoing:
        assert event.thread
        to = await self._vault.identify(record.envelope.entity)
        if isinstance(event, ReplyWritten):
            reply = await self._vault.decrypt(event.content, Reply)
        else:
            host = (await current_cast(self._log)).get(event.character)
            name = host.name if host else event.character
            reply = invitation(name, event.character, to, self._domain)
        return Outgoing(
            delivery=id,
            time=record.envelope.time,
            domain=self._domain,
            character=event.character,
            to=to,
            thread=await self._vault.decrypt(event.thread, Thread),
            reply=reply,
        )

    async def _record(self, id: str, outcome: DeliveryEvent) -> None:
        """Waits out a log outage: giving the record back would have the letter sent again."""
        while True:
            try:
                await self._deliveries.execute(id, RecordAttempt(outcome))
                return
            except Unavailable:
                await asyncio.sleep(self._retry_s)

    def _pause_s(self, record: Record) -> float:
        return min(max(_age_s(record) / 4, self._retry_s), MAX_PAUSE_S)


def _age_s(record: Record) -> float:
    return (datetime.now(UTC) - record.envelope.time).total_seconds()
