"""`wulin bench footprint`: how soon `wulin up` is ready, and what it uses while idle."""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE
from time import perf_counter, sleep

import psutil

from wulin.bench._report import Count, Figure, Report, show
from wulin.bench._system import MIB, cpu_s, memory_mib, scratch_folder
from wulin.local.system import free_ports
from wulin.options import JsonOption

_WULIN = [sys.executable, "-m", "wulin"]


def command(*, starts: Count = 5, idle_s: Count = 30, json: JsonOption = False) -> None:
    """Start `wulin up` on empty folders, then leave one alone and watch it.

    Parameters
    ----------
    starts
        How many starts to time.
    idle_s
        How long to watch, after as long again to settle. The ladder is off, or it would play.
    """
    with scratch_folder() as folder:
        ready_s = [_ready_s(folder / str(number)) for number in range(starts)]
        with _up(folder / "idle", "--no-ladder") as up:
            sleep(idle_s)
            idle = _watch(up, idle_s)
    help_s = [_help_s() for _ in range(starts)]
    figures = [
        Figure("wulin --help", statistics.median(help_s), "s"),
        Figure("wulin up, until ready", statistics.median(ready_s), "s"),
    ]
    show(Report(figures=figures + idle), json)


def _watch(up: psutil.Process, idle_s: int) -> list[Figure]:
    def used_s() -> float:
        return sum(cpu_s(up.children()).values()) + sum(up.cpu_times()[:2])

    before_s = used_s()
    sleep(idle_s)
    share = (used_s() - before_s) / idle_s
    memory = {**memory_mib(up.children()), "wulin up itself": up.memory_info().rss / MIB}
    return [
        Figure("Idle CPU, all processes", 100 * share, "% of a core"),
        Figure("Idle memory, all processes", sum(memory.values()), "MiB"),
        *(Figure(f"Idle memory, {name}", mib, "MiB") for name, mib in memory.items()),
    ]


@contextmanager
def _up(folder: Path, *more: str) -> Iterator[psutil.Process]:
    http_port, smtp_port = free_ports(2)
    flags = [f"--data={folder}", f"--http-port={http_port}", f"--smtp-port={smtp_port}", *more]
    with subprocess.Popen([*_WULIN, "up", *flags], stdout=PIPE, stderr=PIPE, text=True) as up:
        try:
            assert up.stdout and up.stderr
            if not up.stdout.readline():
                raise ChildProcessError(f"wulin up failed: {up.stderr.read()}")
            yield psutil.Process(up.pid)
        finally:
            up.terminate()
            up.communicate()


def _ready_s(folder: Path) -> float:
    began_s = perf_counter()
    with _up(folder):
        return perf_counter() - began_s


def _help_s() -> float:
    began_s = perf_counter()
    subprocess.run([*_WULIN, "--help"], stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - began_s
