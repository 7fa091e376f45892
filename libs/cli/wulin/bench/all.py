"""`wulin bench all`: every benchmark, each in a process of its own."""

import os
import subprocess
import sys

import msgspec

from wulin.bench._report import Report, show
from wulin.options import Flag, JsonOption

# Each benchmark, and the flags that make it as small as it can be.
BENCHMARKS = {
    "arena": "--rounds=1 --matches=4",
    "matches": "--rounds=1 --fighters=1 --house=2",
    "ladder": "--fields=1 --runs=1 --seeds=1 --house=2 --others=1 --colluders=1 "
    "--resubmissions=1 --simulated=2",
    "review": "--rounds=1 --matches=1 --last=1",
    "sequential": "--runs=1",
    "fairness": "--rounds=1 --matches=2 --trials=1 --turns=100 --no-settle",
    "tournament": "--entries=4 --simulated=1 --no-served",
    "replicas": "--rounds=1 --matches=1 --turns=1",
    "rebuild": "--rounds=1 --matches=200",
    "storage": "--rounds=1 --matches=2000",
    "audit": "--rounds=1 --events=1000",
    "data": "--matches=10",
    "appends": "--rounds=1 --appends=2",
    "memory": "--letters=5 --questions=1 --no-growth",
    "worlds": "--rounds=1 --quests=2",
    "pal": "--rounds=1 --explored=0 --long-game=150",
    "growth": "--rounds=1 --matches=10 --letters=1 --requests=1",
    "footprint": "--starts=1 --idle-s=1",
}


def command(*, quick: Flag = False, json: JsonOption = False) -> None:
    """Run every benchmark, which takes about an hour and wants an idle machine.

    Each is shown as it ends, but `--json` gives one report at the end. It exits with 1 if one
    breaks, and not if a ratio falls short of its target.

    Parameters
    ----------
    quick
        Tiny sizes, which show that the benchmarks run and say nothing about speed.
    """
    report, broken = Report(), False
    for name, small in BENCHMARKS.items():
        part = _run(name, small.split() if quick else [])
        if part is None:
            part, broken = Report(skipped=[f"wulin bench {name}: it broke"]), True
        report += part
        if not json:
            show(part, json)
    if json:
        show(report, json)
    sys.exit(broken)


def _run(name: str, flags: list[str]) -> Report | None:
    """None if it broke."""
    print(f"wulin bench {name} (load average {os.getloadavg()[0]:.1f})", file=sys.stderr)
    bench = [sys.executable, "-m", "wulin", "bench", name, "--json", *flags]
    done = subprocess.run(bench, stdout=subprocess.PIPE)
    return None if done.returncode else msgspec.json.decode(done.stdout, type=Report)
