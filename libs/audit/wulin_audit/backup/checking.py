"""Checking all that a store holds. A start, the scrub, a backup and a restore all do this."""

import asyncio
import sqlite3
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from wulin_audit.backup import archive
from wulin_audit.backup.archive import Archive, Entry
from wulin_audit.backup.log_check import LogCheck
from wulin_audit.backup.reference_check import ReferenceCheck
from wulin_audit.backup.stores import PRIVATE_STREAM, BackupStore, Store
from wulin_audit.notes import private_keys
from wulin_audit.seals import Opened
from wulin_eventlog.streams import LOG_STREAM, SEALS_STREAM
from wulin_runtime.damage import Damage
from wulin_schemas.problems import Refusal

T = TypeVar("T")


@dataclass(frozen=True)
class Checked:
    log: LogCheck
    references: ReferenceCheck
    damage: list[Damage]


async def _let_others_run() -> None:
    await asyncio.sleep(0)


@asynccontextmanager
async def checked(
    store: Store,
    *,
    pause: Callable[[], Awaitable[None]] = _let_others_run,
    scratch_file: Path | None = None,
) -> AsyncIterator[Checked]:
    """What it must remember is on disk until the block ends, so memory does not grow with the log.

    Each part is read before those that it relies on, so the system may go on writing meanwhile.
    """

    async def feed(batches: AsyncGenerator[T, None], *takers: Callable[[T], None]) -> None:
        async with aclosing(batches):
            async for batch in batches:
                for take in takers:
                    take(batch)
                await pause()

    with closing(sqlite3.connect(scratch_file or "")) as scratch:
        scratch.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        log, references = LogCheck(scratch), ReferenceCheck(scratch)
        seals_end = await store.end(SEALS_STREAM)
        await feed(store.messages(SEALS_STREAM), log.add_seals)
        log.end_seals(store.remembered, seals_end, await store.end(LOG_STREAM))
        await feed(store.messages(LOG_STREAM), log.add_records, references.add_records)
        await feed(store.messages(PRIVATE_STREAM), references.add_content)
        await feed(store.players(), references.add_keys)
        damage = [*log.findings(), *references.findings(), *await store.own_damage()]
        yield Checked(log, references, damage)


async def newest_seal(store: Store) -> Opened | None:
    """The furthest that is still there, whether or not the log agrees with it."""
    with closing(sqlite3.connect("")) as scratch:
        log = LogCheck(scratch)
        async for batch in store.messages(SEALS_STREAM):
            log.add_seals(batch)
        log.end_seals(store.remembered, 0, 0)
    return log.newest


def check_seal_key(newest: Opened | None, key_file_text: str | None, name: object) -> list[Damage]:
    """`key_file_text` is None if the file is missing."""
    if newest is None:
        return []
    try:
        newest.signer(private_keys(key_file_text or ""))
    except Refusal:
        state = "is missing" if key_file_text is None else "is altered, old or another server's"
        detail = f"The seal key {name} {state}. The log is sealed by {newest.keys[-1]}."
        return [Damage("seal_key", detail)]
    return []


@dataclass(frozen=True, kw_only=True)
class Shortfall:
    """What a backup's log relies on and the backup lacks. It can be restored without them."""

    damage: Sequence[Damage]
    content: Mapping[str, bytes]
    """By hash, what can stand in for it."""
    keys: Sequence[str]
    erased: Sequence[str]
    """Players whom the log has erased and the vault had not yet. Nothing is lost by them."""


async def check_backup(backup: Archive) -> Shortfall:
    """Refuses a backup whose log, seals or seal key is damaged."""
    try:
        async with checked(BackupStore(backup)) as result:
            last, references = Opened.of(backup.manifest.seal), result.references
            fatal = [damage for damage in result.damage if damage.part in ("log", "seals")]
            fatal += check_seal_key(last, backup.manifest.secrets.seal_key, "in the backup")
            if not fatal and (result.log.tree.size, result.log.newest) != (
                last.checkpoint.size,
                last,
            ):
                fatal = [Damage("seals", "The manifest's seal is not the last of the log.")]
            if fatal:
                raise Refusal("bad_backup", " ".join(damage.detail for damage in fatal))
            for _ in backup.rows(archive.BUDGETS, Entry):
                pass
            content, keys = references.missing_content(), references.missing_keys()
            lacking = {"content": bool(content), "vault": bool(keys)}
            return Shortfall(
                damage=[damage for damage in result.damage if lacking[damage.part]],
                content=content,
                keys=keys,
                erased=references.unfinished_erasures(),
            )
    except (Refusal, msgspec.DecodeError) as error:
        raise Refusal("bad_backup", f"The backup is damaged. {error}") from None
