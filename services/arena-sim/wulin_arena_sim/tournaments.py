"""Opening tournaments, taking their entries, and closing them."""

import asyncio
import secrets
from datetime import UTC, datetime

from wulin_arena import fighter
from wulin_arena.tournament import entity
from wulin_arena.tournament.rules import TOURNAMENT_RULES
from wulin_arena.tournament.state import Tournament, unknown_tournament
from wulin_arena.tournament.terms import playable_rulebook, require_coming
from wulin_eventlog.entities import Entities
from wulin_runtime.private import LOST_SECRET
from wulin_runtime.service import Service
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.ids import content_hash
from wulin_schemas.problems import Unavailable
from wulin_schemas.tournament import (
    TOURNAMENT,
    CancelTournament,
    CloseEntries,
    EnterTournament,
    EntryMade,
    IssueInvitations,
    OpenTournament,
    TournamentOpened,
    WithdrawEntry,
)

# An entry has the time at which it came. Auditors allow it a minute to reach the log.
_ENTRY_PATIENCE_S = 30


class Tournaments:
    def __init__(self, service: Service) -> None:
        self.changed = asyncio.Event()
        """Set when this replica has opened or closed one."""
        self._private = service.private
        self._tournaments = Entities(service.log, TOURNAMENT, entity, cache_size=32)
        self._fighters = Entities(service.log, FIGHTER, fighter)

    async def open(self, request: OpenTournament) -> None:
        playable_rulebook(request.terms.arena_rules)
        secret = secrets.token_hex(32).encode()
        opened = TournamentOpened(
            rules=TOURNAMENT_RULES.current.version,
            terms=request.terms,
            secret_hash=content_hash(secret),
        )
        command = entity.Open(opened, request.invitation_hashes)
        if entity.decide(command, await self._tournaments.load(request.tournament)):
            require_coming(request.terms.deadline, datetime.now(UTC))
            await self._private.put(secret)
            await self._tournaments.execute(request.tournament, command)
            self.changed.set()

    async def invite(self, request: IssueInvitations) -> list[int]:
        state = await self._execute(request.tournament, entity.Invite(request.hashes))
        return [state.invitations.index(each) + 1 for each in request.hashes]

    async def enter(self, request: EnterTournament) -> EntryMade:
        command = entity.Enter(request.entry, datetime.now(UTC), request.invitation_hash)
        return (await self._execute(request.tournament, command)).entries[request.entry.fighter]

    async def withdraw(self, request: WithdrawEntry) -> None:
        command = entity.Withdraw(request.fighter, datetime.now(UTC), request.by_operator)
        await self._execute(request.tournament, command)

    async def cancel(self, request: CancelTournament) -> None:
        await self._execute(request.tournament, entity.Cancel(request.reason))

    async def close_early(self, request: CloseEntries) -> None:
        await self.close(request.tournament, by_operator=True)
        self.changed.set()

    async def close(self, tournament: str, *, by_operator: bool = False) -> None:
        state = await self._tournaments.load(tournament)
        secret = await self._private.get(state.opening.secret_hash)
        if secret == LOST_SECRET and not state.closed:
            # Any other secret would be one that the operator had chosen.
            await self._tournaments.execute(tournament, entity.Cancel("Its secret was lost."))
            return
        banned = [f for f in state.entries if (await self._fighters.load(f)).ban_reason is not None]
        command = entity.Close(secret.decode(), datetime.now(UTC), frozenset(banned), by_operator)
        await self._tournaments.execute(tournament, command)

    async def _execute(self, tournament: str, command: entity.Command) -> Tournament:
        try:
            async with asyncio.timeout(_ENTRY_PATIENCE_S):
                # An id that is none at all gets the same refusal as one that is unknown.
                if (await self._tournaments.load(tournament)).opened is None:
                    raise unknown_tournament()
                return (await self._tournaments.execute(tournament, command)).state
        except TimeoutError:
            raise Unavailable("log_unavailable", "The log took too long. Try again.") from None
