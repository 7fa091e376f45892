"""The gateway's own `WULIN_*` variables."""

from typing import Annotated

import msgspec

from wulin_runtime.settings import Port

Secret = Annotated[str, msgspec.Meta(min_length=16)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    http_port: Port = 8080
    """For the pages and the API."""
    public_url: str = "http://127.0.0.1:8080"
    """The gateway's address as its users see it, for links."""
    operator_token: Secret
    """Opens the operator's routes. It is a secret of 16 characters or more."""
    auditor_token: Secret
    """Opens exports of the log. It is a secret of 16 characters or more."""
    secret: Secret
    """16 characters or more. Keeps a challenger from foreseeing a match's id, and so its seed."""
    trusted_proxies: str = ""
    """Addresses or networks, with commas between, whose X-Forwarded-For is believed."""
    awaited_services: str = "arena-sim,replay-store,diagnostics"
    """The services that must be ready for the public `/readyz` to answer 200."""
