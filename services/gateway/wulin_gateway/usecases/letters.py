"""Writing to the characters without email, and reading their replies."""

from msgspec.structs import asdict

from wulin_gateway.access import Access
from wulin_gateway.usecases.idempotency import key_or_fresh
from wulin_gateway.usecases.watching import MAX_WAIT_S
from wulin_letters.addresses import fighter_address
from wulin_letters.reading import typed_letter
from wulin_mail.lookups import wait_for_replies
from wulin_mail.settings import MailSettings
from wulin_runtime.service import Service
from wulin_schemas.delivery import ListReplies
from wulin_schemas.inbox import ListAddressees, PostLetter
from wulin_schemas.letters_api import (
    Characters,
    CharacterView,
    LetterAccepted,
    LetterOrder,
    Replies,
)


class Letters:
    """Each fighter is a player of the story too, apart from any player who writes by mail."""

    def __init__(self, service: Service) -> None:
        self._bus = service.bus
        self._access = Access(service)
        self._domain = service.settings(MailSettings).domain

    async def characters(self, language: str = "") -> Characters:
        cast = await self._bus.ask(ListAddressees(language=language))
        views = (CharacterView(**asdict(c), address=f"{c.key}@{self._domain}") for c in cast)
        return Characters(characters=tuple(views))

    async def write(self, token: str, order: LetterOrder, key: str | None = None) -> LetterAccepted:
        """The same `key` from the same fighter is the same letter, at any age."""
        caller = await self._access.fighter(token)
        return await self.write_as(fighter_address(caller.id), order, key)

    async def write_as(self, address: str, order: LetterOrder, key: str | None) -> LetterAccepted:
        request = PostLetter(
            address=address,
            character=order.to,
            letter=typed_letter(order.text, "", order.script),
            script=order.script,
            idempotency_key=key_or_fresh(key),
        )
        return LetterAccepted(number=(await self._bus.ask(request)).number)

    async def replies(
        self, token: str, after: int = 0, answering: int | None = None, wait_s: float = 0
    ) -> Replies:
        caller = await self._access.fighter(token)
        query = ListReplies(address=fighter_address(caller.id), after=after, answering=answering)
        replies = await wait_for_replies(self._bus, query, min(wait_s, MAX_WAIT_S))
        return Replies(replies=replies, next=replies[-1].number if replies else after)
