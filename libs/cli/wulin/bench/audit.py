"""`wulin bench audit`: what checking an export costs, and that its memory stays flat."""

import statistics
import subprocess
import sys
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Annotated

import msgspec
from cyclopts import Parameter, validators
from rich.console import Console
from rich.table import Table

from wulin.bench._history import write_export
from wulin_audit.integrity import chunks_of
from wulin_audit.notes import PublicKey
from wulin_audit.report import Report
from wulin_audit.verification import verify

_FULL_MATCH_EVERY = 50

# A child's peak memory starts at its parent's, so the parent that measures it must be small.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
per_mib = 2**20 if sys.platform == "darwin" else 2**10
print(used.ru_utime + used.ru_stime, used.ru_maxrss / per_mib)
"""


class Seals(msgspec.Struct, frozen=True):
    """Records per CPU second. `ratio` is the median of the rounds' ratios, `spread` their range."""

    ours: float
    reading_and_hashing: float
    ratio: float
    spread: tuple[float, float]


class Run(msgspec.Struct, frozen=True):
    """One `wulin audit verify`, in a process of its own."""

    events: int
    matches: int
    full_matches: int
    file_mib: float
    cpu_s: float
    peak_mib: float


def command(
    *,
    events: Annotated[int, Parameter(validator=validators.Number(gte=1000))] = 1_000_000,
    rounds: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 5,
    json: Annotated[bool, Parameter(negative=())] = False,
) -> None:
    """Time the seals beside reading and hashing each line, then all of `verify`, with its memory.

    The two large histories are ladder matches, of which one in 50 is fought to the end and the rest
    are forfeits. In the small one every match is fought, which shows what folding one costs.

    Parameters
    ----------
    events
        In the largest history. A million take some minutes, and 1 GB in the temporary folder.
    rounds
        How many times to take turns with the baseline.
    json
        Print JSON, and nothing else.
    """
    histories = (
        (max(events // 100, 1000), 1),
        (events // 10, _FULL_MATCH_EVERY),
        (events, _FULL_MATCH_EVERY),
    )
    runs = []
    with TemporaryDirectory() as folder:
        file = Path(folder, "export.jsonl")
        for size, full_match_every in histories:
            key = write_export(file, size, full_match_every)
            runs.append(_verify_apart(file, key, full_match_every))
        seals = _seals(file, key, events, rounds)
    if json:
        print(msgspec.json.encode({"seals": seals, "verify": runs}).decode())
    else:
        _show(seals, runs)


def _seals(file: Path, key: PublicKey, events: int, rounds: int) -> Seals:
    def check() -> None:
        with file.open("rb") as export:
            assert verify(chunks_of(export), key, meaning=False).checked.records == events

    def hash_lines() -> None:
        with file.open("rb") as export:
            for line in export:
                sha256(line).digest()

    rates = [(events / _cpu_s(check), events / _cpu_s(hash_lines)) for _ in range(rounds)]
    ratios = [ours / theirs for ours, theirs in rates]
    ours, theirs = map(statistics.median, zip(*rates, strict=True))
    return Seals(ours, theirs, statistics.median(ratios), (min(ratios), max(ratios)))


def _cpu_s(work: Callable[[], None]) -> float:
    began_s = process_time()
    work()
    return process_time() - began_s


def _verify_apart(file: Path, key: PublicKey, full_match_every: int) -> Run:
    arguments = ["-m", "wulin", "audit", "verify", str(file), "--key", str(key), "--json"]
    output = subprocess.check_output([sys.executable, "-c", _MEASURE, sys.executable, *arguments])
    report, used = output.splitlines()
    checked = msgspec.json.decode(report, type=Report).checked
    full_matches = -(-checked.matches // full_match_every)
    cpu_s, peak_mib = map(float, used.split())
    return Run(
        checked.records, checked.matches, full_matches, file.stat().st_size / 2**20, cpu_s, peak_mib
    )


def _show(seals: Seals, runs: list[Run]) -> None:
    table = Table(
        "Events", "Matches", "Fought", "File", "CPU", "Peak memory", title="wulin audit verify"
    )
    for run in runs:
        counts = (f"{n:,}" for n in (run.events, run.matches, run.full_matches))
        table.add_row(
            *counts, f"{run.file_mib:,.0f} MiB", f"{run.cpu_s:.1f} s", f"{run.peak_mib:.0f} MiB"
        )
    Console().print(table)
    low, high = seals.spread
    print(f"Checking the seals:        {seals.ours:>9,.0f} records per CPU second")
    print(f"Reading and hashing lines: {seals.reading_and_hashing:>9,.0f}")
    print(f"Ratio: {seals.ratio:.0%} ({low:.0%} to {high:.0%})")
