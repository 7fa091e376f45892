"""What anyone may see of the arena."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from wulin_arena import match
from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.ratings import RANKS
from wulin_arena.rulebook import CURRENT
from wulin_arena.sects import DEFAULT_SECT
from wulin_eventlog.entities import Entities
from wulin_gateway.settings import Settings
from wulin_names import names
from wulin_names.ratings import tell_move
from wulin_runtime.service import Service
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.api import Name, Rules
from wulin_schemas.match import MATCH
from wulin_schemas.problems import Refusal
from wulin_schemas.views import (
    FighterView,
    GetLeaderboard,
    GetMatch,
    GetProfile,
    GetReplay,
    Leaderboard,
    ListMatches,
    MatchPage,
    MatchReplay,
    MatchView,
    Profile,
)

V = TypeVar("V", bound=FighterView)

MAX_WAIT_S = 60

_LINKS = {
    "guide": "/docs/agent.md",
    "openapi": "/api/v1/openapi.json",
    "rules": "/api/v1/rules",
    "starter": "/api/v1/starter.js",
    "types": "/api/v1/wulin.d.ts",
    "register": "/api/v1/fighters",
    "me": "/api/v1/me",
    "trials": "/api/v1/trials",
    "matches": "/api/v1/matches",
    "leaderboard": "/api/v1/leaderboard",
    "tournaments": "/api/v1/tournaments",
    "playthroughs": "/api/v1/playthroughs",
}


class Watching:
    def __init__(self, service: Service) -> None:
        self._ask = service.bus.ask
        self._public_url = service.settings(Settings).public_url.rstrip("/")
        self._matches = Entities(service.log, MATCH, match)

    def links(self, more: Mapping[str, str] = {}) -> dict[str, str]:
        return {name: self._public_url + path for name, path in {**_LINKS, **more}.items()}

    async def fighter(self, fighter: str, language: str) -> Profile:
        found = _named(await self._ask(GetProfile(fighter=fighter)), language)
        if move := found.last_move:
            text = tell_move(move, language, capped=found.capped)
            return replace(found, last_move=replace(move, text=text))
        return found

    async def leaderboard(
        self, language: str, offset: int = 0, limit: int = 100, as_of: int | None = None
    ) -> Leaderboard:
        board = await self._ask(GetLeaderboard(offset=offset, limit=limit, as_of=as_of))
        return replace(board, fighters=[_named(fighter, language) for fighter in board.fighters])

    async def matches(self, query: ListMatches) -> MatchPage:
        if query.fighter is None and (query.version is not None or query.result):
            raise Refusal("invalid_request", "`version` and `result` need a `fighter`.", 400)
        return await self._ask(query)

    async def match(self, match_id: str, wait_s: float = 0) -> MatchView:
        await self.wait_for(match_id, wait_s)
        return await self._ask(GetMatch(match=match_id))

    async def replay(self, match_id: str, wait_s: float = 0) -> MatchReplay:
        await self.wait_for(match_id, wait_s)
        return await self._ask(GetReplay(match=match_id))

    async def wait_for(self, match_id: str, wait_s: float) -> None:
        """Until it is played, or for that long. A longer wait than the limit is cut to it."""
        if wait_s > 0:
            await self._matches.load_when(
                match_id, lambda m: not m.scheduled or bool(m.played), min(wait_s, MAX_WAIT_S)
            )


def rules(language: str) -> Rules:
    table = msgspec.to_builtins(names(language).table)
    return Rules(
        sects={key: sect.sheet for key, sect in CURRENT.sects.items()},
        maps={key: game_map.sheet for key, game_map in CURRENT.maps.items()},
        default_sect=DEFAULT_SECT,
        default_map=DEFAULT_MAP,
        ranks=RANKS,
        house_fighters=list(HOUSE_FIGHTERS),
        language=language,
        names=msgspec.convert(table, dict[str, dict[str, Name]]),
    )


def _named(fighter: V, language: str) -> V:
    table = names(language)
    sect_name, rank_name = table.name("sect", fighter.sect), table.name("rank", fighter.rank)
    return replace(fighter, sect_name=sect_name, rank_name=rank_name)
