"""What restoring a backup would bring back and what it would lose, before anything is written."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from wulin_audit.backup import archive
from wulin_audit.backup.archive import Archive
from wulin_audit.integrity import Broken, SealCheck
from wulin_audit.notes import Note, private_keys
from wulin_audit.seals import Opened, seal_after_loss
from wulin_audit.statements import Checkpoint
from wulin_schemas.audit import Seal
from wulin_schemas.problems import Refusal
from wulin_schemas.vault import VaultPage


@dataclass(frozen=True, kw_only=True)
class Plan:
    saved: Checkpoint
    lost: Checkpoint | None
    """The latest checkpoint, if the backup does not extend it."""
    key_is_stale: bool
    """The latest checkpoint is by a key that came after the backup."""
    last_seal: Seal
    players: int
    erased: frozenset[str]
    kept_erased: int
    """Players whose keys are in the backup and will be left there."""
    written_off: Mapping[str, bytes] = field(default_factory=dict)
    """What is to stand in for private content that is lost, by its hash."""


def plan(backup: Archive, latest: str | None, erasures: Iterable[str], now: datetime) -> Plan:
    """`latest` is the last checkpoint of the system that the backup was taken from."""
    saved = Opened.of(backup.manifest.seal)
    kept = Checkpoint.of(latest) if latest else None
    if kept and not f"{kept.origin}/".startswith(f"{saved.keys[0].name}/"):
        detail = f"The checkpoint is of {kept.origin}, and the backup of {saved.keys[0].name}."
        raise Refusal("foreign_checkpoint", detail)
    check = SealCheck(saved.keys[0], latest)
    try:
        for _ in backup.log(check):
            pass
    except Broken as broken:
        raise Refusal("bad_backup", f"The backup's log fails its seals. {broken}") from None
    lost = kept if kept and not check.extends_kept and not saved.gave_up(kept) else None
    keys = private_keys(backup.manifest.secrets.seal_key)
    players, erased = set[str](), set(erasures)
    for page in backup.rows(archive.VAULT, VaultPage):
        players.update(key.player for key in page.keys)
        erased.update(page.erased)
    return Plan(
        saved=saved.checkpoint,
        lost=lost,
        key_is_stale=bool(latest and not any(map(Note.parse(latest).is_signed_by, saved.keys))),
        last_seal=seal_after_loss(saved, lost, keys, now) if lost else saved.seal,
        players=len(players - erased),
        erased=frozenset(erased),
        kept_erased=len(players & erased),
    )
