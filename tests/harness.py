"""Real servers for tests to start, and a way to wait for them."""

import asyncio
import inspect
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from stat import S_ISREG

from wulin.local.folder import DataFolder
from wulin.local.nats_server import find_nats_server
from wulin.local.system import free_ports

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
WULIN = [sys.executable, "-m", "wulin"]
ARENA = ("arena-sim", "replay-store", "diagnostics", "gateway")
OPERATOR_TOKEN = "operator-token-for-tests"
AUDITOR_TOKEN = "auditor-token-for-tests"


def free_port():
    return free_ports(1)[0]


def clean_environment():
    """The developer's own WULIN_* settings must not reach a test, but the path to NATS must."""
    return {k: v for k, v in os.environ.items() if k == "WULIN_NATS_SERVER" or k[:6] != "WULIN_"}


def wulin(*arguments, env=None, **options):
    """Run the command line to its end."""
    return subprocess.run(
        [*WULIN, *map(str, arguments)],
        env=clean_environment() | (env or {}),
        capture_output=True,
        text=True,
        **options,
    )


async def eventually(probe, timeout_s=60):
    """The first truthy result of `probe`, which may be async."""
    deadline = time.monotonic() + timeout_s
    while True:
        result = probe()
        if result := await result if inspect.isawaitable(result) else result:
            return result
        assert time.monotonic() < deadline, f"still false after {timeout_s} s"
        await asyncio.sleep(0.05)


def read_folder(folder):
    """The bytes of every file under a folder, by path, even while a server writes there."""
    while True:
        # NATS renames files into place. To skip one that has just gone would miss its content.
        with suppress(FileNotFoundError):
            found = (path for path in Path(folder).rglob("*") if S_ISREG(path.lstat().st_mode))
            return {path: path.read_bytes() for path in found}


_nats_server = cache(find_nats_server)


class NatsServer:
    """One node that can be killed and started again on the same port and store."""

    def __init__(self, store):
        self.store = store
        self.port = free_port()
        self.url = f"nats://127.0.0.1:{self.port}"

    def start(self):
        command = [_nats_server(), "-js", "-a", "127.0.0.1", "-p", str(self.port)]
        self.process = subprocess.Popen([*command, "-sd", self.store], stderr=subprocess.DEVNULL)
        while socket.socket().connect_ex(("127.0.0.1", self.port)):
            assert self.process.poll() is None, "nats-server did not start"
            time.sleep(0.01)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Up:
    """`wulin up`, as a user runs it: `with Up(tmp_path, only=[...]) as up:`."""

    def __init__(self, data, *flags, only=(), env=None):
        self.data = Path(data)
        self.http_port, self.smtp_port = free_ports(2)
        self.url = f"http://127.0.0.1:{self.http_port}"
        self._env = clean_environment() | (env or {})
        self._flags = [*flags, *(f"--only={name}" for name in only)]

    def __enter__(self):
        ports = [f"--http-port={self.http_port}", f"--smtp-port={self.smtp_port}"]
        command = [*WULIN, "up", "--data", self.data, *ports, *self._flags]
        self.process = subprocess.Popen(command, env=self._env, stdout=subprocess.PIPE, text=True)
        assert "Wulin is up" in self.process.stdout.readline()
        self.environment = DataFolder(self.data).environment()
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def pids(self):
        """Service name, or `nats`, to the id of its process."""
        listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
        rows = (line.split() for line in listing.splitlines())
        ours = (row for row in rows if int(row[1]) == self.process.pid)
        return {"nats" if "-c" in row else row[-1]: int(row[0]) for row in ours}

    def kill(self, name):
        os.kill(self.pids()[name], signal.SIGKILL)

    def kill_everything(self):
        pids = self.pids().values()
        self.process.send_signal(signal.SIGSTOP)
        for pid in [*pids, self.process.pid]:
            os.kill(pid, signal.SIGKILL)
        self.process.wait()
        while DataFolder(self.data).is_in_use():
            time.sleep(0.05)
