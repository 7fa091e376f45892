"""A real system over a scratch folder, and what its processes use."""

import os
import subprocess
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from wulin.local.folder import DataFolder
from wulin.local.nats_server import find_nats_server
from wulin.local.system import free_ports, run_system
from wulin_eventlog.streams import set_up
from wulin_runtime.lifecycle import SERVICES
from wulin_runtime.link import Link, connect

EVERY_SERVICE = sorted(SERVICES.names)
MIB = 2**20


@dataclass(frozen=True)
class System:
    link: Link
    url: str

    def cpu_s(self) -> dict[str, float]:
        return cpu_s(self._processes())

    def memory_mib(self) -> dict[str, float]:
        return memory_mib(self._processes())

    def _processes(self) -> list[psutil.Process]:
        nats_url = self.link.environment["WULIN_NATS_URL"]
        return [
            child
            for child in psutil.Process().children()
            if child.environ().get("WULIN_NATS_URL") == nats_url
        ]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # A benchmark must not spend the user's model tokens or write to their mail relay.
    for name in [name for name in os.environ if name.startswith("WULIN_")]:
        if name != "WULIN_NATS_SERVER":
            del os.environ[name]
    with TemporaryDirectory(prefix="wulin-bench-") as folder:
        yield Path(folder)


@asynccontextmanager
async def running(
    folder: Path, services: Sequence[str] = EVERY_SERVICE, settings: Mapping[str, str] = {}
) -> AsyncIterator[System]:
    """As `wulin up --no-rate-limits --no-ladder` runs it, with an fsync for every append."""
    http_port, smtp_port = free_ports(2)
    defaults = {
        "WULIN_HTTP_PORT": str(http_port),
        "WULIN_SMTP_PORT": str(smtp_port),
        "WULIN_RATE_LIMITS": "false",
        "WULIN_LADDER": "false",
    }
    async with run_system(DataFolder(folder), services, {**defaults, **settings}) as link:
        yield System(link, f"http://127.0.0.1:{http_port}")


@asynccontextmanager
async def without_fsync(folder: Path) -> AsyncIterator[Link]:
    """Only the folder's NATS, to fill it quickly before anything is measured."""
    [port] = free_ports(1)
    options = ["--jetstream", "--addr=127.0.0.1", f"--port={port}", f"--store_dir={folder}/nats"]
    with subprocess.Popen([find_nats_server(), *options], stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            next(line for line in server.stderr if b"Server is ready" in line)
            async with connect({"WULIN_NATS_URL": f"nats://127.0.0.1:{port}"}) as link:
                await set_up(link.jetstream)
                yield link
        finally:
            server.terminate()
            server.communicate()


def cpu_s(processes: Sequence[psutil.Process]) -> dict[str, float]:
    """By service, with the processes that it has started, living or ended."""
    used: dict[str, float] = defaultdict(float)
    for name, process in _by_service(processes):
        with suppress(psutil.NoSuchProcess):
            used[name] += sum(process.cpu_times()[:4])
    return used


def memory_mib(processes: Sequence[psutil.Process]) -> dict[str, float]:
    """By service: resident memory, which counts shared libraries once for each process."""
    used: dict[str, float] = defaultdict(float)
    for name, process in _by_service(processes):
        with suppress(psutil.NoSuchProcess):
            used[name] += process.memory_info().rss / MIB
    return used


def _by_service(processes: Sequence[psutil.Process]) -> Iterator[tuple[str, psutil.Process]]:
    for process in processes:
        name = last if (last := process.cmdline()[-1]) in EVERY_SERVICE else "nats"
        yield name, process
        for child in process.children(recursive=True):
            yield f"{name}'s workers", child
