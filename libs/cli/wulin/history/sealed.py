"""The commands of `wulin audit` that reach a system."""

import asyncio
import secrets
import sys
from contextlib import aclosing
from pathlib import Path

from wulin.files import written_whole
from wulin.local.system import DataOption, open_store, open_system
from wulin.options import Flag
from wulin.outputs import EXPORT, Output
from wulin_audit.backup.checking import newest_seal
from wulin_audit.backup.salvaging import erased_in
from wulin_audit.exporting import Export, close_export
from wulin_audit.integrity import Broken, SealCheck, chunks_of
from wulin_audit.notes import PrivateKey, PublicKey
from wulin_audit.seals import Opened
from wulin_schemas.audit import GetSealStatus
from wulin_schemas.problems import Refusal

_SEALER = ["replay-store"]
_ROTATION_PATIENCE_S = 180


async def export(
    file: Path,
    *,
    data: DataOption = None,
    with_code: Flag = False,
) -> None:
    """Write the sealed log as JSON Lines, ending in a checkpoint that covers all of it.

    Parameters
    ----------
    file
        Where to write it. It replaces only an earlier export.
    with_code
        Add the fighters' code, which `verify --rerun` needs and is otherwise private.
    """
    output = Output(file, EXPORT)
    async with open_system(data, needs=_SEALER) as link:
        closing = await close_export(link)
        sealed = Export(link, closing, with_code=with_code)
        with output.open() as out:
            async with aclosing(sealed.chunks()) as chunks:
                async for chunk in chunks:
                    out.write(chunk)
    try:
        with file.open("rb") as written:
            for _ in SealCheck(PublicKey.parse(closing.seal.key)).read(chunks_of(written)):
                pass
    except Broken as broken:
        raise Refusal(
            broken.code, f"{file} is written, but fails its own seals. {broken}"
        ) from None
    print(f"{file}: {sealed.size} records, sealed")


async def key(*, data: DataOption = None) -> None:
    """Print the log's first public key. It verifies every export, also after a rotation."""
    async with open_system(data, needs=_SEALER) as link:
        print((await link.bus.ask(GetSealStatus())).key)


async def checkpoint(*, data: DataOption = None) -> None:
    """Print the latest checkpoint, for `audit verify --since` and `restore --checkpoint`."""
    try:
        note = await _sealers_checkpoint(data)
    except Refusal:
        # A damaged system may not start, and its last checkpoint is what a restore needs.
        async with open_store(data) as (store, _):
            if (newest := await newest_seal(store)) is None:
                raise
        note = newest.seal.checkpoint
    # A note is UTF-8, whatever the locale.
    sys.stdout.buffer.write(note.encode())


async def _sealers_checkpoint(data: Path | None) -> str:
    async with open_system(data, needs=_SEALER) as link:
        try:
            return (await close_export(link)).seal.checkpoint
        except Refusal:
            # During an alarm it gives the last good one, also if the seals in NATS are replaced.
            return (await link.bus.ask(GetSealStatus())).checkpoint


async def erasures(*, data: DataOption = None) -> None:
    """Print the ids of erased players, one a line, for `restore --erasures`."""
    async with open_store(data) as (store, _):
        for player in await erased_in(store):
            print(player)


async def rotate(*, data: DataOption = None) -> None:
    """Add a new key to the file WULIN_SEAL_KEY_FILE, and wait until both keys have signed."""
    async with open_system(data, needs=_SEALER) as link:
        if not (name := link.environment.get("WULIN_SEAL_KEY_FILE")):
            detail = "Nothing sets WULIN_SEAL_KEY_FILE. On a cluster, add a line to its Secret."
            raise Refusal("bad_setting", detail)
        await close_export(link)
        old, new = Path(name).read_text(encoding="utf-8-sig").split(), secrets.token_hex(32)
        with written_whole(Path(name)) as out:
            out.write("".join(f"{secret}\n" for secret in (*old, new)).encode())
        for _ in range(_ROTATION_PATIENCE_S):
            current = Opened.of((await close_export(link)).seal).keys[-1]
            if current.raw == PrivateKey(new).raw_public:
                return print(f"{current} signs from now on. Auditors keep the key that they have.")
            await asyncio.sleep(1)
    raise Refusal("not_rotated", f"The new key is in {name}, but replay-store reads another file.")
