"""What happens to a delivery from outside: it bounces, is sent again, or is given up."""

from contextlib import aclosing
from datetime import UTC, datetime, timedelta

from prometheus_client import Counter

from wulin_eventlog.entities import Entities
from wulin_eventlog.log import Log
from wulin_eventlog.reading import read
from wulin_letters import delivery, inbox
from wulin_letters.delivery import GiveUp, RecordBounce, Resend, delivery_of, parts_of
from wulin_runtime.reactions import Postponed
from wulin_schemas.delivery import DELIVERY, GiveUpLetter, LetterId, ResendLetter, ResendRequested
from wulin_schemas.envelope import Event, Kind, Record
from wulin_schemas.ids import is_id
from wulin_schemas.inbox import INBOX, InboxEvent, InvitationIssued, MailDropped
from wulin_schemas.player import PLAYER, ReplyWritten
from wulin_schemas.problems import Refusal

_SETTLING_S = 2
_SETTLING_PATIENCE = timedelta(minutes=5)

FAILED = Counter("wulin_letters_failed", "Letters that were refused for good, bounced or expired")


class Resender:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._deliveries = Entities(log, DELIVERY, delivery)
        self._inboxes = Entities(log, INBOX, inbox)

    async def resend(self, request: ResendLetter) -> LetterId:
        player = _player_of(request.id)
        wishes = await self._inboxes.load(player)
        if wishes.erased:
            raise Refusal("player_erased", "That player has been erased.", 410)
        if wishes.stopped:
            detail = "Mail to that address is stopped. `wulin mail resume ADDRESS` lifts that."
            raise Refusal("mail_stopped", detail, 409)
        command = Resend(player=player, written_at=await self._written_at(request.id))
        await self._deliveries.execute(request.id, command)
        return LetterId(id=request.id)

    async def give_up(self, request: GiveUpLetter) -> LetterId:
        await self._deliveries.execute(request.id, GiveUp(player=_player_of(request.id)))
        return LetterId(id=request.id)

    async def record_bounce(self, record: Record, event: InboxEvent) -> None:
        if not isinstance(event, MailDropped) or (id := event.bounced) is None:
            return
        # This record may come again, long after the letter has been resent.
        async for later in self._log.history(DELIVERY.subject(id), record.sequence):
            if any(isinstance(each, ResendRequested) for each in DELIVERY.events(later)):
                return
        # A bounce can arrive before the relay's acceptance is in the log.
        recent = datetime.now(UTC) - record.envelope.time < _SETTLING_PATIENCE
        if recent and not (await self._deliveries.load(id)).settled:
            raise Postponed(_SETTLING_S)
        command = RecordBounce(player=parts_of(id)[0], smtp_code=event.smtp_code)
        FAILED.inc(len((await self._deliveries.execute(id, command)).events))

    async def _written_at(self, id: str) -> int:
        player, purpose, _ = parts_of(id)
        subject = (PLAYER if purpose == "reply" else INBOX).subject(player)
        async with aclosing(read(self._log, subject=subject)) as batches:
            async for batch in batches:
                for record in batch:
                    if letter_in(record, id):
                        return record.sequence
        raise Refusal("unknown_letter", "The log holds no letter with this id.", 404)


def _player_of(id: str) -> str:
    if not (is_id(id) and is_id(player := parts_of(id)[0])):
        raise Refusal("unknown_letter", "No undelivered letter has this id.", 404)
    return player


def letter_in(record: Record, id: str) -> ReplyWritten | InvitationIssued | None:
    kind: Kind[Event] = PLAYER if PLAYER.holds(record) else INBOX
    letters = (e for e in kind.events(record) if isinstance(e, ReplyWritten | InvitationIssued))
    return next((each for each in letters if delivery_of(record.envelope.entity, each) == id), None)
