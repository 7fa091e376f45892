"""A mail domain's DNS records. Each check says what it found, or refuses with what to add."""

import re
from collections.abc import Sequence

import dns.exception
import dns.resolver
from dns.rdata import Rdata

from wulin_mail.settings import MailSettings
from wulin_mail.signing import Signer
from wulin_schemas.problems import Refusal


class Records:
    def __init__(self, settings: MailSettings) -> None:
        self._domain = settings.domain
        self._settings = settings

    async def mx(self) -> str:
        hosts = [r.to_text().split()[1].rstrip(".") for r in await self._find(self._domain, "MX")]
        if not any(hosts):
            raise _fault(f"{self._domain} has no MX record. Add one that names your mail host.")
        for host in filter(None, hosts):
            if not (await self._find(host, "A") or await self._find(host, "AAAA")):
                raise _fault(f"The MX record names {host}, which has no address.")
        return f"Mail for {self._domain} goes to {', '.join(hosts)}."

    async def spf(self) -> str:
        policies = await self._texts(self._domain, r"v=spf1(?: |$)")
        if not policies:
            raise _fault(f"Add a TXT record at {self._domain}: v=spf1 include:YOUR-RELAY ~all")
        if len(policies) > 1:
            raise _fault(f"{self._domain} has {len(policies)} SPF records. Merge them into one.")
        terms = policies[0].lower().split()[1:]
        if "all" in terms or "+all" in terms:
            raise _fault(f"`{policies[0]}` lets anyone send as you. End it with ~all.")
        if all(term[0] in "-~?" for term in terms):
            raise _fault(f"`{policies[0]}` lets nobody send. Include your relay.")
        return policies[0]

    async def dkim(self, selectors: Sequence[str]) -> str:
        if not selectors:
            raise _fault("DNS cannot list selectors. Pass your relay's with --selector.")
        names = [f"{selector}._domainkey.{self._domain}" for selector in selectors]
        # A relay that rotates its keys keeps some selectors empty, so one key is enough.
        keyed = [name for name in names if await self._texts(name, r"(?:.*;)?\s*p=\s*[\w+/]")]
        if not keyed:
            raise _fault(f"No key at {', '.join(names)}. Add the record that your relay gives.")
        return f"A key is at {', '.join(keyed)}."

    async def own_dkim(self, signer: Signer) -> str:
        name = f"{signer.selector}._domainkey.{self._domain}"
        published = ("".join(text.split()) for text in await self._texts(name, ""))
        if not any(f"p={signer.public_key}" in text for text in published):
            raise _fault(f"Add a TXT record at {name}: v=DKIM1; k=rsa; p={signer.public_key}")
        return f"The key at {name} is that of WULIN_DKIM_KEY_FILE."

    async def dmarc(self) -> str:
        labels = self._domain.split(".")
        for start in range(len(labels) - 1):
            if policies := await self._texts(f"_dmarc.{'.'.join(labels[start:])}", r"v=DMARC1"):
                return policies[0]
        raise _fault(f"Add a TXT record at _dmarc.{self._domain}: v=DMARC1; p=none")

    async def _texts(self, name: str, opening: str) -> list[str]:
        records = await self._find(name, "TXT")
        texts = (re.sub(r'^"|" "|"$', "", record.to_text()) for record in records)
        return [text for text in texts if re.match(opening, text, re.I)]

    async def _find(self, name: str, kind: str) -> list[Rdata]:
        if self._domain.endswith(".localhost"):
            raise _fault(f"{self._domain} is for this machine alone. Set WULIN_MAIL_DOMAIN.")
        try:
            return list(await self._settings.resolver().resolve(f"{name}.", kind))
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
            return []
        except dns.exception.DNSException as error:
            raise _fault(f"{name} cannot be looked up: {error}") from None


def _fault(detail: str) -> Refusal:
    return Refusal("dns_fault", detail)
