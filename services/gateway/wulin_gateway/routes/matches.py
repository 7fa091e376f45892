"""Matches: challenging, and reading results, replays and diagnoses."""

from litestar import Router, get, post
from litestar.params import FromPath, FromQuery, JSONBody

from wulin_gateway.callers import Call, bearer, language
from wulin_gateway.openapi import BEARER
from wulin_gateway.parameters import IdempotencyKey, Limit, Number, Wait
from wulin_gateway.usecases.arena import Arena
from wulin_gateway.usecases.watching import Watching
from wulin_runtime.service import Service
from wulin_schemas.api import Accepted, Challenge
from wulin_schemas.diagnosis import MatchDiagnosis
from wulin_schemas.views import (
    ListMatches,
    MatchPage,
    MatchReplay,
    MatchView,
    Result,
)


def router(service: Service) -> Router:
    watching, arena = Watching(service), Arena(service)

    @post("/matches", security=BEARER, status_code=202)
    async def challenge(
        request: Call, data: JSONBody[Challenge], key: IdempotencyKey = None
    ) -> Accepted:
        """Schedule an unrated match against any fighter. You are side a."""
        return await arena.challenge(bearer(request), data, key)

    @get("/matches")
    async def matches(
        fighter: FromQuery[str | None] = None,
        version: Number = None,
        result: FromQuery[Result | None] = None,
        before: Number = None,
        limit: Limit = 20,
    ) -> MatchPage:
        """Newest first. `version` and `result` are those of the `fighter`."""
        return await watching.matches(
            ListMatches(fighter=fighter, version=version, result=result, before=before, limit=limit)
        )

    @get("/matches/{match:str}")
    async def one_match(match: FromPath[str], wait: Wait = 0) -> MatchView:
        """Whether it has been played, and who won."""
        return await watching.match(match, wait)

    @get("/matches/{match:str}/replay")
    async def replay(match: FromPath[str], wait: Wait = 0) -> MatchReplay:
        """Every frame, folded from the recorded actions."""
        return await watching.replay(match, wait)

    @get("/matches/{match:str}/diagnostics")
    async def diagnostics(request: Call, match: FromPath[str], wait: Wait = 0) -> MatchDiagnosis:
        """What each side did and was refused. Your token adds your console output and errors."""
        return await arena.diagnosis(bearer(request), match, language(request), wait)

    @get("/matches/{match:str}/log", media_type="text/plain")
    async def battle_log(request: Call, match: FromPath[str], wait: Wait = 0) -> str:
        """The match in words, short enough for a model to read."""
        return (await arena.diagnosis("", match, language(request), wait)).battle_log

    handlers = [challenge, matches, one_match, replay, diagnostics, battle_log]
    return Router("/api/v1", route_handlers=handlers, tags=["matches"])
