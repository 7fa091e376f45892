"""Mail to `postmaster@` and `abuse@`, which the operator reads and no character does."""

from datetime import datetime

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.requests import Request
from wulin_schemas.vault import Encrypted

POSTMASTER_NAMES = ("postmaster", "abuse")


class PostmasterMail(msgspec.Struct, frozen=True, kw_only=True):
    """`sender` is what the mail claims. `text` includes any mail that is attached to it."""

    to: str
    sender: str
    subject: str
    text: str


class PostmasterMailReceived(Event, frozen=True, kw_only=True):
    """`content` is a `PostmasterMail`. The entity and the key are its sender's, as a player's."""

    fingerprint: str
    content: Encrypted


POSTMASTER = Kind[PostmasterMailReceived](
    "postmaster", PostmasterMailReceived, writer="mail-ingress"
)


class PostmasterEntry(msgspec.Struct, frozen=True, kw_only=True):
    """Erasing `player` erases this mail too."""

    sequence: int
    time: datetime
    player: str
    mail: PostmasterMail


class PostmasterPage(msgspec.Struct, frozen=True, kw_only=True):
    """Pass `next` as `after` for the following page."""

    entries: tuple[PostmasterEntry, ...]
    next: int | None


class ListPostmasterMail(Request[PostmasterPage], frozen=True, kw_only=True):
    service = "mail-ingress"
    after: int = 0
