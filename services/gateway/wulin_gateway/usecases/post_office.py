"""The designer's post office: write as any player and read their replies, with no token."""

import msgspec

from wulin_gateway.usecases.letters import Letters
from wulin_letters.addresses import player_address
from wulin_mail.lookups import wait_for_replies
from wulin_runtime.service import Service
from wulin_schemas.delivery import GetCorrespondence, ListReplies, ReceivedReply, SentLetter
from wulin_schemas.letters_api import LetterOrder

REPLY_WAIT_S = 20


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    post_office: bool = False
    """The local page that writes letters as anybody. Never set it in a deployment."""
    relay_url: str | None = None
    """The post office closes when there is a relay."""


class Exchange(msgspec.Struct, frozen=True):
    letter: SentLetter
    replies: list[ReceivedReply]


def is_open(service: Service) -> bool:
    """A relay means real players, whose letters are not for whoever reaches this page."""
    settings = service.settings(Settings)
    return settings.post_office and settings.relay_url is None


class PostOffice(Letters):
    async def post(self, address: str, order: LetterOrder, key: str) -> None:
        """Waits a while for the reply, so that the next page has it."""
        address = player_address(address)
        number = (await self.write_as(address, order, key)).number
        query = ListReplies(address=address, answering=number)
        await wait_for_replies(self._bus, query, REPLY_WAIT_S)

    async def exchanges(self, address: str) -> list[Exchange]:
        """The newest first."""
        found = await self._bus.ask(GetCorrespondence(address=player_address(address)))
        exchanges = {letter.number: Exchange(letter, []) for letter in reversed(found.letters)}
        for reply in found.replies:
            # What a character wrote unasked stands below the last letter before it.
            earlier = (n for n, each in exchanges.items() if each.letter.time <= reply.time)
            if exchange := exchanges.get(reply.answers or next(earlier, 0)):
                exchange.replies.append(reply)
        return list(exchanges.values())
