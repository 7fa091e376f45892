"""`wulin bench audit`: what checking an export costs, and that its memory stays flat."""

from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Annotated

import msgspec
from cyclopts import Parameter, validators

from wulin.bench._history import write_export
from wulin.bench._process import run_measured
from wulin.bench._report import Figure, Report, Rounds, Row, compare, show, take_turns
from wulin.options import JsonOption
from wulin_audit.integrity import chunks_of
from wulin_audit.notes import PublicKey
from wulin_audit.report import Report as Verdict
from wulin_audit.verification import verify

_FULL_MATCH_EVERY = 50


async def command(
    *,
    events: Annotated[int, Parameter(validator=validators.Number(gte=1000))] = 1_000_000,
    rounds: Rounds = 5,
    json: JsonOption = False,
) -> None:
    """Time the seals beside reading and hashing each line, then all of `verify`, with its memory.

    The two large histories are ladder matches, of which one in 50 is fought to the end and the rest
    are forfeits. In the small one every match is fought, which shows what folding one costs.

    Parameters
    ----------
    events
        In the largest history. A million take some minutes, and 1 GB in the temporary folder.
    """
    histories = (
        (max(events // 100, 1000), 1),
        (events // 10, _FULL_MATCH_EVERY),
        (events, _FULL_MATCH_EVERY),
    )
    figures = []
    with TemporaryDirectory() as folder:
        file = Path(folder, "export.jsonl")
        for size, full_match_every in histories:
            key = write_export(file, size, full_match_every)
            figures += _verify_apart(file, key, full_match_every)
        seals = await _seals(file, key, events, rounds)
    show(Report(rows=[seals], figures=figures), json)


async def _seals(file: Path, key: PublicKey, events: int, rounds: int) -> Row:
    async def check() -> float:
        began_s = process_time()
        with file.open("rb") as export:
            assert verify(chunks_of(export), key, check_rules=False).checked.records == events
        return events / (process_time() - began_s)

    async def hash_lines() -> float:
        began_s = process_time()
        with file.open("rb") as export:
            for line in export:
                sha256(line).digest()
        return events / (process_time() - began_s)

    ours, theirs = await take_turns(rounds, check, hash_lines)
    work, beside = "Checking an export's seals", "reading its lines and hashing each"
    return compare(work, beside, "records per CPU second", ours, theirs, at_least=0.25)


def _verify_apart(file: Path, key: PublicKey, full_match_every: int) -> list[Figure]:
    """One `wulin audit verify`, in a process of its own."""
    verdict, cpu_s, peak_mib = run_measured("audit", "verify", str(file), f"--key={key}", "--json")
    checked = msgspec.json.decode(verdict, type=Verdict).checked
    fought = -(-checked.matches // full_match_every)
    what = f"Verifying {checked.records:,} events, {fought:,} matches fought"
    return [Figure(what, cpu_s, "CPU s"), Figure(what, peak_mib, "MiB at the peak")]
