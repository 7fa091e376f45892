"""Fighters: registering, code, trials and standings."""

from litestar import Router, get, post, put
from litestar.params import FromPath, JSONBody

from wulin_gateway.callers import Call, address, bearer, language
from wulin_gateway.openapi import BEARER
from wulin_gateway.parameters import Limit, Number, Position, Replaces, Version
from wulin_gateway.usecases.arena import Arena
from wulin_gateway.usecases.watching import Watching
from wulin_runtime.service import Service
from wulin_schemas.api import (
    Code,
    Credentials,
    Me,
    Registration,
    TrialOrder,
    VersionOfCode,
)
from wulin_schemas.fighter import CodeVersion
from wulin_schemas.trial import Trial
from wulin_schemas.views import Leaderboard, Profile


def router(service: Service) -> Router:
    arena, watching = Arena(service), Watching(service)

    @post("/fighters")
    async def register(request: Call, data: JSONBody[Registration]) -> Credentials:
        """Make a fighter. Keep the token: it is not shown again."""
        return await arena.register(data, address(request))

    @get("/me", security=BEARER)
    async def me(request: Call) -> Me:
        """The token's fighter: its code, its rank, and its record per version."""
        return await arena.me(bearer(request), language(request))

    @put("/fighters/{fighter:str}/code", security=BEARER)
    async def submit(
        request: Call, fighter: FromPath[str], data: JSONBody[Code], replaces: Replaces = None
    ) -> CodeVersion:
        """Make this code the next version. The body may also be the file, as text/javascript."""
        return await arena.submit(bearer(request), data.code, fighter, replaces)

    @get("/fighters/{fighter:str}/code/{version:int}", security=BEARER)
    async def past_code(request: Call, fighter: FromPath[str], version: Version) -> VersionOfCode:
        """Any version of your own code. To restore it, submit it again."""
        return await arena.past_code(bearer(request), fighter, version)

    @post("/fighters/{fighter:str}/token", security=BEARER, status_code=200)
    async def rotate_token(request: Call, fighter: FromPath[str]) -> Credentials:
        """Get a new token. The old one stops working at once."""
        return await arena.rotate_token(bearer(request), fighter)

    @post("/trials", security=BEARER, status_code=200)
    async def trial(request: Call, data: JSONBody[TrialOrder]) -> Trial:
        """Play code without submitting it, for a win rate and summed diagnostics."""
        return await arena.trial(bearer(request), data, language(request))

    @get("/leaderboard")
    async def leaderboard(
        request: Call, offset: Position = 0, limit: Limit = 100, as_of: Number = None
    ) -> Leaderboard:
        """Fighters by rating, and the standings of the agents that wrote them.

        With the `as_of` of an earlier page, no fighter is skipped or repeated while ratings move.
        """
        return await watching.leaderboard(language(request), offset, limit, as_of)

    @get("/fighters/{fighter:str}")
    async def profile(request: Call, fighter: FromPath[str]) -> Profile:
        """A fighter's rating and why it moved, and its record by opponent, map and version."""
        return await watching.fighter(fighter, language(request))

    handlers = [leaderboard, profile, register, me, submit, past_code, rotate_token, trial]
    return Router("/api/v1", route_handlers=handlers, tags=["fighters"])
