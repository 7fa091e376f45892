"""The operator's powers over the arena. Each use of one is an event."""

from litestar import Router, patch, post, put
from litestar.params import FromPath, JSONBody
from msgspec.structs import asdict

from wulin_gateway.callers import Call, language
from wulin_gateway.operators import operator_router
from wulin_gateway.usecases.arena import replace_token
from wulin_gateway.usecases.watching import Watching
from wulin_runtime.service import Service
from wulin_schemas.api import Credentials, Moderation, RegistrationState
from wulin_schemas.fighter import ModerateFighter
from wulin_schemas.ladder import SetRegistration
from wulin_schemas.views import Profile


def router(service: Service) -> Router:
    watching = Watching(service)

    @put("/registration")
    async def set_registration(data: JSONBody[RegistrationState]) -> RegistrationState:
        """Open or close registration."""
        await service.bus.ask(SetRegistration(open=data.open))
        return data

    @patch("/fighters/{fighter:str}")
    async def moderate(
        request: Call, fighter: FromPath[str], data: JSONBody[Moderation]
    ) -> Profile:
        """Rename a fighter, ban it, or lift its ban."""
        await service.bus.ask(ModerateFighter(fighter=fighter, **asdict(data)))
        return await watching.fighter(fighter, language(request))

    @post("/fighters/{fighter:str}/token", status_code=200)
    async def replace_lost_token(fighter: FromPath[str]) -> Credentials:
        """Give a fighter a new token. The old one stops working at once."""
        return await replace_token(service, fighter)

    return operator_router(service, [set_registration, moderate, replace_lost_token])
