"""One way to read all that a system has stored: from NATS and the vault, or from a backup."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing, suppress
from itertools import count, islice
from typing import TypeVar

import msgspec
from nats.js.errors import NotFoundError

from wulin_audit.backup import archive
from wulin_audit.backup.archive import Archive, Entry
from wulin_audit.erasures import erased_players, vault_pages
from wulin_audit.integrity import SealCheck
from wulin_audit.lines import as_record
from wulin_eventlog.reading import BATCH, read
from wulin_eventlog.streams import (
    BUDGETS_BUCKET,
    LOG_STREAM,
    PRIVATE_BUCKET,
    SEALS_STREAM,
    SEALS_SUBJECT,
    reaching_nats,
)
from wulin_runtime.damage import Damage, removed_streams
from wulin_runtime.link import Link
from wulin_runtime.vault_file import without_keys
from wulin_schemas.audit import Seal
from wulin_schemas.envelope import Record
from wulin_schemas.vault import KeysChecked, VaultPage

T = TypeVar("T")

PRIVATE_STREAM = f"KV_{PRIVATE_BUCKET}"
BUDGETS_STREAM = f"KV_{BUDGETS_BUCKET}"


class Store(ABC):
    def __init__(self) -> None:
        self.remembered: Seal | None = None
        """The last seal, if one is kept apart from the others."""

    @abstractmethod
    async def end(self, stream: str) -> int:
        """The last sequence that the stream is known to have had."""

    @abstractmethod
    def messages(self, stream: str) -> AsyncGenerator[list[Record], None]:
        """All that can be read, in order."""

    @abstractmethod
    def vault(self) -> AsyncGenerator[VaultPage, None]: ...

    async def own_damage(self) -> list[Damage]:
        """What is wrong with the files or streams themselves. Ask after reading them."""
        return []

    async def players(self) -> AsyncGenerator[KeysChecked, None]:
        async for page in self.vault():
            yield without_keys(page)

    async def erased(self) -> list[str]:
        return [player async for page in self.vault() for player in page.erased]


class LiveStore(Store):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link = link

    async def end(self, stream: str) -> int:
        with reaching_nats(), suppress(NotFoundError):
            return (await self.link.jetstream.stream_info(stream)).state.last_seq
        return 0

    async def messages(self, stream: str) -> AsyncGenerator[list[Record], None]:
        if await self.end(stream):
            async with aclosing(read(self.link.log, stream=stream)) as read_batches:
                async for batch in read_batches:
                    yield batch

    async def own_damage(self) -> list[Damage]:
        with reaching_nats():
            return await removed_streams(self.link.jetstream)

    async def vault(self) -> AsyncGenerator[VaultPage, None]:
        async for page in vault_pages(self.link.bus, with_keys=True):
            yield page

    async def erased(self) -> list[str]:
        return await erased_players(self.link.bus)


class BackupStore(Store):
    def __init__(self, backup: Archive) -> None:
        super().__init__()
        self.remembered = backup.manifest.seal
        self._backup = backup

    async def end(self, stream: str) -> int:
        return self._backup.manifest.seal.sequence if stream == LOG_STREAM else 0

    async def messages(self, stream: str) -> AsyncGenerator[list[Record], None]:
        members = {
            LOG_STREAM: self._records(),
            SEALS_STREAM: self._seals(),
            PRIVATE_STREAM: self._entries(archive.PRIVATE, PRIVATE_BUCKET),
            BUDGETS_STREAM: self._entries(archive.BUDGETS, BUDGETS_BUCKET),
        }
        for batch in batches(members[stream], BATCH):
            yield batch

    async def vault(self) -> AsyncGenerator[VaultPage, None]:
        for page in self._backup.rows(archive.VAULT, VaultPage):
            yield page

    def _records(self) -> Iterator[Record]:
        gaps = set(self._backup.manifest.gaps)
        sequences = (sequence for sequence in count(1) if sequence not in gaps)
        for stretch in self._backup.log(SealCheck(None)):
            yield from (as_record(next(sequences), raw) for raw in stretch.records)

    def _seals(self) -> Iterator[Record]:
        for number, seal in enumerate(self._backup.rows(archive.SEALS, Seal), 1):
            yield Record(number, SEALS_SUBJECT, msgspec.json.encode(seal))

    def _entries(self, member: str, bucket: str) -> Iterator[Record]:
        for number, entry in enumerate(self._backup.rows(member, Entry), 1):
            yield Record(number, f"$KV.{bucket}.{entry.key}", entry.value)


async def each_message(store: Store, stream: str) -> AsyncGenerator[Record, None]:
    async with aclosing(store.messages(stream)) as read_batches:
        async for batch in read_batches:
            for message in batch:
                yield message


def entry_of(message: Record) -> Entry:
    """A bucket's subjects are `$KV.BUCKET.KEY`."""
    return Entry(message.subject.split(".", 2)[-1], message.raw)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
