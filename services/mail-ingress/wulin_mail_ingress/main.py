"""mail-ingress: takes letters in by SMTP, by webhook and from the gateway."""

from typing import Annotated

import msgspec

from wulin_mail.lookups import current_cast
from wulin_mail.settings import MailSettings, is_loopback
from wulin_mail_ingress.adapters.signatures import Signatures
from wulin_mail_ingress.adapters.smtp import smtp_server, starttls_context
from wulin_mail_ingress.inboxes import Inboxes
from wulin_mail_ingress.sorting import Sorter
from wulin_runtime.http import serving
from wulin_runtime.service import Service
from wulin_runtime.settings import Port
from wulin_schemas.inbox import (
    INBOX,
    Addressee,
    ErasePlayer,
    ListAddressees,
    PostLetter,
    ResumeMailTo,
    StopMailTo,
)
from wulin_schemas.postmaster import ListPostmasterMail


class Settings(MailSettings, frozen=True, kw_only=True):
    smtp_host: str | None = None
    """Where SMTP listens. The default is WULIN_HOST."""
    smtp_port: Port = 2525
    """For letters that come in."""
    smtp_cert_file: str | None = None
    """A certificate in PEM, read at the start. It turns STARTTLS on."""
    smtp_key_file: str | None = None
    """That certificate's key. It is a secret."""
    webhook_token: Annotated[str, msgspec.Meta(min_length=16)] | None = None
    """A secret of 16 characters or more. `POST /mail` is open only when this is set."""
    webhook_port: Port = 8025
    """For `POST /mail`."""
    verify_senders: bool | None = None
    """Ask for DKIM or a reply key. The default is on, unless only this machine can reach us."""


async def wire(service: Service) -> None:
    settings = service.settings(Settings)
    smtp_host = settings.smtp_host or service.common.host
    verify = settings.verify_senders
    if verify is None:
        # A webhook is public even on loopback, since a proxy stands in front of it.
        verify = not is_loopback(smtp_host) or settings.webhook_token is not None
    inboxes = Inboxes(service)
    signed_by = Signatures(settings).vouch_for if verify else None
    sorter = Sorter(service, inboxes, settings.domain, signed_by)

    async def list_addressees(request: ListAddressees) -> list[Addressee]:
        return list((await current_cast(service.log, request.language)).values())

    service.answer(ListAddressees, list_addressees)
    service.answer(PostLetter, inboxes.post)
    service.answer(StopMailTo, inboxes.stop_on_request)
    service.answer(ResumeMailTo, inboxes.resume)
    service.answer(ListPostmasterMail, sorter.postmaster.list_mail)
    service.answer(ErasePlayer, inboxes.erase)
    service.react("erase", INBOX, inboxes.finish_erasure)

    cert_file = settings.smtp_cert_file
    tls = starttls_context(cert_file, settings.smtp_key_file) if cert_file else None
    service.listen(smtp_server(sorter, smtp_host, settings.smtp_port, tls))
    if settings.webhook_token:
        # Litestar is slow to import, and most installations have no webhook.
        from wulin_mail_ingress.adapters.webhook import webhook

        app = webhook(sorter, settings.webhook_token)
        service.listen(serving(app, service.common.host, settings.webhook_port, lifespan="off"))
