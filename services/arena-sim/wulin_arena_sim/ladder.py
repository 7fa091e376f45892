"""Recording one planned round after another, and scheduling its matches, until nothing is due."""

import asyncio
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from wulin_arena import ladder, match
from wulin_arena.ranking import rounds
from wulin_eventlog.causes import Cause
from wulin_eventlog.entities import Entities
from wulin_runtime.service import Service
from wulin_schemas.envelope import Record
from wulin_schemas.fighter import FighterEvent
from wulin_schemas.ladder import LADDER, THE_LADDER, THE_RANKING, ProposeRound
from wulin_schemas.match import MATCH, MatchScheduled

_IDLE_CHECK_S = 30
_SHORTEST_PAUSE_S = 0.25
# Planning takes longer as the field grows. This keeps it to a fifth of one core.
_PAUSE_PER_PLANNING_S = 4
_LONGEST_PAUSE_S = 10


class Ladder:
    """Every replica runs this loop. Rounds have numbers and matches derived ids, so all agree.

    A round does not wait for the one before it, so one slow match holds nobody else up.
    """

    def __init__(self, service: Service) -> None:
        self._bus = service.bus
        self._log = service.log
        self._ladders = Entities(service.log, LADDER, ladder)
        self._matches = Entities(service.log, MATCH, match)
        self._woken = asyncio.Event()

    async def wake(self, record: Record, event: FighterEvent) -> None:
        self._woken.set()

    async def run(self) -> None:
        # Whoever opened the last round of either kind may have died before scheduling it.
        if opened := (await self._ladders.load(THE_LADDER)).latest:
            await self._schedule(THE_LADDER, ladder.matches_of(opened))
        scheduled, pause_s = 0, _SHORTEST_PAUSE_S
        unless_seen, planned_s = None, 0.0
        while True:
            self._woken.clear()
            last = (await self._ladders.load(THE_RANKING)).planned
            if last and last.round > scheduled:
                await self._schedule(THE_RANKING, rounds.matches_of(last))
                scheduled = last.round
                await asyncio.sleep(pause_s)
                continue
            # With no new event, a plan can still differ: a lost match stops counting as waiting.
            if (began_s := time.monotonic()) - planned_s >= _IDLE_CHECK_S:
                unless_seen = None
            proposal = await self._bus.ask(
                ProposeRound(at_s=int(time.time()), unless_seen=unless_seen)
            )
            if proposal.seen != unless_seen:
                planned_s, took_s = began_s, time.monotonic() - began_s
                pause_s = min(
                    max(_SHORTEST_PAUSE_S, _PAUSE_PER_PLANNING_S * took_s), _LONGEST_PAUSE_S
                )
            if proposal.round is None:
                unless_seen = proposal.seen
                await self._wait(pause_s if proposal.waiting else _IDLE_CHECK_S)
            elif proposal.round.round == scheduled + 1:
                salted = replace(proposal.round, salt=secrets.token_hex(8))
                await self._ladders.execute(THE_RANKING, salted)

    async def _schedule(self, entity: str, matches: Mapping[str, MatchScheduled]) -> None:
        record = await self._log.last(LADDER.subject(entity))
        cause = Cause.of(record) if record else None
        await asyncio.gather(*(self._matches.execute(*each, cause) for each in matches.items()))

    async def _wait(self, most_s: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(most_s):
                await self._woken.wait()
