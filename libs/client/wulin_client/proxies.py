"""When the environment's proxy applies to a request, and what to say if it cannot be used."""

import ipaddress
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx

from wulin_schemas.problems import Refusal


def http_client(url: str, timeout: httpx.Timeout, *, needs_tls: bool = True) -> httpx.AsyncClient:
    """Unless it `needs_tls`, it trusts no certificate: loading them takes a tenth of a second."""
    verify = True if needs_tls else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # Given a transport, httpx ignores the proxy variables, and still reads SSL_CERT_FILE.
    direct = httpx.AsyncHTTPTransport(verify) if is_this_machine(url) else None
    with reading_proxy_settings():
        return httpx.AsyncClient(timeout=timeout, transport=direct, verify=verify)


def is_this_machine(url: str) -> bool:
    """A proxy would take such an address for its own, and would be shown the token."""
    try:
        host = (urlsplit(url).hostname or "").removesuffix(".")
        if host.rpartition(".")[2] == "localhost":
            return True
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified


@contextmanager
def reading_proxy_settings() -> Iterator[None]:
    """Around the making of an HTTP client. Its error may quote the proxy's password."""
    try:
        yield
    except OSError:
        raise
    except Exception:
        detail = (
            "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY holds something that cannot be used. "
            "A proxy's address begins with http://, https://, socks5:// or socks5h://."
        )
        raise Refusal("bad_proxy", detail) from None
