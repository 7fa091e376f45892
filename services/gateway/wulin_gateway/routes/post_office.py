"""The post-office page. It has no login, so it serves only a browser on this machine."""

import secrets
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.response import Redirect
from msgspec.structs import replace

from wulin_gateway.callers import Call, language
from wulin_gateway.pages.letters import letter_html, text_html
from wulin_gateway.pages.rendering import Page, render
from wulin_gateway.usecases.post_office import PostOffice, is_open
from wulin_letters.addresses import DESIGNER
from wulin_letters.formatting import mailto
from wulin_mail.settings import is_loopback
from wulin_runtime.service import Service
from wulin_schemas.letters_api import LetterOrder
from wulin_schemas.problems import Refusal
from wulin_text.utf8 import expecting_utf8

PATH = "/post-office"

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


def router(service: Service) -> Router:
    office = PostOffice(service)

    async def page(
        request: Call, sender: str, draft: LetterOrder, refusal: Refusal | None = None
    ) -> Page:
        characters = (await office.characters(language(request))).characters
        try:
            exchanges = await office.exchanges(sender)
        except Refusal as unread:
            exchanges, refusal = None, refusal or unread
        keys = {character.address: character.key for character in characters}

        def write_to(address: str) -> str:
            """A character's address picks them in the form, since no mail client reaches here."""
            return _page_of(request, sender, keys[address]) if address in keys else mailto(address)

        response = render(
            request,
            "post_office.html",
            characters=characters,
            cast={character.key: character.name for character in characters},
            sender=sender,
            draft=draft,
            exchanges=exchanges,
            refusal=refusal,
            letter_html=partial(letter_html, write_to=write_to),
            text_html=partial(text_html, write_to=write_to),
            key=secrets.token_hex(16),
        )
        response.status_code = refusal.problem.status if refusal else 200
        response.headers["Cache-Control"] = "no-store"
        return response

    @get(PATH)
    async def show(request: Call) -> Page:
        _check_local(request)
        query = request.query_params
        draft = LetterOrder(to=query.get("to", ""), text="")
        return await page(request, query.get("from", DESIGNER), draft)

    @post(PATH)
    async def send(request: Call) -> Response[Any]:
        _check_local(request)
        _check_same_origin(request)
        form = await request.form()
        sender, to, text, key = (
            str(form.get(name) or "") for name in ("from", "to", "text", "key")
        )
        draft = LetterOrder(to=to, text=text)
        if "switch" in form:
            return await page(request, sender, draft)
        try:
            script = await _script_in(form.get("script"))
            await office.post(sender, replace(draft, script=script), key)
        except Refusal as refusal:
            return await page(request, sender, draft, refusal)
        return Redirect(_page_of(request, sender, to), status_code=303)

    handlers = [show, send] if is_open(service) else []
    return Router("/", route_handlers=handlers, include_in_schema=False)


def _page_of(request: Call, sender: str, to: str) -> str:
    return f"{PATH}?{urlencode({'from': sender, 'to': to, 'lang': language(request)})}"


async def _script_in(upload: object) -> str | None:
    if not isinstance(upload, UploadFile):
        return None
    with expecting_utf8(upload.filename):
        return (await upload.read()).decode("utf-8-sig") or None


def _check_local(request: Call) -> None:
    """The Host header too, or a site whose name resolves to loopback could read the page."""
    client = request.client.host if request.client else ""
    proxied = any(header in request.headers for header in _PROXY_HEADERS)
    if proxied or not (is_loopback(client) and is_loopback(request.url.hostname or "")):
        raise Refusal("not_found", "The post office serves only this machine.", 404)


def _check_same_origin(request: Call) -> None:
    own = urlsplit(request.headers.get("origin", "")).netloc == request.headers.get("host")
    site = request.headers.get("sec-fetch-site")
    if not (own or site == "same-origin" or (site is None and "origin" not in request.headers)):
        raise Refusal("cross_origin", "Letters are posted only from the post office's page.", 403)
