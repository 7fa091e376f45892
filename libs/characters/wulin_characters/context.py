"""What every use case works with: players, their letters, and the means to write back.

npc-agent fills these ports from NATS and the vault. `offline` fills them from memory.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Protocol, TypeVar

from msgspec.structs import replace

from wulin_eventlog.causes import Cause
from wulin_schemas.envelope import Record
from wulin_schemas.inbox import INBOX, Letter, LetterReceived
from wulin_schemas.player import Exchange, LetterOpened, Occasion, PlayerEvent
from wulin_schemas.vault import Encrypted
from wulin_schemas.world import World
from wulin_story import replies
from wulin_story.commands import Command, WriteReply
from wulin_story.language import language_of
from wulin_story.persona import excerpt
from wulin_story.state import Player
from wulin_story.tools import Standing
from wulin_story.translation import TranslatedWorld, in_language

T = TypeVar("T")


class Records(Protocol):
    async def at(self, sequence: int) -> Record | None: ...
    def history(self, subject: str, after: int = 0) -> AsyncIterator[Record]: ...


class Decided(Protocol):
    @property
    def state(self) -> Player: ...
    @property
    def events(self) -> Sequence[PlayerEvent]: ...


class Players(Protocol):
    async def load(self, entity: str) -> Player: ...
    async def execute(
        self, entity: str, command: Command, cause: Cause | None = None
    ) -> Decided: ...


class Cipher(Protocol):
    async def encrypt(self, player: str, value: object) -> Encrypted: ...
    async def decrypt(self, encrypted: Encrypted, shape: type[T]) -> T: ...


class Editions(Protocol):
    async def current(self) -> tuple[int, World]: ...
    async def edition(self, edition: int) -> World: ...


class Cache(Protocol):
    """It may lose any value at any time."""

    async def get(self, key: str) -> bytes | None: ...
    async def put(self, key: str, value: bytes) -> None: ...


def for_writer_of(letter: Letter, world: World) -> TranslatedWorld:
    """A letter that an earlier release took in does not name its language."""
    return in_language(world, letter.language or language_of(letter.text))


@dataclass(kw_only=True, eq=False)
class StoryContext:
    log: Records
    players: Players
    vault: Cipher
    worlds: Editions
    domain: str
    """The characters' mail domain."""
    scripted: bool
    memory_cache: Cache | None
    """With none, characters recall no passages. Scripted lines have no use for them."""

    def now(self) -> datetime:
        return datetime.now(UTC)

    def today(self) -> date:
        return self.now().date()

    async def received(self, opened: LetterOpened) -> LetterReceived:
        return await self._received(opened.inbox_sequence, opened.letter)

    async def last_received(self, state: Player) -> LetterReceived:
        return await self._received(state.inbox_sequence, state.letters)

    async def is_stopped(self, player: str) -> bool:
        """Whether they are to get no mail. Only a server's context can know."""
        return False

    async def translated(self, world: World, state: Player) -> TranslatedWorld:
        """The world in the language of the last letter that was opened."""
        if isinstance(world, TranslatedWorld):
            return world
        received = await self.last_received(state)
        return for_writer_of(await self.vault.decrypt(received.content, Letter), world)

    async def _received(self, inbox_sequence: int, number: int) -> LetterReceived:
        record = await self.log.at(inbox_sequence)
        events = INBOX.events(record) if record else []
        for event in events:
            if isinstance(event, LetterReceived) and event.number == number:
                return event
        raise LookupError(f"record {inbox_sequence} has no letter {number}")

    async def reply(
        self,
        state: Player,
        world: World,
        received: LetterReceived,
        occasion: Occasion,
        text: str,
        *,
        remembered_as: str | None = None,
        with_choices: bool = False,
    ) -> WriteReply:
        """A letter back, encrypted. The character remembers it as the answer to `remembered_as`."""
        player, world = received.content.player, await self.translated(world, state)
        # The letter that tells a duel's outcome also ends that duel.
        duelling = state.bout is not None and occasion != "duel"
        next_letter = Standing(world, received.character, state.progress, duelling=duelling)
        tells_ending = (
            bool(state.progress.ending) and not state.ending_told and occasion != "waiting"
        )
        reply = replies.compose(
            text,
            received.character,
            world,
            state.progress,
            ending=tells_ending,
            scripted=self.scripted,
            next_letter=next_letter if with_choices and self.scripted else None,
        )
        reply = replace(
            reply,
            text=replies.with_domain(reply.text, world, self.domain),
            status=replies.with_domain(reply.status, world, self.domain),
        )
        sealing = [self.vault.encrypt(player, reply)]
        if remembered_as:
            exchange = Exchange(letter=excerpt(remembered_as), reply=excerpt(text))
            sealing.append(self.vault.encrypt(player, exchange))
        content, *memory = await asyncio.gather(*sealing)
        return WriteReply(
            answers=received.number,
            occasion=occasion,
            content=content,
            thread=received.thread,
            exchange=memory[0] if memory else None,
            tells_ending=tells_ending,
        )
