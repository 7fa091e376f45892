"""What a fighter's losses have in common, and the page of a match that is held in its link."""

from litestar import Router, get
from litestar.params import FromPath

from wulin_gateway.callers import Call, address, language
from wulin_gateway.pages.rendering import Page, render
from wulin_gateway.parameters import Number
from wulin_gateway.usecases.reviews import Reviews, linked_match
from wulin_runtime.service import Service
from wulin_schemas.review import Patterns


def router(service: Service) -> Router:
    reviews = Reviews(service)

    @get("/api/v1/fighters/{fighter:str}/review", tags=["fighters"])
    async def review(request: Call, fighter: FromPath[str], version: Number = None) -> Patterns:
        """What the losses among a version's latest matches have in common, most costly first."""
        return await reviews.losses(fighter, version, address(request), language(request))

    @get("/replays/{packed:str}", include_in_schema=False)
    async def linked_replay(request: Call, packed: FromPath[str]) -> Page:
        showing = linked_match(packed, language(request))
        return render(request, "linked_match.html", showing=showing)

    return Router("/", route_handlers=[review, linked_replay])
