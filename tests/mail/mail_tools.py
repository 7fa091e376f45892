"""The mail world outside Wulin, on loopback: a player's client, a relay and a name server."""

import asyncio
import datetime
import ipaddress
import ssl
from contextlib import asynccontextmanager
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid

import aiosmtplib
import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset
from aiosmtpd.smtp import SMTP
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.harness import eventually

PLAYER = "li.xiaoyao@example.com"
JACK = "jack@wulin.localhost"


def letter(text, sender=PLAYER, to=JACK, subject="Good evening", script=None, **headers):
    """Keyword arguments are more headers: `auto_submitted="auto-replied"`."""
    message = EmailMessage(policy.SMTP)
    message["From"], message["To"], message["Subject"] = sender, to, subject
    message["Message-ID"] = make_msgid(domain="example.com")
    for name, value in headers.items():
        message[name.replace("_", "-").title()] = value
    message.set_content(text)
    if script is not None:
        message.add_attachment(script, subtype="javascript", filename="fighter.js")
    return message


def reply_to(received, text, **options):
    """What a client makes of pressing Reply: the keyed address, the thread, and the quote."""
    quoted = "".join(f"> {line}\n" for line in text_of(received).splitlines())
    return letter(
        f"{text}\n\nOn {received['Date']}, {received['From']} wrote:\n{quoted}",
        sender=received["To"],
        to=received["Reply-To"],
        subject=received["Subject"],
        in_reply_to=received["Message-ID"],
        references=f"{received['References'] or ''} {received['Message-ID']}".strip(),
        **options,
    )


def text_of(message):
    return message.get_body(["plain"]).get_content().replace("\r\n", "\n")


async def send(port, message, to=None, envelope_from=PLAYER, start_tls=False, **options):
    """Sends a message, or raw bytes, over SMTP. Raises aiosmtplib's error unless it gets 250."""
    raw = message if isinstance(message, bytes) else message.as_bytes()
    to = to or [address.addr_spec for address in parse(raw)["To"].addresses]
    options |= {"hostname": "127.0.0.1", "port": int(port), "local_hostname": "client.example"}
    async with aiosmtplib.SMTP(start_tls=start_tls, **options) as client:
        await client.sendmail(envelope_from, to, raw)


def parse(raw):
    return message_from_bytes(raw, policy=policy.default)


class Relay:
    """Keeps what it is sent. While `refusals` holds SMTP replies, each letter gets the next.

    `refusing` maps a command and a recipient, or None for all, to a standing refusal.
    """

    def __init__(self):
        self.messages = []
        self.refusals = []
        self.refusing = {}
        self.refused_ids = set()
        self.port = self.url = None

    def _refusal(self, command, to=None):
        return self.refusing.get((command, to)) or self.refusing.get((command, None))

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return self._refusal("MAIL") or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self._refusal("RCPT", address) or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if refusal := self._refusal("DATA", envelope.rcpt_tos[0]):
            self.refused_ids.add(parse(envelope.original_content)["Message-ID"])
            return refusal
        if self.refusals:
            return self.refusals.pop(0)
        message = parse(envelope.original_content)
        message.recipients, message.encrypted = envelope.rcpt_tos, session.ssl is not None
        message.return_path, message.raw = envelope.mail_from, envelope.original_content
        self.messages.append(message)
        return "250 OK"

    def to(self, address):
        return [message for message in self.messages if address in message.recipients]

    async def wait_for(self, count, to=PLAYER, timeout_s=60):
        await eventually(lambda: len(self.to(to)) >= count, timeout_s)
        return self.to(to)


@asynccontextmanager
async def running_relay(relay=None, implicit_tls=None, **smtp_options):
    """`async with running_relay() as relay:`, then set WULIN_RELAY_URL to `relay.url`."""
    relay = relay or Relay()
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(relay, hostname="relay.example", enable_SMTPUTF8=True, **smtp_options),
        "127.0.0.1",
        relay.port or 0,
        ssl=implicit_tls,
    )
    relay.port = server.sockets[0].getsockname()[1]
    relay.url = f"{'smtps' if implicit_tls else 'smtp'}://127.0.0.1:{relay.port}"
    try:
        yield relay
    finally:
        server.close()


class NameServer(asyncio.DatagramProtocol):
    """`records` maps (name, type) to a list of zone-file values. `failing` gives SERVFAIL."""

    def __init__(self):
        self.records = {}
        self.failing = False

    def connection_made(self, transport):
        self.transport = transport
        self.port = transport.get_extra_info("sockname")[1]

    def datagram_received(self, data, peer):
        query = dns.message.from_wire(data)
        response = dns.message.make_response(query)
        name, kind = query.question[0].name, dns.rdatatype.to_text(query.question[0].rdtype)
        if self.failing:
            response.set_rcode(dns.rcode.SERVFAIL)
        elif values := self.records.get((name.to_text(omit_final_dot=True), kind)):
            response.answer.append(dns.rrset.from_text(name, 60, "IN", kind, *values))
        self.transport.sendto(response.to_wire(), peer)


def certificate(folder):
    """A self-signed certificate for 127.0.0.1: its file, with the key, and a server's context."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=loopback")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
    pem, pkcs8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    file = folder / "loopback.pem"
    file.write_bytes(
        signed.public_bytes(pem) + key.private_bytes(pem, pkcs8, serialization.NoEncryption())
    )
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(file)
    return file, context
