"""vault: the one place that holds players' keys. It runs as one replica, on its own volume."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from wulin_letters.addresses import player_address
from wulin_runtime.service import Service
from wulin_runtime.vault_file import without_keys
from wulin_schemas.requests import Request
from wulin_schemas.vault import (
    CheckKeys,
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
    KeysChecked,
)
from wulin_vault.keystore import Keystore
from wulin_vault.volume import opened

R = TypeVar("R", bound=Request[Any])


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    vault_dir: str | None = None
    """Where the players' keys are. It must last. The default is WULIN_DATA_DIR."""


async def wire(service: Service) -> None:
    folder = Path(service.settings(Settings).vault_dir or service.common.data_dir)
    volume = await service.hold(opened(service, folder))
    service.run(volume.watch)

    def answer(request: type[R], work: Callable[[Keystore, R], object]) -> None:
        service.answer(request, lambda asked: volume.use(lambda keys: work(keys, asked)))

    def destroy(keys: Keystore, request: DestroyKey) -> Erasure:
        keys.destroy(request.player)
        return Erasure(player=request.player)

    async def check_keys(request: CheckKeys) -> KeysChecked:
        return without_keys(await volume.export(ExportVault(after=request.after)))

    answer(EnrolPlayer, lambda keys, asked: keys.enrol(player_address(asked.address)))
    answer(FindPlayer, lambda keys, asked: keys.find(player_address(asked.address)))
    answer(IdentifyPlayer, lambda keys, asked: keys.identify(asked.player))
    answer(Encrypt, lambda keys, asked: keys.encrypt(asked.player, asked.plaintext))
    answer(Decrypt, lambda keys, asked: keys.decrypt(asked.encrypted))
    answer(Fingerprint, lambda keys, asked: keys.fingerprint(asked.player, asked.digest))
    answer(DestroyKey, destroy)
    service.answer(CheckKeys, check_keys)
    service.answer(ExportVault, volume.export)
    service.answer(ImportVault, volume.restore)
