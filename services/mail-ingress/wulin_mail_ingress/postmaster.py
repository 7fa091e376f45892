"""Mail that is not for a character: reports about our letters, and mail to the operator."""

import asyncio
import hmac
from collections.abc import Callable, Sequence
from contextlib import suppress
from email.utils import parseaddr
from typing import TypeVar

from prometheus_client import Counter

from wulin_eventlog.entities import Entities
from wulin_letters import postmaster, tokens
from wulin_letters.addresses import Recipient, canonical
from wulin_letters.reading import digest_of
from wulin_letters.reports import Report, may_hold_proof, read_report
from wulin_mail.lookups import identity_of
from wulin_mail_ingress.inboxes import Inboxes
from wulin_runtime.link import Link
from wulin_runtime.rates import Rate
from wulin_runtime.vault import Erased, Vault
from wulin_schemas.postmaster import (
    POSTMASTER,
    POSTMASTER_NAMES,
    ListPostmasterMail,
    PostmasterEntry,
    PostmasterMail,
    PostmasterMailReceived,
    PostmasterPage,
)
from wulin_schemas.problems import Refusal

T = TypeVar("T")

MAILS = Rate("mails to the postmaster", 120, 3600)
MAILS_FROM_ONE = Rate("mails to the postmaster from one sender", 20, 3600)

_PAGE_BYTES = 200_000

RECEIVED = Counter("wulin_postmaster_mails", "Mails to postmaster@ and abuse@")


class Postmaster:
    def __init__(self, link: Link, inboxes: Inboxes, domain: str) -> None:
        self._link = link
        self._inboxes = inboxes
        self._domain = domain
        self._vault = Vault(link.bus)
        self._mails = Entities(link.log, POSTMASTER, postmaster)
        self._reader = asyncio.Lock()

    async def take(self, raw: bytes, recipients: Sequence[Recipient], null_sender: bool) -> bool:
        """True if the mail is a report, which no character is to read."""
        tags = [each.tag for each in recipients if tokens.delivery_named(each.tag)]
        ours = [each.name for each in recipients if each.name in POSTMASTER_NAMES]
        report = None
        # Most mail is a letter, and need not be parsed twice.
        if tags or ours or may_hold_proof(raw):
            report = await self._read(lambda: read_report(raw, null_sender))
        if report and await self._act_on(report, tags):
            return True
        if ours:
            await self._keep(await self._read(lambda: postmaster.read_mail(raw, ours[0])))
        elif report:
            await self._inboxes.drop("bounce")
        return report is not None

    async def list_mail(self, request: ListPostmasterMail) -> PostmasterPage:
        entries, size_bytes = [], 0
        async for record in self._link.log.history(POSTMASTER.subject(), request.after):
            (event,) = POSTMASTER.events(record)
            with suppress(Erased):
                entry = PostmasterEntry(
                    sequence=record.sequence,
                    time=record.envelope.time,
                    player=event.content.player,
                    mail=await self._vault.decrypt(event.content, PostmasterMail),
                )
                entries.append(entry)
            size_bytes += len(record.raw)
            if size_bytes > _PAGE_BYTES:
                return PostmasterPage(entries=tuple(entries), next=record.sequence)
        return PostmasterPage(entries=tuple(entries), next=None)

    async def _read(self, reader: Callable[[], T]) -> T:
        try:
            async with self._reader:
                return await asyncio.to_thread(reader)
        except (ValueError, TypeError):
            # The email package lets these out of a garbled RFC 2231 parameter.
            raise Refusal("bad_mime", "A Content-Type is garbled.") from None

    async def _act_on(self, report: Report, envelope_tags: Sequence[str]) -> bool:
        """Only on proof that its author got the letter. Naming an address proves nothing."""
        for tag in filter(None, [*envelope_tags[:1], report.tag]):
            player = await identity_of(self._link, tokens.player_named(tag))
            if player and tokens.is_return_tag(tag, player):
                await self._inboxes.note_report(player.player, report, tokens.delivery_named(tag))
                return True
        # A letter from before there were tags, or one whose tag the report has left out.
        player = await self._vault.find(report.address) if report.address else None
        if player and hmac.compare_digest(
            (report.reply_key or "").encode(), player.reply_key.encode()
        ):
            await self._inboxes.note_report(player.player, report, None)
            return True
        return False

    async def _keep(self, mail: PostmasterMail) -> None:
        sender = canonical(parseaddr(mail.sender)[1]) or f"postmaster@{self._domain}"
        known = await self._vault.find(sender)
        if known:
            await self._link.rates.spend(MAILS_FROM_ONE, known.player)
        await self._link.rates.spend(MAILS, "all")
        player = (known or await self._vault.enrol(sender)).player
        received = PostmasterMailReceived(
            fingerprint=await self._vault.fingerprint(player, digest_of(mail)),
            content=await self._vault.encrypt(player, mail),
        )
        RECEIVED.inc(len((await self._mails.execute(player, received)).events))
