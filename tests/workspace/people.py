"""`wulin workspace run` as a person uses it: with a folder, and perhaps at a terminal."""

import asyncio
import json
import os
import subprocess
import sys
import termios
import threading
from contextlib import suppress

import psutil

from tests.harness import WULIN, clean_environment, eventually
from tests.workspace import scripted_agent

# It is refused on the spot, so that it gets a reply with no server.
UNKNOWN_REQUEST = '{"type": "dance"}'


class Workspace:
    def __init__(self, root):
        self.root = root
        self.runs = []

    def __truediv__(self, path):
        return self.root / path

    def drop(self, name, content):
        content = json.dumps(content) if isinstance(content, dict) else content
        (self / "mailbox" / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )

    def lines(self, name):
        return (self / name).read_text().splitlines() if (self / name).exists() else []

    def answer(self, stem):
        return json.loads((self / f"replies/{stem}.json").read_text())

    async def reply(self, stem):
        await eventually((self / f"replies/{stem}.json").exists, timeout_s=120)
        return self.answer(stem)

    async def heard(self, count):
        await eventually(lambda: len(self.lines("heard.txt")) >= count)
        return self.lines("heard.txt")

    def scripted(self, *steps):
        profile = self.root.parent / "scripted.toml"
        profile.write_text(scripted_agent.PROFILE)
        return ["--profile", profile, "--", sys.executable, "-IS", scripted_agent.__file__, *steps]

    def start(self, *arguments, env=None, **options):
        pipes = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        process = subprocess.Popen(
            [*WULIN, "workspace", "run", self.root, *arguments],
            env=clean_environment() | (env or {}),
            text=True,
            **pipes | options,
        )
        self.runs.append(process)
        return process

    async def run(self, *arguments, env=None):
        """Its status and output. The services may be in this process, so it must not block."""
        process = self.start(*arguments, env=env)
        output, _ = await asyncio.to_thread(process.communicate)
        return process.returncode, output

    def close(self):
        for process in self.runs:
            process.terminate()
            process.wait()


class Terminal:
    """The person's side of a PTY, which answers as a terminal does."""

    def __init__(self, workspace, *arguments, env=None):
        self._ours, self._its = os.openpty()
        self.resize(100, 30)
        self.settings_before = self.settings()
        self.shown = b""
        self.process = workspace.start(
            *arguments,
            env=env,
            preexec_fn=lambda: os.login_tty(self._its),
            stdout=None,
            stderr=None,
        )
        self._reader = threading.Thread(target=self._watch, daemon=True)
        self._reader.start()

    def _watch(self):
        with suppress(OSError):
            while output := os.read(self._ours, 1 << 16):
                self.shown += output
                if b"\x1b[6n" in output:
                    self.press("\x1b[1;1R")

    def press(self, keys):
        os.write(self._ours, keys.encode())

    async def sees(self, text):
        await eventually(lambda: text.encode() in self.shown)

    def resize(self, columns, rows):
        termios.tcsetwinsize(self._ours, (rows, columns))

    def settings(self):
        return termios.tcgetattr(self._ours)

    async def status(self):
        return await asyncio.to_thread(self.process.wait)


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    return False
