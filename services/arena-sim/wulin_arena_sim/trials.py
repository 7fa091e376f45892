"""Trying code that has not been submitted."""

import asyncio
import secrets

from msgspec.structs import asdict

from wulin_arena import fighter
from wulin_arena.replay import replay
from wulin_arena_sim.fairness import Turns
from wulin_eventlog.entities import Entities
from wulin_runtime.service import Service
from wulin_sandbox.pool import Pool
from wulin_sandbox.series import play_series
from wulin_schemas.combat import Setup
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.problems import Unavailable
from wulin_schemas.trial import RunTrial, Trial

TRIAL_CPU_S = 10
TRIALS_PER_WORKER = 4


class Trials:
    def __init__(self, service: Service, pool: Pool) -> None:
        self._private = service.private
        self._pool = pool
        self._fighters = Entities(service.log, FIGHTER, fighter)
        self._room = asyncio.Semaphore(TRIALS_PER_WORKER * pool.size)
        self._turns = Turns("trials", enforced=service.common.rate_limits)

    async def run(self, request: RunTrial) -> Trial:
        async with self._turns.of(request.fighter):
            if self._room.locked():
                raise Unavailable("queue_full", "Too many trials are running.", retry_after_s=5)
            async with self._room:
                return await self._play(request)

    async def _play(self, request: RunTrial) -> Trial:
        opponent = await self._fighters.load(request.opponent)
        theirs = (await self._private.get(fighter.code_to_fight_with(opponent))).decode()
        await self._pool.check(request.code)
        seed = secrets.randbits(40) if request.seed is None else request.seed
        setup = Setup(seed=seed, map=request.map, sect_a=request.sect, sect_b=opponent.sect)
        series = await play_series(
            self._pool,
            setup,
            request.code,
            theirs,
            matches=request.matches,
            with_transcripts=(True, False),
            cpu_budget_s=TRIAL_CPU_S,
            language=request.language,
        )
        if not request.replay:
            return Trial(**asdict(series))
        first = await self._pool.play(setup, request.code, theirs)
        return Trial(**asdict(series), replay=replay(setup, first.recording))
