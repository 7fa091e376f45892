"""Writing a backup while the system runs."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing
from datetime import UTC, datetime
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from wulin_audit.backup import archive
from wulin_audit.backup.archive import Entry, Manifest, Secrets
from wulin_audit.backup.stores import (
    BUDGETS_STREAM,
    PRIVATE_STREAM,
    LiveStore,
    Store,
    each_message,
    entry_of,
)
from wulin_audit.erasures import vault_pages
from wulin_audit.exporting import Export, close_export
from wulin_audit.notes import private_keys
from wulin_audit.seal_stream import SealStream
from wulin_audit.seals import Opened
from wulin_audit.statements import Checkpoint
from wulin_eventlog.streams import LOG_STREAM
from wulin_runtime.link import Link
from wulin_schemas.audit import Seal


async def save(link: Link, secrets: Secrets, out: IO[bytes]) -> Manifest:
    """The log's end is fixed first. Keys and content predate their records, so none is missed."""
    store, closing = LiveStore(link), await close_export(link)
    last = Opened.of(closing.seal)
    last.signer(private_keys(secrets.seal_key))
    manifest = Manifest(
        format=archive.FORMAT,
        time=datetime.now(UTC),
        seal=closing.seal,
        gaps=await gaps_in(store, last),
        secrets=secrets,
    )
    async with aclosing(Export(link, closing).chunks()) as export:
        members = {
            archive.VAULT: json_lines(vault_pages(link.bus, with_keys=True)),
            archive.LOG: export,
            archive.SEALS: json_lines(_seals_up_to(link, last)),
            archive.PRIVATE: json_lines(entries_in(store, PRIVATE_STREAM)),
            archive.BUDGETS: json_lines(entries_in(store, BUDGETS_STREAM)),
        }
        await write_backup(manifest, members, out)
    return manifest


async def write_backup(
    manifest: Manifest, members: Mapping[str, AsyncIterator[bytes]], out: IO[bytes]
) -> None:
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr(archive.MANIFEST, msgspec.json.encode(manifest))
        for name, chunks in members.items():
            with file.open(name, "w", force_zip64=True) as member:
                async for chunk in chunks:
                    member.write(chunk)
    out.flush()


async def json_lines(rows: AsyncIterator[msgspec.Struct]) -> AsyncIterator[bytes]:
    async for row in rows:
        yield msgspec.json.encode(row) + b"\n"


async def _seals_up_to(link: Link, last: Opened) -> AsyncIterator[Seal]:
    async with aclosing(SealStream(link.log).beyond(0)) as seals:
        async for seal in seals:
            if (len(seal.handovers), Checkpoint.of(seal.checkpoint).size) >= last.progress:
                break
            yield seal
    yield last.seal


async def entries_in(store: Store, stream: str) -> AsyncIterator[Entry]:
    async for message in each_message(store, stream):
        yield entry_of(message)


async def gaps_in(store: Store, last: Opened) -> list[int]:
    gaps: list[int] = []
    if last.seal.sequence > last.checkpoint.size:
        previous = 0
        async for record in each_message(store, LOG_STREAM):
            gaps += range(previous + 1, min(record.sequence, last.seal.sequence))
            previous = record.sequence
    return gaps
