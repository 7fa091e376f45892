"""Starting NATS and services over a data folder, and reaching a system from a command."""

import asyncio
import os
import random
import socket
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from wulin.local.children import Child
from wulin.local.folder import DEFAULT_FOLDER, DataFolder
from wulin.local.nats_server import configuration, find_nats_server
from wulin_eventlog.streams import set_up
from wulin_runtime.link import Link, connect
from wulin_schemas.problems import Refusal, Unavailable
from wulin_schemas.requests import CheckReady

_QUIETLY = {"WULIN_LADDER": "false", "WULIN_HTTP_PORT": "0", "WULIN_SMTP_PORT": "0"}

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
    if data is None and os.environ.get("WULIN_NATS_URL"):
        system = connect(os.environ)
    elif not (folder := DataFolder(data or DEFAULT_FOLDER)).exists():
        raise Refusal("no_system", f"{folder.path} holds no Wulin data; pass --data DIR.")
    elif folder.is_in_use():
        system = connect({**os.environ, **folder.environment()})
    else:
        system = run_system(folder, needs, _QUIETLY)
    async with system as link:
        yield link


def running_system(data: Path | None) -> dict[str, str]:
    """The settings that reach a cluster, or a local system that is up."""
    if data is None and os.environ.get("WULIN_NATS_URL"):
        return dict(os.environ)
    otherwise = "set WULIN_NATS_URL and its credentials. This command does not use WULIN_URL."
    return {**os.environ, **DataFolder(data or DEFAULT_FOLDER).running_environment(otherwise)}


@asynccontextmanager
async def run_system(
    folder: DataFolder, services: Sequence[str], settings: Mapping[str, str]
) -> AsyncIterator[Link]:
    """NATS and these services, all ready, each in a process of its own."""
    nats_server = find_nats_server()
    async with AsyncExitStack() as stack:
        lock = stack.enter_context(folder.claim())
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
        await _wait_for_port(nats, nats_port)
        link = await stack.enter_async_context(connect(environment))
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
        for service in children:
            await _wait_until_ready(service, link)
        yield link


def free_ports(count: int) -> list[int]:
    """Below the system's own range, so no outgoing connection takes one before its owner does."""
    candidates = random.SystemRandom().sample(range(12_000, 32_000), 20 * count)
    return list(islice(filter(_is_free, candidates), count))


def _is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


@asynccontextmanager
async def _all_supervised(children: Sequence[Child]) -> AsyncIterator[None]:
    stacks = [AsyncExitStack() for _ in children]
    try:
        for stack, child in zip(stacks, children, strict=True):
            await stack.enter_async_context(child.supervised())
        yield
    finally:
        await asyncio.gather(*(stack.aclose() for stack in stacks))


async def _wait_for_port(child: Child, port: int) -> None:
    while True:
        _check_alive(child)
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        await asyncio.sleep(0.02)


async def _wait_until_ready(child: Child, link: Link) -> None:
    while True:
        _check_alive(child)
        try:
            return await link.bus.ask(CheckReady(), child.name)
        except Unavailable as error:
            if error.code == "projection_stopped":
                raise
        await asyncio.sleep(0.1)


def _check_alive(child: Child) -> None:
    if child.deaths:
        detail = f"{child.name} did not start: {child.last_words()} (see {child.log_file})"
        raise Refusal("start_failed", detail)


def _report_death(child: Child, status: int) -> None:
    how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    print(f"wulin: {child.name} {how}; its log is {child.log_file}", file=sys.stderr, flush=True)
