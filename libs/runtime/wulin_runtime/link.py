"""A connection to Wulin's NATS, with everything that is reached through it."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import nats.errors
from nats.aio.client import Client

from wulin_runtime.bus import Bus
from wulin_runtime.parking import Parking
from wulin_runtime.private import PrivateContent
from wulin_runtime.rates import Rates
from wulin_runtime.settings import NatsSettings, ServiceSettings, read_settings
from wulin_runtime.tracing import traced_log
from wulin_schemas.problems import Refusal, Unavailable

if TYPE_CHECKING:
    from faststream.nats import NatsBroker

COMMAND_NAME = "wulin"
_COMMAND_PATIENCE_S = 10

logger = logging.getLogger(__name__)


def inbox_of(name: str) -> str:
    """Each service's replies have their own prefix, so permissions can keep the others out."""
    return f"_INBOX.{name}"


class Link:
    def __init__(self, client: Client, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.nats = client
        self.jetstream = client.jetstream()
        self.log = traced_log(self.jetstream, client.options["name"] or COMMAND_NAME)
        self.bus = Bus(client)
        self.private = PrivateContent(self.jetstream)
        self.parking = Parking(self.jetstream)
        enforced = read_settings(ServiceSettings, environment).rate_limits
        self.rates = Rates(self.jetstream, enforced=enforced)


class Connector:
    """A connection that tries for ever, and remembers why it last failed."""

    def __init__(self, name: str, environment: Mapping[str, str]) -> None:
        self.last_error = "no answer"
        self._settings = settings = read_settings(NatsSettings, environment)
        self._drain_s = read_settings(ServiceSettings, environment).drain_s
        self._tls = _tls_context(settings)
        if (creds := settings.nats_creds_file) and not Path(creds).is_file():
            raise Refusal("bad_setting", f"WULIN_NATS_CREDS_FILE names no file: {creds}.")
        self._options: dict[str, Any] = {
            "servers": [url.strip() for url in settings.nats_url.split(",")],
            "name": name,
            "inbox_prefix": inbox_of(name),
            "max_reconnect_attempts": -1,
            "reconnect_time_wait": 1,
            "ping_interval": 3,
            "error_cb": self._note,
        }

    @cached_property
    def broker(self) -> "NatsBroker":
        """Only a service needs FastStream, which is slow to import."""
        from faststream.nats import NatsBroker, NatsCredentials
        from faststream.security import BaseSecurity, SASLPlaintext

        security, login = BaseSecurity(self._tls), self._login()
        if "user_credentials" in login:
            security = NatsCredentials.from_file(login["user_credentials"], ssl_context=self._tls)
        elif login:
            security = SASLPlaintext(login["user"], login["password"], self._tls)
        return NatsBroker(
            **self._options,
            security=security,
            graceful_timeout=self._drain_s,
            apply_types=False,
            serializer=None,
            logger=None,
        )

    async def open(self) -> Client:
        with _refusing_bad_credentials():
            return await self.broker.connect()

    async def open_without_broker(self) -> Client:
        async def give_up_if_refused(error: Exception) -> None:
            await self._note(error)
            if "authorization violation" in self.last_error.lower():
                raise error

        options = self._options | self._login()
        options["error_cb"] = give_up_if_refused
        with _refusing_bad_credentials():
            return await nats.connect(**options, tls=self._tls)

    def _login(self) -> dict[str, Any]:
        settings = self._settings
        if settings.nats_creds_file:
            return {"user_credentials": settings.nats_creds_file}
        if settings.nats_user:
            return {"user": settings.nats_user, "password": settings.nats_password or ""}
        return {}

    def has_given_up(self, client: Client) -> bool:
        """The client reconnects for ever, unless a server has refused who we are."""
        refused = "authoriz" in self.last_error.lower() and not client.is_connected
        return refused or client.is_closed

    async def _note(self, error: Exception) -> None:
        if self.last_error != (cause := str(error) or type(error).__name__):
            logger.warning("NATS: %s", cause)
        self.last_error = cause

    async def close(self, client: Client) -> None:
        with suppress(nats.errors.Error, OSError):
            if client.is_connected:
                await client.flush(2)
        with suppress(OSError):
            await client.close()


@asynccontextmanager
async def connect(environment: Mapping[str, str]) -> AsyncIterator[Link]:
    """A link for a command, which unlike a service gives up when NATS is away."""
    connector = Connector(COMMAND_NAME, environment)
    try:
        client = await asyncio.wait_for(connector.open_without_broker(), _COMMAND_PATIENCE_S)
    except TimeoutError:
        detail = f"NATS cannot be reached: {connector.last_error}."
        raise Unavailable("log_unavailable", detail) from None
    try:
        yield Link(client, environment)
    finally:
        await connector.close(client)


@contextmanager
def _refusing_bad_credentials() -> Iterator[None]:
    try:
        yield
    except nats.errors.Error as error:
        raise Refusal("nats_refused", f"NATS refuses our credentials ({error}).") from None


def _tls_context(settings: NatsSettings) -> ssl.SSLContext | None:
    if not (settings.nats_ca_file or settings.nats_cert_file or "tls://" in settings.nats_url):
        return None
    try:
        tls = ssl.create_default_context(cafile=settings.nats_ca_file)
        if settings.nats_cert_file:
            tls.load_cert_chain(settings.nats_cert_file, settings.nats_key_file)
    except OSError as error:
        detail = f"WULIN_NATS_CA_FILE, _CERT_FILE or _KEY_FILE cannot be used: {error}."
        raise Refusal("bad_setting", detail) from None
    return tls
