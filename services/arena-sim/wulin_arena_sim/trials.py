"""Trying code that has not been submitted."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from msgspec.structs import asdict

from wulin_arena import fighter, match
from wulin_arena.replay import replay
from wulin_arena_sim.fairness import Turns
from wulin_eventlog.entities import Entities
from wulin_runtime.service import Service
from wulin_sandbox.entrants import Entrant, house_tier, map_keys, require_sect
from wulin_sandbox.gauntlet import Plan, play_gauntlet
from wulin_sandbox.pool import Pool
from wulin_sandbox.rematch import play_rematch
from wulin_sandbox.series import play_series
from wulin_schemas.api import MAX_GAUNTLET_MATCHES, MAX_GAUNTLET_OPPONENTS
from wulin_schemas.combat import Setup, Side
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.gauntlet import DEFAULT_MATCHES, Gauntlet
from wulin_schemas.match import MATCH, MatchScheduled
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.rematch import Rematch
from wulin_schemas.trial import RunGauntlet, RunRematch, RunTrial, Trial

TRIAL_CPU_S = 10
# Among many others, its CPU time could take longer than the caller waits.
TRIAL_S = 45
# By the clock, because an MCP client commonly waits for a minute.
GAUNTLET_S = 30
TRIALS_PER_WORKER = 16


class Trials:
    def __init__(self, service: Service, pool: Pool) -> None:
        self._private = service.private
        self._pool = pool
        self._fighters = Entities(service.log, FIGHTER, fighter)
        self._matches = Entities(service.log, MATCH, match)
        self._room = asyncio.Semaphore(TRIALS_PER_WORKER * pool.size)
        self._turns = Turns("trials", enforced=service.common.rate_limits)

    async def run(self, request: RunTrial) -> Trial:
        async with self._turn_of(request.fighter):
            return await self._play(request)

    async def gauntlet(self, request: RunGauntlet) -> Gauntlet:
        async with self._turn_of(request.fighter):
            plan = await self._plan(request)
            await self._pool.check(request.code)
            if request.baseline is not None:
                with _about("The baseline"):
                    await self._pool.check(request.baseline)
            return await play_gauntlet(
                self._pool, plan, time_limit_s=GAUNTLET_S, language=request.language
            )

    async def rematch(self, request: RunRematch) -> Rematch:
        async with self._turn_of(request.fighter):
            scheduled, played = match.both_facts(await self._matches.load(request.match))
            you = _side_of(request.fighter, scheduled)
            opponent = scheduled.b if you == "a" else scheduled.a
            fighter.check_not_banned(await self._fighters.load(opponent.fighter or ""))
            await self._pool.check(request.code)
            require_sect(request.code, (await self._fighters.load(request.fighter)).sect)
            theirs = await self._code(opponent.code_hash or "")
            return await play_rematch(self._pool, request, you, scheduled, played.recording, theirs)

    @asynccontextmanager
    async def _turn_of(self, fighter_id: str) -> AsyncIterator[None]:
        async with self._turns.of(fighter_id):
            if self._room.locked():
                raise Unavailable("queue_full", "Too many trials are running.", retry_after_s=5)
            async with self._room:
                yield

    async def _play(self, request: RunTrial) -> Trial:
        opponent = await self._opponent(request.opponent)
        await self._pool.check(request.code)
        seed = _given_or_fresh(request.seed)
        setup = Setup(seed=seed, map=request.map, sect_a=request.sect, sect_b=opponent.sect)
        series = await play_series(
            self._pool,
            setup,
            request.code,
            opponent.code,
            matches=request.matches,
            with_transcripts=(True, False),
            cpu_budget_s=TRIAL_CPU_S,
            time_limit_s=TRIAL_S,
            language=request.language,
        )
        if not request.replay:
            return Trial(**asdict(series))
        first = await self._pool.play(setup, request.code, opponent.code)
        return Trial(**asdict(series), replay=replay(setup, first.recording))

    async def _plan(self, request: RunGauntlet) -> Plan:
        ids = dict.fromkeys(
            each for name in request.opponents for each in house_tier(name) or [name]
        )
        if len(ids) > MAX_GAUNTLET_OPPONENTS:
            detail = f"A gauntlet has at most {MAX_GAUNTLET_OPPONENTS} opponents."
            raise Refusal("too_many_opponents", detail)
        opponents = []
        for fighter_id in ids:
            with _about(f"The opponent {fighter_id[:40]!r}"):
                opponents.append(await self._opponent(fighter_id))
        code = request.baseline
        baseline = None if code is None else Entrant("baseline", request.baseline_sect, code)
        return Plan(
            draft=Entrant("draft", request.sect, request.code),
            baseline=baseline,
            opponents=opponents,
            maps=map_keys(request.maps),
            sides=("a", "b") if request.both_sides else ("a",),
            matches=request.matches or (MAX_GAUNTLET_MATCHES if baseline else DEFAULT_MATCHES),
            seed=_given_or_fresh(request.seed),
            margin=request.margin,
        )

    async def _opponent(self, fighter_id: str) -> Entrant:
        state = await self._fighters.load(fighter_id)
        return Entrant(fighter_id, state.sect, await self._code(fighter.code_to_fight_with(state)))

    async def _code(self, code_hash: str) -> str:
        return (await self._private.get(code_hash)).decode()


def _given_or_fresh(seed: int | None) -> int:
    return secrets.randbits(40) if seed is None else seed


def _side_of(fighter_id: str, scheduled: MatchScheduled) -> Side:
    if fighter_id not in (scheduled.a.fighter, scheduled.b.fighter):
        raise Refusal("not_yours", "Only a fighter that fought in a match can play it again.", 403)
    return "a" if fighter_id == scheduled.a.fighter else "b"


@contextmanager
def _about(subject: str) -> Iterator[None]:
    """Says whom a refusal is about. Its `line` would be taken for one of the draft's."""
    try:
        yield
    except Unavailable:
        raise
    except Refusal as refusal:
        line = f", line {refusal.problem.line}" if refusal.problem.line else ""
        raise Refusal(refusal.code, f"{subject}{line}: {refusal}", refusal.problem.status) from None
