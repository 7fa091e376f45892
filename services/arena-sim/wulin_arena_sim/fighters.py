"""Registering fighters, taking their code, and the operator's powers over them."""

from wulin_arena import fighter, ladder
from wulin_arena.fighter import MAX_NAME_CHARS, AdoptCode, InstallHouseFighter
from wulin_arena_sim.fairness import Turns
from wulin_eventlog.entities import Entities
from wulin_names.lookalikes import passes_for_house_fighter, passes_for_house_mark
from wulin_runtime.service import Service
from wulin_sandbox.entrants import require_sect
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.pool import Pool
from wulin_schemas.fighter import (
    FIGHTER,
    CodeVersion,
    ModerateFighter,
    RegisterFighter,
    ReplaceToken,
    SubmitCode,
)
from wulin_schemas.ladder import LADDER, THE_LADDER, SetRegistration
from wulin_schemas.problems import Refusal


class Fighters:
    def __init__(self, service: Service, pool: Pool) -> None:
        self._private = service.private
        self._pool = pool
        self._fighters = Entities(service.log, FIGHTER, fighter)
        self._ladders = Entities(service.log, LADDER, ladder)
        self._turns = Turns("submissions", enforced=service.common.rate_limits)

    async def register(self, request: RegisterFighter) -> None:
        if not (await self._ladders.load(THE_LADDER)).registration_open:
            raise Refusal("registration_closed", "The operator has closed registration.", 403)
        _require_own_name(request.name)
        if passes_for_house_mark(_within_limit(request.agent)):
            raise Refusal("bad_agent", "That agent reads as the house's. Choose another.")
        await self._fighters.execute(request.fighter, request)

    async def submit(self, request: SubmitCode) -> CodeVersion:
        async with self._turns.of(request.fighter):
            await self._pool.check(request.code)
        require_sect(request.code, (await self._fighters.load(request.fighter)).sect)
        code_hash = await self._private.put(request.code.encode())
        adoption = AdoptCode(code_hash, request.replaces)
        decision = await self._fighters.execute(request.fighter, adoption)
        return CodeVersion(version=decision.state.version, code_hash=code_hash)

    async def change(self, request: ReplaceToken | ModerateFighter) -> None:
        if isinstance(request, ModerateFighter) and request.fighter not in HOUSE_FIGHTERS:
            # One that took such a name before it was refused may keep it.
            kept = (await self._fighters.load(request.fighter)).name
            _require_own_name(None if request.name == kept else request.name)
        await self._fighters.execute(request.fighter, request)

    async def set_registration(self, request: SetRegistration) -> None:
        await self._ladders.execute(THE_LADDER, request)

    async def install_house(self) -> None:
        """A house fighter's id is its name. A release that changes one gives it a new version."""
        for house in HOUSE_FIGHTERS.values():
            code_hash = await self._private.put(house.code.encode())
            install = InstallHouseFighter(name=house.name, sect=house.sect, code_hash=code_hash)
            await self._fighters.execute(house.name, install)


def _require_own_name(name: str | None) -> None:
    if passes_for_house_fighter(_within_limit(name)):
        detail = "That name reads as a house fighter's: a sect and a strength. Choose another."
        raise Refusal("bad_name", detail)


def _within_limit(text: str | None) -> str:
    """Longer text is refused for its length, and not worth reading."""
    text = (text or "").strip()
    return text if len(text) <= MAX_NAME_CHARS else ""
