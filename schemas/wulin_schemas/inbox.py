"""A player's inbox: what they wrote to the characters, in order. Its id is the player's."""

from typing import Literal

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.requests import Request
from wulin_schemas.vault import Encrypted, Erasure

STOP_NAME = "stop"
"""The local part that ends a correspondence. No character may have it."""

HELLO_NAME = "hello"
"""The local part that answers with what the story is, unless a character has it."""

NOBODY = "nobody"
"""The inbox that records mail from no known player."""

MAX_TEXT_CHARACTERS = 20_000
MAX_SCRIPT_BYTES = 64 * 1024

Proof = Literal["dkim", "reply_key", "token", "none"]
DropReason = Literal[
    "bounce", "auto_reply", "own_mail", "no_sender", "unreadable", "unverified", "too_many_letters"
]
StopReason = Literal["asked", "bounce", "complaint"]


class Addressee(msgspec.Struct, frozen=True, kw_only=True):
    """A character who takes letters. `key` is the local part of their address, in lower case."""

    key: str
    name: str
    about: str = ""


class Letter(msgspec.Struct, frozen=True, kw_only=True):
    """What a player newly wrote. The text is empty if they sent only a subject or a file."""

    text: str
    subject: str = ""
    sender_name: str = ""
    language: str = ""
    """The one to answer in. Empty if no letter of the player's has shown one."""
    choice: str = ""
    """The words of the choice that the text picks by its number."""


class Thread(msgspec.Struct, frozen=True, kw_only=True):
    """What a reply needs in order to land under the letter in the player's mail client."""

    subject: str = ""
    message_id: str | None = None
    references: tuple[str, ...] = ()
    language: str = ""
    """Only an invitation's thread has one. A `Reply` has its own."""


class LetterReceived(Event, frozen=True, kw_only=True):
    """One letter to one character. Numbers count from 1 in each inbox, with no gaps.

    `content` is a `Letter`, `script` the text of a `.js` attachment, and `thread` a `Thread`.
    A letter that came by the API has no thread, and its answer is not mailed.
    """

    number: int
    character: str
    fingerprint: str
    proof: Proof
    content: Encrypted
    script: Encrypted | None = None
    thread: Encrypted | None = None


class InvitationIssued(Event, frozen=True, kw_only=True):
    """An unverified letter was set aside, and its supposed sender is to be sent a reply key.

    With `introduction`, the letter was to hello@, and the answer tells what the story is.
    """

    number: int
    character: str
    fingerprint: str
    issued_at_s: int
    thread: Encrypted
    introduction: bool = False


class MailDropped(Event, frozen=True, kw_only=True):
    """Mail that no character will read. Nothing of it is kept.

    `bounced` is the delivery that it proves to have failed, with the code that it gives.
    """

    reason: DropReason
    bounced: str | None = None
    smtp_code: int | None = None


class MailStopped(Event, frozen=True, kw_only=True):
    """The player is to get no more mail. If they asked for this, their next letter lifts it."""

    fingerprint: str
    reason: StopReason = "asked"


class MailResumed(Event, frozen=True, kw_only=True):
    """A stop is lifted: by the operator, or after a bounce or a complaint by a proven letter."""

    by: Literal["operator", "letter"]


class PlayerErased(Event, frozen=True, kw_only=True):
    """The player's key is to be destroyed. The same address starts afresh as a new player."""


InboxEvent = (
    LetterReceived | InvitationIssued | MailDropped | MailStopped | MailResumed | PlayerErased
)
INBOX = Kind[InboxEvent]("inbox", InboxEvent, writer="mail-ingress")


class Posted(msgspec.Struct, frozen=True, kw_only=True):
    player: str
    number: int


class PostLetter(Request[Posted], frozen=True, kw_only=True):
    """A letter from someone whom the gateway has already authenticated.

    `address` is `fighter:ID`, or a mail address if the answer is also to be mailed.
    """

    service = "mail-ingress"
    address: str
    character: str
    letter: Letter
    idempotency_key: str
    script: str | None = None


class ListAddressees(Request[tuple[Addressee, ...]], frozen=True, kw_only=True):
    service = "mail-ingress"
    language: str = ""
    """The default is the world's own."""


class StopMailTo(Request[None], frozen=True, kw_only=True):
    """The asker has checked the reason. A repeat with the same key has no effect."""

    service = "mail-ingress"
    player: str
    reason: StopReason
    idempotency_key: str


class Resumed(msgspec.Struct, frozen=True, kw_only=True):
    player: str
    was_stopped: bool


class ResumeMailTo(Request[Resumed], frozen=True, kw_only=True):
    service = "mail-ingress"
    address: str


class ErasePlayer(Request[Erasure], frozen=True, kw_only=True):
    """Answered once the key is destroyed and the Maildir holds nothing for the player."""

    service = "mail-ingress"
    timeout_s = 30
    player: str
