"""Sends through a relay at a bounded rate, and tells passing failures from final ones."""

import asyncio
import logging
import time

import aiosmtplib

from wulin_letters.composing import Outgoing, compose
from wulin_mail.relay import Relay
from wulin_runtime.rates import Rate, Rates
from wulin_schemas.delivery import DeliveryEvent, LetterSent, SendingDeferred, SendingFailed

_NEEDS_LOGIN = (530, 535)

logger = logging.getLogger(__name__)


class RelaySender:
    def __init__(self, relay: Relay, rates: Rates, letters_per_s: int) -> None:
        self._relay = relay
        self._rates = rates
        self._rate = Rate("letters to the relay", letters_per_s, 1)

    async def send(self, letter: Outgoing) -> DeliveryEvent:
        player, address = letter.to.player, letter.to.address
        await self._wait_for_turn()
        try:
            async with self._relay.session() as client:
                if client.is_ehlo_or_helo_needed:
                    await client.ehlo()
                if not address.isascii() and not client.supports_extension("smtputf8"):
                    return SendingFailed(player=player, reason="rejected", smtp_code=None)
                options = [] if address.isascii() else ["SMTPUTF8"]
                await client.sendmail(letter.sender, address, compose(letter), mail_options=options)
        except (aiosmtplib.SMTPException, OSError) as error:
            return _failure(player, error)
        return LetterSent(player=player, message_id=letter.message_id, by="relay")

    async def _wait_for_turn(self) -> None:
        while await self._rates.add(self._rate, "all", 1, within_limit=True) > self._rate.most:
            await asyncio.sleep(1 - time.time() % 1)


def _failure(player: str, error: Exception) -> SendingDeferred | SendingFailed:
    if isinstance(error, aiosmtplib.SMTPRecipientsRefused):
        error = error.recipients[0]
    code = error.code if isinstance(error, aiosmtplib.SMTPResponseException) else None
    # Not its message, which may quote the address.
    logger.warning("the relay did not take a letter: %s, code %s", type(error).__name__, code)
    # A refused login or sender is the operator's to mend, and the letter waits for that.
    about_letter = isinstance(error, aiosmtplib.SMTPRecipientRefused | aiosmtplib.SMTPDataError)
    if about_letter and code and code >= 500 and code not in _NEEDS_LOGIN:
        return SendingFailed(player=player, reason="rejected", smtp_code=code)
    return SendingDeferred(player=player, smtp_code=code)
