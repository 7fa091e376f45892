"""Whether a DKIM signature shows that a letter's author sent it, and sent it to us."""

import asyncio
import logging
import re
from collections.abc import Iterator
from contextlib import suppress

import dkim
import dns.exception
import dns.resolver
from publicsuffixlist import PublicSuffixList

from wulin_letters.addresses import domain_of
from wulin_mail.settings import MailSettings
from wulin_schemas.problems import Unavailable

MAX_SIGNATURES = 5
MAX_HEADER_BYTES = 64 * 1024

_ALGORITHMS = (b"rsa-sha256", b"ed25519-sha256")
# dkimpy lets all of these out on a malformed signature or key.
_MALFORMED = (dkim.DKIMException, ValueError, LookupError, TypeError, AssertionError)
# Its messages name the sender's domain.
_SILENT = logging.Logger("dkim", logging.CRITICAL)


class Signatures:
    def __init__(self, settings: MailSettings) -> None:
        self._settings = settings
        self._ours = re.compile(rb"@%b(?![\w.-])" % re.escape(settings.domain.encode()), re.I)
        self._suffixes = PublicSuffixList()

    async def vouch_for(self, sender: str, raw: bytes) -> bool:
        if not re.search(rb"\n\r?\n", raw[:MAX_HEADER_BYTES]):
            return False
        try:
            mail = await asyncio.to_thread(dkim.DKIM, raw, _SILENT)
        except _MALFORMED:
            return False
        for index, key_name in list(self._candidates(mail, domain_of(sender))):
            key = await self._published_key(key_name)
            if key is not None and await asyncio.to_thread(_verifies, mail, index, key):
                return True
        return False

    def _candidates(self, mail: dkim.DKIM, author_domain: str) -> Iterator[tuple[int, str]]:
        for index in range(MAX_SIGNATURES):
            with suppress(*_MALFORMED):
                if not (prepared := mail.verify_headerprep(index)):
                    return
                tags, signed_headers, _ = prepared
                signer = tags[b"d"].decode().lower()
                # With `l=`, anyone may append to the body.
                sound = tags[b"a"] in _ALGORITHMS and b"l" not in tags and b"from" in signed_headers
                if (
                    sound
                    and self._aligned(signer, author_domain)
                    and self._names_us(mail, signed_headers)
                ):
                    yield index, f"{tags[b's'].decode()}._domainkey.{signer}."

    def _aligned(self, signer: str, author_domain: str) -> bool:
        """Relaxed alignment, as in DMARC: both are under one registered domain."""
        organisation = self._suffixes.privatesuffix
        return (organisation(signer) or signer) == (organisation(author_domain) or author_domain)

    def _names_us(self, mail: dkim.DKIM, signed_headers: list[bytes]) -> bool:
        """Otherwise whoever got any letter from a player could pass it on to us as theirs."""
        # Of a repeated header, the last is the one that is signed.
        last = {name.lower(): value for name, value in mail.headers}
        signed = (last.get(name, b"") for name in (b"to", b"cc") if name in signed_headers)
        return any(self._ours.search(value) for value in signed)

    async def _published_key(self, name: str) -> bytes | None:
        try:
            answer = await self._settings.resolver().resolve(name, "TXT")
        except (dns.exception.Timeout, dns.resolver.NoNameservers):
            raise Unavailable("dns_unavailable", "The DKIM key cannot be looked up now.") from None
        except dns.exception.DNSException:
            return None
        return b"".join(answer[0].strings)


def _verifies(mail: dkim.DKIM, index: int, key: bytes) -> bool:
    try:
        return bool(mail.verify(index, dnsfunc=lambda name, timeout: key))
    except _MALFORMED:
        return False
