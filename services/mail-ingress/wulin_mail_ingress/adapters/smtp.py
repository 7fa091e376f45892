"""The SMTP server."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import AnyStr

from aiosmtpd.smtp import SMTP, Envelope, Session

from wulin_letters.mime import MAX_MAIL_BYTES
from wulin_mail_ingress.sorting import MAX_RECIPIENTS, Sorter
from wulin_runtime.http import listen
from wulin_schemas.problems import Refusal

MAX_CONNECTIONS = 500
IDLE_TIMEOUT_S = 300

_STATUS_OF = {404: "550 5.1.1", 413: "552 5.3.4", 422: "554 5.6.0", 429: "450 4.7.0"}
_TRY_AGAIN = "451 4.3.0"

logger = logging.getLogger(__name__)
# aiosmtpd logs what clients send, which is addresses and letters.
logging.getLogger("mail.log").disabled = True


class _Handler:
    def __init__(self, sorter: Sorter) -> None:
        self.connections: set[_Connection] = set()
        self.letters_under_way = 0
        self._sorter = sorter

    async def handle_MAIL(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if len(self.connections) > MAX_CONNECTIONS:
            return f"{_TRY_AGAIN} Over {MAX_CONNECTIONS} connections at once."
        envelope.mail_from = address
        return "250 2.1.0 OK"

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return f"452 4.5.3 At most {MAX_RECIPIENTS} recipients at once."
        await self._sorter.recipient(address)
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        self.letters_under_way += 1
        try:
            raw, null_sender = envelope.original_content or b"", envelope.mail_from == "<>"
            await self._sorter.take(raw, envelope.rcpt_tos, null_sender)
        except Exception as error:
            # Answered here, since aiosmtpd keeps the envelope of a DATA that raised.
            return await self.handle_exception(error)
        finally:
            self.letters_under_way -= 1
        return "250 2.0.0 In the log"

    async def handle_exception(self, error: Exception) -> str:
        if isinstance(error, Refusal):
            detail = " ".join(str(error).split()).encode("ascii", "replace").decode()
            return f"{_STATUS_OF.get(error.problem.status, _TRY_AGAIN)} {detail}"
        # The log's formatter leaves out its message, which may quote the letter.
        logger.error("an SMTP command failed with %s", type(error).__name__, exc_info=error)
        return f"{_TRY_AGAIN} Something broke. Try again later."


class _Connection(SMTP):
    # Some senders never wrap their HTML, although RFC 5321 asks for it.
    line_length_limit = 1024 * 1024

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.event_handler.connections.add(self)

    def connection_lost(self, error: Exception | None) -> None:
        self.event_handler.connections.discard(self)
        super().connection_lost(error)

    async def push(self, status: AnyStr) -> None:
        # aiosmtpd cancels a command when its sender hangs up, but Python 3.11's `wait_for`, which
        # the NATS client uses, can swallow that. The session would read past its end for ever.
        if (session := asyncio.current_task()) and session.cancelling():
            if self.transport:
                self.transport.close()
            raise asyncio.CancelledError
        await super().push(status)


@asynccontextmanager
async def smtp_server(
    sorter: Sorter, host: str, port: int, tls: ssl.SSLContext | None
) -> AsyncIterator[None]:
    handler = _Handler(sorter)

    def connection() -> _Connection:
        return _Connection(
            handler,
            hostname=sorter.domain,
            ident="Wulin",
            data_size_limit=MAX_MAIL_BYTES,
            enable_SMTPUTF8=True,
            tls_context=tls,
            timeout=IDLE_TIMEOUT_S,
            auth_exclude_mechanism=["LOGIN", "PLAIN"],
        )

    loop = asyncio.get_running_loop()
    server = await loop.create_server(connection, sock=listen(host, port), backlog=MAX_CONNECTIONS)
    try:
        yield
    finally:
        server.close()
        deadline = loop.time() + 10
        while handler.letters_under_way and loop.time() < deadline:
            await asyncio.sleep(0.05)
        for open_connection in list(handler.connections):
            if open_connection.transport:
                open_connection.transport.close()


def starttls_context(cert_file: str, key_file: str | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(cert_file, key_file)
    except OSError as error:
        detail = f"WULIN_SMTP_CERT_FILE and WULIN_SMTP_KEY_FILE cannot be loaded: {error}."
        raise Refusal("bad_setting", detail) from None
    return context
