"""Writing a backup while the system runs."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from datetime import UTC, datetime
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from wulin_audit.erasures import vault_pages
from wulin_audit.exporting import Export, close_export
from wulin_audit.keeping import archive
from wulin_audit.keeping.archive import Entry, Manifest, Secrets
from wulin_audit.notes import private_keys
from wulin_audit.seal_stream import SealStream
from wulin_audit.seals import Opened
from wulin_audit.statements import Checkpoint
from wulin_eventlog.reading import read
from wulin_eventlog.streams import BUDGETS_BUCKET, PRIVATE_BUCKET
from wulin_runtime.link import Link
from wulin_schemas.audit import Seal


async def save(link: Link, secrets: Secrets, out: IO[bytes]) -> Manifest:
    """The log's end is fixed first. Keys and content predate their records, so none is missed."""
    closing = await close_export(link)
    last = Opened.of(closing.seal)
    last.signer(private_keys(secrets.seal_key))
    manifest = Manifest(
        format=archive.FORMAT,
        time=datetime.now(UTC),
        seal=closing.seal,
        gaps=await _gaps(link, last),
        secrets=secrets,
    )
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as members:

        async def write(name: str, chunks: AsyncIterator[bytes]) -> None:
            with members.open(name, "w", force_zip64=True) as member:
                async for chunk in chunks:
                    member.write(chunk)

        members.writestr(archive.MANIFEST, msgspec.json.encode(manifest))
        await write(archive.VAULT, _lines(vault_pages(link.bus, with_keys=True)))
        async with aclosing(Export(link, closing).chunks()) as export:
            await write(archive.LOG, export)
        await write(archive.SEALS, _lines(_seals_up_to(link, last)))
        await write(archive.PRIVATE, _lines(_entries(link, PRIVATE_BUCKET)))
        await write(archive.BUDGETS, _lines(_entries(link, BUDGETS_BUCKET)))
    return manifest


async def _lines(rows: AsyncIterator[msgspec.Struct]) -> AsyncIterator[bytes]:
    async for row in rows:
        yield msgspec.json.encode(row) + b"\n"


async def _seals_up_to(link: Link, last: Opened) -> AsyncIterator[Seal]:
    async with aclosing(SealStream(link.log).beyond(0)) as seals:
        async for seal in seals:
            if (len(seal.handovers), Checkpoint.of(seal.checkpoint).size) >= last.progress:
                break
            yield seal
    yield last.seal


async def _entries(link: Link, bucket: str) -> AsyncIterator[Entry]:
    async with aclosing(read(link.log, stream=f"KV_{bucket}")) as batches:
        async for batch in batches:
            for message in batch:
                yield Entry(message.subject.removeprefix(f"$KV.{bucket}."), message.raw)


async def _gaps(link: Link, last: Opened) -> list[int]:
    gaps: list[int] = []
    if last.seal.sequence > last.checkpoint.size:
        previous = 0
        async with aclosing(read(link.log)) as batches:
            async for batch in batches:
                for record in batch:
                    gaps += range(previous + 1, min(record.sequence, last.seal.sequence))
                    previous = record.sequence
    return gaps
