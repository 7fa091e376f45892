"""`wulin status`: who is running, what waits, and what needs attention."""

import sys
from datetime import UTC, datetime

from rich.console import Console
from rich.filesize import decimal

from wulin.local.system import DataOption, running_system
from wulin.options import JsonOption
from wulin.printing import say_json, say_table
from wulin_runtime.link import connect
from wulin_runtime.status import Status, take_status
from wulin_text.safe import printable


async def command(*, data: DataOption = None, json: JsonOption = False) -> None:
    """Show replicas, lag, parked records, storage and the last seal. Exits 1 on a problem."""
    async with connect(running_system(data)) as link:
        status = await take_status(link)
    if json:
        say_json(status)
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
    for headings, rows in (
        (["Service", "Ready", "Version"], services),
        (["Reaction", "Lag", "Parked"], reactions),
        (["Stream", "Messages", "Size", "Limit", "Copies"], streams),
    ):
        say_table(headings, rows, figures=True)
        print()
    if seal := status.seal:
        console.print(f"Sealed {seal.size:,} records {_ago(seal.time)}; {seal.unsealed:,} since.")
    scrubbed = status.scrub and status.scrub.finished
    if status.scrub and scrubbed:
        console.print(f"Checked {status.scrub.records:,} records for damage {_ago(scrubbed)}.")
    for problem in status.problems:
        console.print(printable(problem), style="red", soft_wrap=True)
    if not status.problems and scrubbed:
        console.print("All is well.", style="green")
    elif not status.problems:
        console.print("No problem so far, but the check for damage has not finished yet.")


def _ago(time: datetime) -> str:
    return f"{max((datetime.now(UTC) - time).total_seconds(), 0):,.0f} s ago"
