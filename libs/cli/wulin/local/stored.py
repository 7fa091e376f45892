"""What a stopped data folder holds, read from its files with no server and no change to them."""

import sqlite3
from collections.abc import AsyncGenerator, Iterator
from pathlib import Path

from nats.js.errors import NotFoundError

from wulin.local.folder import DataFolder
from wulin.local.starting import Reminder
from wulin_audit.backup.checking import check_seal_key, checked
from wulin_audit.backup.nats_files import StreamFiles
from wulin_audit.backup.stores import BUDGETS_STREAM, PRIVATE_STREAM, Store, batches
from wulin_audit.seal_stream import decode_seal
from wulin_eventlog.reading import BATCH
from wulin_eventlog.streams import LOG_STREAM, SEALS_STREAM, SEALS_SUBJECT
from wulin_runtime import vault_file
from wulin_runtime.damage import Damage, Damaged, Part
from wulin_runtime.link import Link
from wulin_schemas.envelope import LOG_SUBJECTS, Record
from wulin_schemas.problems import Refusal
from wulin_schemas.vault import KeysChecked, VaultPage

_KEYS_AT_ONCE = 1000
_STREAMS: dict[str, tuple[str, Part]] = {
    LOG_STREAM: (f"{LOG_SUBJECTS}.", "log"),
    SEALS_STREAM: (SEALS_SUBJECT, "seals"),
    PRIVATE_STREAM: ("$KV.", "content"),
    BUDGETS_STREAM: ("$KV.", "content"),
}


class FolderStore(Store):
    def __init__(self, folder: DataFolder) -> None:
        super().__init__()
        self.vault_path = folder.path / "vault" / vault_file.FILE_NAME
        self.streams = {
            name: StreamFiles(folder.path / "nats", name, prefix)
            for name, (prefix, _) in _STREAMS.items()
        }
        self._damage: dict[Path, Damage] = {}
        last_seal = folder.path / "replay-store" / "last-seal.json"
        try:
            self.remembered = decode_seal(last_seal.read_bytes()) if last_seal.exists() else None
        except (Refusal, UnicodeError):
            self._damage[last_seal] = Damage("seals", f"{last_seal} cannot be read.")

    async def end(self, stream: str) -> int:
        return self.streams[stream].indexed_end()

    async def messages(self, stream: str) -> AsyncGenerator[list[Record], None]:
        files = self.streams[stream]
        for batch in batches(files.messages(), BATCH):
            yield batch
        for path, offset in files.unreadable[:1]:
            detail = f"{path} is damaged or cut at byte {offset}."
            self._damage[path] = Damage(_STREAMS[stream][1], detail)

    async def vault(self) -> AsyncGenerator[VaultPage, None]:
        after: str | None = ""
        while after is not None:
            page = vault_file.read_file_page(self.vault_path, after, _KEYS_AT_ONCE)
            yield page
            after = page.next

    async def players(self) -> AsyncGenerator[KeysChecked, None]:
        async for page in super().players():
            yield page
        try:
            for _ in vault_file.known_players(self.vault_path):
                pass
        except sqlite3.DatabaseError as error:
            yield KeysChecked(damage=vault_file.unreadable(self.vault_path, error))

    async def own_damage(self) -> list[Damage]:
        return [*self._removed_streams(), *self._damage.values()]

    def _removed_streams(self) -> Iterator[Damage]:
        """A new folder has none, so a part is missed only if another shows that it was there."""
        log, seals = self.streams[LOG_STREAM], self.streams[SEALS_STREAM]
        players = vault_file.read_file_page(self.vault_path, "", 1)
        used = self.remembered or players.keys or players.erased or seals.has_messages()
        if used and not log.folder.exists():
            yield Damage("log", f"{log.folder} is missing, though this folder has been used.")
        if log.has_messages() and not seals.folder.exists():
            yield Damage("seals", f"{seals.folder} is missing.")


async def check_folder(folder: DataFolder) -> list[str]:
    """Refuses a damaged folder. Returns the players whose erasure is still to be finished."""
    if folder.restore_marker.exists():
        raise Refusal("restore_unfinished", f"A restore into {folder.path} stopped. Run it again.")
    store = FolderStore(folder)
    async with checked(store, pause=Reminder(f"Checking {folder.path} for damage.").say) as result:
        key_file = folder.path / "seal.key"
        key_text = folder.read(key_file.name)
        found = result.damage + check_seal_key(result.log.newest, key_text, key_file)
        if any(damage.part == "vault" for damage in found) and not store.vault_path.exists():
            found.insert(0, Damage("vault", f"{store.vault_path} is missing."))
        if found:
            raise Damaged(f"{folder.path} is damaged. Nothing was started or changed.", found)
        return result.references.unfinished_erasures()


async def check_streams_loaded(folder: DataFolder, link: Link) -> None:
    """nats-server skips a stream whose settings are damaged, and a new one would replace it."""
    for name, files in FolderStore(folder).streams.items():
        try:
            await link.jetstream.stream_info(name)
        except NotFoundError:
            if files.has_messages():
                detail = f"nats-server cannot load {files.folder}: see {folder.logs / 'nats.log'}."
                found = [Damage(_STREAMS[name][1], detail)]
                raise Damaged(f"{folder.path} is damaged.", found) from None
