"""The agent's parent process, which cleans up after it even if the workspace gets `kill -9`.

Its arguments are `PARENT_FD PTY_FD FOLDER COMMAND...`. It exits with the agent's status.
"""

import ctypes
import os
import select
import signal
import socket
import subprocess
import sys
import termios
import time
from contextlib import suppress
from typing import Any

import psutil

from wulin_workspace.terminal import console

STARTED, STOP = b"+", b"-"
_PR_SET_CHILD_SUBREAPER = 36
_GRACE_S = 2
_POLL_S = 0.05
_CANNOT_RUN = 126


def main(parent_socket: socket.socket, pty: int, folder: str, command: list[str]) -> int:
    if sys.platform == "linux":  # What the agent detaches becomes our child, where we can find it.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    # The agent's PTY was made with the settings that the person's terminal had.
    settings = termios.tcgetattr(pty)
    try:
        agent = subprocess.Popen(command, cwd=folder, preexec_fn=lambda: os.login_tty(pty))
    except OSError as error:
        os.write(pty, f"wulin: cannot run {command[0]}: {error.strerror}\n".encode())
        return _CANNOT_RUN
    os.close(pty)
    try:
        return _watch(agent.pid, parent_socket)
    except ConnectionError:
        _restore_console(settings)
        return 1
    finally:
        _end_descendants()


def _watch(agent: int, parent_socket: socket.socket) -> int:
    """The agent's status, as a shell gives it. Raises ConnectionError if the workspace dies."""
    parent_socket.send(STARTED)
    while True:
        pid, status = os.waitpid(-1, os.WNOHANG | os.WUNTRACED)
        if select.select([parent_socket], [], [], 0 if pid else _POLL_S)[0]:
            if parent_socket.recv(1) != STOP:
                raise ConnectionResetError
            return 128 + signal.SIGTERM
        if pid == agent and os.WIFSTOPPED(status):
            os.killpg(agent, signal.SIGCONT)  # There is no shell here to type `fg` into.
        elif pid == agent:
            code = os.waitstatus_to_exitcode(status)
            return code if code >= 0 else 128 - code


def _restore_console(settings: list[Any]) -> None:
    if console.is_present():
        console.show(console.RESET_MODES)
        # A shell that has taken the terminal back has turned signals on. Keep its settings.
        if not termios.tcgetattr(console.KEYS_FD)[3] & termios.ISIG:
            termios.tcsetattr(console.KEYS_FD, termios.TCSANOW, settings)


def _end_descendants() -> None:
    _signal_descendants(signal.SIGHUP, signal.SIGTERM, signal.SIGCONT)
    deadline_s = time.monotonic() + _GRACE_S
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                if time.monotonic() > deadline_s and not _signal_descendants(signal.SIGKILL):
                    return
                time.sleep(_POLL_S)


def _signal_descendants(*signals: int) -> bool:
    """Whether any was ours to signal: one that sudo started is not."""
    reached = False
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            for number in signals:
                process.send_signal(number)
            reached = True
    return reached


if __name__ == "__main__":
    _, parent_fd, pty_fd, workspace, *agent_command = sys.argv
    sys.exit(main(socket.socket(fileno=int(parent_fd)), int(pty_fd), workspace, agent_command))
