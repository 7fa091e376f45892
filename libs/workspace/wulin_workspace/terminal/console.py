"""The person's own terminal."""

import asyncio
import os
import signal
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

KEYS_FD, SCREEN_FD = 0, 1
HEADLESS_SIZE = os.terminal_size((120, 40))
LEAVE_ALTERNATE_SCREEN = b"\x1b[?1049l"
# What an agent that was killed leaves on: colours, margins, a hidden cursor, mouse and focus
# reports, bracketed paste, held output, and its own encodings of keys.
RESET_MODES = (
    b"\x1b[0m\x1b7\x1b[r\x1b8\x1b[?25h\x1b[?7h\x1b[?1l\x1b>"
    b"\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?1006l\x1b[?2004l\x1b[?2026l"
    b"\x1b[<99u\x1b[>4;0m"
)


def is_present() -> bool:
    return os.isatty(KEYS_FD) and os.isatty(SCREEN_FD)


def size() -> os.terminal_size:
    measured = os.get_terminal_size(SCREEN_FD)
    return measured if all(measured) else HEADLESS_SIZE


def show(output: bytes) -> None:
    with suppress(OSError):  # The window has closed, and SIGHUP is on its way.
        while output:
            output = output[os.write(SCREEN_FD, output) :]


@contextmanager
def attached(press: Callable[[bytes], None], resize: Callable[[], None]) -> Iterator[None]:
    """Every key goes to `press` as it is, Ctrl-C included."""
    loop = asyncio.get_running_loop()

    def read_keys() -> None:
        with suppress(OSError):
            if keys := os.read(KEYS_FD, 4096):
                return press(keys)
        loop.remove_reader(KEYS_FD)
        return None

    before = termios.tcgetattr(KEYS_FD)
    try:
        tty.setraw(KEYS_FD, termios.TCSANOW)
        loop.add_reader(KEYS_FD, read_keys)
        loop.add_signal_handler(signal.SIGWINCH, resize)
        yield
    finally:
        loop.remove_signal_handler(signal.SIGWINCH)
        loop.remove_reader(KEYS_FD)
        show(RESET_MODES)
        with suppress(termios.error):
            termios.tcsetattr(KEYS_FD, termios.TCSANOW, before)
