"""One-click unsubscribe (RFC 8058). Mail scanners open every link, so only POST acts."""

import secrets
from typing import Literal

from litestar import Router, get, post
from litestar.params import FromPath

from wulin_gateway.callers import Call
from wulin_gateway.pages.rendering import Page, render
from wulin_letters import tokens
from wulin_letters.composing import UNSUBSCRIBE_PATH
from wulin_mail.lookups import identity_of
from wulin_runtime.service import Service
from wulin_schemas.inbox import StopMailTo


def router(service: Service) -> Router:
    async def player_of(token: str) -> str | None:
        identity = await identity_of(service, tokens.player_named(token))
        return (
            identity.player if identity and tokens.is_unsubscribe_token(token, identity) else None
        )

    @get("/{token:str}")
    async def offer(request: Call, token: FromPath[str]) -> Page:
        return _page(request, "title" if await player_of(token) else "bad_link")

    @post("/{token:str}", status_code=200)
    async def unsubscribe(request: Call, token: FromPath[str]) -> Page:
        if (player := await player_of(token)) is None:
            return _page(request, "bad_link")
        key = secrets.token_hex(16)
        await service.bus.ask(StopMailTo(player=player, reason="asked", idempotency_key=key))
        return _page(request, "done")

    return Router(UNSUBSCRIBE_PATH, route_handlers=[offer, unsubscribe], include_in_schema=False)


def _page(request: Call, step: Literal["title", "done", "bad_link"]) -> Page:
    page = render(request, "unsubscribe.html", step=step)
    page.status_code = 404 if step == "bad_link" else 200
    page.headers.update({"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})
    return page
