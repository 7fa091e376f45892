"""The delivery entity: one outgoing letter, which is settled once and for all."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from wulin_schemas.delivery import (
    DeliveryEvent,
    LetterSent,
    LetterWithheld,
    SendingDeferred,
    SendingFailed,
)
from wulin_schemas.inbox import InvitationIssued
from wulin_schemas.player import ReplyWritten

Purpose = Literal["reply", "invitation"]
Status = Literal["waiting", "deferred", "sent", "failed", "withheld"]

_STATUS_AFTER: dict[type[DeliveryEvent], Status] = {
    LetterSent: "sent",
    SendingDeferred: "deferred",
    SendingFailed: "failed",
    LetterWithheld: "withheld",
}


class Delivery(msgspec.Struct, frozen=True, kw_only=True):
    status: Status = "waiting"

    @property
    def settled(self) -> bool:
        return self.status not in ("waiting", "deferred")


class RecordAttempt(msgspec.Struct, frozen=True):
    outcome: DeliveryEvent


def delivery_id(player: str, purpose: Purpose, number: int) -> str:
    return f"{player}-{purpose}-{number}"


def delivery_of(player: str, letter: ReplyWritten | InvitationIssued) -> str:
    purpose: Purpose = "reply" if isinstance(letter, ReplyWritten) else "invitation"
    return delivery_id(player, purpose, letter.number)


def initial() -> Delivery:
    return Delivery()


def decide(command: RecordAttempt, state: Delivery) -> Sequence[DeliveryEvent]:
    if state.settled or evolve(state, command.outcome) == state:
        return []
    return [command.outcome]


def evolve(state: Delivery, event: DeliveryEvent) -> Delivery:
    return Delivery(status=_STATUS_AFTER[type(event)])
