"""Who a token acts for."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from wulin_arena import fighter
from wulin_arena.fighter import Fighter
from wulin_eventlog.entities import Entities
from wulin_gateway.settings import Settings
from wulin_paladin import playthrough
from wulin_paladin.playthrough import Playthrough
from wulin_runtime.service import Service
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.playthrough import PLAYTHROUGH
from wulin_schemas.problems import Refusal
from wulin_schemas.tokens import claimed_entity, token_hash, token_matches

S = TypeVar("S")


@dataclass(frozen=True)
class Caller(Generic[S]):
    id: str
    state: S


class Access:
    """Each method raises a `Refusal` unless the token is what it must be."""

    def __init__(self, service: Service) -> None:
        self._settings = service.settings(Settings)
        self._fighters = Entities(service.log, FIGHTER, fighter)
        self._playthroughs = Entities(service.log, PLAYTHROUGH, playthrough)

    async def fighter(self, token: str, only: str | None = None) -> Caller[Fighter]:
        """Read from the log each time, so a replaced token stops working at once."""
        fighter_id = claimed_entity(token, FIGHTER.name) or ""
        state = await self._fighters.load(fighter_id)
        if not token_matches(token, state.token_hash):
            raise _bad_token(token, "a fighter's")
        fighter.check_not_banned(state)
        _check_own(FIGHTER.name, fighter_id, only)
        return Caller(fighter_id, state)

    async def playthrough(self, token: str, only: str | None = None) -> Caller[Playthrough]:
        id = claimed_entity(token, PLAYTHROUGH.name) or ""
        state = await self._playthroughs.load(id)
        if not token_matches(token, state.start.token_hash if state.start else None):
            raise _bad_token(token, "a playthrough's")
        _check_own(PLAYTHROUGH.name, id, only)
        return Caller(id, state)

    def operator(self, token: str) -> None:
        if not token_matches(token, token_hash(self._settings.operator_token)):
            raise _bad_token(token, "the operator's")

    def auditor(self, token: str) -> None:
        allowed = (self._settings.auditor_token, self._settings.operator_token)
        if not any(token_matches(token, token_hash(each)) for each in allowed):
            raise _bad_token(token, "the auditor's")


def _check_own(kind: str, own: str, wanted: str | None) -> None:
    if wanted not in (None, own):
        raise Refusal("not_yours", f"This token acts only for the {kind} {own}.", 403)


def _bad_token(token: str, whose: str) -> Refusal:
    if not token:
        return Refusal("no_token", f"Send {whose} token as `Authorization: Bearer TOKEN`.", 401)
    return Refusal("bad_token", f"This is not {whose} token, or it has been replaced.", 401)
