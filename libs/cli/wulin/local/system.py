"""Starting NATS and services over a data folder, and reaching a system from a command."""

import asyncio
import os
import random
import socket
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import islice
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from wulin.local.children import Child
from wulin.local.clean_stop import needs_check, note_clean_stop
from wulin.local.folder import DEFAULT_FOLDER, DataFolder
from wulin.local.nats_server import configuration, find_nats_server
from wulin.local.starting import wait_for_port, wait_until_ready
from wulin.local.stored import FolderStore, check_folder, check_streams_loaded
from wulin_audit.backup.stores import LiveStore, Store
from wulin_eventlog.streams import set_up
from wulin_runtime.link import Link, connect
from wulin_schemas.problems import Refusal
from wulin_schemas.vault import DestroyKey

_QUIETLY = {"WULIN_LADDER": "false", "WULIN_HTTP_PORT": "0", "WULIN_SMTP_PORT": "0"}
_MOST_RESERVED = 100
_reserved: list[socket.socket] = []

DataOption = Annotated[
    Path | None,
    Parameter(
        name="--data",
        help="The folder of `wulin up`. Default: the cluster at WULIN_NATS_URL, or else ./.wulin.",
    ),
]


@asynccontextmanager
async def open_system(data: Path | None, needs: Sequence[str] = ()) -> AsyncIterator[Link]:
    """A link to a cluster or to a local system.

    A local system that is not running is started for the while, with the services in `needs`.
    """
    if _is_cluster(data):
        system = connect(os.environ)
    elif not (folder := DataFolder(data or DEFAULT_FOLDER)).exists():
        raise Refusal("no_system", f"{folder.path} holds no Wulin data; pass --data DIR.")
    elif folder.is_in_use():
        system = connect({**os.environ, **folder.environment()})
    else:
        system = run_system(folder, needs, _QUIETLY)
    async with system as link:
        yield link


@asynccontextmanager
async def open_store(data: Path | None) -> AsyncIterator[tuple[Store, Mapping[str, str]]]:
    """What a system has stored, and its settings. A stopped one is read from its files."""
    folder = DataFolder(data or DEFAULT_FOLDER)
    if _is_cluster(data) or not folder.exists() or folder.is_in_use():
        async with open_system(data) as link:
            yield LiveStore(link), link.environment
    else:
        with folder.claim():
            yield FolderStore(folder), folder.secret_settings()


def _is_cluster(data: Path | None) -> bool:
    return data is None and bool(os.environ.get("WULIN_NATS_URL"))


def running_system(data: Path | None) -> dict[str, str]:
    """The settings that reach a cluster, or a local system that is up."""
    if _is_cluster(data):
        return dict(os.environ)
    otherwise = "set WULIN_NATS_URL and its credentials. This command does not use WULIN_URL."
    return {**os.environ, **DataFolder(data or DEFAULT_FOLDER).running_environment(otherwise)}


@asynccontextmanager
async def run_system(
    folder: DataFolder, services: Sequence[str], settings: Mapping[str, str], *, check: bool = True
) -> AsyncIterator[Link]:
    """NATS and these services, all ready, each in a process of its own.

    The check comes first, because nats-server cuts off a damaged file when it reads it.
    """
    nats_server = find_nats_server()
    async with AsyncExitStack() as stack:
        lock = stack.enter_context(folder.claim())
        unfinished_erasures = []
        if check:
            if needs_check(folder):
                unfinished_erasures = await check_folder(folder)
                folder.secret("seal.key")
            stack.callback(note_clean_stop, folder)
        nats_port, *health_ports = free_ports(1 + len(services))
        health = dict(zip(services, health_ports, strict=True))
        folder.publish_addresses({**settings, "WULIN_NATS_URL": f"nats://127.0.0.1:{nats_port}"})
        environment = {**os.environ, **folder.environment()}

        def child(name: str, command: Sequence[str], **own: str) -> Child:
            return Child(
                name=name,
                command=command,
                environment=environment | own,
                log_file=folder.logs / f"{name}.log",
                lock_fd=lock.fileno(),
                on_death=_report_death,
            )

        conf = configuration(folder.path / "nats", nats_port, folder.secret("nats.password"))
        nats = child("nats", [str(nats_server), "-c", str(folder.write("nats.conf", conf))])
        await stack.enter_async_context(nats.supervised())
        await wait_for_port(nats, nats_port)
        link = await stack.enter_async_context(connect(environment))
        await check_streams_loaded(folder, link)
        await set_up(link.jetstream)

        children = [
            child(
                name,
                [sys.executable, "-P", "-m", "wulin", "serve", name],
                WULIN_DATA_DIR=str(folder.path / name),
                WULIN_HEALTH_PORT=str(port),
            )
            for name, port in health.items()
        ]
        await stack.enter_async_context(_all_supervised(children))
        await wait_until_ready(children, link)
        for player in unfinished_erasures if "vault" in services else ():
            await link.bus.ask(DestroyKey(player=player))
        yield link


def free_ports(count: int) -> list[int]:
    """Below the system's own range, so no outgoing connection takes one before its owner does."""
    candidates = random.SystemRandom().sample(range(12_000, 32_000), 20 * count)
    return list(islice(filter(_reserve, candidates), count))


def _reserve(port: int) -> bool:
    """Its owner may take seconds to listen. Until then, and between restarts, the UDP port of the
    same number is held, which keeps every other process that runs this function away from it."""
    marker = socket.socket(type=socket.SOCK_DGRAM)
    try:
        marker.bind(("127.0.0.1", port))
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        marker.close()
        return False
    _reserved.append(marker)
    if len(_reserved) > _MOST_RESERVED:
        _reserved.pop(0).close()
    return True


@asynccontextmanager
async def _all_supervised(children: Sequence[Child]) -> AsyncIterator[None]:
    stacks = [AsyncExitStack() for _ in children]
    try:
        for stack, child in zip(stacks, children, strict=True):
            await stack.enter_async_context(child.supervised())
        yield
    finally:
        await asyncio.gather(*(stack.aclose() for stack in stacks))


def _report_death(child: Child, status: int) -> None:
    how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    said = f"wulin: {child.name} {how}, and is started again; its log is {child.log_file}"
    print(said, file=sys.stderr, flush=True)
