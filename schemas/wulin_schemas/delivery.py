"""The fate of one outgoing letter, and a player's view of their correspondence."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.inbox import StopReason
from wulin_schemas.requests import Request
from wulin_schemas.vault import Erasure

MAX_WAIT_S = 5
"""Short, so that a replica can drain. Who wants to wait longer asks again."""


class Reply(msgspec.Struct, frozen=True, kw_only=True):
    """What a character wrote, in Markdown. `status` is the footer's few lines of plain text."""

    sender_name: str
    text: str
    status: str = ""
    language: str = ""
    choices: tuple[str, ...] = ()
    """The numbered list that ends the text, from 1."""
    pictures: dict[str, str] = {}
    """The id of each picture that the text may show, by its path."""


class LetterSent(Event, frozen=True, kw_only=True):
    player: str
    message_id: str
    by: Literal["relay", "maildir"]


class SendingDeferred(Event, frozen=True, kw_only=True):
    """The first temporary failure, of this letter or of one ahead of it to the same player.

    The relay's words may quote the address, so only its code is kept.
    """

    player: str
    smtp_code: int | None
    about: Literal["later", "account", "unclear"] = "later"


class SendingFailed(Event, frozen=True, kw_only=True):
    """`bounced` means that the relay took the letter, and a server further on refused it."""

    player: str
    reason: Literal["rejected", "expired"]
    smtp_code: int | None
    bad_address: bool = False
    bounced: bool = False


class LetterWithheld(Event, frozen=True, kw_only=True):
    player: str
    reason: Literal["stopped", "erased"]


class ResendRequested(Event, frozen=True, kw_only=True):
    """The operator wants a failed or withheld letter sent. Record `written_at` holds it."""

    player: str
    count: int
    written_at: int


DeliveryEvent = LetterSent | SendingDeferred | SendingFailed | LetterWithheld | ResendRequested
DELIVERY = Kind[DeliveryEvent]("delivery", DeliveryEvent, writer="mail-egress")


class SentLetter(msgspec.Struct, frozen=True, kw_only=True):
    number: int
    character: str
    time: datetime
    text: str
    choice: str = ""


class ReceivedReply(msgspec.Struct, frozen=True, kw_only=True):
    """`answers` is the number of the player's letter that led to it, or 0 if none did.

    `text` is Markdown. A letter of only a number picks from `choices`, counting from 1. Each of
    `pictures` is at `/pictures/ID`.
    """

    number: int
    answers: int
    character: str
    sender_name: str
    time: datetime
    text: str
    status: str
    language: str = ""
    choices: tuple[str, ...] = ()
    pictures: dict[str, str] = {}


class ListReplies(Request[tuple[ReceivedReply, ...]], frozen=True, kw_only=True):
    """A page of the replies numbered above `after`, oldest first. It waits for the first."""

    service = "mail-egress"
    timeout_s = 10 + MAX_WAIT_S
    address: str
    after: int = 0
    answering: int | None = None
    wait_s: Annotated[float, msgspec.Meta(ge=0, le=MAX_WAIT_S)] = 0


class Correspondence(msgspec.Struct, frozen=True, kw_only=True):
    letters: tuple[SentLetter, ...] = ()
    replies: tuple[ReceivedReply, ...] = ()


class GetCorrespondence(Request[Correspondence], frozen=True, kw_only=True):
    """The latest letters in both directions, oldest first."""

    service = "mail-egress"
    address: str


class UndeliveredLetter(msgspec.Struct, frozen=True, kw_only=True):
    """A `kept` letter goes by itself. The others wait for the operator to resend them."""

    id: str
    player: str
    address: str | None = None
    status: Literal["kept", "failed", "withheld"]
    reason: str
    smtp_code: int | None
    time: datetime


class UndeliveredPage(msgspec.Struct, frozen=True, kw_only=True):
    """Pass `next` as `after` for the following page."""

    letters: tuple[UndeliveredLetter, ...]
    next: int | None


class ListUndelivered(Request[UndeliveredPage], frozen=True, kw_only=True):
    service = "mail-egress"
    after: int = 0


class LetterId(msgspec.Struct, frozen=True, kw_only=True):
    id: str


class ResendLetter(Request[LetterId], frozen=True, kw_only=True):
    """Answered once the request is in the log. The letter follows."""

    service = "mail-egress"
    id: str


class GiveUpLetter(Request[LetterId], frozen=True, kw_only=True):
    """A kept letter expires now."""

    service = "mail-egress"
    id: str


class StoppedAddress(msgspec.Struct, frozen=True, kw_only=True):
    player: str
    address: str | None = None
    reason: StopReason
    time: datetime


class StoppedPage(msgspec.Struct, frozen=True, kw_only=True):
    """Pass `next` as `after` for the following page."""

    addresses: tuple[StoppedAddress, ...]
    next: int | None


class ListStopped(Request[StoppedPage], frozen=True, kw_only=True):
    service = "mail-egress"
    after: int = 0


class PurgeOutbox(Request[Erasure], frozen=True, kw_only=True):
    """One step of `ErasePlayer`: remove the player's letters from the Maildir."""

    service = "mail-egress"
    player: str
