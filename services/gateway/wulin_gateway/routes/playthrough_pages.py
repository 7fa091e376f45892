"""The pages of Chinese Paladin: agents compared, and one playthrough."""

from datetime import UTC, datetime, timedelta
from functools import partial

from litestar import Router, get
from litestar.params import FromPath, FromQuery

from wulin_gateway.callers import Call, language
from wulin_gateway.pages import scene_map
from wulin_gateway.pages.rendering import Page, render
from wulin_gateway.parameters import Number
from wulin_gateway.usecases.playthrough_watching import PlaythroughWatching
from wulin_gateway.usecases.playthroughs import Playthroughs
from wulin_paladin.game_file import in_language
from wulin_runtime.service import Service
from wulin_schemas.playthrough import PlaythroughSummary

PLAYTHROUGHS_PER_PAGE = 20
LIVE_FOR = timedelta(minutes=5)


def router(service: Service) -> Router:
    playthroughs, watching = Playthroughs(service), PlaythroughWatching(service)

    @get("/playthroughs")
    async def compared(
        request: Call,
        game: FromQuery[str | None] = None,
        agent: FromQuery[str | None] = None,
        before: FromQuery[str | None] = None,
    ) -> Page:
        standings = await watching.standings(game or None)
        game = standings.game.id if standings.game else None
        return render(
            request,
            "playthroughs.html",
            standings=standings,
            page=await playthroughs.page(agent, before, PLAYTHROUGHS_PER_PAGE, game),
            agent=agent,
            before=before,
            is_live=_is_live,
            named=partial(in_language, language=language(request)),
        )

    @get("/playthroughs/{id:str}")
    async def watched(request: Call, id: FromPath[str], command: Number = None) -> Page:
        steps = await watching.steps(id, command)
        return render(
            request,
            "playthrough.html",
            view=steps,
            follows=command is None,
            is_live=_is_live,
            map=scene_map.draw(steps),
            named=partial(in_language, language=language(request)),
        )

    return Router("/", route_handlers=[compared, watched], include_in_schema=False)


def _is_live(run: PlaythroughSummary) -> bool:
    return datetime.now(UTC) - (run.last_played or run.started) < LIVE_FOR
