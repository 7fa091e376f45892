"""Making a backup of all that is still whole in a damaged system and an earlier backup of it."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from secrets import token_hex
from typing import IO

from msgspec.structs import replace

from wulin_audit import lines
from wulin_audit.backup import archive
from wulin_audit.backup.archive import Archive, Entry, Manifest, Secrets
from wulin_audit.backup.checking import Checked, check_seal_key, checked
from wulin_audit.backup.reference_check import is_erasure
from wulin_audit.backup.saving import entries_in, gaps_in, json_lines, write_backup
from wulin_audit.backup.stores import (
    BUDGETS_STREAM,
    PRIVATE_STREAM,
    BackupStore,
    Store,
    each_message,
)
from wulin_audit.notes import private_keys
from wulin_audit.seal_stream import decode_seal
from wulin_audit.seals import Opened, Tip, next_seal
from wulin_audit.statements import Checkpoint
from wulin_eventlog.streams import LOG_STREAM, SEALS_STREAM
from wulin_runtime.damage import Damaged
from wulin_runtime.vault_file import is_intact
from wulin_schemas.audit import Seal
from wulin_schemas.envelope import Record
from wulin_schemas.ids import content_hash
from wulin_schemas.inbox import INBOX
from wulin_schemas.problems import Refusal
from wulin_schemas.vault import VaultPage


async def salvage(
    damaged: Store, earlier: Archive | None, secrets: Secrets, out: IO[bytes], *, new_key: bool
) -> tuple[Manifest, int]:
    """The backup's manifest, and the last sequence that the log is known to have had.

    Its log ends at the last seal that holds. Keys and content that the log names may be gone.
    With `new_key` it has one seal, by a key that no auditor has seen.
    """
    store = _Combined(damaged, earlier) if earlier else damaged
    async with checked(store) as result:
        newest = result.log.newest
        if earlier and newest and earlier.manifest.seal.key != newest.seal.key:
            raise Refusal("foreign_backup", "The earlier backup is of another server.")
        seal_key = f"{token_hex(32)}\n" if new_key else _seal_key(secrets, earlier, newest)
        extended, tip = await _whole_part(store, result)
        now = datetime.now(UTC)
        last = Opened.of(next_seal(None if new_key else extended, tip, private_keys(seal_key), now))
        manifest = Manifest(
            format=archive.FORMAT,
            time=now,
            seal=last.seal,
            gaps=await gaps_in(store, last),
            secrets=replace(secrets, seal_key=seal_key),
        )
        members = {
            archive.VAULT: json_lines(_intact_keys(store)),
            archive.LOG: _export(store, last),
            archive.SEALS: json_lines(_seals_up_to(store, result, last)),
            archive.PRIVATE: json_lines(_intact_content(store)),
            archive.BUDGETS: json_lines(entries_in(store, BUDGETS_STREAM)),
        }
        await write_backup(manifest, members, out)
    return manifest, max(result.log.end, result.log.sequence)


async def erased_in(store: Store) -> list[str]:
    """Both the vault and the log record an erasure, and either may be the damaged one."""
    erased = set(await store.erased())
    async for record in each_message(store, LOG_STREAM):
        if is_erasure(record):
            erased.add(record.subject.removeprefix(INBOX.prefix))
    return sorted(erased)


class _Combined(Store):
    """The backup, then the system. Of the system's log, only what came after the backup."""

    def __init__(self, damaged: Store, earlier: Archive) -> None:
        super().__init__()
        self.remembered = damaged.remembered
        self._damaged = damaged
        self._backup = BackupStore(earlier)

    async def end(self, stream: str) -> int:
        return await self._damaged.end(stream)

    async def messages(self, stream: str) -> AsyncGenerator[list[Record], None]:
        async for batch in self._backup.messages(stream):
            yield batch
        saved = await self._backup.end(stream)
        async with aclosing(self._damaged.messages(stream)) as batches:
            async for batch in batches:
                yield [message for message in batch if message.sequence > saved]

    async def vault(self) -> AsyncGenerator[VaultPage, None]:
        for store in self._backup, self._damaged:
            async for page in store.vault():
                yield page


