"""Everything that is written to inboxes, however it came in."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from wulin_eventlog.entities import Entities
from wulin_letters import inbox
from wulin_letters.addresses import mailbox_bucket
from wulin_letters.notices import mail_notices
from wulin_letters.reading import Reading, check_size, digest_of
from wulin_letters.reports import Report
from wulin_mail.index import LetterIndex
from wulin_mail.lookups import current_cast
from wulin_mail_ingress.earlier import EarlierLetters
from wulin_runtime.rates import Rate
from wulin_runtime.service import Service
from wulin_runtime.vault import Vault
from wulin_schemas.delivery import PurgeOutbox, Reply
from wulin_schemas.envelope import Record
from wulin_schemas.inbox import (
    HELLO_NAME,
    INBOX,
    NOBODY,
    DropReason,
    ErasePlayer,
    InboxEvent,
    Letter,
    LetterReceived,
    PlayerErased,
    Posted,
    PostLetter,
    Proof,
    Resumed,
    ResumeMailTo,
    StopMailTo,
    StopReason,
    Thread,
)
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.vault import DestroyKey, Erasure, Identity
from wulin_story.understanding import understood

_HOUR_S = 3600
LETTERS = Rate("letters from one sender", 120, _HOUR_S)
NEW_PLAYERS = Rate("new players by mail", 1000, _HOUR_S)
INVITATIONS = Rate("invitations", 200, _HOUR_S)
MAILBOX_INVITATIONS = Rate("invitations to one mailbox", 3, 24 * _HOUR_S)
INTRODUCTIONS = Rate("answers of hello@", 1000, _HOUR_S)
MAILBOX_INTRODUCTIONS = Rate("answers of hello@ to one mailbox", 10, 24 * _HOUR_S)
REPORTS = Rate("bounces and complaints for one player", 240, _HOUR_S)
DROP_RECORDS = Rate("records of dropped mail", 60, _HOUR_S)


class Inboxes:
    def __init__(self, link: Service) -> None:
        self._link = link
        self._vault = Vault(link.bus)
        self._inboxes = Entities(link.log, INBOX, inbox)
        self._index = LetterIndex(link)
        self._before = EarlierLetters(self._index, self._vault)

    async def receive(
        self,
        sender: str,
        known: Identity | None,
        reading: Reading,
        characters: Sequence[str],
        proof: Proof,
    ) -> None:
        """One mail is a letter to each of the characters."""
        if known is None:
            await self._link.rates.spend(NEW_PLAYERS, "all")
        player = (known or await self._vault.enrol(sender)).player
        script, thread = reading.script, reading.thread
        for character in characters:
            digest = digest_of("letter", character, reading.digest)
            fingerprint = await self._vault.fingerprint(player, digest)
            if not await self._earlier(player, fingerprint):
                letter = await self._before.understand(
                    player, character, reading.letter, thread, reading.body
                )
                await self._record(player, fingerprint, character, proof, letter, script, thread)

    async def replies_quoted_by(
        self, player: str, thread: Thread, characters: Sequence[str]
    ) -> list[Reply]:
        return await self._before.replies_quoted_by(player, thread, characters)

    async def post(self, request: PostLetter) -> Posted:
        character = request.character.strip().lower().partition("@")[0]
        if character not in (cast := await current_cast(self._link.log)):
            detail = f"Nobody here has that name. There are: {', '.join(cast)}."
            raise Refusal("unknown_character", detail, 404)
        check_size(request.letter, request.script)
        identity = await self._vault.enrol(request.address)
        player, letter = identity.player, request.letter
        fingerprint = await self._vault.fingerprint(player, digest_of(request.idempotency_key))
        event = await self._earlier(player, fingerprint)
        if event is None:
            thread = Thread(subject=letter.subject) if "@" in identity.address else None
            meant = await self._before.understand(player, character, letter, None, "")
            event = await self._record(
                player, fingerprint, character, "token", meant, request.script, thread
            )
        assert isinstance(event, LetterReceived)
        script = await self._vault.decrypt(event.script, str) if event.script else None
        stored = await self._vault.decrypt(event.content, Letter)
        as_posted = replace(stored, language=letter.language, choice=letter.choice)
        if (event.character, as_posted, script) != (character, letter, request.script):
            raise Refusal("idempotency_key_reused", "That key was used for another letter.")
        return Posted(player=player, number=event.number)

    async def invite(
        self, sender: str, known: Identity | None, reading: Reading, character: str
    ) -> None:
        await self._answer_unread(sender, known, reading, character)

    async def introduce(
        self, sender: str, known: Identity | None, reading: Reading, proof: Proof | None
    ) -> None:
        """Answers a letter to hello@ with what the story is."""
        await self._answer_unread(
            sender, known, reading, HELLO_NAME, introduction=True, proven=proof is not None
        )

    async def _answer_unread(
        self,
        sender: str,
        known: Identity | None,
        reading: Reading,
        name: str,
        *,
        introduction: bool = False,
        proven: bool = False,
    ) -> None:
        """Anyone can forge a sender, so none of the letter's words go into the answer."""
        now_s = int(time.time())
        digest = digest_of("introduction" if introduction else "invitation", reading.digest)
        if known:
            state = await self._inboxes.load(known.player)
            if not state.may_invite(now_s, introduction=introduction, proven=proven):
                return await self.drop("too_many_letters" if proven else "unverified")
            if await self._earlier(
                known.player, await self._vault.fingerprint(known.player, digest)
            ):
                return None if proven else await self.drop("unverified")
        per_mailbox = MAILBOX_INTRODUCTIONS if proven else MAILBOX_INVITATIONS
        await self._link.rates.spend(per_mailbox, mailbox_bucket(sender))
        await self._link.rates.spend(INTRODUCTIONS if proven else INVITATIONS, "all")
        player = (known or await self._vault.enrol(sender)).player
        language = understood(reading.letter).language
        subject = "" if introduction else mail_notices(language).invitation_subject
        thread = Thread(subject=subject, message_id=reading.thread.message_id, language=language)
        command = inbox.Invite(
            character=name,
            fingerprint=await self._vault.fingerprint(player, digest),
            now_s=now_s,
            thread=await self._vault.encrypt(player, thread),
            introduction=introduction,
            proven=proven,
        )
        await self._inboxes.execute(player, command)
        return None

    async def stop(self, player: str, reading: Reading) -> None:
        await self._stop(player, "asked", reading.digest)

    async def stop_on_request(self, request: StopMailTo) -> None:
        await self._stop(request.player, request.reason, request.idempotency_key)

    async def resume(self, request: ResumeMailTo) -> Resumed:
        known = await self._vault.find(request.address)
        if known is None:
            raise Refusal("unknown_player", "No player has this address.", 404)
        decision = await self._inboxes.execute(known.player, inbox.ResumeMail())
        return Resumed(player=known.player, was_stopped=bool(decision.events))

    async def note_report(self, player: str, report: Report, delivery: str | None) -> None:
        """The report has proved that it is about a letter to this player."""
        await self._link.rates.spend(REPORTS, player)
        if report.finding == "complaint":
            return await self._stop(player, "complaint", report.digest)
        if report.finding == "hard_bounce":
            await self._stop(player, "bounce", report.digest)
        dropped = inbox.DropMail(reason="bounce", bounced=delivery, smtp_code=report.smtp_code)
        await self._inboxes.execute(NOBODY, dropped)
        return None

    async def drop(self, reason: DropReason) -> None:
        total = await self._link.rates.add(DROP_RECORDS, reason, 1, within_limit=True)
        if total <= DROP_RECORDS.most:
            await self._inboxes.execute(NOBODY, inbox.DropMail(reason=reason))

    async def erase(self, request: ErasePlayer) -> Erasure:
        """The log comes first, so that `finish_erasure` completes what a crash cuts short."""
        if await self._inboxes.load(request.player) == inbox.initial():
            await self._check_enrolled(request.player)
        await self._inboxes.execute(request.player, inbox.Erase())
        try:
            await self._link.bus.ask(DestroyKey(player=request.player))
            return await self._link.bus.ask(PurgeOutbox(player=request.player))
        except Unavailable as error:
            detail = f"{error} The erasure is in the log, and completes when it is back."
            raise Unavailable("erasure_pending", detail) from None

    async def finish_erasure(self, record: Record, event: InboxEvent) -> None:
        if isinstance(event, PlayerErased):
            await self._link.bus.ask(DestroyKey(player=record.envelope.entity))

    async def _stop(self, player: str, reason: StopReason, cause: bytes | str) -> None:
        """A late copy of the cause does not undo the letter that has since lifted the stop."""
        fingerprint = await self._vault.fingerprint(player, digest_of("stop", cause))
        if not await self._earlier(player, fingerprint):
            command = inbox.StopMail(fingerprint=fingerprint, reason=reason)
            await self._inboxes.execute(player, command)

    async def _check_enrolled(self, player: str) -> None:
        """A player whose first letter was never logged has a key all the same."""
        try:
            await self._vault.identify(player)
        except Unavailable as error:
            if error.code != "key_missing":
                raise
            raise Refusal("unknown_player", "There is no such player.", 404) from None

    async def _record(
        self,
        player: str,
        fingerprint: str,
        character: str,
        proof: Proof,
        letter: Letter,
        script: str | None,
        thread: Thread | None,
    ) -> InboxEvent | None:
        """The event that holds the letter, even if another copy of it got there first."""
        try:
            await self._link.rates.spend(LETTERS, player)
        except Refusal as refusal:
            if refusal.code == "rate_limited":
                await self.drop("too_many_letters")
            raise
        command = inbox.ReceiveLetter(
            character=character,
            fingerprint=fingerprint,
            proof=proof,
            content=await self._vault.encrypt(player, letter),
            script=None if script is None else await self._vault.encrypt(player, script),
            thread=None if thread is None else await self._vault.encrypt(player, thread),
        )
        events = (await self._inboxes.execute(player, command)).events
        return events[0] if events else await self._earlier(player, fingerprint)

    async def _earlier(self, player: str, fingerprint: str) -> InboxEvent | None:
        if not (await self._inboxes.load(player)).may_have_seen(fingerprint):
            return None
        return await self._index.by_fingerprint(player, fingerprint)
