"""The vault's client: how any service encrypts and decrypts for a player.

Every method raises `Unavailable` while the vault is away. Nothing is cached, so nothing here
outlives an erasure.
"""

from typing import TypeVar

import msgspec

from wulin_runtime.bus import Bus
from wulin_schemas.problems import Refusal
from wulin_schemas.requests import Request
from wulin_schemas.vault import (
    Decrypt,
    Encrypt,
    Encrypted,
    EnrolPlayer,
    FindPlayer,
    Fingerprint,
    IdentifyPlayer,
    Identity,
)

T = TypeVar("T")


class Erased(Refusal):
    """The player's key has been destroyed. No retry will bring it back."""


class Vault:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    async def enrol(self, address: str) -> Identity:
        return await self._ask(EnrolPlayer(address=address))

    async def find(self, address: str) -> Identity | None:
        try:
            return await self._ask(FindPlayer(address=address))
        except Refusal as refusal:
            if refusal.code == "unknown_player":
                return None
            raise

    async def identify(self, player: str) -> Identity:
        return await self._ask(IdentifyPlayer(player=player))

    async def encrypt(self, player: str, value: object) -> Encrypted:
        return await self._ask(Encrypt(player=player, plaintext=msgspec.json.encode(value)))

    async def decrypt(self, encrypted: Encrypted, shape: type[T]) -> T:
        return msgspec.json.decode(await self._ask(Decrypt(encrypted=encrypted)), type=shape)

    async def fingerprint(self, player: str, digest: bytes) -> str:
        return await self._ask(Fingerprint(player=player, digest=digest))

    async def _ask(self, request: Request[T]) -> T:
        try:
            return await self._bus.ask(request)
        except Refusal as refusal:
            if refusal.code == "player_erased":
                raise Erased(**msgspec.structs.asdict(refusal.problem)) from None
            raise
