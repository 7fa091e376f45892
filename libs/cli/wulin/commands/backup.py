"""`wulin backup`: save everything to one file."""

from pathlib import Path

import msgspec

from wulin.local.system import DataOption, open_system
from wulin.outputs import BACKUP, Output
from wulin_audit.keeping.archive import Secrets
from wulin_audit.keeping.saving import save
from wulin_audit.statements import Checkpoint
from wulin_runtime.settings import read_settings


class _Settings(msgspec.Struct, frozen=True, kw_only=True):
    """These never pass through NATS, so for a cluster the command must be given them."""

    seal_key_file: str
    secret: str
    operator_token: str
    auditor_token: str


async def command(file: Path, *, data: DataOption = None) -> None:
    """Save the log, the seals, the private content and every key. The system may be running.

    Parameters
    ----------
    file
        Where to write it. Whoever has this file can read every letter and sign as the server.
    """
    output = Output(file, BACKUP)
    async with open_system(data, needs=["replay-store", "vault"]) as link:
        settings = read_settings(_Settings, link.environment)
        secrets = Secrets(
            seal_key=Path(settings.seal_key_file).read_text(encoding="utf-8-sig"),
            server_secret=settings.secret,
            operator_token=settings.operator_token,
            auditor_token=settings.auditor_token,
        )
        with output.open() as out:
            manifest = await save(link, secrets, out)
    size = Checkpoint.of(manifest.seal.checkpoint).size
    print(f"{file}: {size} records and all keys. Keep it as secret as the server itself.")
