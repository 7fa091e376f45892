"""The mail domain, its resolver, and whether a host is this machine."""

import ipaddress
from typing import TYPE_CHECKING, Annotated

import msgspec

from wulin_letters.addresses import LOCAL_DOMAIN, canonical, domain_of
from wulin_runtime.settings import Port
from wulin_schemas.problems import Refusal

if TYPE_CHECKING:
    from dns.asyncresolver import Resolver

_DNS_PATIENCE_S = 5


class MailSettings(msgspec.Struct, frozen=True, kw_only=True):
    mail_domain: str = LOCAL_DOMAIN
    """The characters' domain. Give every service the same."""
    dns_server: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-fA-F.:]+$")] | None = None
    """An IP address, to look up DKIM keys. The default is the system's resolver."""
    dns_port: Port = 53
    """That resolver's port."""

    @property
    def domain(self) -> str:
        if address := canonical(f"x@{self.mail_domain}"):
            return domain_of(address)
        raise Refusal("bad_setting", "WULIN_MAIL_DOMAIN is not a domain, such as play.example.com.")

    def resolver(self) -> "Resolver":
        from dns.asyncresolver import Resolver  # Slow to import, and most services look nothing up.

        resolver = Resolver(configure=self.dns_server is None)
        resolver.port, resolver.lifetime = self.dns_port, _DNS_PATIENCE_S
        if self.dns_server:
            resolver.nameservers = [self.dns_server]
        return resolver


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
