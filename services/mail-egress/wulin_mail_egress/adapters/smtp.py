"""Sends through a relay at a bounded rate, and says what each refusal means for the letter."""

import asyncio
import logging
import re
import time

import aiosmtplib

from wulin_letters import refusals
from wulin_letters.composing import Outgoing, compose
from wulin_letters.refusals import About, Stage
from wulin_mail.relay import Relay
from wulin_mail.signing import Signer
from wulin_mail_egress.adapters.outage import Outage
from wulin_runtime.alarms import Alarms
from wulin_runtime.rates import Rate, Rates
from wulin_schemas.delivery import DeliveryEvent, LetterSent, SendingDeferred, SendingFailed

_STAGES: dict[type[Exception], Stage] = {
    aiosmtplib.SMTPSenderRefused: "sender",
    aiosmtplib.SMTPRecipientRefused: "recipient",
    aiosmtplib.SMTPDataError: "data",
}
_MAX_WORDS_LENGTH = 300

logger = logging.getLogger(__name__)


class RelaySender:
    def __init__(
        self,
        relay: Relay,
        rates: Rates,
        letters_per_s: int,
        outage: Outage | None = None,
        signer: Signer | None = None,
    ) -> None:
        self._relay = relay
        self._rates = rates
        self._rate = Rate("letters to the relay", letters_per_s, 1)
        self._outage = outage or Outage(Alarms(), first_pause_s=0)
        self._signer = signer

    async def send(self, letter: Outgoing) -> DeliveryEvent:
        if kept := self._outage.keeps_back(letter):
            return kept
        await self._wait_for_turn()
        try:
            await self._submit(letter)
        except aiosmtplib.SMTPRecipientsRefused as refused:
            return self._refused(letter, refused.recipients[0])
        except (aiosmtplib.SMTPException, OSError) as error:
            return self._refused(letter, error)
        self._outage.accepted(letter)
        return LetterSent(player=letter.to.player, message_id=letter.message_id, by="relay")

    async def _submit(self, letter: Outgoing) -> None:
        address, raw = letter.to.address, compose(letter)
        if self._signer:
            raw = await asyncio.to_thread(self._signer.signed, raw)
        options = [] if address.isascii() else ["SMTPUTF8"]
        async with self._relay.session() as client:
            await client.sendmail(letter.return_path, address, raw, mail_options=options)

    def _refused(self, letter: Outgoing, error: Exception) -> SendingDeferred | SendingFailed:
        player, about = letter.to.player, _about(error)
        code = error.code if isinstance(error, aiosmtplib.SMTPResponseException) else None
        # Not its message, which may quote the address.
        logger.warning(
            "the relay did not take a letter: %s, code %s (%s)", type(error).__name__, code, about
        )
        if about == "unclear" and self._outage.singles_out(letter):
            about = "letter"
        elif about in ("address", "letter") and self._outage.fails_everyone(letter):
            about = "unclear"
        if about == "address" or about == "letter":
            self._outage.failed(letter)
            return SendingFailed(
                player=player, reason="rejected", smtp_code=code, bad_address=about == "address"
            )
        if about == "mailbox":
            return SendingDeferred(player=player, smtp_code=code)
        deferred = SendingDeferred(player=player, smtp_code=code, about=about)
        self._outage.deferred(letter, deferred, _words(error, letter.to.address))
        return deferred

    async def _wait_for_turn(self) -> None:
        while await self._rates.add(self._rate, "all", 1, within_limit=True) > self._rate.most:
            await asyncio.sleep(1 - time.time() % 1)


def _about(error: Exception) -> About:
    if isinstance(error, aiosmtplib.SMTPResponseException):
        return refusals.about(_STAGES.get(type(error), "session"), error.code, error.message)
    if isinstance(error, aiosmtplib.SMTPNotSupported):
        return "letter"  # Its address needs SMTPUTF8.
    # What is not the network's fault is a setting's, such as a relay that offers no STARTTLS.
    return "later" if isinstance(error, OSError) else "account"


def _words(error: Exception, address: str) -> str:
    """The relay's own words for the operator, without any that could name the player."""
    text = " ".join(map(str, error.args[:2]))
    local, domain = map(re.escape, address.split("@"))
    personal = re.compile(rf"@|(?<!\w)(?:{local}|{domain})(?!\w)", re.I)
    words = ("..." if personal.search(word) else word for word in text.split())
    return ascii(" ".join(words)[:_MAX_WORDS_LENGTH])
