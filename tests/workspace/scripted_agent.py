"""A terminal agent with the habits of real ones, which does as its script says.

It asks where the cursor is and exits if nobody says, drops what is typed while it starts, and takes
pastes. Each line that it accepts goes to `heard.txt`.
Its arguments are what it does, in turn, when told of a task; over restarts it keeps its place.
"""

import os
import re
import select
import shutil
import signal
import subprocess
import sys
import termios
import time
import tty
from pathlib import Path

PROFILE = "ready = '^ask>'\nbusy = 'working'\nasking = 'Allow it'\nsettle_s = 0.2\n"


def draw(text):
    os.write(1, f"\x1b[2J\x1b[H{text}".encode())


def note(name, text):
    with Path(name).open("a") as file:
        print(text, file=file)


def wait_for(flag):
    while not Path(flag).exists():
        time.sleep(0.02)


def do_task():
    done = Path("steps.txt").read_text().split() if Path("steps.txt").exists() else []
    step = [*sys.argv[1:], *["ignore"] * 99][len(done)]
    note("steps.txt", step)
    if step == "die":
        os._exit(9)
    if step != "ignore":
        shutil.copy(step, re.search(r"mailbox/[\w-]+\.js", Path("TASK.md").read_text())[0])


def act(line):
    note("heard.txt", line)
    if "TASK.md" in line:
        do_task()
    elif line == "work":
        draw("working\r\nask> ")
        wait_for("finish")
    elif line == "menu":
        draw("Allow it? y/n\r\nask> ")
        note("heard.txt", f"answer {os.read(0, 4096)!r}")
    elif line == "flood":
        sys.stdout.write("0123456789" * 200_000)
        sys.stdout.flush()
    elif line == "detach":
        stubborn = "trap '' HUP TERM; sleep 600 & echo $! > detached.pid"
        subprocess.run(["sh", "-c", stubborn], start_new_session=True)
    elif line == "quit":
        sys.exit(7)


def main():
    note("pids.txt", os.getpid())
    tty.setraw(0)
    os.write(1, b"\x1b[6n")
    if not (select.select([0], [], [], 60)[0] and re.match(rb"\x1b\[\d+;\d+R", os.read(0, 99))):
        sys.exit("no cursor position")
    os.write(1, b"\x1b[?1049h\x1b[?2004h\x1b[?25l")
    draw("starting")
    time.sleep(0.5)
    termios.tcflush(0, termios.TCIFLUSH)
    signal.signal(signal.SIGWINCH, lambda *_: note("sizes.txt", tuple(os.get_terminal_size())))
    note("sizes.txt", tuple(os.get_terminal_size()))
    line = ""
    while True:
        draw(f"ask> {line}")
        keys = os.read(0, 4096).decode()
        if keys == "\x03":
            os.kill(os.getpid(), signal.SIGKILL)
        line += re.sub(r"\x1b\[20[01]~|\r", "", keys)
        if keys.endswith("\r"):
            act(line)
            line = ""


if __name__ == "__main__":
    main()
