"""What a character recalls of a long correspondence, from an index that is kept beside the log.

The index is a fold of the player's records, in pages under the player's key. It is disposable, and
nothing of it stays in this process. So any replica can use it, and an erasure ends it.
"""

import asyncio
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from wulin_characters.context import Cache, StoryContext
from wulin_schemas.delivery import Reply
from wulin_schemas.envelope import Record
from wulin_schemas.ids import content_hash
from wulin_schemas.inbox import INBOX, Letter, LetterReceived
from wulin_schemas.player import PLAYER, LetterOpened, ProgressReset, ReplyWritten
from wulin_schemas.vault import Encrypted
from wulin_story import persona, replies
from wulin_story.recall import search
from wulin_story.recall.index import Index, Page, Source
from wulin_story.recall.quoting import MAX_RECALL_BYTES, Passage, making_room

PAGE_BYTES = 64 * 1024
MAX_PAGES = 64


class _Head(msgspec.Struct, frozen=True, kw_only=True):
    """How far the fold has come, and the page that is still being filled."""

    sequence: int = 0
    record_hash: str = ""
    opened: LetterOpened | None = None
    full_pages: tuple[tuple[int, str], ...] = ()
    """The number and the hash of each."""
    page: Page = Page()


async def recall(context: StoryContext, player: str, scene: persona.Scene) -> tuple[Passage, ...]:
    """Passages of this character's earlier letters with the player that bear on the scene's."""
    if context.memory_cache is None or not scene.exchanges:
        return ()
    pages = await _Fold(context, context.memory_cache, player).pages()

    def look_up() -> tuple[Index, list[search.Query], list[Source]]:
        index = Index(pages, scene.standing.character)
        queries = search.queries_of(scene.letter, index)
        return index, queries, search.likely_sources(queries, index)

    index, queries, sources = await asyncio.to_thread(look_up)
    texts = await asyncio.gather(*(_text_at(context, source) for source in sources))
    recent = making_room(scene.exchanges, MAX_RECALL_BYTES)
    shown = [scene.letter, *(text for each in recent for text in (each.letter, each.reply))]
    by_source = dict(zip(sources, texts, strict=True))
    return await asyncio.to_thread(search.best_passages, queries, index, by_source, shown)


class _Fold:
    def __init__(self, context: StoryContext, cache: Cache, player: str) -> None:
        self._context = context
        self._cache = cache
        self._player = player
        self._head = _Head()
        self._full_pages: list[Page] = []

    async def pages(self) -> Sequence[Page]:
        """It reads only the records since the last letter, unless what was saved is unusable."""
        await self._load()
        saved = self._head
        async for record in self._context.log.history(PLAYER.subject(self._player), saved.sequence):
            await self._apply(record)
            if len(self._head.page.filters) >= PAGE_BYTES:
                await self._start_next_page()
        if self._head != saved:
            await self._put("head", self._head)
        return [*self._full_pages, self._head.page]

    async def _load(self) -> None:
        if not (saved := await self._get("head")):
            return
        head = await self._context.vault.decrypt(saved, _Head)
        # After a restore the log may hold another record there, or none.
        record = await self._context.log.at(head.sequence)
        if record and content_hash(record.raw) == head.record_hash:
            pages = await asyncio.gather(*(self._full_page(*each) for each in head.full_pages))
            if all(pages):
                self._head, self._full_pages = head, list(filter(None, pages))

    async def _full_page(self, number: int, page_hash: str) -> Page | None:
        if not (saved := await self._get(str(number))):
            return None
        page = await self._context.vault.decrypt(saved, Page)
        return page if _hash_of(page) == page_hash else None

    async def _apply(self, record: Record) -> None:
        for event in PLAYER.events(record):
            match event:
                case LetterOpened():
                    self._head = replace(self._head, opened=event)
                case ProgressReset():
                    self._head, self._full_pages = _Head(opened=self._head.opened), []
                # With no exchange, the character was away or the provider refused the letter.
                case ReplyWritten(exchange=Encrypted()) if opened := self._head.opened:
                    if event.occasion == "answer":
                        await self._add(
                            Source(event.character, "player", opened.letter, opened.inbox_sequence)
                        )
                    await self._add(
                        Source(event.character, "character", opened.letter, record.sequence)
                    )
        self._head = replace(
            self._head, sequence=record.sequence, record_hash=content_hash(record.raw)
        )

    async def _add(self, source: Source) -> None:
        text = await _text_at(self._context, source)
        page = self._head.page.adding(source, text, self._full_pages)
        self._head = replace(self._head, page=page)

    async def _start_next_page(self) -> None:
        """Past the last page the oldest one is written over, so no letter costs more than so."""
        head = self._head
        number = (head.full_pages[-1][0] + 1) % MAX_PAGES if head.full_pages else 0
        await self._put(str(number), head.page)
        full_pages = (*head.full_pages, (number, _hash_of(head.page)))[1 - MAX_PAGES :]
        self._full_pages = [*self._full_pages, head.page][1 - MAX_PAGES :]
        self._head = replace(head, full_pages=full_pages, page=Page())
        await self._put("head", self._head)

    async def _get(self, name: str) -> Encrypted | None:
        saved = await self._cache.get(f"memory.{self._player}.{name}")
        return Encrypted(player=self._player, ciphertext=saved) if saved else None

    async def _put(self, name: str, value: _Head | Page) -> None:
        encrypted = await self._context.vault.encrypt(self._player, value)
        await self._cache.put(f"memory.{self._player}.{name}", encrypted.ciphertext)


async def _text_at(context: StoryContext, source: Source) -> str:
    """A letter as far as the character read it, or a reply as far as the character wrote it."""
    record = await context.log.at(source.sequence)
    kind = INBOX if source.writer == "player" else PLAYER
    for event in kind.events(record) if record else []:
        if isinstance(event, LetterReceived) and event.number == source.letter:
            letter = await context.vault.decrypt(event.content, Letter)
            return persona.words_of(letter, has_script=False)
        if isinstance(event, ReplyWritten):
            reply = await context.vault.decrypt(event.content, Reply)
            return replies.own_words(reply, tells_ending=event.tells_ending)
    raise LookupError(f"record {source.sequence} does not have letter {source.letter}")


def _hash_of(page: Page) -> str:
    return content_hash(msgspec.msgpack.encode(page))
