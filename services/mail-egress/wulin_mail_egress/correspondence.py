"""A player's own letters and replies, read from the log and decrypted for them."""

import asyncio
import time
from collections.abc import Callable
from contextlib import aclosing
from functools import partial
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
from wulin_schemas.player import PLAYER, LetterOpened, ReplyWritten

PAGE_SIZE = 50
_PAGE_BYTES = 400_000
_LONGEST_PAUSE_S = 0.25
_FIRST_REACH = 64

E = TypeVar("E", LetterReceived, ReplyWritten)

Found = list[tuple[Record, Event]]


class Archive:
    def __init__(self, link: Link) -> None:
        self._log = link.log
        self._vault = Vault(link.bus)

    async def list_replies(self, request: ListReplies) -> list[ReceivedReply]:
        deadline = time.monotonic() + request.wait_s
        position, pause_s = 0, 0.01
        while True:
            identity = await self._vault.find(request.address)
            last = identity and await self._log.last(PLAYER.subject(identity.player))
            if identity and last and last.sequence > position:
                found = await self._tail(PLAYER, last, position, partial(_covers, request))
                position = last.sequence
                wanted = [
                    (record, event)
                    for record, event in _only(ReplyWritten, found)
                    if event.number > request.after and request.answering in (None, event.answers)
                ]
                if wanted:
                    return [await self._reply(*pair) for pair in _page(wanted)]
            if time.monotonic() >= deadline:
                return []
            await asyncio.sleep(pause_s)
            pause_s = min(pause_s * 1.5, _LONGEST_PAUSE_S)

    async def latest(self, request: GetCorrespondence) -> Correspondence:
        identity = await self._vault.find(request.address)
        if identity is None:
            return Correspondence()
        letters = await self._newest(INBOX, LetterReceived, identity.player)
        replies = await self._newest(PLAYER, ReplyWritten, identity.player)
        return Correspondence(
            letters=tuple([await self._letter(*pair) for pair in _page(letters[::-1])[::-1]]),
            replies=tuple([await self._reply(*pair) for pair in _page(replies[::-1])[::-1]]),
        )

    async def _newest(
        self, kind: Kind[Event], wanted: type[E], player: str
    ) -> list[tuple[Record, E]]:
        """At least a page, if there are so many."""
        last = await self._log.last(kind.subject(player))
        if last is None:
            return []
        found = await self._tail(kind, last, 0, lambda f: len(_only(wanted, f)) >= PAGE_SIZE)
        return _only(wanted, found)

    async def _tail(
        self, kind: Kind[Event], last: Record, after: int, enough: Callable[[Found], bool]
    ) -> Found:
        """A log reads only forwards, so start further and further back, but not before `after`."""
        reach = _FIRST_REACH
        while True:
            start = max(after, last.sequence - reach)
            async with aclosing(read(self._log, subject=last.subject, after=start)) as batches:
                records = [record async for batch in batches for record in batch]
            found = [(record, event) for record in records for event in kind.events(record)]
            if start == after or enough(found):
                return found
            reach *= 4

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


def _only(wanted: type[E], found: Found) -> list[tuple[Record, E]]:
    return [(record, event) for record, event in found if isinstance(event, wanted)]


def _covers(request: ListReplies, found: Found) -> bool:
    """Replies are numbered, and letters are opened, in order."""
    return any(
        (isinstance(event, ReplyWritten) and event.number <= request.after + 1)
        or (isinstance(event, LetterOpened) and event.letter < (request.answering or 0))
        for _, event in found
    )


def _page(found: list[tuple[Record, E]]) -> list[tuple[Record, E]]:
    """As many of the first as fit in one answer, and always one."""
    size_bytes = 0
    for count, (_, event) in enumerate(found[:PAGE_SIZE]):
        size_bytes += len(event.content.ciphertext)
        if count and size_bytes > _PAGE_BYTES:
            return found[:count]
    return found[:PAGE_SIZE]
