"""Players' keys and the index from address to player, in one SQLite file."""

import base64
import hmac
import secrets
import sqlite3
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.vault import Encrypted, Identity, PlayerKey, VaultImported, VaultPage

PAGE_SIZE = 1_000

_NONCE_BYTES = 12
# A write-ahead log would keep a deleted key, so the journal is the kind removed at each commit.
_SCHEMA = """
PRAGMA journal_mode = DELETE;
PRAGMA synchronous = EXTRA;
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
CREATE TABLE IF NOT EXISTS index_key (id INTEGER PRIMARY KEY CHECK (id = 1), key BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS players (
    player TEXT PRIMARY KEY, key BLOB, encrypted_address BLOB, address_hash BLOB UNIQUE
);
"""


class Keystore:
    """An erased player is a row with nothing but its id. One thread at a time may use this."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = folder / "keys.sqlite"
        path.touch(mode=0o600)
        self._db = sqlite3.connect(path, check_same_thread=False)
        self._db.executescript(_SCHEMA)
        with self._db:
            fresh = secrets.token_bytes(32)
            self._db.execute("INSERT OR IGNORE INTO index_key VALUES (1, ?)", [fresh])
        self._index_key: bytes = self._db.execute("SELECT key FROM index_key").fetchone()[0]

    def close(self) -> None:
        self._db.close()

    def enrol(self, address: str) -> Identity:
        if self._player_at(address) is None:
            player, key = secrets.token_hex(12), secrets.token_bytes(32)
            row = (player, key, _encrypt(key, player, address.encode()), self._hash(address))
            with self._db:
                self._db.execute("INSERT INTO players VALUES (?, ?, ?, ?)", row)
        return self.find(address)

    def find(self, address: str) -> Identity:
        player = self._player_at(address)
        if player is None:
            raise Refusal("unknown_player", "No player has that address.", 404)
        return self.identify(player)

    def identify(self, player: str) -> Identity:
        held = self._held(player)
        reply_key = base64.b32encode(_derive(held.key, b"reply key")[:10]).decode().lower()
        return Identity(player=player, address=_address(held), reply_key=reply_key)

    def encrypt(self, player: str, plaintext: bytes) -> Encrypted:
        ciphertext = _encrypt(self._held(player).key, player, plaintext)
        return Encrypted(player=player, ciphertext=ciphertext)

    def decrypt(self, encrypted: Encrypted) -> bytes:
        return _decrypt(self._held(encrypted.player).key, encrypted.player, encrypted.ciphertext)

    def fingerprint(self, player: str, digest: bytes) -> str:
        return _derive(_derive(self._held(player).key, b"fingerprint"), digest)[:12].hex()

    def destroy(self, *players: str) -> None:
        with self._db:
            self._db.executemany(
                "INSERT OR REPLACE INTO players (player) VALUES (?)", [(id,) for id in players]
            )
        # Splitting a page can leave a stale copy of a row, which only a rewrite removes.
        self._db.execute("VACUUM")

    def export(self, after: str = "", with_keys: bool = True) -> VaultPage:
        rows = self._db.execute(
            "SELECT player, key, encrypted_address FROM players"
            " WHERE player > ? AND (? OR key IS NULL) ORDER BY player LIMIT ?",
            [after, with_keys, PAGE_SIZE],
        ).fetchall()
        return VaultPage(
            keys=tuple(PlayerKey(player=p, key=k, encrypted_address=a) for p, k, a in rows if k),
            erased=tuple(player for player, key, _ in rows if key is None),
            next=rows[-1][0] if len(rows) == PAGE_SIZE else None,
        )

    def restore(self, keys: tuple[PlayerKey, ...], erased: tuple[str, ...]) -> VaultImported:
        if erased:
            self.destroy(*erased)
        with self._db:
            restored = sum(self._restore(held) for held in keys)
        return VaultImported(restored=restored, kept_erased=len(keys) - restored)

    def _restore(self, held: PlayerKey) -> bool:
        query = "SELECT key IS NOT NULL FROM players WHERE player = ?"
        if known := self._db.execute(query, [held.player]).fetchone():
            return bool(known[0])
        address = _address(held)
        if self._player_at(address) is not None:
            detail = f"The address of player {held.player} now belongs to another player."
            raise Refusal("address_taken", f"{detail} Restore into an empty vault.", 409)
        row = (held.player, held.key, held.encrypted_address, self._hash(address))
        self._db.execute("INSERT INTO players VALUES (?, ?, ?, ?)", row)
        return True

    def _held(self, player: str) -> PlayerKey:
        query = "SELECT key, encrypted_address FROM players WHERE player = ?"
        row = self._db.execute(query, [player]).fetchone()
        if row is None:
            # A lost volume must not pass for an erasure, or waiting letters would be let go.
            raise Unavailable("key_missing", f"The vault has no key for {player}. Restore it.")
        if row[0] is None:
            raise Refusal("player_erased", "That player has been erased.", 410)
        return PlayerKey(player=player, key=row[0], encrypted_address=row[1])

    def _player_at(self, address: str) -> str | None:
        query = "SELECT player FROM players WHERE address_hash = ?"
        row = self._db.execute(query, [self._hash(address)]).fetchone()
        return row[0] if row else None

    def _hash(self, address: str) -> bytes:
        return _derive(self._index_key, address.encode())


def _derive(key: bytes, purpose: bytes) -> bytes:
    return hmac.digest(key, purpose, "sha256")


def _address(held: PlayerKey) -> str:
    return _decrypt(held.key, held.player, held.encrypted_address).decode()


def _encrypt(key: bytes, player: str, plaintext: bytes) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + AESGCM(_derive(key, b"content")).encrypt(nonce, plaintext, player.encode())


def _decrypt(key: bytes, player: str, data: bytes) -> bytes:
    nonce, ciphertext = data[:_NONCE_BYTES], data[_NONCE_BYTES:]
    try:
        return AESGCM(_derive(key, b"content")).decrypt(nonce, ciphertext, player.encode())
    except (InvalidTag, ValueError):
        raise Refusal("bad_ciphertext", f"That was not encrypted for {player}.") from None
