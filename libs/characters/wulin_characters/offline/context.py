"""The story context's ports, in memory and for one player."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import reduce
from typing import TypeVar

import msgspec

from wulin_characters.context import StoryContext
from wulin_eventlog.causes import Cause
from wulin_schemas.envelope import Envelope, Event, Kind, Record, store
from wulin_schemas.player import PLAYER, PlayerEvent
from wulin_schemas.vault import Encrypted
from wulin_schemas.world import World
from wulin_story import player as player_rules
from wulin_story.commands import Command
from wulin_story.state import Player

T = TypeVar("T")

DOMAIN = "wulin.localhost"


@dataclass
class MemoryLog:
    time: datetime
    records: list[Record] = field(default_factory=list)

    def append(self, kind: Kind[Event], entity: str, events: Sequence[Event]) -> None:
        sequence = len(self.records) + 1
        envelope = Envelope(
            id=str(sequence),
            kind=kind.name,
            entity=entity,
            time=self.time,
            correlation="offline",
            causation=None,
            events=[store(event) for event in events],
        )
        self.records.append(Record(sequence, kind.subject(entity), msgspec.json.encode(envelope)))

    async def at(self, sequence: int) -> Record | None:
        return self.records[sequence - 1] if 0 < sequence <= len(self.records) else None

    async def history(self, subject: str, after: int = 0) -> AsyncIterator[Record]:
        for record in self.records[after:]:
            if record.subject == subject:
                yield record


@dataclass(frozen=True)
class Decision:
    state: Player
    events: Sequence[PlayerEvent]


@dataclass
class OnePlayer:
    log: MemoryLog
    state: Player = field(default_factory=player_rules.initial)

    async def load(self, entity: str) -> Player:
        return self.state

    async def execute(self, entity: str, command: Command, cause: Cause | None = None) -> Decision:
        if events := player_rules.decide(command, self.state):
            self.state = reduce(player_rules.evolve, events, self.state)
            self.log.append(PLAYER, entity, events)
        return Decision(self.state, events)


class NoCipher:
    """A writer's own test letters never leave this process."""

    async def encrypt(self, player: str, value: object) -> Encrypted:
        return Encrypted(player=player, ciphertext=msgspec.json.encode(value))

    async def decrypt(self, encrypted: Encrypted, shape: type[T]) -> T:
        return msgspec.json.decode(encrypted.ciphertext, type=shape)


@dataclass
class Published:
    editions: list[World]

    async def current(self) -> tuple[int, World]:
        return len(self.editions), self.editions[-1]

    async def edition(self, edition: int) -> World:
        return self.editions[edition - 1]


@dataclass
class MemoryCache:
    values: dict[str, bytes] = field(default_factory=dict)

    async def get(self, key: str) -> bytes | None:
        return self.values.get(key)

    async def put(self, key: str, value: bytes) -> None:
        self.values[key] = value


@dataclass(kw_only=True, eq=False)
class OfflineContext(StoryContext):
    log: MemoryLog
    players: OnePlayer
    worlds: Published
    memory_cache: MemoryCache | None

    @classmethod
    def at(cls, time: datetime, world: World, *, scripted: bool) -> "OfflineContext":
        log = MemoryLog(time)
        return cls(
            log=log,
            players=OnePlayer(log),
            vault=NoCipher(),
            worlds=Published([world]),
            domain=DOMAIN,
            scripted=scripted,
            memory_cache=MemoryCache(),
        )

    def now(self) -> datetime:
        return self.log.time

    def copy(self) -> "OfflineContext":
        log = MemoryLog(self.log.time, list(self.log.records))
        return replace(
            self,
            log=log,
            players=OnePlayer(log, self.players.state),
            worlds=Published(list(self.worlds.editions)),
            memory_cache=self.memory_cache and MemoryCache(dict(self.memory_cache.values)),
        )
