"""What a fighter's owner can do. Watching, which needs no token, is in `watching`."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import asdict, replace

from wulin_arena.maps import DEFAULT_MAP
from wulin_arena.sects import DEFAULT_SECT
from wulin_eventlog.locks import Locks
from wulin_gateway.access import Access
from wulin_gateway.settings import Settings
from wulin_gateway.usecases.idempotency import key_or_fresh
from wulin_gateway.usecases.watching import Watching
from wulin_runtime.rates import Rate
from wulin_runtime.service import Service
from wulin_schemas.api import (
    Accepted,
    Challenge,
    Credentials,
    Me,
    Registration,
    TrialOrder,
    VersionOfCode,
)
from wulin_schemas.diagnosis import ExplainMatch, MatchDiagnosis
from wulin_schemas.fighter import FIGHTER, CodeVersion, RegisterFighter, ReplaceToken, SubmitCode
from wulin_schemas.ids import derive_id
from wulin_schemas.match import ScheduleChallenge
from wulin_schemas.problems import Refusal
from wulin_schemas.tokens import new_token, token_hash
from wulin_schemas.trial import RunTrial, Trial
from wulin_schemas.views import CountWaiting, GetVersion

REGISTRATIONS = Rate("registrations from one address", most=60, window_s=3600)
SUBMISSIONS = Rate("submissions", most=30, window_s=60)
CHALLENGES = Rate("challenges", most=120, window_s=60)
TRIAL_MATCHES = Rate("trial matches", most=5000, window_s=60)
TOKEN_ROTATIONS = Rate("token rotations", most=30, window_s=3600)
MAX_WAITING_CHALLENGES = 20


class Arena:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._settings = service.settings(Settings)
        self._access = Access(service)
        self._watching = Watching(service)
        self._ask = service.bus.ask
        self._spend = service.rates.spend
        self._challengers = Locks()

    async def register(self, registration: Registration, address: str) -> Credentials:
        await self._spend(REGISTRATIONS, address)
        fighter = secrets.token_hex(8)
        token = new_token(FIGHTER.name, fighter)
        await self._ask(
            RegisterFighter(
                fighter=fighter,
                name=registration.name,
                sect=registration.sect or DEFAULT_SECT,
                agent=registration.agent,
                token_hash=token_hash(token),
            )
        )
        return Credentials(id=fighter, token=token)

    async def me(self, token: str, language: str) -> Me:
        caller = await self._access.fighter(token)
        profile = await self._watching.fighter(caller.id, language)
        code = await self._code(profile.versions[0].code_hash) if profile.versions else None
        own = {
            "submit": f"/api/v1/fighters/{caller.id}/code",
            "my_matches": f"/api/v1/matches?fighter={caller.id}",
        }
        return Me(**asdict(profile), code=code, links=self._watching.links(own))

    async def submit(
        self, token: str, code: str, fighter: str | None = None, replaces: int | None = None
    ) -> CodeVersion:
        """With `replaces`, any other latest version is the refusal `superseded`."""
        caller = await self._access.fighter(token, only=fighter)
        await self._spend(SUBMISSIONS, caller.id)
        if replaces is not None:
            return await self._ask(SubmitCode(fighter=caller.id, code=code, replaces=replaces))
        while True:
            request = SubmitCode(fighter=caller.id, code=code, replaces=caller.state.version)
            try:
                return await self._ask(request)
            except Refusal as refusal:
                if refusal.code != "superseded":
                    raise
            # Another submission came first. The caller still waits, so try again on top of it.
            caller = await self._access.fighter(token)

    async def past_code(self, token: str, fighter: str, version: int) -> VersionOfCode:
        await self._access.fighter(token, only=fighter)
        record = await self._ask(GetVersion(fighter=fighter, version=version))
        return VersionOfCode(version=version, code=await self._code(record.code_hash))

    async def rotate_token(self, token: str, fighter: str) -> Credentials:
        await self._access.fighter(token, only=fighter)
        await self._spend(TOKEN_ROTATIONS, fighter)
        return await replace_token(self._service, fighter, replaces=token_hash(token))

    async def challenge(self, token: str, challenge: Challenge, key: str | None = None) -> Accepted:
        """The same `key` from the same fighter is the same match, at any age."""
        caller = await self._access.fighter(token)
        key = key_or_fresh(key)
        await self._spend(CHALLENGES, caller.id)
        match = derive_id(self._settings.secret, caller.id, key)
        request = ScheduleChallenge(
            match=match,
            challenger=caller.id,
            opponent=challenge.opponent,
            map=challenge.map or DEFAULT_MAP,
        )
        async with self._place_in_queue(caller.id):
            await self._ask(request)
        return Accepted(id=match)

    async def trial(self, token: str, order: TrialOrder, language: str) -> Trial:
        caller = await self._access.fighter(token)
        await self._spend(TRIAL_MATCHES, caller.id, order.matches)
        order = replace(order, sect=order.sect or caller.state.sect, map=order.map or DEFAULT_MAP)
        return await self._ask(RunTrial(**asdict(order), fighter=caller.id, language=language))

    async def diagnosis(
        self, token: str, match: str, language: str, wait_s: float = 0
    ) -> MatchDiagnosis:
        """Anyone may read it. With a token it has that fighter's console output and errors."""
        reader = (await self._access.fighter(token)).id if token else None
        await self._watching.wait_for(match, wait_s)
        return await self._ask(ExplainMatch(match=match, reader=reader, language=language))

    @asynccontextmanager
    async def _place_in_queue(self, fighter: str) -> AsyncIterator[None]:
        """One at a time, or a burst of challenges would all find the queue empty."""
        if not self._service.common.rate_limits:
            yield
            return
        async with self._challengers.soon(fighter):
            if await self._ask(CountWaiting(challenger=fighter)) >= MAX_WAITING_CHALLENGES:
                detail = f"{MAX_WAITING_CHALLENGES} of your challenges are waiting to be played."
                raise Refusal("too_many_waiting", detail, 429, retry_after_s=2)
            yield

    async def _code(self, code_hash: str) -> str:
        return (await self._service.private.get(code_hash)).decode()


async def replace_token(service: Service, fighter: str, replaces: str | None = None) -> Credentials:
    """Only the operator replaces a token without showing it."""
    token = new_token(FIGHTER.name, fighter)
    request = ReplaceToken(
        fighter=fighter, token_hash=token_hash(token), by_operator=not replaces, replaces=replaces
    )
    await service.bus.ask(request)
    return Credentials(id=fighter, token=token)
