"""A player's own letters and replies, read from the log and decrypted for them."""

import asyncio
import time
from contextlib import aclosing
from typing import TypeVar

from wulin_eventlog.reading import read
from wulin_runtime.link import Link
from wulin_runtime.vault import Vault
from wulin_schemas.delivery import (
    Correspondence,
    GetCorrespondence,
    ListReplies,
    ReceivedReply,
    Reply,
    SentLetter,
)
from wulin_schemas.envelope import Event, Kind, Record
from wulin_schemas.inbox import INBOX, Letter, LetterReceived
from wulin_schemas.player import PLAYER, ReplyWritten

PAGE_SIZE = 50
_PAGE_BYTES = 400_000
_POLL_S = 0.15

E = TypeVar("E", LetterReceived, ReplyWritten)


class Archive:
    def __init__(self, link: Link) -> None:
        self._log = link.log
        self._vault = Vault(link.bus)

    async def list_replies(self, request: ListReplies) -> list[ReceivedReply]:
        deadline = time.monotonic() + request.wait_s
        position = 0
        while True:
            identity = await self._vault.find(request.address)
            last = identity and await self._log.last(PLAYER.subject(identity.player))
            if identity and last and last.sequence > position:
                found = await self._events(PLAYER, ReplyWritten, identity.player, position)
                position = last.sequence
                wanted = [
                    (record, event)
                    for record, event in found
                    if event.number > request.after and request.answering in (None, event.answers)
                ]
                if wanted:
                    return [await self._reply(*pair) for pair in _page(wanted)]
            if time.monotonic() >= deadline:
                return []
            await asyncio.sleep(_POLL_S)

    async def latest(self, request: GetCorrespondence) -> Correspondence:
        identity = await self._vault.find(request.address)
        if identity is None:
            return Correspondence()
        letters = await self._events(INBOX, LetterReceived, identity.player, 0)
        replies = await self._events(PLAYER, ReplyWritten, identity.player, 0)
        return Correspondence(
            letters=tuple([await self._letter(*pair) for pair in _page(letters[::-1])[::-1]]),
            replies=tuple([await self._reply(*pair) for pair in _page(replies[::-1])[::-1]]),
        )

    async def _events(
        self, kind: Kind[Event], wanted: type[E], player: str, after: int
    ) -> list[tuple[Record, E]]:
        async with aclosing(read(self._log, subject=kind.subject(player), after=after)) as batches:
            return [
                (record, event)
                async for batch in batches
                for record in batch
                for event in kind.events(record)
                if isinstance(event, wanted)
            ]

    async def _letter(self, record: Record, event: LetterReceived) -> SentLetter:
        letter = await self._vault.decrypt(event.content, Letter)
        return SentLetter(
            number=event.number,
            character=event.character,
            time=record.envelope.time,
            text=letter.text or letter.subject,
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
        )


def _page(found: list[tuple[Record, E]]) -> list[tuple[Record, E]]:
    """As many of the first as fit in one answer, and always one."""
    size_bytes = 0
    for count, (_, event) in enumerate(found[:PAGE_SIZE]):
        size_bytes += len(event.content.ciphertext)
        if count and size_bytes > _PAGE_BYTES:
            return found[:count]
    return found[:PAGE_SIZE]
