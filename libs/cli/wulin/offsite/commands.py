"""The commands of `wulin offsite`.

Beside the backups lie the latest checkpoint and the list of erased players, which a restore needs.
"""

import io
import re
import shlex
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated

from cyclopts import Parameter, validators

from wulin.commands.backup import back_up
from wulin.files import written_whole
from wulin.local.system import DataOption, open_system
from wulin.offsite.encryption import decryptor, encryptor
from wulin.offsite.store import Store
from wulin.options import Flag
from wulin.outputs import BACKUP, Output
from wulin.printing import say, say_table
from wulin_audit.backup.archive import open_archive
from wulin_audit.consistency import compare, needs_proof
from wulin_audit.erasures import erased_players
from wulin_audit.exporting import close_export
from wulin_audit.seals import Opened
from wulin_audit.statements import Checkpoint
from wulin_runtime.link import Link
from wulin_schemas.audit import ProveConsistency
from wulin_schemas.problems import Refusal

CHECKPOINT, ERASURES = "checkpoint.txt", "erasures.txt"

_BACKUP_NAME = re.compile(r"wulin-\d{8}T\d{6}Z\.backup\.age")


async def send(
    url: str,
    *,
    to: str | None = None,
    keep: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 14,
    no_backup: Flag = False,
    data: DataOption = None,
) -> None:
    """Take a backup, encrypt it, store it and read it back. Only then are the oldest deleted.

    Parameters
    ----------
    url
        Such as s3://BUCKET/FOLDER.
    to
        A public key from age-keygen, several with commas between, or a file of them.
    keep
        How many backups stay.
    no_backup
        Store only the latest checkpoint and erasures. It is quick, so can run often.
    """
    if (to is not None) == no_backup:
        raise Refusal("bad_flags", "Give --to with a public key from age-keygen, or --no-backup.")
    encrypt, store = None if to is None else encryptor(to), Store(url)
    with TemporaryDirectory() as scratch:
        plain, encrypted = Path(scratch, "plain"), Path(scratch, "encrypted")
        await _store_latest(store, data, Path(scratch))
        if encrypt is None:
            return
        await back_up(Output(plain, BACKUP), data)
        encrypt(plain, encrypted)
        store.upload(name := f"wulin-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.backup.age", encrypted)
    # The new one is never among them, whatever an earlier clock said.
    others = [other for other in _backups_in(store) if other != name]
    for oldest in (deleted := others[: max(len(others) + 1 - keep, 0)]):
        store.delete(oldest)
    say(f"{name} is stored, and was read back. Old backups deleted: {len(deleted)}.")


def show(url: str) -> None:
    """List the stored backups, oldest first."""
    backups = _backups_in(Store(url))
    say_table(["Backup", "Bytes"], backups.items(), figures=True)


def fetch(url: str, folder: Path, *, identity: Path, name: str | None = None) -> None:
    """Download and decrypt a backup, with the latest checkpoint and erasures.

    Parameters
    ----------
    url
        Such as s3://BUCKET/FOLDER.
    folder
        A new folder. What it gets is as secret as the server itself.
    identity
        The file that age-keygen wrote.
    name
        A backup from `wulin offsite list`. The default is the newest.
    """
    decrypt, store = decryptor(identity), Store(url)
    backups = list(_backups_in(store))
    if not backups or name not in (None, *backups):
        raise Refusal("no_backup", f"{url} has no backup{f' named {name}' if name else ''}.", 404)
    if folder.exists() and any(folder.iterdir()):
        raise Refusal("not_empty", f"{folder} is not empty. Choose a new folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    name, file = name or backups[-1], folder / "wulin.backup"
    with TemporaryFile(dir=folder) as encrypted, written_whole(file) as out:
        store.download(name, encrypted)
        encrypted.seek(0)
        decrypt(encrypted, out)
    for small in CHECKPOINT, ERASURES:
        with written_whole(folder / small) as out:
            store.download(small, out)
    with open_archive(file) as backup:
        say(f"{file} is the backup of {backup.manifest.time:%F %T} UTC. Next:")
    flags = ["--checkpoint", folder / CHECKPOINT, "--erasures", folder / ERASURES]
    say(shlex.join(map(str, ["wulin", "restore", file, *flags])))


async def _store_latest(store: Store, data: Path | None, scratch: Path) -> None:
    stored = store.sizes()
    checkpoint, erasures = (_text(store, n) if n in stored else "" for n in (CHECKPOINT, ERASURES))
    async with open_system(data, needs=["replay-store", "vault"]) as link:
        latest = Opened.of((await close_export(link)).seal)
        # A cluster that came up empty must not push out the backups that it needs.
        if checkpoint and not await _extends(link, latest, Checkpoint.of(checkpoint)):
            detail = f"{store.url} holds a history that this system does not go on from. "
            raise Refusal("other_history", detail + "Restore it, or use another folder.", 409)
        erased = sorted({*erasures.split(), *await erased_players(link.bus)})
    listed = "".join(f"{player}\n" for player in erased)
    for name, text in (ERASURES, listed), (CHECKPOINT, latest.seal.checkpoint):
        (scratch / name).write_bytes(text.encode())
        store.upload(name, scratch / name)
    say(f"Stored the checkpoint of {latest.checkpoint.size} records, and {len(erased)} erasures.")


async def _extends(link: Link, latest: Opened, stored: Checkpoint) -> bool:
    now = latest.checkpoint
    if latest.gave_up(stored):
        return True
    proof = []
    if needs_proof(stored, now):
        proof = (await link.bus.ask(ProveConsistency(old_size=stored.size, size=now.size))).path
    return compare(stored, now, proof) == "extends"


def _backups_in(store: Store) -> dict[str, int]:
    return {n: size for n, size in sorted(store.sizes().items()) if _BACKUP_NAME.fullmatch(n)}


def _text(store: Store, name: str) -> str:
    store.download(name, out := io.BytesIO())
    return out.getvalue().decode(errors="replace")
