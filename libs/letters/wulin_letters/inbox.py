"""The inbox entity: numbers a player's letters, and lets each have one effect."""

from collections.abc import Iterator, Sequence
from typing import assert_never

import msgspec
from msgspec.structs import replace

from wulin_schemas.ids import content_hash
from wulin_schemas.inbox import (
    DropReason,
    InboxEvent,
    InvitationIssued,
    LetterReceived,
    MailDropped,
    MailResumed,
    MailStopped,
    PlayerErased,
    Proof,
    StopReason,
)
from wulin_schemas.problems import Unavailable
from wulin_schemas.vault import Encrypted

INVITATION_INTERVAL_S = 24 * 60 * 60
MAX_BOUNCES = 3
"""An address can send and yet take no mail, and a relay closes an account that bounces often."""
REMEMBERED_FINGERPRINTS = 128
# With 5,000 letters in the filter, one new letter in 200 is looked up in vain.
_FILTER_BYTES = 8192
_BITS_PER_FINGERPRINT = 4


class Inbox(msgspec.Struct, frozen=True, kw_only=True):
    """`recent` settles races between copies of a letter. Older ones are looked up in the log."""

    letters: int = 0
    invitations: int = 0
    invited_at_s: int | None = None
    introduced_at_s: int | None = None
    recent: tuple[str, ...] = ()
    older: bytes = b""
    """A Bloom filter of those that have left `recent`, which spares a new letter the look-up."""
    stopped: bool = False
    stop_reason: StopReason = "asked"
    bounces: int = 0
    """Stops for a hard bounce since the operator last lifted one."""
    erased: bool = False

    def may_have_seen(self, fingerprint: str) -> bool:
        in_filter = (self.older[byte] & bit for byte, bit in _filter_bits(fingerprint))
        return fingerprint in self.recent or (bool(self.older) and all(in_filter))

    def may_invite(self, now_s: int, *, introduction: bool = False, proven: bool = False) -> bool:
        """An introduction does not use up the day's invitation, which may well be needed next."""
        if self.stopped or self.erased:
            return False
        last_s = self.introduced_at_s if introduction else self.invited_at_s
        return proven or last_s is None or now_s - last_s >= INVITATION_INTERVAL_S


class ReceiveLetter(msgspec.Struct, frozen=True, kw_only=True):
    character: str
    fingerprint: str
    proof: Proof
    content: Encrypted
    script: Encrypted | None = None
    thread: Encrypted | None = None


class Invite(msgspec.Struct, frozen=True, kw_only=True):
    character: str
    fingerprint: str
    now_s: int
    thread: Encrypted
    introduction: bool = False
    proven: bool = False
    """The sender is known to have written, so the answer reaches nobody who did not ask."""


class DropMail(msgspec.Struct, frozen=True, kw_only=True):
    reason: DropReason
    bounced: str | None = None
    smtp_code: int | None = None


class StopMail(msgspec.Struct, frozen=True, kw_only=True):
    fingerprint: str
    reason: StopReason = "asked"


class ResumeMail(msgspec.Struct, frozen=True):
    pass


class Erase(msgspec.Struct, frozen=True):
    pass


Command = ReceiveLetter | Invite | DropMail | StopMail | ResumeMail | Erase


def initial() -> Inbox:
    return Inbox()


def decide(command: Command, state: Inbox) -> Sequence[InboxEvent]:
    match command:
        case ReceiveLetter() if state.erased:
            raise Unavailable("being_erased", "This player is being erased. Write again shortly.")
        case _ if state.erased:
            return []
        case ReceiveLetter() | Invite() | StopMail() if command.fingerprint in state.recent:
            return []
        case ReceiveLetter():
            letter = LetterReceived(number=state.letters + 1, **msgspec.structs.asdict(command))
            return [letter, MailResumed(by="letter")] if _resumes(letter, state) else [letter]
        case Invite(now_s=now_s, introduction=introduction, proven=proven):
            allowed = state.may_invite(now_s, introduction=introduction, proven=proven)
            return [_invitation(command, state)] if allowed else []
        case DropMail():
            return [MailDropped(**msgspec.structs.asdict(command))]
        case StopMail():
            return [] if state.stopped else [MailStopped(**msgspec.structs.asdict(command))]
        case ResumeMail():
            return [MailResumed(by="operator")] if state.stopped else []
        case Erase():
            return [PlayerErased()]
        case _:
            assert_never(command)


def evolve(state: Inbox, event: InboxEvent) -> Inbox:
    if fingerprint := fingerprint_of(event):
        state = _remember(state, fingerprint)
    match event:
        case LetterReceived():
            stopped = state.stopped and state.stop_reason != "asked"
            return replace(state, letters=event.number, stopped=stopped)
        case InvitationIssued(introduction=True):
            return replace(state, invitations=event.number, introduced_at_s=event.issued_at_s)
        case InvitationIssued():
            return replace(state, invitations=event.number, invited_at_s=event.issued_at_s)
        case MailStopped():
            bounces = state.bounces + (event.reason == "bounce")
            return replace(state, stopped=True, stop_reason=event.reason, bounces=bounces)
        case MailResumed():
            bounces = 0 if event.by == "operator" else state.bounces
            return replace(state, stopped=False, bounces=bounces)
        case PlayerErased():
            return replace(state, erased=True)
        case MailDropped():
            return state
        case _:
            assert_never(event)


def fingerprint_of(event: InboxEvent) -> str | None:
    return (
        None if isinstance(event, MailDropped | MailResumed | PlayerErased) else event.fingerprint
    )


def _resumes(letter: LetterReceived, state: Inbox) -> bool:
    """A bare `From` does not show that the mailbox is back, or that its owner wants our mail."""
    if not state.stopped or state.stop_reason == "asked":
        return False
    return letter.proof in ("dkim", "reply_key") and state.bounces < MAX_BOUNCES


def _remember(state: Inbox, fingerprint: str) -> Inbox:
    recent = (*state.recent, fingerprint)
    if len(recent) <= REMEMBERED_FINGERPRINTS:
        return replace(state, recent=recent)
    older = bytearray(state.older or _FILTER_BYTES)
    for byte, bit in _filter_bits(recent[0]):
        older[byte] |= bit
    return replace(state, recent=recent[1:], older=bytes(older))


def _filter_bits(fingerprint: str) -> Iterator[tuple[int, int]]:
    digest = int(content_hash(fingerprint.encode()), 16)
    for _ in range(_BITS_PER_FINGERPRINT):
        digest, place = divmod(digest, 8 * _FILTER_BYTES)
        yield place // 8, 1 << place % 8


def _invitation(command: Invite, state: Inbox) -> InvitationIssued:
    return InvitationIssued(
        number=state.invitations + 1,
        character=command.character,
        fingerprint=command.fingerprint,
        issued_at_s=command.now_s,
        thread=command.thread,
        introduction=command.introduction,
    )
