"""A player's own letters and replies, read from the log and decrypted for them."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from itertools import starmap
from typing import TypeVar

from wulin_mail.index import LetterIndex, Place
from wulin_runtime.service import Service
from wulin_runtime.vault import Vault
from wulin_schemas.delivery import (
    Correspondence,
    GetCorrespondence,
    ListReplies,
    ReceivedReply,
    Reply,
    SentLetter,
)
from wulin_schemas.envelope import Record
from wulin_schemas.inbox import Letter, LetterReceived
from wulin_schemas.player import PLAYER, ReplyWritten

PAGE_SIZE = 50
_PAGE_BYTES = 400_000
_LONGEST_PAUSE_S = 0.25

E = TypeVar("E", LetterReceived, ReplyWritten)


class CorrespondenceReader:
    def __init__(self, link: Service) -> None:
        self._log = link.log
        self._vault = Vault(link.bus)
        self._index = LetterIndex(link)

    async def list_replies(self, request: ListReplies) -> list[ReceivedReply]:
        deadline = time.monotonic() + request.wait_s
        position, pause_s = 0, 0.01
        while True:
            identity = await self._vault.find(request.address)
            last = identity and await self._log.last(PLAYER.subject(identity.player))
            if identity and last and last.sequence > position:
                position = last.sequence
                places = await self._index.replies_after(
                    identity.player, request.after, request.answering, PAGE_SIZE
                )
                if page := await _page(places, self._index.reply_at):
                    return await asyncio.gather(*starmap(self._reply, page))
            if time.monotonic() >= deadline:
                return []
            await asyncio.sleep(pause_s)
            pause_s = min(pause_s * 1.5, _LONGEST_PAUSE_S)

    async def latest(self, request: GetCorrespondence) -> Correspondence:
        identity = await self._vault.find(request.address)
        if identity is None:
            return Correspondence()
        index, player = self._index, identity.player
        letters = await _page(await index.newest_letters(player, PAGE_SIZE), index.letter_at)
        replies = await _page(await index.newest_replies(player, PAGE_SIZE), index.reply_at)
        return Correspondence(
            letters=tuple(await asyncio.gather(*starmap(self._letter, reversed(letters)))),
            replies=tuple(await asyncio.gather(*starmap(self._reply, reversed(replies)))),
        )

    async def _letter(self, record: Record, event: LetterReceived) -> SentLetter:
        letter = await self._vault.decrypt(event.content, Letter)
        return SentLetter(
            number=event.number,
            character=event.character,
            time=record.envelope.time,
            text=letter.text or letter.subject,
            choice=letter.choice,
        )

    async def _reply(self, record: Record, event: ReplyWritten) -> ReceivedReply:
        reply = await self._vault.decrypt(event.content, Reply)
        return ReceivedReply(
            number=event.number,
            answers=event.answers,
            character=event.character,
            sender_name=reply.sender_name,
            time=record.envelope.time,
            text=reply.text,
            status=reply.status,
            language=reply.language,
            choices=reply.choices,
            pictures=reply.pictures,
        )


async def _page(
    places: list[Place], event_at: Callable[[Place], Awaitable[tuple[Record, E]]]
) -> list[tuple[Record, E]]:
    """As many of the first as fit in one answer, and always one."""
    page: list[tuple[Record, E]] = []
    size_bytes = 0
    for record, event in await asyncio.gather(*map(event_at, places)):
        size_bytes += len(event.content.ciphertext)
        if page and size_bytes > _PAGE_BYTES:
            break
        page.append((record, event))
    return page
