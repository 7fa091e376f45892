"""Making a folder a workspace, and opening one."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import msgspec

from wulin_client.server import Client
from wulin_schemas.problems import Refusal
from wulin_text.safe import as_json
from wulin_workspace.folder import Folder

_IDENTITY = ".wulin/fighter.json"
_LOCK = ".wulin/lock"
_CONVENTION = files(__package__).joinpath("convention.md")
_OWN_NOTES_BYTES = 1 << 20


class Identity(msgspec.Struct, frozen=True, kw_only=True):
    server: str
    id: str
    token: str


def identity_in(root: Path) -> Identity | None:
    folder = Folder(root)
    return folder.load(_IDENTITY, Identity) if folder.has(_IDENTITY) else None


async def set_up_workspace(
    root: Path, server: str, name: str, sect: str | None, agent: str | None
) -> Identity:
    """Run again, it keeps the fighter and the person's own files, and renews the rest."""
    identity = identity_in(root)
    async with Client(server, identity.token if identity else None) as client:
        guide = (await client.send("GET", "/docs/agent.md")).text
        types = (await client.send("GET", "/api/v1/wulin.d.ts")).text
        root.mkdir(parents=True, exist_ok=True)
        folder = Folder(root)
        folder.require_replaceable("guide.md", "# Wulin")
        folder.require_replaceable("wulin.d.ts", "// The Wulin bot API")
        # A token is shown once, so make sure first that there is somewhere to keep it.
        folder.write(".wulin/.gitignore", "*\n")
        if identity is None:
            fighter = await client.register(name, sect, agent)
            identity = Identity(server=client.server, id=fighter.id, token=fighter.token)
            folder.write(_IDENTITY, as_json(identity), mode=0o600)
        me = await client.me()
        starter = (await client.send("GET", "/api/v1/starter.js", query={"sect": me.sect})).text
        identity = msgspec.structs.replace(identity, server=client.server)
    folder.write(_IDENTITY, as_json(identity), mode=0o600)
    folder.write("guide.md", guide)
    folder.write("wulin.d.ts", types)
    folder.write("AGENTS.md", _with_convention(folder, me.sect))
    for path, content in {"fighter.js": starter, "CLAUDE.md": "@AGENTS.md\n"}.items():
        if not folder.has(path):
            folder.write(path, content)
    for path in ("mailbox", "replies"):
        folder.entries(path)
    return identity


@contextmanager
def exclusive(folder: Folder) -> Iterator[None]:
    """The lock ends with the process, however that ends."""
    with folder.open_to_append(_LOCK) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            detail = f"Another `wulin workspace run` is serving {folder.root}."
            raise Refusal("workspace_in_use", detail) from None
        yield


def _with_convention(folder: Folder, sect: str) -> bytes:
    """Whatever the person wrote above our heading stays."""
    convention = _CONVENTION.read_bytes().replace(b"$sect", sect.encode())
    existing = folder.read("AGENTS.md", _OWN_NOTES_BYTES) if folder.has("AGENTS.md") else b""
    own_notes = existing.partition(convention.splitlines()[0])[0].rstrip()
    return own_notes + b"\n\n" + convention if own_notes else convention
