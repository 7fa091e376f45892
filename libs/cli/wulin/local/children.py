"""A child process that is started again when it dies."""

import asyncio
import ctypes
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

_STOP_PATIENCE_S = 25
_HEALTHY_AFTER_S = 30
_PR_SET_PDEATHSIG = 1


@dataclass(kw_only=True)
class Child:
    name: str
    command: Sequence[str]
    environment: Mapping[str, str]
    log_file: Path
    lock_fd: int
    on_death: Callable[["Child", int], None]
    deaths: int = 0

    @asynccontextmanager
    async def supervised(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._keep_alive())
        try:
            yield
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    def last_output(self) -> str:
        lines = self.log_file.read_text(errors="replace").strip().splitlines()
        return lines[-1].removeprefix("wulin: ") if lines else "it wrote nothing"

    async def _keep_alive(self) -> None:
        pause_s = 0.25
        while True:
            started = time.monotonic()
            status = await self._run_once()
            self.deaths += 1
            self.on_death(self, status)
            pause_s = 0.25 if time.monotonic() - started > _HEALTHY_AFTER_S else min(pause_s * 2, 8)
            await asyncio.sleep(pause_s)

    async def _run_once(self) -> int:
        with self.log_file.open("ab") as log:
            process = await asyncio.create_subprocess_exec(
                *self.command,
                env=self.environment,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[self.lock_fd],
                # Ctrl-C must reach only us: NATS has to outlive the services while they drain.
                process_group=0,
                preexec_fn=_die_with_parent,
            )
        try:
            return await process.wait()
        finally:
            with suppress(ProcessLookupError, TimeoutError):
                process.terminate()
                await asyncio.wait_for(process.wait(), _STOP_PATIENCE_S)
            with suppress(ProcessLookupError):
                process.kill()


def _die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
