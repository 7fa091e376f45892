"""Closing each tournament at its deadline, and playing it out round by round."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from wulin_arena import match
from wulin_arena.rulebook import RULEBOOKS
from wulin_arena.tournament import entity, rounds
from wulin_arena.tournament.state import Tournament
from wulin_arena_sim.tournaments import Tournaments
from wulin_eventlog.causes import Cause
from wulin_eventlog.entities import Entities
from wulin_runtime.service import Service
from wulin_schemas.match import MATCH, MatchScheduled
from wulin_schemas.problems import Unavailable
from wulin_schemas.tournament import (
    TOURNAMENT,
    GetRoundProgress,
    ListUnfinishedTournaments,
    MatchOutcome,
)

USUAL_WAITING = 64
"""Of one tournament's matches: enough to keep workers busy, and few for a challenge to wait for."""

_BUSY_PAUSE_S = 0.1
_IDLE_PAUSE_S = 5
_FAILED_PAUSE_S = 10

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Round:
    number: int
    matches: list[tuple[str, MatchScheduled]]
    cause: Cause | None


class TournamentRounds:
    """Every replica runs this loop, and keeps nothing that the log does not have.

    A step names the round that it follows and a match has a derived id, so each happens once.
    """

    def __init__(self, service: Service, tournaments: Tournaments) -> None:
        self._service = service
        self._tournaments = tournaments
        self._states = Entities(service.log, TOURNAMENT, entity, cache_size=32)
        self._matches = Entities(service.log, MATCH, match)
        self._rounds: dict[str, _Round] = {}
        self._retry_at_s: dict[str, float] = {}

    async def run(self) -> None:
        seen = 0
        unfinished: dict[str, datetime | None] = {}
        while True:
            self._tournaments.changed.clear()
            last = await self._service.log.last(TOURNAMENT.subject())
            if last and last.sequence != seen:
                unfinished = await self._service.bus.ask(ListUnfinishedTournaments())
                seen = last.sequence
                self._rounds = {t: r for t, r in self._rounds.items() if t in unfinished}
            pause_s: float = _IDLE_PAUSE_S
            for tournament, deadline in unfinished.items():
                due_in_s = (deadline - datetime.now(UTC)).total_seconds() if deadline else 0
                if due_in_s <= 0:
                    await self._attempt_step(tournament)
                pause_s = min(pause_s, max(due_in_s, _BUSY_PAUSE_S))
            with suppress(TimeoutError):
                async with asyncio.timeout(pause_s):
                    await self._tournaments.changed.wait()

    async def _attempt_step(self, tournament: str) -> None:
        """One tournament's trouble must not hold up the others."""
        now_s = asyncio.get_running_loop().time()
        if now_s < self._retry_at_s.get(tournament, 0):
            return
        try:
            await self._step(tournament)
        except Unavailable:
            raise
        except Exception as error:
            logger.exception("tournament %s cannot go on", tournament)
            detail = f"Tournament {tournament} cannot go on: {error}"
            self._service.alarms.set("tournament_stalled", detail, lasts_s=3 * _FAILED_PAUSE_S)
            self._retry_at_s[tournament] = now_s + _FAILED_PAUSE_S

    async def _step(self, tournament: str) -> None:
        state = await self._states.load(tournament)
        if state.status == "open":
            return await self._tournaments.close(tournament)
        if state.status != "playing":
            return None
        RULEBOOKS.require(state.terms.arena_rules)
        outcomes: dict[str, MatchOutcome] = {}
        if state.in_play:
            in_play = await self._round_in_play(tournament, state)
            progress = await self._service.bus.ask(
                GetRoundProgress(
                    tournament=tournament, round=state.round, matches=len(in_play.matches)
                )
            )
            if not (outcomes := progress.outcomes):
                # The queue is played in order, so equal lengths in it get equal shares.
                waiting = max(USUAL_WAITING, progress.ladder_waiting)
                # Every replica keeps their order, so those in the log are always the first.
                due = in_play.matches[progress.scheduled : progress.played + waiting]
                return await self._schedule(due, in_play.cause)
        # The fit of a large field is too long to hold up every match.
        events = await asyncio.to_thread(rounds.after_round, tournament, state, outcomes)
        await self._states.execute(tournament, entity.Proceed(state.round, events))
        return None

    async def _round_in_play(self, tournament: str, state: Tournament) -> _Round:
        known = self._rounds.get(tournament)
        if known is None or known.number != state.round:
            record = await self._service.log.last(TOURNAMENT.subject(tournament))
            matches = list(rounds.matches_of(tournament, state).items())
            known = _Round(state.round, matches, Cause.of(record) if record else None)
        self._rounds[tournament] = known
        return known

    async def _schedule(self, due: list[tuple[str, MatchScheduled]], cause: Cause | None) -> None:
        for match_id, scheduled in due:
            if not (await self._matches.execute(match_id, scheduled, cause)).events:
                return  # Another replica is ahead of us.
