"""replay-store: settings and wiring."""

from functools import partial

from msgspec.structs import asdict

from wulin_arena import match
from wulin_arena.replay import replay
from wulin_eventlog.entities import Entities
from wulin_replay_store import arena_queries as queries
from wulin_replay_store import board_queries, next_round, scrub, sealing, tournament_queries
from wulin_replay_store.arena_tables import ARENA
from wulin_runtime.service import Service
from wulin_runtime.storage import watch_storage
from wulin_schemas.ladder import FindCandidates, ProposeRound
from wulin_schemas.match import MATCH
from wulin_schemas.views import (
    CountWaiting,
    GetLeaderboard,
    GetMatch,
    GetProfile,
    GetReplay,
    GetVersion,
    ListMatches,
    MatchReplay,
)


async def wire(service: Service) -> None:
    arena = service.project(ARENA)
    sealing.wire(service, arena)
    scrub.wire(service)
    tournament_queries.wire(service, arena)
    service.run(partial(watch_storage, service.jetstream))
    service.answer(GetLeaderboard, arena.query(board_queries.leaderboard))
    service.answer(GetProfile, arena.query(board_queries.profile))
    service.answer(GetVersion, arena.query(queries.version))
    service.answer(GetMatch, arena.query(queries.one_match))
    service.answer(ListMatches, arena.query(queries.match_page))
    service.answer(CountWaiting, arena.query(queries.waiting))
    service.answer(FindCandidates, arena.query(next_round.candidates))
    service.answer(ProposeRound, partial(next_round.proposal, arena))

    matches = Entities(service.log, MATCH, match)

    async def fold_replay(request: GetReplay) -> MatchReplay:
        scheduled, played = match.both_facts(await matches.load(request.match))
        view = await arena.query(queries.one_match)(GetMatch(match=request.match))
        return MatchReplay(**asdict(replay(scheduled.setup, played.recording)), match=view)

    service.answer(GetReplay, fold_replay)
