"""The settings and lookups that the mail services, the gateway and `wulin mail` share."""

import ipaddress
import time
from typing import Annotated

import dns.asyncresolver
import msgspec

from wulin_eventlog.log import Log
from wulin_letters.addresses import LOCAL_DOMAIN, canonical, domain_of
from wulin_runtime.bus import Bus
from wulin_runtime.settings import Port
from wulin_schemas.delivery import MAX_WAIT_S, ListReplies, ReceivedReply
from wulin_schemas.inbox import Addressee
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.world import WORLD, WORLD_ID, WorldPublished

_DNS_PATIENCE_S = 5


class MailSettings(msgspec.Struct, frozen=True, kw_only=True):
    mail_domain: str = LOCAL_DOMAIN
    dns_server: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-fA-F.:]+$")] | None = None
    """An IP address. The default is the system's resolver."""
    dns_port: Port = 53

    @property
    def domain(self) -> str:
        if address := canonical(f"x@{self.mail_domain}"):
            return domain_of(address)
        raise Refusal("bad_setting", "WULIN_MAIL_DOMAIN is not a domain, such as play.example.com.")

    def resolver(self) -> dns.asyncresolver.Resolver:
        resolver = dns.asyncresolver.Resolver(configure=self.dns_server is None)
        resolver.port, resolver.lifetime = self.dns_port, _DNS_PATIENCE_S
        if self.dns_server:
            resolver.nameservers = [self.dns_server]
        return resolver


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


async def current_cast(log: Log) -> dict[str, Addressee]:
    """Read from the log, so that letters come in while npc-agent is away."""
    record = await log.last(WORLD.subject(WORLD_ID))
    for event in reversed(WORLD.events(record) if record else []):
        if isinstance(event, WorldPublished):
            return {addressee.key: addressee for addressee in event.cast}
    raise Unavailable("no_world", "No world has been published yet.")


async def wait_for_replies(
    bus: Bus, query: ListReplies, wait_s: float
) -> tuple[ReceivedReply, ...]:
    """Empty if the time runs out first."""
    deadline = time.monotonic() + wait_s
    while True:
        turn_s = min(max(deadline - time.monotonic(), 0), MAX_WAIT_S)
        replies = await bus.ask(msgspec.structs.replace(query, wait_s=turn_s))
        if replies or turn_s < MAX_WAIT_S:
            return replies
