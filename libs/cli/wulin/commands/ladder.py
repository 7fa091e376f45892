"""`wulin ladder`: a server's leaderboard, or what one fighter's rating rests on."""

from typing import Annotated

from cyclopts import Parameter, validators
from rich.console import Console
from rich.table import Column, Table

from wulin.client import DEFAULT_SERVER, Client
from wulin.options import JsonOption, ServerOption
from wulin.printing import say_json
from wulin_schemas.views import Leaderboard, Profile
from wulin_text import ranking
from wulin_text.safe import one_line

_PAGE = 500


async def command(
    fighter: str | None = None,
    /,
    *,
    top: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 50,
    server: ServerOption = DEFAULT_SERVER,
    json: JsonOption = False,
) -> None:
    """Show the leaderboard, each rating with its 95% interval.

    Parameters
    ----------
    fighter
        An id. Show its record by opponent and by map, and why its rating last moved.
    top
        How many fighters to list.
    """
    async with Client(server) as wulin:
        found = await wulin.fighter(fighter) if fighter else await _first(wulin, top)
    if json:
        return say_json(found)
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    return (
        _show_profile(console, found) if isinstance(found, Profile) else _show_board(console, found)
    )


async def _first(wulin: Client, top: int) -> Leaderboard:
    board = await wulin.leaderboard(0, min(top, _PAGE))
    for offset in range(_PAGE, min(top, board.total), _PAGE):
        page = await wulin.leaderboard(offset, min(top - offset, _PAGE), as_of=board.as_of)
        board.fighters.extend(page.fighters)
    return board


def _show_board(console: Console, board: Leaderboard) -> None:
    table = _table(_right("#"), "Fighter", _right("Rating"), _right("95%"), "Status", "Id")
    for each in board.fighters:
        rated = each.rank != "unranked"
        figures = str(each.rating) if rated else "-", ranking.interval(each)
        whose = "house" if each.house else each.id
        table.add_row(
            str(each.place) if rated else "-", one_line(each.name), *figures, each.status, whose
        )
    console.print(table)
    if board.total > len(board.fighters):
        console.print(f"{board.total - len(board.fighters)} more. --top lists further.")


def _show_profile(console: Console, own: Profile) -> None:
    place = f", place {own.place}" if own.place and own.rank != "unranked" else ""
    console.print(
        f"{one_line(own.name)}, version {own.version}, {own.status}: {ranking.rating(own)}{place}."
    )
    if own.last_move:
        console.print(one_line(own.last_move.text))
    if own.by_opponent:
        opponents = _table("Opponent", _right("Rating"), _right("Won-lost-drawn"), "Id")
        for each in own.by_opponent:
            rating = "-" if each.rating is None else str(each.rating)
            whose = "house" if each.house else each.id
            opponents.add_row(one_line(each.name), rating, ranking.record(each), whose)
        maps = _table("Map", _right("Won-lost-drawn"))
        for on_map in own.by_map:
            maps.add_row(on_map.map, ranking.record(on_map))
        console.print("", opponents, "", maps)


def _table(*columns: Column | str) -> Table:
    return Table(*columns, box=None, pad_edge=False)


def _right(title: str) -> Column:
    return Column(title, justify="right", no_wrap=True)
