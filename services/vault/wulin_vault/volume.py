"""Opening the vault's volume only if it belongs with the log, and watching that it still does."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_runtime import vault_file
from wulin_runtime.damage import Damage, keys_missing, report
from wulin_runtime.service import Service
from wulin_schemas.inbox import INBOX, NOBODY
from wulin_schemas.problems import Unavailable
from wulin_schemas.vault import ExportVault, ImportVault, VaultImported, VaultPage
from wulin_vault.keystore import PAGE_SIZE, Keystore

T = TypeVar("T")

WATCH_S = 5

_DAMAGED = "The vault does not match the log. Restore it."


class Volume:
    """One thread does all the work, so a slow disk never stalls the connection to NATS."""

    def __init__(self, service: Service, folder: Path, thread: ThreadPoolExecutor) -> None:
        self._service = service
        self._path = folder / vault_file.FILE_NAME
        self._thread = thread
        self._keys: Keystore | None = None
        self._damage: Damage | None = None

    async def open(self) -> None:
        """A vault that fails this check is neither made nor written to."""
        needed = await self._players_in_log("*")
        self._note(await self._run(lambda: self._compare(needed)))
        if not self._damage:
            self._keys = await self._run(lambda: Keystore(self._path.parent))
            await self._look(self._keys)

    def close(self) -> None:
        if self._keys:
            self._keys.close()

    async def use(self, work: Callable[[Keystore], T]) -> T:
        # It would take old players for new ones, and read the letters of some who were erased.
        if self._damage or (keys := self._keys) is None:
            raise Unavailable("vault_damaged", _DAMAGED)
        return await self._run(lambda: work(keys))

    async def export(self, asked: ExportVault) -> VaultPage:
        """A damaged vault gives what it has, and says that it is damaged."""
        page = await self._run(
            lambda: (
                self._keys.export(asked.after, asked.with_keys)
                if self._keys
                else vault_file.read_file_page(self._path, asked.after, PAGE_SIZE, asked.with_keys)
            )
        )
        return replace(page, damage=self._damage.detail) if self._damage else page

    async def restore(self, asked: ImportVault) -> VaultImported:
        """A restore begins on an empty log, which a kept vault must not take for a loss."""
        if keys := self._keys:
            await self._run(lambda: keys.note_logged(None))
            await self._look(keys)
        return await self.use(lambda keys: keys.restore(asked.keys, asked.erased))

    async def watch(self) -> None:
        while self._keys:
            await asyncio.sleep(WATCH_S)
            await self._look(self._keys)

    async def _look(self, keys: Keystore) -> None:
        logged, newest = await self._run(lambda: (keys.last_logged(), keys.newest_player()))
        if not await self._run(self._path.exists):
            self._note(Damage("vault", f"{self._path} was removed while the vault ran."))
        elif logged and not await self._players_in_log(logged):
            detail = (
                f"The log once had letters of player {logged} and now has none, so it is new, "
                "older than the vault or another server's."
            )
            self._note(Damage("vault", detail))
        else:
            self._note(None)
            if newest and newest != logged and await self._players_in_log(newest):
                await self._run(lambda: keys.note_logged(newest))

    def _compare(self, needed: set[str]) -> Damage | None:
        try:
            missing = needed.difference(vault_file.known_players(self._path))
        except sqlite3.DatabaseError as error:
            return Damage("vault", vault_file.unreadable(self._path, error))
        return keys_missing(sorted(missing), len(missing)) if missing else None

    async def _players_in_log(self, player: str) -> set[str]:
        """The vault may not read records, but NATS tells it their subjects: 100,000 at most."""
        with reaching_nats():
            info = await self._service.jetstream.stream_info(LOG_STREAM, INBOX.subject(player))
        subjects = info.state.subjects or {}
        return {subject.removeprefix(INBOX.prefix) for subject in subjects} - {NOBODY}

    def _note(self, damage: Damage | None) -> None:
        self._damage = damage
        report(self._service.alarms, "vault", [damage] if damage else [])

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.wrap_future(self._thread.submit(work))
        except sqlite3.OperationalError as error:
            # A full disk is temporary, so callers are to wait and not to give up.
            raise Unavailable("vault_unavailable", f"The vault's volume: {error}.") from error
        except sqlite3.DatabaseError as error:
            self.close()
            self._keys = None
            self._note(Damage("vault", vault_file.unreadable(self._path, error)))
            raise Unavailable("vault_damaged", _DAMAGED) from error


@asynccontextmanager
async def opened(service: Service, folder: Path) -> AsyncIterator[Volume]:
    thread = ThreadPoolExecutor(max_workers=1)
    volume = Volume(service, folder, thread)
    try:
        await volume.open()
        yield volume
    finally:
        thread.shutdown()
        volume.close()
