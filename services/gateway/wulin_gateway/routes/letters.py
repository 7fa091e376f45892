"""Letters: the story, played with a fighter's token."""

from litestar import Router, get, post
from litestar.params import JSONBody

from wulin_gateway.callers import Call, bearer
from wulin_gateway.openapi import BEARER
from wulin_gateway.parameters import IdempotencyKey, Number, Position, Wait
from wulin_gateway.usecases.letters import Letters
from wulin_runtime.service import Service
from wulin_schemas.letters_api import Characters, LetterAccepted, LetterOrder, Replies


def router(service: Service) -> Router:
    letters = Letters(service)

    @get("/characters")
    async def characters() -> Characters:
        """Whom you can write to, here or by mail."""
        return await letters.characters()

    @post("/letters", security=BEARER, status_code=202)
    async def write_letter(
        request: Call, data: JSONBody[LetterOrder], key: IdempotencyKey = None
    ) -> LetterAccepted:
        """Write to a character as your fighter's own player."""
        return await letters.write(bearer(request), data, key)

    @get("/letters", security=BEARER)
    async def read_letters(
        request: Call, after: Position = 0, answering: Number = None, wait: Wait = 0
    ) -> Replies:
        """The replies numbered above `after`, oldest first; `answering` picks one letter's."""
        return await letters.replies(bearer(request), after, answering, wait)

    handlers = [characters, write_letter, read_letters]
    return Router("/api/v1", route_handlers=handlers, tags=["letters"])
