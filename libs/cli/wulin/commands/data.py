"""`wulin data`: the arena's history as flat tables."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, aclosing, contextmanager
from pathlib import Path
from typing import Literal

import msgspec

from wulin.fighting.progress import progress_bar
from wulin.history.sources import ExportOption, folding, open_source
from wulin.local.system import DataOption
from wulin.options import Repeated
from wulin.outputs import Kind, Output, begins_with
from wulin.printing import say
from wulin_audit.tables.fold import TableFold
from wulin_audit.tables.rows import PEOPLES_TEXT, TABLES, ColumnRow, columns
from wulin_schemas.problems import Refusal
from wulin_text.spreadsheet import as_cell

Format = Literal["csv", "jsonl"]


async def command(
    folder: Path,
    /,
    *,
    data: DataOption = None,
    export: ExportOption = None,
    format: Format = "csv",
    only: Repeated = (),
) -> None:
    """Write matches, ratings over time, tournaments and findings as CSV or JSON Lines.

    Parameters
    ----------
    folder
        Made if it is missing. It also gets a table, `columns`, that explains every column.
    format
        CSV marks a name that a spreadsheet would misread with an apostrophe. JSONL never does.
    only
        matches, ratings, tournaments or findings; repeat it, or use commas. Findings take most
        of the time, because each match is replayed.
    """
    tables = _chosen(only)
    fold = TableFold(with_findings="findings" in tables)
    counts: Counter[type] = Counter()
    async with open_source(data, export) as source:
        end = await source.end()
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as files, folding(), progress_bar(end, title="Reading") as advance:
            write = {
                row: files.enter_context(_table(folder / f"{name}.{format}", row, format))
                for name, row in (tables | {"columns": ColumnRow}).items()
            }
            for column in columns():
                write[ColumnRow](column)
            async with aclosing(source.records()) as records:
                async for record in records:
                    advance(1)
                    for row in fold.rows(record):
                        if type(row) in write:
                            write[type(row)](row)
                            counts[type(row)] += 1
    for name, shape in tables.items():
        say(f"{folder / name}.{format}: {counts[shape]:,} rows")


def _chosen(only: tuple[str, ...]) -> dict[str, type[msgspec.Struct]]:
    names = " ".join(only).lower().replace(",", " ").split() or list(TABLES)
    if unknown := [name for name in names if name not in TABLES]:
        detail = f"There is no table {unknown[0]!r}. There are: {', '.join(TABLES)}."
        raise Refusal("unknown_table", detail)
    return {name: TABLES[name] for name in names}


@contextmanager
def _table(
    path: Path, shape: type[msgspec.Struct], format: Format
) -> Iterator[Callable[[msgspec.Struct], object]]:
    names = shape.__struct_fields__
    first, second = map(re.escape, names[:2])
    own_start = rf'\xef\xbb\xbf{first},{second},|\{{"{first}":"[^"]*","{second}":'
    with Output(path, Kind("a table of `wulin data`", begins_with(own_start))).open() as file:
        if format == "jsonl":
            yield lambda row: file.write(msgspec.json.encode(row) + b"\n")
            return
        # Excel reads UTF-8 only after a byte order mark. pandas and DuckDB skip the mark.
        text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
        table = csv.writer(text)
        table.writerow(names)
        yield lambda row: table.writerow(
            as_cell(value) if value and name in PEOPLES_TEXT else value
            for name, value in msgspec.to_builtins(row).items()
        )
        text.detach()
