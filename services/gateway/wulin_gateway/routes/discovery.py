"""How an agent that has only the address finds out the rest, and whether we are ready."""

import asyncio

from litestar import Router, get
from litestar.params import FromQuery

from wulin_arena.rulebook import CURRENT
from wulin_arena.sects import DEFAULT_SECT
from wulin_gateway import openapi
from wulin_gateway.callers import Call, language
from wulin_gateway.settings import Settings
from wulin_gateway.usecases.watching import Watching, rules
from wulin_runtime.service import Service
from wulin_sandbox.starter import starter_code, type_declarations
from wulin_schemas.api import Index, Rules
from wulin_schemas.requests import CheckReady

_ABOUT = "Wulin: JavaScript fighters duel in a deterministic arena. Start with the guide."


def router(service: Service) -> Router:
    watching = Watching(service)
    awaited = service.settings(Settings).awaited_services.split(",")

    @get("/readyz")
    async def ready() -> dict[str, bool]:
        await asyncio.gather(*(service.bus.ask(CheckReady(), name) for name in awaited))
        return {"ready": True}

    @get("/api/v1")
    async def index() -> Index:
        """Where everything is."""
        return Index(about=_ABOUT, links=watching.links())

    @get("/api/v1/rules")
    async def game_rules(request: Call) -> Rules:
        """Sects, skills, maps, ranks and house fighters, with their names and descriptions."""
        return rules(language(request))

    @get("/api/v1/starter.js", media_type="text/javascript")
    async def starter(sect: FromQuery[str] = DEFAULT_SECT) -> str:
        """A first fighter, to build on."""
        return starter_code(CURRENT.sect(sect).key)

    @get("/api/v1/wulin.d.ts", media_type="text/plain")
    async def types() -> str:
        """The bot API, as TypeScript declarations."""
        return type_declarations()

    @get("/api/v1/openapi.json", media_type="application/openapi+json", include_in_schema=False)
    async def description(request: Call) -> bytes:
        return openapi.description_of(request.app)

    handlers = [ready, index, game_rules, starter, types, description]
    return Router("/", route_handlers=handlers, tags=["discovery"])
