"""The format of the vault's file. Only the vault writes it; checks and backups read it too."""

import hmac
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from wulin_schemas.problems import Refusal
from wulin_schemas.vault import KeysChecked, PlayerKey, VaultPage

FILE_NAME = "keys.sqlite"

_NONCE_BYTES = 12


def derive(key: bytes, purpose: bytes) -> bytes:
    return hmac.digest(key, purpose, "sha256")


def encrypt(key: bytes, player: str, plaintext: bytes) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + AESGCM(derive(key, b"content")).encrypt(nonce, plaintext, player.encode())


def decrypt(key: bytes, player: str, data: bytes) -> bytes:
    nonce, ciphertext = data[:_NONCE_BYTES], data[_NONCE_BYTES:]
    try:
        return AESGCM(derive(key, b"content")).decrypt(nonce, ciphertext, player.encode())
    except (InvalidTag, ValueError):
        raise Refusal("bad_ciphertext", f"That was not encrypted for {player}.") from None


def address_of(held: PlayerKey) -> str:
    return decrypt(held.key, held.player, held.encrypted_address).decode()


def is_intact(held: PlayerKey) -> bool:
    """Only the right key, under the right id, opens the address beside it."""
    try:
        address_of(held)
    except (Refusal, TypeError):  # damage can change the type of a value in SQLite
        return False
    return True


def without_keys(page: VaultPage) -> KeysChecked:
    intact = tuple(held.player for held in page.keys if is_intact(held))
    return KeysChecked(intact=intact, erased=page.erased, next=page.next, damage=page.damage)


def read_page(db: sqlite3.Connection, after: str, size: int, with_keys: bool = True) -> VaultPage:
    rows = db.execute(
        "SELECT player, key, encrypted_address FROM players"
        " WHERE player > ? AND (? OR key IS NULL) ORDER BY player LIMIT ?",
        [after, with_keys, size],
    ).fetchall()
    return VaultPage(
        keys=tuple(PlayerKey(player=p, key=k, encrypted_address=a) for p, k, a in rows if k),
        erased=tuple(player for player, key, _ in rows if key is None),
        next=rows[-1][0] if len(rows) == size else None,
    )


def read_file_page(path: Path, after: str, size: int, with_keys: bool = True) -> VaultPage:
    """For a vault that may be missing or damaged."""
    try:
        with closing(_open(path)) as db:
            return read_page(db, after, size, with_keys) if _has_tables(db) else VaultPage()
    except sqlite3.DatabaseError as error:
        return VaultPage(damage=unreadable(path, error))


def known_players(path: Path) -> Iterator[str]:
    """Those with an intact key, and the erased. Raises `DatabaseError` if the file is damaged."""
    with closing(_open(path)) as db:
        if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        if not _has_tables(db):
            return
        index_key = db.execute("SELECT CAST(max(key) AS BLOB) FROM index_key").fetchone()[0]
        rows = db.execute("SELECT player, key, encrypted_address, address_hash FROM players")
        for player, key, encrypted_address, address_hash in rows:
            held = PlayerKey(player=player, key=key, encrypted_address=encrypted_address)
            if key is None:
                yield player
            elif is_intact(held):
                if address_hash != derive(index_key or b"", address_of(held).encode()):
                    raise sqlite3.DatabaseError(f"the address of {player} is not in its index")
                yield player


def unreadable(path: Path, error: sqlite3.DatabaseError) -> str:
    return f"The vault's file {path} cannot be read: {error}."


def _open(path: Path) -> sqlite3.Connection:
    """It makes no file. It is writable only so that SQLite can undo what a crash left half done."""
    uri = f"{path.absolute().as_uri()}?mode=rw" if path.exists() else ":memory:"
    return sqlite3.connect(uri, uri=True)


def _has_tables(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = 'players'").fetchone())
