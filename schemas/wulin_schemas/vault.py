"""Personal data as the log holds it, and what can be asked of the vault.

Keys stay inside the vault, which encrypts and decrypts on request. No other service has a key to
cache, so an erasure takes effect everywhere at once.
"""

import msgspec

from wulin_schemas.requests import Request


class Encrypted(msgspec.Struct, frozen=True, kw_only=True):
    """JSON under one player's key (AES-256-GCM, the nonce first)."""

    player: str
    ciphertext: bytes


class Identity(msgspec.Struct, frozen=True, kw_only=True):
    """A player's id is random: without the vault it says nothing about their address."""

    player: str
    address: str
    reply_key: str


class EnrolPlayer(Request[Identity], frozen=True, kw_only=True):
    """The player at this address, made on first sight. A fighter's address is `fighter:ID`."""

    service = "vault"
    address: str


class FindPlayer(Request[Identity], frozen=True, kw_only=True):
    """Refused with `unknown_player` if nobody has this address."""

    service = "vault"
    address: str


class IdentifyPlayer(Request[Identity], frozen=True, kw_only=True):
    """Refused with `player_erased` once the key is gone."""

    service = "vault"
    player: str


class Encrypt(Request[Encrypted], frozen=True, kw_only=True):
    service = "vault"
    player: str
    plaintext: bytes


class Decrypt(Request[bytes], frozen=True, kw_only=True):
    service = "vault"
    encrypted: Encrypted


class Fingerprint(Request[str], frozen=True, kw_only=True):
    """A keyed hash. Unlike a plain one, it confirms no guess after the player is erased."""

    service = "vault"
    player: str
    digest: bytes


class Erasure(msgspec.Struct, frozen=True, kw_only=True):
    player: str


class DestroyKey(Request[Erasure], frozen=True, kw_only=True):
    """One step of `ErasePlayer`, which is what operators ask for."""

    service = "vault"
    player: str


class PlayerKey(msgspec.Struct, frozen=True, kw_only=True):
    """One row of a backup. The address is encrypted under the key beside it."""

    player: str
    key: bytes
    encrypted_address: bytes


class VaultPage(msgspec.Struct, frozen=True, kw_only=True):
    """Part of the vault, in order of player id. `next` is the `after` of the following page."""

    keys: tuple[PlayerKey, ...] = ()
    erased: tuple[str, ...] = ()
    next: str | None = None
    damage: str | None = None
    """Why these may not be all the keys that the log needs."""


class KeysChecked(msgspec.Struct, frozen=True, kw_only=True):
    """A `VaultPage` that has, in place of the keys, the players whose keys are intact."""

    intact: tuple[str, ...] = ()
    erased: tuple[str, ...] = ()
    next: str | None = None
    damage: str | None = None


class CheckKeys(Request[KeysChecked], frozen=True, kw_only=True):
    service = "vault"
    after: str = ""


class ExportVault(Request[VaultPage], frozen=True, kw_only=True):
    service = "vault"
    after: str = ""
    with_keys: bool = True


class VaultImported(msgspec.Struct, frozen=True, kw_only=True):
    restored: int
    kept_erased: int


class ImportVault(Request[VaultImported], frozen=True, kw_only=True):
    """Repeatable, and in any order an erasure wins over a key."""

    service = "vault"
    keys: tuple[PlayerKey, ...] = ()
    erased: tuple[str, ...] = ()
