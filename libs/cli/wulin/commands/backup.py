"""`wulin backup`: save everything to one file."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import IO

import msgspec

from wulin.local.system import DataOption, open_store, open_system
from wulin.options import Flag
from wulin.outputs import BACKUP, Output
from wulin.printing import say
from wulin_audit.backup import salvaging
from wulin_audit.backup.archive import Manifest, Secrets, open_archive
from wulin_audit.backup.checking import Shortfall, check_backup, check_seal_key, checked
from wulin_audit.backup.saving import save
from wulin_audit.backup.stores import LiveStore
from wulin_audit.statements import Checkpoint
from wulin_runtime.damage import Damaged
from wulin_runtime.settings import read_settings
from wulin_schemas.problems import Refusal

_KEEP_SECRET = "Keep it as secret as the server itself."
_NOT_WRITTEN = "The system is damaged, so no backup was written."


class _Settings(msgspec.Struct, frozen=True, kw_only=True):
    """These never pass through NATS, so for a cluster the command must be given them."""

    seal_key_file: str
    secret: str
    operator_token: str
    auditor_token: str


async def command(
    file: Path,
    *,
    data: DataOption = None,
    salvage: Flag = False,
    earlier: Path | None = None,
    new_key: Flag = False,
) -> None:
    """Save the log, the seals, the private content and every key. The system may be running.

    Parameters
    ----------
    file
        Where to write it. Whoever has this file can read every letter and sign as the server.
    salvage
        Save what is still whole in a damaged system, and say what is not.
    earlier
        With --salvage: an earlier backup, to take from it what the system has lost.
    new_key
        With --salvage, if no copy of the seal key is left: seal anew. Auditors need the new key.
    """
    if (earlier or new_key) and not salvage:
        raise Refusal("bad_flags", "--earlier and --new-key go with --salvage.")
    if salvage and file.exists():
        raise Refusal("file_exists", f"{file} may hold more than a salvage. Choose a new name.")
    output = Output(file, BACKUP)
    if salvage:
        await _salvage(output, data, earlier, new_key)
    else:
        size = _size(await back_up(output, data))
        print(f"{output.path}: {size} records and all keys, checked. {_KEEP_SECRET}")


async def back_up(output: Output, data: Path | None) -> Manifest:
    async with open_system(data, needs=["replay-store", "vault"]) as link:
        secrets, key_file = _secrets(link.environment)
        async with checked(LiveStore(link)) as result:
            key_text = secrets.seal_key if key_file.exists() else None
            if found := result.damage + check_seal_key(result.log.newest, key_text, key_file):
                raise Damaged(_NOT_WRITTEN, found)
        with output.open() as out:
            manifest = await save(link, secrets, out)
            if lacking := (await _read_back(out)).damage:
                raise Damaged(_NOT_WRITTEN, lacking)
    return manifest


async def _salvage(output: Output, data: Path | None, earlier: Path | None, new_key: bool) -> None:
    with open_archive(earlier) if earlier else nullcontext() as backup:
        if backup:
            await check_backup(backup)
        async with open_store(data) as (store, environment):
            with output.open() as out:
                manifest, end = await salvaging.salvage(
                    store, backup, _secrets(environment)[0], out, new_key=new_key
                )
                lacking = (await _read_back(out)).damage
    last = manifest.seal.sequence
    losses = [f"Records {last + 1} to {end} are not in it."] if end > last else []
    losses += [damage.detail for damage in lacking]
    if new_key:
        losses.append(f"The old seals are not in it. The new key is {manifest.seal.key}")
    say(f"{output.path}: {_size(manifest)} records salvaged. {_KEEP_SECRET}")
    say("\n".join(losses) or "Nothing is lost.")


def _secrets(environment: Mapping[str, str]) -> tuple[Secrets, Path]:
    settings, seal_key = read_settings(_Settings, environment), ""
    key_file = Path(settings.seal_key_file)
    with suppress(FileNotFoundError):
        seal_key = key_file.read_text("utf-8-sig", errors="replace")
    secrets = Secrets(
        seal_key=seal_key,
        server_secret=settings.secret,
        operator_token=settings.operator_token,
        auditor_token=settings.auditor_token,
    )
    return secrets, key_file


async def _read_back(draft: IO[bytes]) -> Shortfall:
    """The check that a restore will make, before the draft replaces an earlier backup."""
    with open_archive(Path(draft.name)) as written:
        return await check_backup(written)


def _size(manifest: Manifest) -> int:
    return Checkpoint.of(manifest.seal.checkpoint).size
