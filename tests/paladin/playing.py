import os
import subprocess


async def play(game, lines):
    return [await game.do(line) for line in lines]


def engine_pids():
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
    rows = (line.split(maxsplit=2) for line in listing.splitlines())
    ours = (row for row in rows if int(row[1]) == os.getpid())
    return [int(pid) for pid, _, command in ours if "recorded_engine" in command]
