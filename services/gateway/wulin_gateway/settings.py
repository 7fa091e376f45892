"""The gateway's own `WULIN_*` variables."""

from typing import Annotated

import msgspec

from wulin_runtime.settings import Port

Secret = Annotated[str, msgspec.Meta(min_length=16)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    http_port: Port = 8080
    public_url: str = "http://127.0.0.1:8080"
    operator_token: Secret
    auditor_token: Secret
    secret: Secret
    """Keeps a challenger from foreseeing a match's id, and so its seed."""
    trusted_proxies: str = ""
    """Addresses or networks, with commas between, whose X-Forwarded-For is believed."""
    awaited_services: str = "arena-sim,replay-store,diagnostics"
    """The services that must be ready for the public `/readyz` to answer 200."""
