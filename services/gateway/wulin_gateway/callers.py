"""What a request says: its token, address, language and body."""

import asyncio
import ipaddress
from typing import Any

import msgspec
from litestar import Request
from litestar.exceptions import InternalServerException
from litestar.types import Scope

from wulin_names import negotiate
from wulin_schemas.problems import Refusal

MAX_BODY_BYTES = 900_000
BODY_PATIENCE_S = 60
IDLE_CONNECTION_S = 75
"""Longer than clients (5 s) and proxies (60 s) keep one, or they could reuse it as it closes."""


class Call(Request[Any, Any, Any]):
    @property
    def _is_script(self) -> bool:
        return self.content_type[0].endswith("/javascript")

    async def body(self) -> bytes:
        try:
            async with asyncio.timeout(BODY_PATIENCE_S):
                # Litestar takes no bytes for no body, but an empty file is a file.
                return await super().body() or (b"\n" if self._is_script else b"")
        except TimeoutError:
            detail = f"The body did not arrive within {BODY_PATIENCE_S} s."
            raise Refusal("body_too_slow", detail, 408) from None
        except InternalServerException:
            # Litestar's word for a caller that has hung up, which is no error of ours.
            raise Refusal("invalid_request", "The body was cut short.", 400) from None

    async def json(self) -> Any:
        """A body sent as JavaScript stands for `{"code": ...}`, which spares curl the quoting."""
        try:
            text = (await self.body()).decode("utf-8-sig")
            if self._is_script:
                return {"code": text}
            return msgspec.json.decode(text)
        except (UnicodeDecodeError, msgspec.DecodeError) as error:
            detail = f"The body is not JSON in UTF-8: {error}."
            if self.scope["path"].endswith("/code"):
                detail += " To send the file itself, add `Content-Type: text/javascript`."
            raise Refusal("malformed_json", detail, 400) from None
        except RecursionError:
            raise Refusal("malformed_json", "The body is nested too deeply.", 400) from None


def bearer(request: Request[Any, Any, Any]) -> str:
    """Empty if there is none."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def language(request: Request[Any, Any, Any]) -> str:
    return negotiate(request.query_params.get("lang"), request.headers.get("accept-language"))


def address(request: Request[Any, Any, Any]) -> str:
    return address_in(request.scope)


def address_in(scope: Scope) -> str:
    """Whom rate limits count against. One IPv6 customer has a whole /64 to choose from."""
    host = client[0] if (client := scope["client"]) else ""
    try:
        ip = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(ip.ipv4_mapped or ipaddress.ip_network((ip, 64), strict=False))
