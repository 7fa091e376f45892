"""`wulin restore`: load a backup into an empty system."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from wulin.files import read_text
from wulin.history.checkpoints import read_checkpoint
from wulin.local.folder import DEFAULT_FOLDER, DataFolder
from wulin.local.stored import FolderStore
from wulin.local.system import DataOption, run_system
from wulin.options import Flag
from wulin.printing import say
from wulin_audit.backup.archive import Manifest, Secrets, open_archive
from wulin_audit.backup.checking import Shortfall, check_backup
from wulin_audit.backup.planning import Plan, plan
from wulin_audit.backup.restoring import Restore
from wulin_eventlog.streams import LOG_STREAM
from wulin_runtime.installed import SERVICES
from wulin_runtime.link import Link, connect
from wulin_schemas.ids import content_hash, is_id
from wulin_schemas.problems import Refusal
from wulin_schemas.requests import CheckReady

_WHAT_CAME_SINCE = """\
A backup cannot know what was sealed or erased after it. Pass both
  --checkpoint FILE   from `wulin audit checkpoint`, or an auditor's
  --erasures FILE     from `wulin audit erasures`
or, if nothing has happened since this backup, --latest."""


async def command(
    file: Path,
    *,
    data: DataOption = None,
    checkpoint: Path | None = None,
    erasures: Path | None = None,
    latest: Flag = False,
    accept_loss: Flag = False,
    secrets: Path | None = None,
) -> None:
    """Load a backup into a new data folder, or into a cluster where only the vault runs.

    Parameters
    ----------
    file
        The backup.
    checkpoint
        A file with the latest checkpoint of the system that the backup was taken from.
    erasures
        A file with the ids of all the players whom that system had erased.
    latest
        Nothing was sealed or erased after this backup, so those two files are not needed.
    accept_loss
        Go ahead although records, keys or private content will be lost.
    secrets
        For a cluster: the folder to write the seal key, the server's secret and the tokens to.
    """
    on_cluster = data is None and bool(os.environ.get("WULIN_NATS_URL"))
    if on_cluster != (secrets is not None):
        raise Refusal("bad_flags", "A cluster needs --secrets DIR; a data folder keeps its own.")
    folder = DataFolder(secrets or data or DEFAULT_FOLDER)
    with open_archive(file) as backup:
        if not (latest or (checkpoint and erasures)):
            raise Refusal("what_came_since", _WHAT_CAME_SINCE)
        kept = read_checkpoint(checkpoint) if checkpoint else None
        lacking = await check_backup(backup)
        erased = [*_read_erasures(erasures), *lacking.erased]
        keys_lost = set(lacking.keys).difference(erased)
        planned = plan(backup, kept, [*erased, *keys_lost], datetime.now(UTC))
        planned = replace(planned, written_off=lacking.content)
        say(_in_words(planned, backup.manifest, lacking))
        if (planned.lost or planned.written_off or keys_lost) and not accept_loss:
            raise Refusal("would_lose", "Nothing was written. To go ahead, add --accept-loss.", 409)
        async with _quiet_cluster() if on_cluster else _quiet_folder(folder) as link:
            restore = Restore(link, backup, planned)
            await restore.check_target()
            _write_secrets(folder, backup.manifest.secrets)
            if not on_cluster:
                folder.write(folder.restore_marker.name, "")
            await restore.run()
            folder.restore_marker.unlink(missing_ok=True)
    then = f"Run `deploy/make-secrets SECRETS {folder.path}`, and start the other services."
    print("Restored.", then if on_cluster else f"Start it with `wulin up --data {folder.path}`.")


def _read_erasures(path: Path | None) -> list[str]:
    players = []
    for number, line in enumerate(read_text(path).splitlines() if path else [], 1):
        if player := line.strip().lower():
            if not is_id(player):
                raise Refusal("bad_erasures", f"{path}:{number}: this is not a player's id.")
            players.append(player)
    return players


def _in_words(planned: Plan, manifest: Manifest, lacking: Shortfall) -> str:
    size = planned.saved.size
    players = planned.players + planned.kept_erased
    lines = [f"The backup is of {manifest.time:%F %T} UTC. Records: {size}, players: {players}."]
    if planned.kept_erased:
        lines.append(f"Players erased since, whose keys stay out: {planned.kept_erased}.")
    if planned.key_is_stale:
        lines.append(
            "The checkpoint is by a later key than the backup has. Rotate again afterwards."
        )
    if lost := planned.lost:
        what = f"records {size + 1} to {lost.size}" if lost.size > size else "another history"
        lines += [
            f"It will LOSE {what}: every fighter, match and letter that came after it.",
            "A player who has asked for no more mail since then will get mail again,",
            "and a reply that has been sent since then may be sent a second time.",
            "The seals will say so, and go on under a new origin.",
        ]
    lines += [f"The backup is not whole. {damage.detail}" for damage in lacking.damage]
    if lacking.keys:
        lines.append("It will ERASE the players whose keys are lost.")
    if lacking.content:
        lines.append(
            "It will LOSE that content. A fighter with no code forfeits until it gets some."
        )
    return "\n".join(lines)


def _quiet_folder(folder: DataFolder) -> AbstractAsyncContextManager[Link]:
    """An unfinished restore looks like damage, and a folder with no log has none to protect."""
    used = FolderStore(folder).streams[LOG_STREAM].has_messages()
    check = used and not folder.restore_marker.exists()
    return run_system(folder, ["vault"], {}, check=check)


@asynccontextmanager
async def _quiet_cluster() -> AsyncIterator[Link]:
    async with connect(os.environ) as link:
        names = sorted(SERVICES.names)
        answers = await asyncio.gather(*(_is_running(link, name) for name in names))
        running = [name for name, answered in zip(names, answers, strict=True) if answered]
        if running != ["vault"]:
            detail = "Run `wulin setup` and start the vault alone. Running now: "
            raise Refusal("services_running", detail + f"{', '.join(running) or 'nothing'}.", 409)
        yield link


async def _is_running(link: Link, service: str) -> bool:
    try:
        await link.bus.ask(CheckReady(), service)
    except Refusal as refusal:
        return refusal.code != "service_unavailable"
    return True


def _write_secrets(folder: DataFolder, secrets: Secrets) -> None:
    folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    key_file = folder.path / "seal.key"
    # A file that has the backup's key may also have a later one, which must not be lost.
    if secrets.seal_key.split()[-1] not in (held := folder.read(key_file.name) or "").split():
        if held:
            folder.write(f"{key_file.name}.{content_hash(held.encode())[:8]}.replaced", held)
        folder.write(key_file.name, secrets.seal_key)
    folder.write("server.secret", secrets.server_secret + "\n")
    folder.write("operator.token", secrets.operator_token + "\n")
    folder.write("auditor.token", secrets.auditor_token + "\n")
