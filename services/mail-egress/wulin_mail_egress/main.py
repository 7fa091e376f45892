"""mail-egress: mails the characters' replies, and shows players their own correspondence."""

from pathlib import Path
from typing import Annotated

import msgspec

from wulin_mail.relay import Relay, RelaySettings
from wulin_mail_egress.adapters.maildir import Maildir
from wulin_mail_egress.adapters.smtp import RelaySender
from wulin_mail_egress.correspondence import Archive
from wulin_mail_egress.sending import Courier, Send
from wulin_runtime.service import Service
from wulin_schemas.delivery import GetCorrespondence, ListReplies, PurgeOutbox
from wulin_schemas.inbox import INBOX
from wulin_schemas.player import PLAYER

_LETTERS_AT_ONCE = 8


class Settings(RelaySettings, frozen=True, kw_only=True):
    outbox: str | None = None
    """The default is `outbox` in WULIN_DATA_DIR."""
    relay_letters_per_s: Annotated[int, msgspec.Meta(ge=1)] = 10


async def wire(service: Service) -> None:
    settings = service.settings(Settings)
    outbox = Maildir(Path(settings.outbox or Path(service.common.data_dir, "outbox")))
    send: Send = outbox.send
    if settings.relay_url:
        send = RelaySender(Relay(settings), service.rates, settings.relay_letters_per_s).send
    else:
        outbox.create()
    courier = Courier(service, settings.domain, send, outbox)
    archive = Archive(service)

    service.react("replies", PLAYER, courier.mail_reply, concurrency=_LETTERS_AT_ONCE)
    service.react("invitations", INBOX, courier.mail_invitation, concurrency=2)
    if outbox.exists():
        service.run(courier.follow_erasures)
    service.answer(PurgeOutbox, courier.purge)
    service.answer(ListReplies, archive.list_replies)
    service.answer(GetCorrespondence, archive.latest)
