"""One worker process, as the pool sees it."""

import asyncio
import contextlib
import mmap
import os
import sys
import tempfile
from typing import BinaryIO, Self

from wulin_sandbox import watchdog
from wulin_sandbox.jobs import LENGTH
from wulin_schemas.problems import Unavailable

REPLY_BYTES = 8 * 1024 * 1024
# The watchdog counts CPU time, which a stopped process does not use.
SILENCE_S = 300

_BOOT = "import sys; sys.path[:] = sys.argv[2:]; import wulin_sandbox.worker as w; w.main()"


class Died(Exception):
    def __init__(self, exit_code: int, last_output: str, page: mmap.mmap) -> None:
        how = f"was ended by signal {-exit_code}" if exit_code < 0 else f"failed: {last_output}"
        super().__init__(f"A sandbox worker {how}.")
        self.blame = watchdog.blame(page, exit_code)
        self.was_idle = watchdog.was_idle(page)


class WorkerProcess:
    def __init__(self, process: asyncio.subprocess.Process, page: mmap.mmap) -> None:
        self.is_new = True
        self._process = process
        self._page = page

    @classmethod
    async def start(cls) -> Self:
        """With no environment, and no descriptor of ours but its pipes and the shared page."""
        with _nameless_file() as file:
            file.truncate(watchdog.PAGE_BYTES)
            page = mmap.mmap(file.fileno(), watchdog.PAGE_BYTES)
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-I", "-c", _BOOT, str(file.fileno())),
                *map(os.path.abspath, sys.path),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                pass_fds=[file.fileno()],
                limit=REPLY_BYTES,
                env={},
                cwd="/",
                start_new_session=True,
            )
        return cls(process, page)

    @property
    def pid(self) -> int:
        return self._process.pid

    async def exchange(self, job: bytes) -> bytes:
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr
        try:
            async with asyncio.timeout(SILENCE_S):
                if not stdin.is_closing():
                    stdin.write(LENGTH.pack(len(job)) + job)
                (size,) = LENGTH.unpack(await stdout.readexactly(LENGTH.size))
                if size > REPLY_BYTES:
                    raise Unavailable("worker_lost", "A sandbox worker's reply is too large.")
                reply = await stdout.readexactly(size)
        except asyncio.IncompleteReadError:
            last_output = (await stderr.read()).decode(errors="replace").strip().rpartition("\n")[2]
            raise Died(await self._process.wait(), last_output, self._page) from None
        except TimeoutError:
            raise Unavailable("worker_lost", "A sandbox worker stopped answering.") from None
        self.is_new = False
        return reply

    async def stop(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()


def _nameless_file() -> BinaryIO:
    if sys.platform == "linux":  # where a container may have no writable folder
        return os.fdopen(os.memfd_create("wulin-watchdog"), "r+b")
    return tempfile.TemporaryFile()
