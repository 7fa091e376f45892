"""How far a long command has come, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

_LINE_EVERY_S = 10


@contextmanager
def progress_bar(
    matches: int | None, *, title: str = "Fighting", lines_in_logs: bool = False
) -> Iterator[Callable[[int], None]]:
    """Off a terminal it shows nothing or, with `lines_in_logs`, a line now and then."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    done, said_s = 0, time.monotonic()

    def advance(played: int) -> None:
        nonlocal done, said_s
        done += played
        bar.advance(task, played)
        if lines_in_logs and bar.disable and time.monotonic() - said_s > _LINE_EVERY_S:
            said_s = time.monotonic()
            print(f"{done:,} of {matches:,} matches played.", file=sys.stderr, flush=True)

    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(title, total=matches)
        yield advance
