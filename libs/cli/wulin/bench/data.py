"""`wulin bench data`: that the memory of `wulin data` stays flat."""

from pathlib import Path
from tempfile import TemporaryDirectory

from wulin.bench._history import write_repetitive_export
from wulin.bench._process import run_measured
from wulin.bench._report import Count, Figure, Report, compare, show
from wulin.options import JsonOption

_FULL_MATCH_EVERY = 1000


def command(*, matches: Count = 1_000_000, json: JsonOption = False) -> None:
    """Write every table of a long history, and of one a hundredth as long.

    One match in 1,000 is fought to the end, and the rest are forfeits, which have few findings.

    Parameters
    ----------
    matches
        At least this many in the long history. A million take 2 GB in the temporary folder.
    """
    peaks_mib, figures = [], []
    with TemporaryDirectory() as folder:
        export, tables = Path(folder, "export.jsonl"), Path(folder, "tables")
        for size in (max(matches // 100, 1), matches):
            write_repetitive_export(export, size, _FULL_MATCH_EVERY)
            _, cpu_s, peak_mib = run_measured("data", str(tables), f"--export={export}")
            with (tables / "matches.csv").open("rb") as written:
                rows = sum(1 for _ in written) - 1
            peaks_mib.append([peak_mib])
            figures.append(Figure(f"The tables of {rows:,} matches", cpu_s, "CPU s"))
    short, long = peaks_mib
    work, beside = "Memory of `wulin data`", "a hundredth of the matches"
    show(
        Report(rows=[compare(work, beside, "MiB", long, short, at_most=1.2)], figures=figures), json
    )
