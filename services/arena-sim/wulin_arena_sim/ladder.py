"""Opening one round of rated matches after another, for as long as a rating is unsettled."""

import asyncio
import secrets
from contextlib import suppress

from wulin_arena import ladder, match
from wulin_arena.ladder import MATCHES_PER_ROUND, OpenRound
from wulin_eventlog.causes import Cause
from wulin_eventlog.entities import Entities
from wulin_runtime.service import Service
from wulin_schemas.envelope import Record
from wulin_schemas.fighter import FighterEvent
from wulin_schemas.ladder import LADDER, THE_LADDER, FindCandidates, RoundOpened
from wulin_schemas.match import MATCH

_IDLE_CHECK_S = 30
# A match that is parked must not stop the ladder.
_ROUND_PATIENCE_S = 120


class Ladder:
    """Every replica runs this loop. Rounds and matches have derived ids, so they all agree."""

    def __init__(self, service: Service) -> None:
        self._bus = service.bus
        self._log = service.log
        self._ladders = Entities(service.log, LADDER, ladder)
        self._matches = Entities(service.log, MATCH, match)
        self._woken = asyncio.Event()

    async def wake(self, record: Record, event: FighterEvent) -> None:
        self._woken.set()

    async def run(self) -> None:
        finished = 0
        while True:
            self._woken.clear()
            state = await self._ladders.load(THE_LADDER)
            if state.latest and state.round > finished:
                await self._see_through(state.latest)
                finished = state.round
            candidates = await self._bus.ask(FindCandidates(most=2 * MATCHES_PER_ROUND))
            command = OpenRound(
                round=finished + 1, salt=secrets.token_hex(8), candidates=candidates
            )
            if (await self._ladders.execute(THE_LADDER, command)).state.round == finished:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_IDLE_CHECK_S):
                        await self._woken.wait()

    async def _see_through(self, opened: RoundOpened) -> None:
        """Also after a restart, since the round's opener may have died before scheduling it."""
        record = await self._log.last(LADDER.subject(THE_LADDER))
        cause = Cause.of(record) if record else None
        matches = ladder.matches_of(opened)
        for match_id, scheduled in matches.items():
            await self._matches.execute(match_id, scheduled, cause)
        for match_id in matches:
            await self._matches.load_when(match_id, lambda m: bool(m.played), _ROUND_PATIENCE_S)
