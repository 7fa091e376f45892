"""The query parameters of a request that had no effect. A refusal would break released clients."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from urllib.parse import parse_qsl, quote

import msgspec
from litestar.handlers import BaseRouteHandler
from litestar.types import Scope

MAX_WARNINGS = 5
MAX_NAME_CHARS = 40
_ON_EVERY_ROUTE = "lang"


class IgnoredParameter(msgspec.Struct, frozen=True, kw_only=True):
    code: str
    parameter: str
    """Percent-encoded, so that it is safe in a header and in a terminal."""
    detail: str


def ignored_parameters(scope: Scope) -> list[IgnoredParameter]:
    """For a request that has been routed. One that found no route has none."""
    if not scope["query_string"] or "route_handler" not in scope:
        return []
    return list(islice(_ignored(scope), MAX_WARNINGS))


def _ignored(scope: Scope) -> Iterator[IgnoredParameter]:
    known = _known(scope["route_handler"])
    pairs = parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True)
    for name, count in Counter(name for name, _ in pairs).items():
        if name not in known:
            code, why = "unknown", f"was ignored. This route takes: {', '.join(sorted(known))}"
        elif count > 1 and not known[name]:
            code, why = "repeated", f"was given {count} times. Only one value was used"
        else:
            continue
        shown = quote(name[:MAX_NAME_CHARS], safe="[]")
        detail = f"The query parameter `{shown}` {why}."
        yield IgnoredParameter(code=f"{code}_parameter", parameter=shown, detail=detail)


@cache
def _known(handler: BaseRouteHandler) -> dict[str, bool]:
    """By name, whether it takes a list."""
    [route] = (r for r in handler.app.routes if handler in getattr(r, "route_handlers", ()))
    expected = handler.create_kwargs_model(route.path_parameters).expected_query_params
    return {each.field_alias: each.is_sequence for each in expected} | {_ON_EVERY_ROUTE: False}
