"""An SMTP relay, as mail-egress sends through it and `wulin mail doctor` tries it."""

import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Annotated
from urllib.parse import unquote, urlsplit

import aiosmtplib
import msgspec

from wulin_mail.settings import MailSettings, is_loopback
from wulin_schemas.problems import Refusal

_PORTS = {"smtp": 587, "smtps": 465, "smtp+insecure": 25}
_PATIENCE_S = 60


class RelaySettings(MailSettings, frozen=True, kw_only=True):
    relay_url: str | None = None
    """`smtp://` insists on STARTTLS, except on loopback with no CA file. `smtps://` is TLS, and
    `smtp+insecure://` is neither. With no relay, replies go to a Maildir."""
    relay_user: str | None = None
    """The login at the relay."""
    relay_password: str | None = None
    """Its password. It is a secret."""
    relay_ca_file: str | None = None
    """A private authority behind the relay's certificate."""
    dkim_key_file: str | None = None
    """A secret RSA key in PEM, from `openssl genrsa 2048`, with which Wulin signs its mail. `wulin
    mail doctor` prints its DNS record."""
    dkim_selector: Annotated[str, msgspec.Meta(pattern=r"^[a-zA-Z0-9][a-zA-Z0-9.-]*$")] = "wulin"
    """The DKIM selector of that key."""


class Relay:
    def __init__(self, settings: RelaySettings) -> None:
        try:
            url = urlsplit(settings.relay_url or "")
            self.port = url.port or _PORTS[url.scheme]
            if url.scheme not in _PORTS or not url.hostname:
                raise ValueError
        except (ValueError, KeyError):
            detail = "WULIN_RELAY_URL must be smtp://HOST:PORT, smtps://... or smtp+insecure://..."
            raise Refusal("bad_setting", detail) from None
        self.host = url.hostname
        self._user = settings.relay_user or unquote(url.username or "")
        self._password = settings.relay_password or unquote(url.password or "")
        self._domain = settings.domain
        self._implicit_tls = url.scheme == "smtps"
        local = is_loopback(self.host) and not settings.relay_ca_file
        self._starttls = url.scheme == "smtp" and not local
        try:
            self._tls = ssl.create_default_context(cafile=settings.relay_ca_file)
        except OSError as error:
            raise Refusal("bad_setting", f"WULIN_RELAY_CA_FILE cannot be read: {error}.") from None

    @asynccontextmanager
    async def session(self) -> AsyncIterator[aiosmtplib.SMTP]:
        """Connected, encrypted and logged in."""
        client = aiosmtplib.SMTP(
            hostname=self.host,
            port=self.port,
            username=self._user or None,
            password=self._password or None,
            local_hostname=self._domain,
            use_tls=self._implicit_tls,
            start_tls=self._starttls,
            tls_context=self._tls,
            timeout=_PATIENCE_S,
        )
        try:
            await client.connect()
            yield client
            # The letter is accepted by now, and a failed QUIT must not have it sent again.
            with suppress(aiosmtplib.SMTPException, OSError):
                await client.quit(timeout=1)
        finally:
            client.close()