def _seal_key(secrets: Secrets, earlier: Archive | None, newest: Opened | None) -> str:
    saved = earlier.manifest.secrets.seal_key.split() if earlier else []
    # A key that does not sign this log would be taken for a rotation, so it is left out.
    own = [] if check_seal_key(newest, secrets.seal_key, "") else secrets.seal_key.split()
    text = "".join(f"{line}\n" for line in [*(s for s in saved if s not in own), *own])
    if not text or check_seal_key(newest, text, ""):
        detail = "The key that seals this log is not here. Pass --earlier with a backup that has it"
        raise Refusal("no_seal_key", f"{detail}, or else --new-key.", 409)
    return text


async def _whole_part(store: Store, result: Checked) -> tuple[Opened | None, Tip]:
    """The last seal that holds, and how far the log can be trusted."""
    log = result.log
    if not log.unreadable and (log.newest is None or log.holds(log.newest.checkpoint)):
        # What has come since the last seal is sealed now, as replay-store would have done.
        return log.newest, Tip(log.tree.size, log.sequence, log.tree.root())
    last = None
    async for seal in _seals_that_hold(store, result):
        last = seal
    if last is None:
        raise Damaged("No seal holds, so nothing can be salvaged.", result.damage)
    opened = Opened.of(last)
    return opened, Tip(opened.checkpoint.size, last.sequence, opened.checkpoint.root)


async def _seals_that_hold(store: Store, result: Checked) -> AsyncIterator[Seal]:
    progress = -1, -1
    async for seal in _readable_seals(store):
        at = Checkpoint.of(seal.checkpoint)
        if (len(seal.handovers), at.size) > progress and result.log.holds(at):
            progress = len(seal.handovers), at.size
            yield seal


async def _readable_seals(store: Store) -> AsyncIterator[Seal]:
    async for message in each_message(store, SEALS_STREAM):
        with suppress(Refusal, UnicodeError):
            Checkpoint.of((seal := decode_seal(message.raw)).checkpoint)
            yield seal
    if store.remembered:
        yield store.remembered


async def _seals_up_to(store: Store, result: Checked, last: Opened) -> AsyncIterator[Seal]:
    async for seal in _seals_that_hold(store, result):
        progress = len(seal.handovers), Checkpoint.of(seal.checkpoint).size
        if seal.key == last.seal.key and progress < last.progress:
            yield seal
    yield last.seal


async def _export(store: Store, last: Opened) -> AsyncIterator[bytes]:
    handovers: dict[int, bytes] = {}
    for handover, note in zip(last.handovers, last.seal.handovers, strict=True):
        size = handover.at.size
        handovers[size] = handovers.get(size, b"") + lines.encode(lines.HandoverLine(note))
    position = 0
    yield handovers.get(position, b"")
    async for record in each_message(store, LOG_STREAM):
        if (position := position + 1) <= last.checkpoint.size:
            yield lines.record_line(position, record.raw) + handovers.get(position, b"")
    yield lines.encode(lines.CheckpointLine(last.seal.checkpoint, after=0, end=True))


async def _intact_keys(store: Store) -> AsyncIterator[VaultPage]:
    """An earlier backup has the keys of players who were erased since. They stay out."""
    erased = set(await erased_in(store))
    yield VaultPage(erased=tuple(sorted(erased)))
    async for page in store.vault():
        yield VaultPage(keys=tuple(k for k in page.keys if k.player not in erased and is_intact(k)))


async def _intact_content(store: Store) -> AsyncIterator[Entry]:
    """A stand-in for lost content stays out too, or it could replace a copy that was found."""
    async for entry in entries_in(store, PRIVATE_STREAM):
        if content_hash(entry.value) == entry.key:
            yield entry
