"""Mails each reply and invitation until it is settled, and clears an erased player's away."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from datetime import UTC, datetime

from wulin_eventlog.entities import Entities
from wulin_eventlog.reading import read
from wulin_letters import delivery, inbox
from wulin_letters.addresses import keyed
from wulin_letters.composing import Outgoing, invitation
from wulin_letters.delivery import RecordAttempt, delivery_id, delivery_of
from wulin_mail.lookups import current_cast, current_world, stored_picture
from wulin_mail_egress.adapters.maildir import Maildir
from wulin_mail_egress.resending import FAILED, letter_in
from wulin_mail_egress.undelivered import UNDELIVERED, Place, place_of
from wulin_runtime.reactions import Postponed
from wulin_runtime.service import Service
from wulin_runtime.vault import Erased, Vault
from wulin_schemas.delivery import (
    DELIVERY,
    DeliveryEvent,
    LetterWithheld,
    PurgeOutbox,
    Reply,
    ResendRequested,
    SendingDeferred,
    SendingFailed,
)
from wulin_schemas.envelope import Record
from wulin_schemas.inbox import (
    INBOX,
    InboxEvent,
    InvitationIssued,
    PlayerErased,
    StopMailTo,
    Thread,
)
from wulin_schemas.player import PlayerEvent, ReplyWritten
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.vault import Erasure, Identity
from wulin_story.introduction import as_letter, introduction

GIVE_UP_AFTER_S = 4 * 24 * 3600
MAX_PAUSE_S = 20
"""So that kept letters leave soon after the relay recovers, however long it was away."""

_TURN_S = 0.1

Send = Callable[[Outgoing], Awaitable[DeliveryEvent]]


class Mailer:
    def __init__(
        self, service: Service, domain: str, send: Send, outbox: Maildir, public_url: str = ""
    ) -> None:
        self.undelivered = service.project(UNDELIVERED)
        self._log = service.log
        self._bus = service.bus
        self._retry_s = service.common.retry_s
        self._domain = domain
        self._send = send
        self._outbox = outbox
        self._public_url = public_url
        self._relay_failed_at = datetime.now(UTC)
        self._vault = Vault(service.bus)
        self._deliveries = Entities(service.log, DELIVERY, delivery)
        self._inboxes = Entities(service.log, INBOX, inbox)

    async def mail_reply(self, record: Record, event: PlayerEvent) -> None:
        if not isinstance(event, ReplyWritten) or event.thread is None:
            return
        player = record.envelope.entity
        id = delivery_of(player, event)
        if not await self._is_due(id):
            return
        if event.number > 1:
            await self._wait_behind(delivery_id(player, "reply", event.number - 1), id, record)
        await self._deliver(id, record, event, since=record)

    async def mail_invitation(self, record: Record, event: InboxEvent) -> None:
        if isinstance(event, InvitationIssued):
            id = delivery_of(record.envelope.entity, event)
            if await self._is_due(id):
                await self._deliver(id, record, event, since=record)

    async def mail_again(self, record: Record, event: DeliveryEvent) -> None:
        id = record.envelope.entity
        if not isinstance(event, ResendRequested) or not await self._is_due(id, event.count):
            return
        if (place := await self._place_of(id)).ahead:
            raise Postponed(self._turn_pause_s(place, record))
        written = await self._log.at(event.written_at)
        if written is None or (letter := letter_in(written, id)) is None:
            raise LookupError(f"record {event.written_at} does not hold {id}")
        await self._deliver(id, written, letter, since=record)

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

    async def _is_due(self, id: str, resends: int = 0) -> bool:
        """Only the latest record that asks for a letter may send it, or two would race."""
        state = await self._deliveries.load(id)
        return not state.settled and state.resends == resends

    async def _wait_behind(self, earlier: str, id: str, record: Record) -> None:
        """One player's replies leave in the order they were written."""
        state = await self._deliveries.load(earlier)
        if state.settled:
            return
        if state.status == "deferred":
            # On record, so that the operator sees it among the kept letters.
            await self._record(id, SendingDeferred(player=record.envelope.entity, smtp_code=None))
        raise Postponed(self._turn_pause_s(await self._place_of(id), record))

    async def _place_of(self, id: str) -> Place:
        async with self.undelivered.current() as db:
            return place_of(db, id)

    async def _deliver(
        self, id: str, record: Record, event: ReplyWritten | InvitationIssued, since: Record
    ) -> None:
        """`record` holds the letter, and `since` asked for it to be sent."""
        player = record.envelope.entity
        outcome = await self._attempt(id, record, event)
        if isinstance(outcome, SendingDeferred) and await self._has_expired(id, outcome, since):
            outcome = SendingFailed(player=player, reason="expired", smtp_code=outcome.smtp_code)
        if isinstance(outcome, SendingFailed):
            if outcome.bad_address:
                await self._stop_mail(player, since)
            FAILED.inc()
        await self._record(id, outcome)
        # An erasure may have cleared the Maildir while this letter was being written to it.
        await self._purge_if_erased(player)
        if isinstance(outcome, SendingDeferred):
            raise Postponed(self._pause_s(since))

    async def _has_expired(self, id: str, outcome: SendingDeferred, since: Record) -> bool:
        """Time in which the relay was away or refused the account does not count."""
        if outcome.about != "later" or outcome.smtp_code is None:
            self._relay_failed_at = datetime.now(UTC)
            return False
        overdue = _age_s(max(since.envelope.time, self._relay_failed_at)) > GIVE_UP_AFTER_S
        return overdue and (await self._deliveries.load(id)).status == "deferred"

    async def _stop_mail(self, player: str, since: Record) -> None:
        """Before the letter is settled, so that the one behind it is withheld."""
        request = StopMailTo(player=player, reason="bounce", idempotency_key=since.envelope.id)
        try:
            await self._bus.ask(request)
        except Unavailable:
            raise Postponed(self._pause_s(since)) from None
        except Refusal as refusal:
            if refusal.code != "player_erased":
                raise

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
        thread = await self._vault.decrypt(event.thread, Thread)
        if isinstance(event, ReplyWritten):
            reply = await self._vault.decrypt(event.content, Reply)
        else:
            reply = await self._invitation(event, to, thread.language)
        found = {path: await stored_picture(self._log, id) for path, id in reply.pictures.items()}
        return Outgoing(
            delivery=id,
            time=record.envelope.time,
            domain=self._domain,
            character=event.character,
            to=to,
            thread=thread,
            reply=reply,
            public_url=self._public_url,
            pictures={path: picture for path, picture in found.items() if picture},
        )

    async def _invitation(self, event: InvitationIssued, to: Identity, language: str) -> Reply:
        """Its addresses hold the player's key, so that letters to them need no other proof."""
        if event.introduction:
            story = introduction(await current_world(self._log), language, self._domain)
            return as_letter(story, lambda name: keyed(name, to.reply_key, self._domain))
        host = (await current_cast(self._log, language)).get(event.character)
        name = host.name if host else event.character
        return invitation(name, event.character, to, self._domain, language)

    async def _record(self, id: str, outcome: DeliveryEvent) -> None:
        """Waits out a log outage: giving the record back would have the letter sent again."""
        while True:
            try:
                await self._deliveries.execute(id, RecordAttempt(outcome))
                return
            except Unavailable:
                await asyncio.sleep(self._retry_s)

    def _pause_s(self, record: Record) -> float:
        """Uneven, so that letters which were refused together do not come back together."""
        pause_s = min(max(_age_s(record.envelope.time) / 4, self._retry_s), MAX_PAUSE_S)
        return pause_s * random.uniform(0.5, 1)

    def _turn_pause_s(self, place: Place, record: Record) -> float:
        """Long while the player's queue stands still, and short once it moves."""
        still_s = _age_s(max(record.envelope.time, place.moved_at or record.envelope.time))
        return min(max(still_s / 4, _TURN_S * max(place.ahead, 1)), MAX_PAUSE_S)


def _age_s(moment: datetime) -> float:
    return (datetime.now(UTC) - moment).total_seconds()
