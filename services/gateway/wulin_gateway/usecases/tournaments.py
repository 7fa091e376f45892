"""Watching tournaments, entering one, and the operator's part in them."""

from wulin_arena import fighter
from wulin_arena.rulebook import CURRENT
from wulin_arena.tournament import entity
from wulin_arena.tournament.invitations import invitation_code, invitation_hash
from wulin_arena.tournament.terms import playable_rulebook
from wulin_eventlog.entities import Entities
from wulin_gateway.access import Access
from wulin_gateway.settings import Settings
from wulin_gateway.usecases.idempotency import key_or_fresh
from wulin_gateway.usecases.watching import MAX_WAIT_S
from wulin_runtime.rates import Rate
from wulin_runtime.service import Service
from wulin_schemas.ids import derive_id
from wulin_schemas.ladder import Contender
from wulin_schemas.tournament import (
    TOURNAMENT,
    EnterTournament,
    IssueInvitations,
    OpenTournament,
    Terms,
    WithdrawEntry,
)
from wulin_schemas.tournament_views import (
    EntryOrder,
    EntryReceipt,
    GetTournament,
    InvitationCode,
    ListTournaments,
    TournamentLinks,
    TournamentOrder,
    TournamentPage,
    TournamentView,
)
from wulin_schemas.views import GetVersion

ENTRIES = Rate("changes of tournament entries", most=30, window_s=60)
_ID_CHARS = 12


class Tournaments:
    def __init__(self, service: Service) -> None:
        self._settings = service.settings(Settings)
        self._access = Access(service)
        self._ask = service.bus.ask
        self._spend = service.rates.spend
        self._states = Entities(service.log, TOURNAMENT, entity, cache_size=32)

    def link(self, tournament: str) -> str:
        return f"{self._settings.public_url.rstrip('/')}/tournaments/{tournament}"

    async def page(self, before: int | None = None, limit: int = 20) -> TournamentPage:
        return await self._ask(ListTournaments(before=before, limit=limit))

    async def view(self, tournament: str, wait_s: float = 0) -> TournamentView:
        """With `wait_s`, once it has ended or that time is up."""
        if wait_s > 0:
            await self._states.load_when(
                tournament,
                lambda state: not state.opened or state.status in ("finished", "cancelled"),
                min(wait_s, MAX_WAIT_S),
            )
        return await self._ask(GetTournament(tournament=tournament))

    async def enter(self, token: str, tournament: str, order: EntryOrder) -> EntryReceipt:
        caller = await self._access.fighter(token)
        await self._spend(ENTRIES, caller.id)
        version, code_hash = caller.state.version, fighter.code_to_fight_with(caller.state)
        if order.version and order.version != version:
            earlier = await self._ask(GetVersion(fighter=caller.id, version=order.version))
            version, code_hash = earlier.version, earlier.code_hash
        entry = Contender(
            fighter=caller.id, version=version, sect=caller.state.sect, code_hash=code_hash
        )
        code = (order.invitation or "").strip()
        made = await self._ask(
            EnterTournament(
                tournament=tournament,
                entry=entry,
                invitation_hash=invitation_hash(code) if code else None,
            )
        )
        return EntryReceipt(
            tournament=tournament,
            fighter=caller.id,
            version=version,
            code_hash=code_hash,
            invitation=made.invitation,
        )

    async def withdraw(self, token: str, tournament: str) -> None:
        caller = await self._access.fighter(token)
        await self._spend(ENTRIES, caller.id)
        await self._ask(WithdrawEntry(tournament=tournament, fighter=caller.id))

    async def open(self, order: TournamentOrder, key: str | None) -> TournamentLinks:
        """The same `key` gives the same tournament and codes, so a lost reply loses nothing."""
        key = key_or_fresh(key)
        # With a letter first, no reader of CSV takes an id such as 1234e5678901 for a number.
        tournament = f"t{derive_id(self._settings.secret, TOURNAMENT.name, key)}"[:_ID_CHARS]
        book = playable_rulebook(order.arena_rules or CURRENT.version)
        terms = Terms(
            name=order.name,
            deadline=order.deadline,
            maps=tuple(book.maps if order.maps is None else order.maps),
            arena_rules=book.version,
            invited=order.invitations > 0,
            format=order.format,
            rounds=order.rounds,
            sets=order.sets,
            finalists=order.finalists,
        )
        codes = self._codes(tournament, key, order.invitations)
        hashes = tuple(map(invitation_hash, codes))
        await self._ask(
            OpenTournament(tournament=tournament, terms=terms, invitation_hashes=hashes)
        )
        return self._links(tournament, dict(enumerate(codes, 1)))

    async def invite(self, tournament: str, count: int, key: str | None) -> TournamentLinks:
        codes = self._codes(tournament, f"more {key_or_fresh(key)}", count)
        request = IssueInvitations(tournament=tournament, hashes=[*map(invitation_hash, codes)])
        return self._links(tournament, dict(zip(await self._ask(request), codes, strict=True)))

    def _codes(self, tournament: str, key: str, count: int) -> list[str]:
        batch = derive_id(self._settings.secret, "invitations", tournament, key)
        return [invitation_code(batch, number) for number in range(count)]

    def _links(self, tournament: str, codes: dict[int, str]) -> TournamentLinks:
        # A browser sends no fragment, so no proxy's log gets a code.
        link = self.link(tournament)
        invitations = [
            InvitationCode(number=number, code=code, link=f"{link}#invitation={code}")
            for number, code in codes.items()
        ]
        return TournamentLinks(id=tournament, link=link, invitations=invitations)
