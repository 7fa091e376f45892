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
    """One address, or several with commas between. With `tls://`, NATS must offer TLS."""
    nats_user: str | None = None
    """This service's NATS user."""
    nats_password: str | None = None
    """That user's password. It is a secret."""
    nats_creds_file: str | None = None
    """A NATS credentials file, in place of a user and a password. It is a secret."""
    nats_ca_file: str | None = None
    """The authority behind NATS's certificate, in place of the system's."""
    nats_cert_file: str | None = None
    """A client certificate. With one, NATS must offer TLS."""
    nats_key_file: str | None = None
    """The client certificate's key. It is a secret."""


class ServiceSettings(msgspec.Struct, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    """The address that every port of this service listens on. The image sets 0.0.0.0."""
    health_port: Port | None = None
    """For /healthz, /readyz and /metrics. The image sets 9090."""
    data_dir: str = "."
    """This replica's own folder. The image sets /data."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """debug, info, warning or error."""
    rate_limits: bool = True
    """False lifts every rate limit, and the fighters' shares of the queue."""
    ack_wait_s: float = 10
    """How long a dead replica's records wait before another gets them."""
    retry_s: float = 1
    """The pause after a reaction's first failure. It doubles with each one."""
    drain_s: float = 20
    """How long a replica has to finish its work after SIGTERM."""


class TracingSettings(msgspec.Struct, frozen=True, kw_only=True):
    trace_ratio: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1
    """The share of traces that are exported, once OTEL_EXPORTER_OTLP_ENDPOINT is set."""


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
