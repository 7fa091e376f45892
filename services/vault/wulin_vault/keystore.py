"""Players' keys and the index from address to player, in one SQLite file."""

import base64
import secrets
import sqlite3
from pathlib import Path

from wulin_runtime.vault_file import FILE_NAME, address_of, decrypt, derive, encrypt, read_page
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.vault import Encrypted, Identity, PlayerKey, VaultImported, VaultPage

PAGE_SIZE = 1_000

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
CREATE TABLE IF NOT EXISTS last_logged (id INTEGER PRIMARY KEY CHECK (id = 1), player TEXT);
"""


class Keystore:
    """An erased player is a row with nothing but its id. One thread at a time may use this."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = folder / FILE_NAME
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
            row = (player, key, encrypt(key, player, address.encode()), self._hash(address))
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
        reply_key = base64.b32encode(derive(held.key, b"reply key")[:10]).decode().lower()
        return Identity(player=player, address=address_of(held), reply_key=reply_key)

    def encrypt(self, player: str, plaintext: bytes) -> Encrypted:
        ciphertext = encrypt(self._held(player).key, player, plaintext)
        return Encrypted(player=player, ciphertext=ciphertext)

    def decrypt(self, encrypted: Encrypted) -> bytes:
        return decrypt(self._held(encrypted.player).key, encrypted.player, encrypted.ciphertext)

    def fingerprint(self, player: str, digest: bytes) -> str:
        return derive(derive(self._held(player).key, b"fingerprint"), digest)[:12].hex()

    def destroy(self, *players: str) -> None:
        with self._db:
            self._db.executemany(
                "INSERT OR REPLACE INTO players (player) VALUES (?)", [(id,) for id in players]
            )
        # Splitting a page can leave a stale copy of a row, which only a rewrite removes.
        self._db.execute("VACUUM")

    def export(self, after: str = "", with_keys: bool = True) -> VaultPage:
        return read_page(self._db, after, PAGE_SIZE, with_keys)

    def newest_player(self) -> str | None:
        query = "SELECT player FROM players WHERE key IS NOT NULL ORDER BY rowid DESC LIMIT 1"
        row = self._db.execute(query).fetchone()
        return row[0] if row else None

    def last_logged(self) -> str | None:
        """A player who was seen in the log. A log that lacks them has been replaced."""
        row = self._db.execute("SELECT player FROM last_logged").fetchone()
        return row[0] if row else None

    def note_logged(self, player: str | None) -> None:
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO last_logged VALUES (1, ?)", [player])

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
        address = address_of(held)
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
        return derive(self._index_key, address.encode())
