"""`wulin status`: who is running, what waits, and what needs attention."""

import os
import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Annotated

from cyclopts import Parameter
from rich.console import Console
from rich.filesize import decimal
from rich.table import Table
from rich.text import Text

from wulin.local.folder import DEFAULT_FOLDER, DataFolder
from wulin.local.system import DataOption, open_system
from wulin_runtime.status import Status, take_status
from wulin_schemas.problems import Refusal
from wulin_text.safe import as_json, printable


async def command(
    *, data: DataOption = None, json: Annotated[bool, Parameter(negative="")] = False
) -> None:
    """Show replicas, lag, parked records, storage and the last seal. Exits 1 if anything is wrong.

    Parameters
    ----------
    json
        Print it as JSON.
    """
    folder = DataFolder(data or DEFAULT_FOLDER)
    local = data or not os.environ.get("WULIN_NATS_URL")
    if local and folder.exists() and not folder.is_in_use():
        raise Refusal("not_running", f"Nothing is running in {folder.path}; `wulin up` starts it.")
    async with open_system(data) as link:
        status = await take_status(link)
    if json:
        print(as_json(status))
    else:
        _show(status, Console(highlight=False, markup=False, emoji=False))
    if status.problems:
        sys.exit(1)


def _show(status: Status, console: Console) -> None:
    services = (
        (
            name,
            f"{sum(not replica.unready for replica in replicas)}/{len(replicas)}",
            ", ".join(sorted({replica.version for replica in replicas})),
        )
        for name, replicas in status.services.items()
    )
    reactions = ((each.name, f"{each.lag:,}", f"{each.parked:,}") for each in status.reactions)
    streams = (
        (
            each.stream,
            f"{each.messages:,}",
            decimal(each.size_bytes),
            decimal(each.max_bytes) if each.max_bytes > 0 else "-",
            f"{each.copies - each.missing_copies}/{each.copies}",
        )
        for each in status.streams
    )
    console.print(_table(("Service", "Ready", "Version"), services), "")
    console.print(_table(("Reaction", "Lag", "Parked"), reactions), "")
    console.print(_table(("Stream", "Messages", "Size", "Limit", "Copies"), streams), "")
    if seal := status.seal:
        age_s = max((datetime.now(UTC) - seal.time).total_seconds(), 0)
        console.print(f"Sealed {seal.size:,} records {age_s:,.0f} s ago; {seal.unsealed:,} since.")
    for problem in status.problems:
        console.print(printable(problem), style="red", soft_wrap=True)
    if not status.problems:
        console.print("All is well.", style="green")


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(*titles, box=None, pad_edge=False)
    for column in table.columns[1:]:
        column.justify = "right"
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table
