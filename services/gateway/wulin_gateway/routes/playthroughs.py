"""Chinese Paladin: starting a playthrough, playing it, and reading how it went."""

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, JSONBody

from wulin_gateway.callers import Call, address, bearer
from wulin_gateway.openapi import BEARER
from wulin_gateway.parameters import IdempotencyKey, Limit, Number, Position, Version
from wulin_gateway.usecases.playthrough_watching import PlaythroughWatching
from wulin_gateway.usecases.playthroughs import Playthroughs
from wulin_runtime.service import Service
from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import (
    CommandLine,
    Comparison,
    NewPlaythrough,
    PlaythroughDiagnosis,
    PlaythroughPage,
    RecordPage,
    StartedWithToken,
    TranscriptPage,
)
from wulin_schemas.playthrough_views import Standings, Steps


def router(service: Service) -> Router:
    playthroughs = Playthroughs(service)
    parts = [
        _playing(playthroughs),
        _reading(playthroughs),
        _watching(PlaythroughWatching(service)),
    ]
    return Router("/api/v1/playthroughs", route_handlers=parts, tags=["playthroughs"])


def _playing(playthroughs: Playthroughs) -> Router:
    @post("/")
    async def start_playthrough(
        request: Call, data: JSONBody[NewPlaythrough], key: IdempotencyKey = None
    ) -> StartedWithToken:
        """Start an engine at the game's title. Only its Idempotency-Key shows the token again."""
        return await playthroughs.start(bearer(request), data, address(request), key)

    @post("/{id:str}/commands", security=BEARER, status_code=200)
    async def play_command(
        request: Call, id: FromPath[str], data: JSONBody[CommandLine], key: IdempotencyKey = None
    ) -> Reply:
        """One line, such as `goto event 3` or `help`. What the game refuses is also a 200."""
        return await playthroughs.play(bearer(request), data.command, id, key)

    @post("/{id:str}/stop", security=BEARER, status_code=204)
    async def stop_playthrough(request: Call, id: FromPath[str]) -> None:
        """End it for good, with its own token or the operator's."""
        await playthroughs.stop(bearer(request), id)

    return Router("/", route_handlers=[start_playthrough, play_command, stop_playthrough])


def _reading(playthroughs: Playthroughs) -> Router:
    @get("/")
    async def list_playthroughs(
        agent: FromQuery[str | None] = None,
        before: FromQuery[str | None] = None,
        limit: Limit = 100,
        game: FromQuery[str | None] = None,
    ) -> PlaythroughPage:
        """Newest first."""
        return await playthroughs.page(agent, before, limit, game)

    @get("/comparison")
    async def compare_playthroughs(
        milestone: FromQuery[list[str] | None] = None, agent: FromQuery[list[str] | None] = None
    ) -> Comparison:
        """Commands to each milestone (`scene:2`, `item:NAME`, `boss=battle:1`), by agent."""
        return await playthroughs.compare(milestone or [], agent or [])

    @get("/{id:str}/diagnostics")
    async def diagnose_playthrough(id: FromPath[str]) -> PlaythroughDiagnosis:
        """Refused commands by reason, loops and stalls."""
        return await playthroughs.diagnosis(id)

    @get("/{id:str}/record", security=BEARER)
    async def playthrough_record(
        request: Call, id: FromPath[str], after: Position = 0
    ) -> RecordPage:
        """The seed, inputs and digests, for its owner or an auditor."""
        return await playthroughs.record(bearer(request), id, after)

    @get("/{id:str}/transcript", security=BEARER)
    async def transcript(request: Call, id: FromPath[str], after: Position = 0) -> TranscriptPage:
        """Every command with the dialog that followed, for its owner alone."""
        return await playthroughs.transcript(bearer(request), id, after)

    @get("/{id:str}/saves/{slot:int}", security=BEARER, media_type="application/octet-stream")
    async def saved_game(request: Call, id: FromPath[str], slot: FromPath[int]) -> bytes:
        """The engine's own save file, for its owner alone."""
        return await playthroughs.save(bearer(request), id, slot)

    public = [list_playthroughs, compare_playthroughs, diagnose_playthrough]
    return Router("/", route_handlers=[*public, playthrough_record, transcript, saved_game])


def _watching(watching: PlaythroughWatching) -> Router:
    @get("/standings")
    async def playthrough_standings(game: FromQuery[str | None] = None) -> Standings:
        """Agents ranked on one game, by default the one started last."""
        return await watching.standings(game or None)

    @get("/{id:str}/steps")
    async def playthrough_steps(request: Call, id: FromPath[str], command: Number = None) -> Steps:
        """The 20 commands up to that one, with replies. Its own token shows what is withheld."""
        return await watching.steps(id, command, bearer(request))

    @get("/{id:str}/pictures/{number:int}", media_type="image/png")
    async def playthrough_picture(
        request: Call, id: FromPath[str], number: Version
    ) -> Response[bytes]:
        """The screen after a command that `steps` gives as `picture`."""
        picture = await watching.picture(id, number, bearer(request))
        headers = {"Cache-Control": "private, max-age=600"}
        return Response(picture, media_type="image/png", headers=headers)

    handlers = [playthrough_standings, playthrough_steps, playthrough_picture]
    return Router("/", route_handlers=handlers)
