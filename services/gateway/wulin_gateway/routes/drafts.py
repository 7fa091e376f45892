"""Trials that say whether a draft is better."""

from litestar import Router, post
from litestar.params import JSONBody

from wulin_gateway.callers import Call, bearer, language
from wulin_gateway.openapi import BEARER
from wulin_gateway.usecases.drafts import Drafts
from wulin_runtime.service import Service
from wulin_schemas.api import GauntletOrder, RematchOrder
from wulin_schemas.gauntlet import Gauntlet
from wulin_schemas.rematch import Rematch


def router(service: Service) -> Router:
    drafts = Drafts(service)

    @post("/trials/gauntlet", security=BEARER, status_code=200)
    async def gauntlet(request: Call, data: JSONBody[GauntletOrder]) -> Gauntlet:
        """Play code against several opponents on several maps, and compare it with a baseline."""
        return await drafts.gauntlet(bearer(request), data, language(request))

    @post("/trials/rematch", security=BEARER, status_code=200)
    async def rematch(request: Call, data: JSONBody[RematchOrder]) -> Rematch:
        """Play one of your matches again with this code, and find where the two first part."""
        return await drafts.rematch(bearer(request), data, language(request))

    return Router("/api/v1", route_handlers=[gauntlet, rematch], tags=["fighters"])
