"""The pages. They only show: whatever acts, their scripts do through the public API."""

from contextlib import suppress

from litestar import Response, Router, get
from litestar.params import FromPath, FromQuery

from wulin_arena.fighter import MAX_NAME_CHARS
from wulin_arena.rulebook import CURRENT
from wulin_arena.sects import DEFAULT_SECT
from wulin_gateway.callers import Call, language
from wulin_gateway.pages.assets import asset
from wulin_gateway.pages.bot_api import bot_api
from wulin_gateway.pages.rendering import Page, page_lexicon, render
from wulin_gateway.parameters import Number, Position
from wulin_gateway.settings import Settings
from wulin_gateway.usecases.replays import Replays
from wulin_gateway.usecases.watching import Watching
from wulin_names import LANGUAGES
from wulin_runtime.service import Service
from wulin_schemas.api import MAX_TRIAL_MATCHES
from wulin_schemas.problems import Unavailable
from wulin_schemas.tournament_views import ListTournaments
from wulin_schemas.views import ListMatches, Result

FIGHTERS_PER_PAGE = 50
MATCHES_PER_PAGE = 20
MATCHES_ON_HOME = 8
TOURNAMENTS_ON_HOME = 3
# A challenge is played well within this, so its page opens on the replay.
MATCH_WAIT_S = 3


def router(service: Service) -> Router:
    for tag in LANGUAGES:
        page_lexicon(tag)
    watching, replays = Watching(service), Replays(service)
    base_url = service.settings(Settings).public_url.rstrip("/")

    @get("/")
    async def home(request: Call) -> Page:
        latest = (await watching.matches(ListMatches(limit=MATCHES_PER_PAGE))).matches
        held = []
        # During an upgrade, replay-store may be of a release that has no tournaments.
        with suppress(Unavailable):
            held = (await service.bus.ask(ListTournaments(limit=TOURNAMENTS_ON_HOME))).tournaments
        return render(
            request,
            "home.html",
            matches=latest[:MATCHES_ON_HOME],
            tournaments=held,
            showing=await replays.feature(latest, language(request)),
            sects=CURRENT.sects,
            base_url=base_url,
        )

    @get("/matches")
    async def matches(request: Call, before: Number = None) -> Page:
        page = await watching.matches(ListMatches(before=before, limit=MATCHES_PER_PAGE))
        return render(request, "matches.html", page=page, before=before)

    @get("/matches/{match:str}")
    async def replay(request: Call, match: FromPath[str]) -> Page:
        view = await watching.match(match, MATCH_WAIT_S)
        played = view.status == "played"
        showing = await replays.diagnosed(match, language(request)) if played else None
        return render(request, "match.html", match=view, showing=showing)

    @get("/fighters/{fighter:str}")
    async def profile(
        request: Call,
        fighter: FromPath[str],
        result: FromQuery[Result | None] = None,
        version: Number = None,
        before: Number = None,
    ) -> Page:
        found = await watching.fighter(fighter, language(request))
        query = ListMatches(
            fighter=fighter, result=result, version=version, before=before, limit=MATCHES_PER_PAGE
        )
        return render(
            request,
            "fighter.html",
            fighter=found,
            query=query,
            page=await watching.matches(query),
            rules=CURRENT,
            bot_api=bot_api(found.sect),
            most_trial_matches=MAX_TRIAL_MATCHES,
        )

    @get("/leaderboard")
    async def leaderboard(request: Call, offset: Position = 0, as_of: Number = None) -> Page:
        board = await watching.leaderboard(language(request), offset, FIGHTERS_PER_PAGE, as_of)
        return render(
            request,
            "leaderboard.html",
            board=board,
            offset=offset,
            as_of=as_of,
            size=FIGHTERS_PER_PAGE,
        )

    @get("/register")
    async def register(request: Call) -> Page:
        return render(
            request,
            "register.html",
            sects=CURRENT.sects,
            default_sect=DEFAULT_SECT,
            most_chars=MAX_NAME_CHARS,
            base_url=base_url,
        )

    @get("/static/{edition:str}/{name:path}")
    async def static(edition: FromPath[str], name: FromPath[str]) -> Response[bytes]:
        return asset(edition, name.removeprefix("/"))

    handlers = [home, matches, replay, profile, leaderboard, register, static]
    return Router("/", route_handlers=handlers, include_in_schema=False)
