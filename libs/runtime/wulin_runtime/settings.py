"""Settings come from the environment: the field `http_port` is `WULIN_HTTP_PORT`."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

import msgspec

from wulin_schemas.problems import Refusal

T = TypeVar("T", bound=msgspec.Struct)

PREFIX = "WULIN_"
Port = Annotated[int, msgspec.Meta(ge=0, le=65535)]


class NatsSettings(msgspec.Struct, frozen=True, kw_only=True):
    nats_url: str
    """One address, or several with commas between."""
    nats_user: str | None = None
    nats_password: str | None = None
    nats_creds_file: str | None = None
    nats_ca_file: str | None = None
    nats_cert_file: str | None = None
    nats_key_file: str | None = None


class ServiceSettings(msgspec.Struct, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    """The address that every port of this service listens on."""
    health_port: Port | None = None
    data_dir: str = "."
    """This replica's own folder."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    rate_limits: bool = True
    ack_wait_s: float = 10
    """How long a dead replica's records wait before another gets them."""
    retry_s: float = 1
    """The pause after a reaction's first failure. It doubles with each one."""
    drain_s: float = 20


class TracingSettings(msgspec.Struct, frozen=True, kw_only=True):
    trace_ratio: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1
    """The share of traces that are exported."""


def read_settings(settings: type[T], environment: Mapping[str, str]) -> T:
    values = {
        name.removeprefix(PREFIX).lower(): value
        for name, value in environment.items()
        if name.startswith(PREFIX) and value
    }
    try:
        return msgspec.convert(values, settings, strict=False)
    except msgspec.ValidationError as error:
        cause = re.sub(r"(?:field `|`\$\.)(\w+)`", lambda m: PREFIX + m[1].upper(), str(error))
        cause = cause.replace("Object missing required", "nothing sets")
        raise Refusal("bad_setting", f"Bad settings: {cause}.") from None
