"""How commands print. None of the text is markup or an escape code."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from wulin_text.safe import as_json, printable, printable_line


def say(text: str) -> None:
    print(printable(text), flush=True)


def say_lines(lines: Iterable[str]) -> None:
    print("\n".join(map(printable_line, lines)), flush=True)


def say_json(value: object, *, compact: bool = False) -> None:
    """JSON is UTF-8, whatever the locale."""
    sys.stdout.buffer.write(as_json(value, compact=compact).encode())
    sys.stdout.buffer.flush()


def say_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, figures: bool = False
) -> None:
    """With `figures`, every column but the first is set to the right."""
    table = Table(box=None, pad_edge=False)
    for place, heading in enumerate(headings):
        justify: JustifyMethod = "right" if figures and place else "left"
        table.add_column(Text(printable(heading)), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console()
    (console if console.is_terminal else Console(width=1000)).print(table)
