"""One run of an agent on a PTY."""

import asyncio
import os
import socket
import subprocess
import sys
import termios
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

from wulin_workspace.terminal import console, supervisor
from wulin_workspace.terminal.keyboard import Keyboard
from wulin_workspace.terminal.profile import Profile
from wulin_workspace.terminal.screen import Screen

_READ_BYTES = 16 << 10
_UNSENT_BYTES = 4 << 20
_PERSON_PAUSE_S = 1.0
_SILENT_START_S = 2.0


class Agent:
    """Its output is always drained, and what it is slow to read is kept for it."""

    def __init__(
        self, pty: int, profile: Profile, attached: bool, record: Callable[[bytes], None]
    ) -> None:
        self.keyboard = Keyboard()
        self.screen = Screen(*console.HEADLESS_SIZE)
        self.status: int | None = None
        self._pty = pty
        self._profile = profile
        self._attached = attached
        self._record = record
        self._loop = asyncio.get_running_loop()
        self._unsent = bytearray()
        self._held_keys: bytearray | None = None
        self._shown: str | None = None
        self._still_since_s = time.monotonic()

    @property
    def active_s(self) -> float:
        """When the screen last changed, or a key was last typed."""
        return max(self._still_since_s, self.keyboard.last_key_s)

    def is_ready(self) -> bool:
        """Call this often: it is how a change of the screen is noticed."""
        now_s, shown = time.monotonic(), self.screen.text()
        if shown != self._shown:
            self._shown, self._still_since_s = shown, now_s
        # A program that has drawn nothing may be starting, or may never draw.
        settle_s = self._profile.settle_s + (0 if shown.strip() else _SILENT_START_S)
        return (
            now_s - self._still_since_s >= settle_s
            and self._profile.is_ready(shown)
            and not self._unsent
            and not self.keyboard.is_mid_line
            and now_s - self.keyboard.last_key_s >= _PERSON_PAUSE_S
        )

    async def type_line(self, line: str) -> bool:
        """Whether it was entered: a menu may open first. Enter goes in a write of its own, or
        agents take it as part of the paste."""
        self._held_keys = held = bytearray()
        self._send((f"\x1b[200~{line}\x1b[201~" if self.screen.takes_pastes else line).encode())
        await asyncio.sleep(self._profile.enter_delay_s)
        if entered := not self._profile.is_asking(self.screen.text()):
            self._send(b"\r")
        self._still_since_s, self._held_keys = time.monotonic(), None
        self.press(bytes(held))
        return entered

    def press(self, keys: bytes) -> None:
        """The person's keys, which wait while a line of ours is half typed."""
        if self._held_keys is not None:
            self._held_keys += keys
            return
        in_menu = self._profile.is_asking(self.screen.text())
        self.keyboard.feed(keys, time.monotonic(), in_menu)
        self._send(keys)

    def resize(self) -> None:
        columns, rows = console.size() if self._attached else console.HEADLESS_SIZE
        self.screen.resize(columns, rows)
        termios.tcsetwinsize(self._pty, (rows, columns))

    def drain(self) -> bool:
        """Whether there was any output."""
        try:
            output = os.read(self._pty, _READ_BYTES)
        except BlockingIOError:
            return False
        self._record(output)
        if not self._profile.ready:  # With no prompt to look for, only silence will do.
            self._still_since_s = time.monotonic()
        answers = self.screen.feed(output)
        if self._attached:
            console.show(output)
        else:
            self._send(answers)
        return bool(output)

    def _send(self, keys: bytes = b"") -> None:
        self._unsent += keys[: _UNSENT_BYTES - len(self._unsent)]
        with suppress(BlockingIOError):
            del self._unsent[: os.write(self._pty, self._unsent)]
        if self._unsent:
            self._loop.add_writer(self._pty, self._send)
        else:
            self._loop.remove_writer(self._pty)


@asynccontextmanager
async def running(
    command: list[str],
    folder: Path,
    profile: Profile,
    attached: bool,
    record: Callable[[bytes], None],
) -> AsyncIterator[Agent]:
    """When the block ends, so has the agent, with everything that it started."""
    loop = asyncio.get_running_loop()
    with ExitStack() as cleanup:
        # The agent's end stays open here too, so that its last output outlives it.
        ours, its = os.openpty()
        cleanup.callback(os.close, ours)
        cleanup.callback(os.close, its)
        os.set_blocking(ours, False)
        agent = Agent(ours, profile, attached, record)
        agent.resize()
        loop.add_reader(ours, agent.drain)
        cleanup.callback(loop.remove_reader, ours)
        cleanup.callback(loop.remove_writer, ours)
        if attached:
            termios.tcsetattr(its, termios.TCSANOW, termios.tcgetattr(console.KEYS_FD))
            cleanup.enter_context(console.attached(agent.press, agent.resize))
        async with _kept(profile.command_line(command), folder, its, agent, attached):
            yield agent


@asynccontextmanager
async def _kept(
    command: list[str], folder: Path, pty: int, agent: Agent, attached: bool
) -> AsyncIterator[None]:
    control_socket, far_end = socket.socketpair()
    control_socket.setblocking(False)
    with control_socket:
        with far_end:
            process = await asyncio.create_subprocess_exec(
                # -P: a module that the agent wrote into the working folder is never imported.
                *(sys.executable, "-P", "-m", supervisor.__name__),
                *(str(far_end.fileno()), str(pty), str(folder), *command),
                pass_fds=(far_end.fileno(), pty),
                stdin=None if attached else subprocess.DEVNULL,
                env=_environment(attached),
                start_new_session=True,
            )
        exited = asyncio.create_task(_note_exit(process, agent))
        try:
            await asyncio.get_running_loop().sock_recv(control_socket, len(supervisor.STARTED))
            yield
        finally:
            with suppress(OSError):
                control_socket.send(supervisor.STOP)
            await exited
            if attached and agent.screen.is_alternate:
                console.show(console.LEAVE_ALTERNATE_SCREEN)


async def _note_exit(process: asyncio.subprocess.Process, agent: Agent) -> None:
    status = await process.wait()
    while agent.drain():
        await asyncio.sleep(0)
    agent.status = status


def _environment(attached: bool) -> dict[str, str]:
    """Without the operator's token or any other setting of Wulin's."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("WULIN_")}
    return inherited if attached else inherited | {"TERM": "xterm-256color"}
