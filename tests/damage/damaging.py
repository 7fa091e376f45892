"""A data folder that the first release wrote, and ways to damage it."""

import os
import secrets
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

from tests.harness import read_folder
from wulin_schemas.ids import content_hash
from wulin_vault.keystore import Keystore

RECORDS = 38
SAVED_RECORDS = 31
"""In the earlier backup. After it a player came, one was erased, and the fighter got new code."""
FIGHTER = "b313770594ea5c6c"
NEW_CODE = content_hash(b'function onIdle(me) { me.move("toward_enemy"); }\n')

LOG, SEALS, PRIVATE = "WULIN", "WULIN_SEALS", "KV_wulin-private"


def unpack(folder):
    """It puts `earlier.backup` and `earlier.sqlite` beside the data folder that it returns."""
    with tarfile.open(Path(__file__).with_name("released.tar.gz")) as released:
        for member in released:
            if member.isfile():
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(released.extractfile(member).read())
    return folder / "data"


def stream(data, name):
    return data / "nats/jetstream/$G/streams" / name


def block(data, name):
    return stream(data, name) / "msgs/1.blk"


def vault(data):
    return data / "vault/keys.sqlite"


def contents(data):
    """All but what any command makes in a folder."""
    return {
        path: content
        for path, content in read_folder(data).items()
        if "logs" not in path.parts and path.name not in ("lock", "nats.password")
    }


def overwrite(path, at, content):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(content)


def zero_sector(path, share):
    overwrite(path, int(path.stat().st_size * share) // 512 * 512, bytes(512))


def cut(path, lost_bytes):
    os.truncate(path, path.stat().st_size - lost_bytes)


def replace_bytes(path, old, new):
    overwrite(path, path.read_bytes().rindex(old), new)


def another_vault(data):
    shutil.rmtree(data / "vault")
    with closing(Keystore(data / "vault")) as keys:
        keys.enrol("stranger@example.com")


def alter_a_key(data):
    with closing(sqlite3.connect(vault(data))) as db, db:
        last = "SELECT max(rowid) FROM players WHERE key IS NOT NULL"
        db.execute(f"UPDATE players SET key = zeroblob(32) WHERE rowid = ({last})")


def cut_and_forget(data, name, lost_bytes):
    """With no index, NATS itself has no sign that the stream was ever longer."""
    cut(block(data, name), lost_bytes)
    (stream(data, name) / "msgs/index.db").unlink()


DAMAGE = {
    "vault removed": lambda data: shutil.rmtree(data / "vault"),
    "vault emptied": lambda data: os.truncate(vault(data), 0),
    "vault cut": lambda data: cut(vault(data), 9000),
    "vault zeroed": lambda data: zero_sector(vault(data), 0),
    "vault older": lambda data: shutil.copy(data.parent / "earlier.sqlite", vault(data)),
    "vault replaced": another_vault,
    "vault altered": alter_a_key,
    "key removed": lambda data: (data / "seal.key").unlink(),
    "key emptied": lambda data: os.truncate(data / "seal.key", 0),
    "key cut": lambda data: cut(data / "seal.key", 10),
    "key replaced": lambda data: (data / "seal.key").write_text(secrets.token_hex(32)),
    "log zeroed early": lambda data: zero_sector(block(data, LOG), 0.1),
    "log zeroed late": lambda data: zero_sector(block(data, LOG), 0.96),
    "log altered": lambda data: replace_bytes(block(data, LOG), b"Li Xiaoyao", b"Lu"),
    "log cut": lambda data: cut(block(data, LOG), 600),
    "log cut, no index": lambda data: cut_and_forget(data, LOG, 600),
    "log removed": lambda data: shutil.rmtree(stream(data, LOG)),
    "nats removed": lambda data: shutil.rmtree(data / "nats"),
    "private cut": lambda data: cut(block(data, PRIVATE), 50),
    "private emptied": lambda data: os.truncate(block(data, PRIVATE), 0),
    "private altered": lambda data: replace_bytes(block(data, PRIVATE), b"toward_enemy", b"x"),
    "private removed": lambda data: shutil.rmtree(stream(data, PRIVATE)),
    "seals zeroed": lambda data: zero_sector(block(data, SEALS), 0.5),
    "seals cut": lambda data: cut(block(data, SEALS), 100),
    "seals removed": lambda data: shutil.rmtree(stream(data, SEALS)),
    "last seal cut": lambda data: cut(data / "replay-store/last-seal.json", 100),
}
