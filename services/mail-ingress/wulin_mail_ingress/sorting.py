"""Decides what a piece of mail is: a letter, a request to stop, a stranger's, or a machine's."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable, Sequence

from wulin_eventlog.causes import Cause, caused_by
from wulin_letters import addresses, tokens
from wulin_letters.addresses import Recipient
from wulin_letters.notices import asks_to_stop
from wulin_letters.reading import Reading, check_size, knowing, read
from wulin_mail.lookups import current_cast
from wulin_mail_ingress.inboxes import Inboxes
from wulin_mail_ingress.postmaster import Postmaster
from wulin_runtime.link import Link
from wulin_runtime.tracing import span
from wulin_runtime.vault import Erased, Vault
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import HELLO_NAME, MAX_TEXT_CHARACTERS, STOP_NAME, Proof
from wulin_schemas.postmaster import POSTMASTER_NAMES
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.vault import Identity

MAX_RECIPIENTS = 100

_READERS = 2
# In a burst the others wait here, and not in the vault or on a counter, where they would time out.
_WRITERS = 16

SignatureCheck = Callable[[str, bytes], Awaitable[bool]]


class Sorter:
    """With no `signed_by`, verified mode is off and `From` is believed."""

    def __init__(
        self, link: Link, inboxes: Inboxes, domain: str, signed_by: SignatureCheck | None
    ) -> None:
        self.domain = domain
        self.postmaster = Postmaster(link, inboxes, domain)
        self._link = link
        self._inboxes = inboxes
        self._signed_by = signed_by
        self._vault = Vault(link.bus)
        self._readers = asyncio.Semaphore(_READERS)
        self._writers = asyncio.Semaphore(_WRITERS)

    async def recipient(self, address: str) -> Recipient:
        # RFC 5321 lets this one name come with no domain.
        if address.lower() == "postmaster":
            return Recipient("postmaster")
        recipient = addresses.recipient(address, self.domain)
        for_postmaster = recipient.name in POSTMASTER_NAMES or tokens.delivery_named(recipient.tag)
        if not for_postmaster and not await self._takes_letters(recipient.name):
            raise Refusal("unknown_character", "Nobody here has that name.", 404)
        return recipient

    async def take(self, raw: bytes, envelope_to: Sequence[str], null_sender: bool) -> None:
        """Returns once the log has whatever is to be kept. The raw mail goes no further."""
        if not self._link.nats.is_connected:
            raise Unavailable("log_unavailable", "The log cannot be reached.")
        recipients = [await self.recipient(address) for address in envelope_to]
        try:
            with caused_by(Cause.fresh()), span("take in a mail", "server"):
                if await self.postmaster.take(raw, recipients, null_sender):
                    return
                if others := [each for each in recipients if await self._takes_letters(each.name)]:
                    await self._sort(raw, await self._read(raw, null_sender), others)
        except Erased:
            raise Unavailable("being_erased", "This player was just erased. Try again.") from None

    async def _read(self, raw: bytes, null_sender: bool) -> Reading:
        try:
            async with self._readers:
                reading = await asyncio.to_thread(read, raw, null_sender)
            check_size(reading.letter, reading.script)
        except Refusal:
            await self._inboxes.drop("unreadable")
            raise
        return reading

    async def _read_again(self, reading: Reading, sent: Sequence[Reply]) -> Reading:
        async with self._readers:
            again = await asyncio.to_thread(knowing, reading, sent)
        # Quotes that are now kept in doubt must not turn a letter that fits into one that does not.
        return again if len(again.letter.text) <= MAX_TEXT_CHARACTERS else reading

    async def _sort(self, raw: bytes, reading: Reading, recipients: Sequence[Recipient]) -> None:
        sender = reading.sender
        known = await self._vault.find(sender) if sender else None
        characters = list(dict.fromkeys(r.name for r in recipients if r.name != STOP_NAME))
        # A client's unsubscribe button marks its mail automatic, and that must still work.
        if known and not characters and _holds_key(recipients, known):
            return await self._inboxes.stop(known.player, reading)
        if reading.automatic:
            return await self._inboxes.drop(reading.automatic)
        if sender is None:
            await self._inboxes.drop("no_sender")
            raise Refusal("no_sender", "The From header must hold exactly one address.")
        if await self._is_ours(sender):
            return await self._inboxes.drop("own_mail")
        proof = await self._proof(sender, raw, known, recipients)
        if proof and known and characters:
            sent = await self._inboxes.replies_quoted_by(known.player, reading.thread, characters)
            reading = await self._read_again(reading, sent)
        stops = not characters or asks_to_stop(reading.letter.text or reading.letter.subject)
        if stops and proof and known:
            await self._inboxes.stop(known.player, reading)
        elif stops:
            await self._inboxes.drop("unverified")
        else:
            async with self._writers:
                await self._pass_on(sender, known, reading, characters, proof)
        return None

    async def _pass_on(
        self,
        sender: str,
        known: Identity | None,
        reading: Reading,
        names: list[str],
        proof: Proof | None,
    ) -> None:
        """A world's own character may be called hello, and then gets those letters."""
        characters = names
        if HELLO_NAME in names and HELLO_NAME not in await current_cast(self._link.log):
            characters = [name for name in names if name != HELLO_NAME]
        if characters and proof:
            await self._inboxes.receive(sender, known, reading, characters, proof)
        elif characters:
            await self._inboxes.invite(sender, known, reading, characters[0])
        if characters != names and (proof or not characters):
            await self._inboxes.introduce(sender, known, reading, proof)

    async def _is_ours(self, sender: str) -> bool:
        if addresses.domain_of(sender) != self.domain:
            return False
        return await self._takes_letters(addresses.recipient(sender, self.domain).name)

    async def _takes_letters(self, name: str) -> bool:
        if name in POSTMASTER_NAMES:
            return False
        return name in (STOP_NAME, HELLO_NAME) or name in await current_cast(self._link.log)

    async def _proof(
        self, sender: str, raw: bytes, known: Identity | None, recipients: Sequence[Recipient]
    ) -> Proof | None:
        if known and _holds_key(recipients, known):
            return "reply_key"
        if self._signed_by is None:
            return "none"
        return "dkim" if await self._signed_by(sender, raw) else None


def _holds_key(recipients: Sequence[Recipient], player: Identity) -> bool:
    key = player.reply_key.encode()
    return any(hmac.compare_digest(recipient.tag.encode(), key) for recipient in recipients)
