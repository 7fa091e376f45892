"""Witnesses for tests: ours in this process, and one that we did not write."""

import os
import socket
import subprocess
from contextlib import asynccontextmanager
from dataclasses import replace
from hashlib import sha256
from types import SimpleNamespace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from tests.audit import forging, rfc9162
from tests.deploy.programs import program
from tests.harness import eventually, free_port
from wulin.witness.folder import open_witness
from wulin.witness.routes import application
from wulin_audit.notes import Note, sign
from wulin_audit.statements import Checkpoint
from wulin_audit.witnessing.cosignatures import Cosigner
from wulin_audit.witnessing.protocol import AddCheckpoint
from wulin_runtime.http import serving

NOON = 1_800_000_000


def cosigner(name):
    return Cosigner(name, name.encode())


def cosigned(note, *names, time_s=NOON):
    lines = [cosigner(name).signature_line(Checkpoint.of(note), time_s) for name in names]
    return str(Note.parse(note).with_signatures(lines))


def policy_text(*names, rest="quorum none"):
    return "".join(f"witness {name} {cosigner(name).key}\n" for name in names) + rest


def note_of(raws):
    return forging.signed(forging.checkpoint(raws).text)


def as_sigsum_log(private):
    """Sigsum's witness knows a log only by such an origin."""
    return private.public(f"sigsum.org/v1/tree/{sha256(private.raw_public).hexdigest()}")


LOG_KEY = as_sigsum_log(forging.PRIVATE)


def adding(raws, old_size, origin=LOG_KEY.name, signer=forging.PRIVATE):
    note = sign(replace(forging.checkpoint(raws), origin=origin).text, (origin, signer))
    proof = rfc9162.subproof(old_size, tuple(raws)) if 0 < old_size < len(raws) else []
    return AddCheckpoint(old_size, proof, note)


@asynccontextmanager
async def our_witness(folder, log_key, port=None):
    port = port or free_port()
    with open_witness(folder, None, [log_key]) as witness:
        async with serving(application(witness), "127.0.0.1", port):
            witness.url = f"http://127.0.0.1:{port}"
            yield witness


@asynccontextmanager
async def sigsum_witness(folder, log_key):
    """The Sigsum project's. Its `signer` is ours, with the same name and key."""
    private, port = Ed25519PrivateKey.from_private_bytes(sha256(b"sigsum").digest()), free_port()
    name = f"sigsum.org/v1/witness/{sha256(private.public_key().public_bytes_raw()).hexdigest()}"
    signer, log = Cosigner(name, b"sigsum"), Ed25519PublicKey.from_public_bytes(log_key.raw)
    folder.mkdir()
    pem = private.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption())
    (folder / "key").write_bytes(pem)
    (folder / "log").write_bytes(log.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH))
    flags = ["-k", "key", "--log-key", "log", "--state-file", "state", f"127.0.0.1:{port}"]
    # Debian builds it with Go's old URL patterns, under which its one route is not found.
    routing = os.environ | {"GODEBUG": "httpmuxgo121=0"}
    with subprocess.Popen([program("sigsum-witness"), *flags], cwd=folder, env=routing) as process:
        try:
            await eventually(lambda: not socket.socket().connect_ex(("127.0.0.1", port)))
            yield SimpleNamespace(key=signer.key, signer=signer, url=f"http://127.0.0.1:{port}")
        finally:
            process.kill()
