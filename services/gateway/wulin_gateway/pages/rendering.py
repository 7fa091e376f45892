"""A template as a response, in the reader's language and under the content security policy."""

from functools import cache, partial
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import Request, Response
from msgspec.structs import replace

from wulin_arena.fighter import HOUSE_AGENT
from wulin_gateway import callers
from wulin_gateway.pages.areas import AREAS, area_of
from wulin_gateway.pages.assets import asset_url
from wulin_gateway.pages.fighter_names import fighter_name
from wulin_names import names
from wulin_names.lookalikes import passes_for_house_fighter
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.languages import OWN_NAMES
from wulin_schemas.problems import Problem
from wulin_viewer.page_data import Lexicon, json_island, lexicon
from wulin_viewer.words import Words, read_words

Page = Response[str]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)

_templates = Environment(
    loader=PackageLoader("wulin_gateway.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    areas=AREAS,
    asset=asset_url,
    json_island=json_island,
    own_names=OWN_NAMES,
    house=HOUSE_FIGHTERS,
    house_agent=HOUSE_AGENT,
    passes_for_house=passes_for_house_fighter,
)


@cache
def page_lexicon(language: str) -> Lexicon:
    """The viewer's words, and those of each folder in `words/`. A gap is an `IncompleteNames`."""
    words: Words = dict(lexicon(language).words)
    for folder in (files("wulin_gateway.pages") / "words").iterdir():
        if folder.is_dir():
            words |= read_words(folder)[language]
    return replace(lexicon(language), words=words)


def render(request: Request[Any, Any, Any], template: str, **context: object) -> Page:
    language = callers.language(request)
    known = page_lexicon(language)
    chosen = {"lang": language} if "lang" in request.query_params else {}
    text = _templates.get_template(template).render(
        language=language,
        lexicon=known,
        names=names(language),
        name_of=lambda fighter: fighter_name(fighter.id, fighter.name, language),
        t=lambda key, /, **blanks: known.words[key].format(**blanks),
        link=partial(_link, chosen),
        path=request.url.path,
        same_page=partial(_link, dict(request.query_params), ""),
        area=area_of(request.url.path),
        open_pages={route.path for route in request.app.routes},
        **context,
    )
    headers = {
        "Content-Security-Policy": POLICY,
        "Content-Language": language,
        "Referrer-Policy": "same-origin",
        "Vary": "Accept-Language",
        "Cache-Control": "no-cache",
    }
    return Response(text, media_type="text/html", headers=headers)


def error_page(request: Request[Any, Any, Any], problem: Problem) -> Page:
    page = render(request, "error.html", problem=problem)
    page.status_code = problem.status
    if problem.retry_after_s:
        page.headers["Retry-After"] = str(problem.retry_after_s)
    return page


def _link(kept: dict[str, str], path: str, /, **query: object) -> str:
    """A parameter that is None is left out."""
    given = {key: value for key, value in {**kept, **query}.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given or not path else path
