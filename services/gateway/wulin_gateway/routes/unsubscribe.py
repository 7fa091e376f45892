"""One-click unsubscribe (RFC 8058). Mail scanners open every link, so only POST acts."""

import secrets

from litestar import Router, get, post
from litestar.params import FromPath

from wulin_gateway.callers import Call
from wulin_gateway.pages.rendering import Page, render
from wulin_letters import tokens
from wulin_letters.composing import UNSUBSCRIBE_PATH
from wulin_mail.lookups import identity_of
from wulin_runtime.service import Service
from wulin_schemas.inbox import StopMailTo
from wulin_schemas.problems import Refusal


def router(service: Service) -> Router:
    async def player_of(token: str) -> str:
        identity = await identity_of(service, tokens.player_named(token))
        if identity is None or not tokens.is_unsubscribe_token(token, identity):
            raise Refusal("not_found", "This link is not from a letter of ours.", 404)
        return identity.player

    @get("/{token:str}")
    async def offer(request: Call, token: FromPath[str]) -> Page:
        await player_of(token)
        return _page(request, done=False)

    @post("/{token:str}", status_code=200)
    async def unsubscribe(request: Call, token: FromPath[str]) -> Page:
        player, key = await player_of(token), secrets.token_hex(16)
        await service.bus.ask(StopMailTo(player=player, reason="asked", idempotency_key=key))
        return _page(request, done=True)

    return Router(UNSUBSCRIBE_PATH, route_handlers=[offer, unsubscribe], include_in_schema=False)


def _page(request: Call, *, done: bool) -> Page:
    page = render(request, "unsubscribe.html", done=done)
    page.headers.update({"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})
    return page
