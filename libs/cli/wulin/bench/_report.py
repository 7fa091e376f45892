"""How every benchmark takes turns with its baseline, and says what came of it."""

import statistics
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, TypeVar

import msgspec
from cyclopts import Parameter, validators
from rich.console import Console
from rich.table import Column, Table

from wulin.printing import say_json

T = TypeVar("T")

Count = Annotated[int, Parameter(validator=validators.Number(gte=1))]
Rounds = Annotated[Count, Parameter(help="How many times to take turns with the baseline.")]


class Row(msgspec.Struct, frozen=True, kw_only=True):
    """`ratio` is the median of each round's own ratio, and `spread` is their range."""

    work: str
    beside: str
    unit: str
    ours: float
    theirs: float
    ratio: float
    spread: tuple[float, float]
    at_least: float | None = None
    at_most: float | None = None

    @property
    def holds(self) -> bool:
        return (self.at_least or 0) <= self.ratio <= (self.at_most or self.ratio)


class Figure(msgspec.Struct, frozen=True):
    """A measurement that has no baseline."""

    what: str
    value: float
    unit: str


class Report(msgspec.Struct, frozen=True, kw_only=True):
    rows: list[Row] = []
    figures: list[Figure] = []
    skipped: list[str] = []
    """What was not measured, and what it would take."""

    def __add__(self, other: "Report") -> "Report":
        return Report(
            rows=self.rows + other.rows,
            figures=self.figures + other.figures,
            skipped=self.skipped + other.skipped,
        )


async def take_turns(rounds: int, *measures: Callable[[], Awaitable[T]]) -> list[list[T]]:
    """Each measure's results, round by round. A different one goes first in each round."""
    results: list[list[T]] = [[] for _ in measures]
    for number in range(rounds):
        for place in range(len(measures)):
            turn = (number + place) % len(measures)
            results[turn].append(await measures[turn]())
    return results


def compare(
    work: str,
    beside: str,
    unit: str,
    ours: Sequence[float],
    theirs: Sequence[float],
    *,
    at_least: float | None = None,
    at_most: float | None = None,
) -> Row:
    ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
    return Row(
        work=work,
        beside=beside,
        unit=unit,
        ours=statistics.median(ours),
        theirs=statistics.median(theirs),
        ratio=statistics.median(ratios),
        spread=(min(ratios), max(ratios)),
        at_least=at_least,
        at_most=at_most,
    )


def show(report: Report, json: bool) -> None:
    if json:
        return say_json(report, compact=True)
    console = Console(highlight=False, markup=False)
    if not console.is_terminal:
        console.width = 200
    if report.rows:
        console.print(_comparisons(report.rows))
    if report.figures:
        table = Table("Figure", _right("Value"), "Unit", box=None, pad_edge=False)
        for figure in report.figures:
            table.add_row(figure.what, _number(figure.value), figure.unit)
        console.print(*[""] * bool(report.rows), table)
    for skipped in report.skipped:
        print(f"Skipped: {skipped}")
    return None


def _comparisons(rows: list[Row]) -> Table:
    numbers = map(_right, ("Ours", "Theirs", "Ratio", "Range"))
    table = Table("Work", "Beside", "Unit", *numbers, "Target", box=None, pad_edge=False)
    for row in rows:
        table.add_row(
            *(row.work, row.beside, row.unit, _number(row.ours), _number(row.theirs)),
            *(_times(row.ratio), "–".join(map(_times, row.spread)), _verdict(row)),
        )
    return table


def _verdict(row: Row) -> str:
    if not (bound := row.at_least or row.at_most):
        return ""
    return f"{'≥' if row.at_least else '≤'} {bound:g}× {'holds' if row.holds else 'FALLS SHORT'}"


def _right(title: str) -> Column:
    return Column(title, justify="right", no_wrap=True)


def _times(ratio: float) -> str:
    return f"{ratio:.2f}×" if ratio < 10 else f"{ratio:,.0f}×"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
