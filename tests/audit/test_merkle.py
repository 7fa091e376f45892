import random
import sqlite3
from base64 import b64decode
from functools import cache
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tests.audit import forging, rfc9162
from wulin_audit import merkle
from wulin_replay_store.tree_tables import TREE, Tree
from wulin_schemas.envelope import Record

ENTRIES = tuple(b"entry %d" % n for n in range(4500))


@pytest.fixture(scope="module")
def tree():
    """Stored as the sealer stores it, from batches of uneven size."""
    db = sqlite3.connect(":memory:")
    db.executescript(TREE.tables)
    draw, records = random.Random(1), [Record(n, "", raw) for n, raw in enumerate(ENTRIES, 1)]
    while records:
        count = draw.choice([1, 2, 15, 16, 17, 256])
        TREE.apply(db, records[:count])
        del records[:count]
    return Tree(db)


def test_every_root_is_the_rfcs(tree):
    growing = merkle.Frontier()
    for size in range(521):
        assert growing.root() == tree.root_at(size) == rfc9162.mth(ENTRIES[:size])
        growing.extend([merkle.leaf_hash(ENTRIES[size])])


@pytest.mark.parametrize("size", [4095, 4096, 4097, 4500])
def test_so_are_roots_above_the_higher_stored_rows(tree, size):
    growing = merkle.Frontier()
    for start in range(0, size, 777):
        growing.extend([merkle.leaf_hash(e) for e in ENTRIES[start : min(start + 777, size)]])
    assert growing.root() == tree.root_at(size) == rfc9162.mth(ENTRIES[:size])


def test_every_proof_is_the_rfcs(tree):
    subtree = cache(tree.subtree)
    for size in range(1, 301):
        entries = ENTRIES[:size]
        for m in range(size):
            assert merkle.inclusion_path(subtree, m, size) == rfc9162.path(m, entries)
            assert merkle.consistency_path(subtree, m + 1, size) == rfc9162.subproof(m + 1, entries)


def test_a_checkpoint_can_be_checked_from_the_c2sp_description_alone():
    note = forging.signed(forging.checkpoint(ENTRIES[:7]).text)
    name, key_id, encoded = str(forging.KEY).split("+", 2)
    key = b64decode(encoded)
    text, signature_line = note.split("\n\n")
    dash, signer, signature = signature_line.removesuffix("\n").split(" ")
    origin, size, root = text.split("\n")

    assert (dash, signer, origin, size, key[0]) == ("\u2014", name, name, "7", 1)
    assert b64decode(root) == rfc9162.mth(ENTRIES[:7])
    assert sha256(name.encode() + b"\n" + key).hexdigest()[:8] == key_id
    assert b64decode(signature)[:4].hex() == key_id
    Ed25519PublicKey.from_public_bytes(key[1:]).verify(
        b64decode(signature)[4:], f"{text}\n".encode()
    )
