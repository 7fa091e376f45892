"""mail-egress: mails the characters' replies, and shows players their own correspondence."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import msgspec

from wulin_mail.relay import Relay, RelaySettings
from wulin_mail.signing import signer_of
from wulin_mail_egress.adapters.maildir import Maildir
from wulin_mail_egress.adapters.outage import Outage
from wulin_mail_egress.adapters.smtp import RelaySender
from wulin_mail_egress.correspondence import CorrespondenceReader
from wulin_mail_egress.resending import Resender
from wulin_mail_egress.sending import Mailer, Send
from wulin_mail_egress.undelivered import list_stopped, list_undelivered
from wulin_runtime.service import Service
from wulin_schemas.delivery import (
    DELIVERY,
    GetCorrespondence,
    GiveUpLetter,
    ListReplies,
    ListStopped,
    ListUndelivered,
    PurgeOutbox,
    ResendLetter,
)
from wulin_schemas.inbox import INBOX
from wulin_schemas.player import PLAYER

_LETTERS_AT_ONCE = 8


class Settings(RelaySettings, frozen=True, kw_only=True):
    outbox: str | None = None
    """The Maildir for replies when there is no relay. The default is `outbox` in WULIN_DATA_DIR."""
    relay_letters_per_s: Annotated[int, msgspec.Meta(ge=1)] = 10
    """The send rate of all replicas together."""
    public_url: str = ""
    """The gateway's address as its users see it, for links."""


async def wire(service: Service) -> None:
    settings = service.settings(Settings)
    outbox = Maildir(Path(settings.outbox or Path(service.common.data_dir, "outbox")))
    send: Send = outbox.send
    if settings.relay_url:
        outage = Outage(service.alarms, service.common.retry_s)
        per_s, signer = settings.relay_letters_per_s, signer_of(settings)
        send = RelaySender(Relay(settings), service.rates, per_s, outage, signer).send
    else:
        outbox.create()
    public_url = quote(settings.public_url.rstrip("/"), safe=":/%[]")
    mailer = Mailer(service, settings.domain, send, outbox, public_url)
    resender = Resender(service.log)
    archive = CorrespondenceReader(service)

    service.react("replies", PLAYER, mailer.mail_reply, concurrency=_LETTERS_AT_ONCE)
    service.react("invitations", INBOX, mailer.mail_invitation, concurrency=2)
    service.react("resends", DELIVERY, mailer.mail_again, concurrency=2)
    service.react("bounces", INBOX, resender.record_bounce)
    if outbox.exists():
        service.run(mailer.follow_erasures)
    service.answer(ListUndelivered, mailer.undelivered.query(list_undelivered))
    service.answer(ListStopped, mailer.undelivered.query(list_stopped))
    service.answer(ResendLetter, resender.resend)
    service.answer(GiveUpLetter, resender.give_up)
    service.answer(PurgeOutbox, mailer.purge)
    service.answer(ListReplies, archive.list_replies)
    service.answer(GetCorrespondence, archive.latest)
