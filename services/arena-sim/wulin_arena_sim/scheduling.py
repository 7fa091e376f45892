"""Scheduling the matches that are not the ladder's: challenges, duels and the first one."""

from collections.abc import Callable

from wulin_arena import fighter, match
from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.rulebook import CURRENT
from wulin_arena.sects import DEFAULT_SECT
from wulin_eventlog.entities import Entities
from wulin_runtime.service import Service
from wulin_runtime.vault import Vault
from wulin_sandbox.pool import Pool
from wulin_schemas.combat import Setup
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.ids import derive_id
from wulin_schemas.match import (
    MATCH,
    Duellist,
    Entrant,
    MatchScheduled,
    Purpose,
    ScheduleChallenge,
    ScheduleDuel,
)
from wulin_schemas.problems import Refusal, Unavailable

_FIRST_MATCH = derive_id("exhibition")
_FIRST_PAIR = ("chunyang_master", "badao_master")

EntrantWithCode = tuple[Entrant, str]
"""Who fights, and in which sect."""


class Scheduler:
    def __init__(self, service: Service, pool: Pool, queue_is_full: Callable[[], bool]) -> None:
        self._private = service.private
        self._vault = Vault(service.bus)
        self._pool = pool
        self._queue_is_full = queue_is_full
        self._fighters = Entities(service.log, FIGHTER, fighter)
        self._matches = Entities(service.log, MATCH, match)

    async def challenge(self, request: ScheduleChallenge) -> None:
        if request.opponent == request.challenger:
            detail = "A fighter cannot challenge itself. A trial can pit new code against old."
            raise Refusal("own_opponent", detail)
        scheduled = (await self._matches.load(request.match)).scheduled
        if scheduled is None:
            if self._queue_is_full():
                raise Unavailable("queue_full", "Too many matches are waiting.", retry_after_s=15)
            a, b = (
                await self._with_code(request.challenger),
                await self._with_code(request.opponent),
            )
            scheduled = await self._schedule(request.match, "challenge", request.map, a, b)
        if (scheduled.b.fighter, scheduled.setup.map) != (request.opponent, request.map):
            raise Refusal("idempotency_key_reused", "That key was used for another challenge.")

    async def duel(self, request: ScheduleDuel) -> None:
        if (await self._matches.load(request.match)).scheduled is None:
            a, b = await self._duellist(request.a), await self._duellist(request.b)
            map_key = request.map or DEFAULT_MAP
            await self._schedule(request.match, "duel", map_key, a, b, request.player)

    async def exhibition(self) -> None:
        """So that a new server has something to watch."""
        if (await self._matches.load(_FIRST_MATCH)).scheduled is None:
            a, b = [await self._with_code(house) for house in _FIRST_PAIR]
            await self._schedule(_FIRST_MATCH, "exhibition", DEFAULT_MAP, a, b)

    async def _schedule(
        self,
        match_id: str,
        purpose: Purpose,
        map_key: str,
        a: EntrantWithCode,
        b: EntrantWithCode,
        player: str | None = None,
    ) -> MatchScheduled:
        """What the log holds for this match, which is another replica's if that came first."""
        seed = match.seed_of(match_id)
        setup = Setup(seed=seed, map=CURRENT.map(map_key).key, sect_a=a[1], sect_b=b[1])
        fact = MatchScheduled(purpose=purpose, setup=setup, a=a[0], b=b[0], player=player)
        return (await self._matches.execute(match_id, fact)).state.scheduled or fact

    async def _with_code(self, fighter_id: str) -> EntrantWithCode:
        state = await self._fighters.load(fighter_id)
        code_hash = fighter.code_to_fight_with(state)
        return Entrant(fighter=fighter_id, version=state.version, code_hash=code_hash), state.sect

    async def _duellist(self, duellist: Duellist) -> EntrantWithCode:
        sect = CURRENT.sect(duellist.sect or DEFAULT_SECT).key
        if duellist.script:
            await self._pool.check(await self._vault.decrypt(duellist.script, str))
            return Entrant(name=duellist.name, script=duellist.script), sect
        if duellist.code:
            await self._pool.check(duellist.code)
            code_hash = await self._private.put(duellist.code.encode())
            return Entrant(name=duellist.name, code_hash=code_hash), sect
        house = await self._fighters.load(duellist.house or "")
        if house.code_hash is None:
            raise fighter.unknown_fighter()
        return Entrant(name=duellist.name, code_hash=house.code_hash), house.sect
