"""The delivery entity: one outgoing letter, which stays settled unless it bounces or is resent."""

import re
from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from wulin_schemas.delivery import (
    DeliveryEvent,
    LetterSent,
    LetterWithheld,
    ResendRequested,
    SendingDeferred,
    SendingFailed,
)
from wulin_schemas.inbox import InvitationIssued
from wulin_schemas.player import ReplyWritten
from wulin_schemas.problems import Refusal

Purpose = Literal["reply", "invitation"]
Status = Literal["waiting", "deferred", "sent", "failed", "withheld"]

_STATUS_AFTER: dict[type[DeliveryEvent], Status] = {
    LetterSent: "sent",
    SendingDeferred: "deferred",
    SendingFailed: "failed",
    LetterWithheld: "withheld",
    ResendRequested: "deferred",
}
_ID = re.compile(r"(.+)-(reply|invitation)-([0-9]+)")


class Delivery(msgspec.Struct, frozen=True, kw_only=True):
    status: Status = "waiting"
    resends: int = 0

    @property
    def settled(self) -> bool:
        return self.status not in ("waiting", "deferred")


class RecordAttempt(msgspec.Struct, frozen=True):
    outcome: DeliveryEvent


class RecordBounce(msgspec.Struct, frozen=True, kw_only=True):
    player: str
    smtp_code: int | None


class Resend(msgspec.Struct, frozen=True, kw_only=True):
    player: str
    written_at: int


class GiveUp(msgspec.Struct, frozen=True, kw_only=True):
    player: str


Command = RecordAttempt | RecordBounce | Resend | GiveUp


def delivery_id(player: str, purpose: Purpose, number: int) -> str:
    return f"{player}-{purpose}-{number}"


def parts_of(id: str) -> tuple[str, Purpose, int]:
    """The reverse of `delivery_id`. Any other id is taken for a first reply."""
    found = _ID.fullmatch(id)
    if found is None:
        return id, "reply", 1
    return found[1], "reply" if found[2] == "reply" else "invitation", int(found[3])


def delivery_of(player: str, letter: ReplyWritten | InvitationIssued) -> str:
    purpose: Purpose = "reply" if isinstance(letter, ReplyWritten) else "invitation"
    return delivery_id(player, purpose, letter.number)


def initial() -> Delivery:
    return Delivery()


def decide(command: Command, state: Delivery) -> Sequence[DeliveryEvent]:
    match command:
        case RecordAttempt(outcome):
            return [] if state.settled or evolve(state, outcome) == state else [outcome]
        case RecordBounce(player=player, smtp_code=code) if state.status == "sent":
            return [SendingFailed(player=player, reason="rejected", smtp_code=code, bounced=True)]
        case Resend() | GiveUp() if state.status == "waiting":
            raise Refusal("unknown_letter", "No undelivered letter has this id.", 404)
        case Resend() | GiveUp() if state.status == "sent":
            raise Refusal("already_sent", "That letter has been sent.", 409)
        case Resend(player=player, written_at=written_at) if state.settled:
            return [ResendRequested(player=player, count=state.resends + 1, written_at=written_at)]
        case GiveUp(player=player) if not state.settled:
            return [SendingFailed(player=player, reason="expired", smtp_code=None)]
        case _:
            return []


def evolve(state: Delivery, event: DeliveryEvent) -> Delivery:
    resends = event.count if isinstance(event, ResendRequested) else state.resends
    return replace(state, status=_STATUS_AFTER[type(event)], resends=resends)
