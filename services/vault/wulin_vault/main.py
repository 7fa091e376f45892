"""vault: the one place that holds players' keys. It runs as one replica, on its own volume."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from wulin_letters.addresses import player_address
from wulin_runtime.service import Service
from wulin_schemas.problems import Unavailable
from wulin_schemas.requests import Request
from wulin_schemas.vault import (
    Decrypt,
    DestroyKey,
    Encrypt,
    EnrolPlayer,
    Erasure,
    ExportVault,
    FindPlayer,
    Fingerprint,
    IdentifyPlayer,
    ImportVault,
)
from wulin_vault.keystore import Keystore

R = TypeVar("R", bound=Request[Any])


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    vault_dir: str | None = None
    """The default is WULIN_DATA_DIR."""


async def wire(service: Service) -> None:
    folder = Path(service.settings(Settings).vault_dir or service.common.data_dir)
    keys, thread = await service.hold(_opened(folder))

    def answer(request: type[R], work: Callable[[R], object]) -> None:
        async def handler(asked: R) -> object:
            try:
                return await asyncio.wrap_future(thread.submit(work, asked))
            except sqlite3.OperationalError as error:
                # A full disk passes, so callers are to wait and not to give up.
                raise Unavailable("vault_unavailable", f"The vault's volume: {error}.") from error

        service.answer(request, handler)

    def destroy(request: DestroyKey) -> Erasure:
        keys.destroy(request.player)
        return Erasure(player=request.player)

    answer(EnrolPlayer, lambda asked: keys.enrol(player_address(asked.address)))
    answer(FindPlayer, lambda asked: keys.find(player_address(asked.address)))
    answer(IdentifyPlayer, lambda asked: keys.identify(asked.player))
    answer(Encrypt, lambda asked: keys.encrypt(asked.player, asked.plaintext))
    answer(Decrypt, lambda asked: keys.decrypt(asked.encrypted))
    answer(Fingerprint, lambda asked: keys.fingerprint(asked.player, asked.digest))
    answer(DestroyKey, destroy)
    answer(ExportVault, lambda asked: keys.export(asked.after, asked.with_keys))
    answer(ImportVault, lambda asked: keys.restore(asked.keys, asked.erased))


@asynccontextmanager
async def _opened(folder: Path) -> AsyncIterator[tuple[Keystore, ThreadPoolExecutor]]:
    """One thread does all the work, so a slow disk never stalls the connection to NATS."""
    with closing(Keystore(folder)) as keys, ThreadPoolExecutor(max_workers=1) as thread:
        yield keys, thread
