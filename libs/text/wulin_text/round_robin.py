"""An offline tournament's result as lines of text.

Names come last in a line. There a wide or right-to-left one cannot move the figures.
"""

from collections.abc import Iterable, Iterator, Sequence

from wulin_arena.tournament.table import Meeting, Score, cross_table
from wulin_schemas.round_robin import BrokenEntry, PairingResult, RoundRobin
from wulin_text.safe import one_line

_SKIPPED_NAMED = 10


def scores(
    entries: Iterable[str], pairings: Iterable[PairingResult]
) -> dict[str, dict[str, Score]]:
    meetings = (Meeting(p.first, p.second, p.wins, p.draws, p.losses) for p in pairings)
    return cross_table(entries, meetings)


def percent(score: Score) -> int:
    """A draw is half a win."""
    return round(50 * score.half_points / score.matches)


def standings_lines(result: RoundRobin) -> Iterator[str]:
    yield "  #  Rating    95% interval    Won  Lost Drawn  Sect      Entry"
    for place, row in enumerate(result.standings, 1):
        own = result.entries[row.name]
        rating = f"{row.rating:6}  {row.low:5} to {row.high:5}"
        record = f"{own.wins:5} {own.losses:5} {own.draws:5}"
        yield f"{place:3}  {rating}  {record}  {own.sect:8}  {row.name}"


def cross_table_lines(order: Sequence[str], pairings: Iterable[PairingResult]) -> Iterator[str]:
    table = scores(order, pairings)
    yield "Each row's score against each column, in percent"
    yield "  #" + "".join(f"{place:4}" for place in range(1, len(order) + 1))
    for place, own in enumerate(order, 1):
        cells = (percent(table[own][other]) if other in table[own] else "-" for other in order)
        yield f"{place:3}{''.join(f'{cell:>4}' for cell in cells)}  {own}"


def remarks(result: RoundRobin) -> Iterator[str]:
    for name, own in result.entries.items():
        if own.same_code_as:
            yield f"{name} has the same code as {own.same_code_as}."
        played = own.wins + own.draws + own.losses
        for fault in own.faults:
            what = f"{fault.kind} in {fault.matches} of {played} matches"
            yield f"{_place(name, fault.line)}: {what}: {one_line(fault.message)}"
    yield from map(broken_line, result.broken)
    if result.skipped:
        more = len(result.skipped) - _SKIPPED_NAMED
        named = ", ".join(result.skipped[:_SKIPPED_NAMED])
        yield f"Not entries: {named}{f' and {more} more' if more > 0 else ''}"


def broken_line(entry: BrokenEntry) -> str:
    return f"{_place(entry.name, entry.line)}: broken, and did not play: {one_line(entry.error)}"


def _place(name: str, line: int | None) -> str:
    return f"{name}:{line}" if line else name
