"""One engine process, with a folder of its own, and the line to its bridge."""

import asyncio
import os
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from tempfile import TemporaryDirectory
from typing import TypeVar

from wulin_pal_engine.installation import Installation
from wulin_paladin import liveness, wire
from wulin_paladin.game import Plan
from wulin_paladin.outcomes import Outcome
from wulin_schemas.paladin import Liveness
from wulin_schemas.problems import Refusal

T = TypeVar("T")

GIVE_UP_AFTER_MS = 15_000
_START_TIMEOUT_S = 20
_STATUS_TIMEOUT_S = 2
_MAX_ANSWER_BYTES = 4 * 1024 * 1024
_HEADLESS = {
    **dict.fromkeys(["SDL_VIDEODRIVER", "SDL_VIDEO_DRIVER"], "dummy"),
    **dict.fromkeys(["SDL_AUDIODRIVER", "SDL_AUDIO_DRIVER"], "dummy"),
    "SDL_RENDER_DRIVER": "software",
}


class EngineLost(Refusal):
    """The engine ended, or hung and was ended."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail, 502)
        self.outcome = Outcome(code, f"{detail} The command was undone.", "refused")


class Engine:
    """Use it with `async with`."""

    def __init__(self, installation: Installation, seed: int, *, window: bool = False) -> None:
        self._installation, self._seed, self._window = installation, seed, window
        self._answers: deque[asyncio.Future[wire.Answer]] = deque()
        self._statuses: deque[asyncio.Future[wire.Answer]] = deque()
        self._reading: asyncio.Task[None] | None = None
        self._writer: asyncio.StreamWriter | None = None
        self._heard_at = time.monotonic()

    async def __aenter__(self) -> "Engine":
        self._scratch = TemporaryDirectory(prefix="wulin-pal-")
        self.folder = Path(self._scratch.name)
        self.process = self._spawn()
        try:
            reader, self._writer = await self._connect()
        except BaseException:
            await self.__aexit__()
            raise
        self._reading = asyncio.create_task(self._read(reader))
        return self

    async def __aexit__(self, *_: object) -> None:
        self.kill()
        if self._writer:
            self._writer.close()
        await asyncio.to_thread(self.process.communicate)
        self._scratch.cleanup()

    def kill(self) -> None:
        self.process.kill()

    def _configure(self) -> None:
        game = self._installation
        (self.folder / "data").symlink_to(game.data)
        lines = ["GamePath=data/", "SavePath=./"]
        lines += game.window_settings if self._window else ["WindowWidth=320", "WindowHeight=200"]
        if game.messages is not None:
            (messages := self.folder / "messages.txt").write_text(game.messages, encoding="utf-8")
            lines.append(f"MessageFileName={messages}")
        if game.font:
            lines.append(f"FontFileName={game.font}")
        (self.folder / "sdlpal.cfg").write_bytes(os.fsencode("\n".join([*lines, ""])))

    def _spawn(self) -> Popen[bytes]:
        self._configure()
        # The engine has no use for this service's secrets.
        environment = {name: value for name, value in os.environ.items() if name[:6] != "WULIN_"}
        environment |= {
            "WULIN_BRIDGE_SOCKET": "bridge.sock",
            "WULIN_BRIDGE_SEED": str(self._seed),
            "WULIN_BRIDGE_LIFELINE": "1",
            "SDL_RENDER_VSYNC": "0",
            "SDL_NO_SIGNAL_HANDLERS": "1",
            **({} if self._window else _HEADLESS),
        }
        with (self.folder / "engine.log").open("wb") as log:
            return Popen(
                [self._installation.engine],
                cwd=self.folder,
                env=environment,
                stdin=PIPE,
                stdout=log,
                stderr=STDOUT,
                start_new_session=True,
            )

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        deadline = time.monotonic() + _START_TIMEOUT_S
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(FileNotFoundError, ConnectionRefusedError):
                path = self.folder / "bridge.sock"
                return await asyncio.open_unix_connection(path, limit=_MAX_ANSWER_BYTES)
            await asyncio.sleep(0.005)
        raise self._ended()

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            with suppress(OSError, asyncio.IncompleteReadError):
                while True:
                    answer = wire.decode(await reader.readuntil())
                    self._heard_at = time.monotonic()
                    waiting = self._statuses if isinstance(answer, wire.Status) else self._answers
                    if not (future := waiting.popleft()).done():
                        future.set_result(answer)
        finally:
            for future in (*self._answers, *self._statuses):
                future.cancel()

    def _send(self, line: str) -> asyncio.Future[wire.Answer]:
        future = asyncio.get_running_loop().create_future()
        if self._writer and self.is_alive:
            (self._statuses if line == "status" else self._answers).append(future)
            self._writer.write(f"{line}\n".encode())
        else:
            future.cancel()
        return future

    @property
    def is_alive(self) -> bool:
        return self._reading is not None and not self._reading.done()

    async def ask(self, line: str) -> wire.Answer:
        answer = self._send(line)
        while not (await asyncio.wait([answer], timeout=1))[0]:
            if (await self.liveness()).frame_ms >= GIVE_UP_AFTER_MS:
                self.kill()
                raise EngineLost(
                    "engine_stuck", f"The engine hung for {GIVE_UP_AFTER_MS // 1000} s."
                )
        if answer.cancelled():
            raise self._ended()
        return answer.result()

    async def run(self, plan: Plan[T]) -> T:
        try:
            line = next(plan)
            while True:
                line = plan.send(await self.ask(line))
        except StopIteration as finished:
            result: T = finished.value
            return result

    async def liveness(self) -> Liveness:
        status = self._send("status")
        await asyncio.wait([status], timeout=_STATUS_TIMEOUT_S)
        if status.cancelled():
            return liveness.DEAD
        if status.done() and isinstance(answer := status.result(), wire.Status):
            return liveness.judge(answer)
        # The whole process is frozen, the bridge's own thread included.
        silent_ms = int((time.monotonic() - self._heard_at) * 1000)
        return liveness.judge(wire.Status(True, silent_ms, silent_ms, len(self._answers)))

    def read_save(self, slot: int) -> bytes:
        return (self.folder / f"{slot}.rpg").read_bytes()

    def _ended(self) -> EngineLost:
        said = (self.folder / "engine.log").read_text(errors="replace").strip().splitlines()
        last_output = f" It last said: {said[-1][:300]}" if said else ""
        return EngineLost("engine_ended", f"The engine ended.{last_output}")
