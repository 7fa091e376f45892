"""Cells, distances and lines.

A cell is the integer `y * STRIDE + x`. The stride is over twice any map's width, so the difference
of two cells names one offset, and whatever depends only on that offset is a table look-up.
"""

from functools import cache

from wulin_schemas.combat import Point

STRIDE = 64
MAX_WIDTH = 21
MAX_HEIGHT = 15


def cell_at(x: int, y: int) -> int:
    return y * STRIDE + x


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


POINTS: dict[int, Point] = {
    cell_at(x, y): (x, y) for x in range(MAX_WIDTH) for y in range(MAX_HEIGHT)
}
OFFSETS: dict[int, Point] = {
    cell_at(dx, dy): (dx, dy)
    for dx in range(1 - MAX_WIDTH, MAX_WIDTH)
    for dy in range(1 - MAX_HEIGHT, MAX_HEIGHT)
}
DISTANCE = {offset: max(abs(dx), abs(dy)) for offset, (dx, dy) in OFFSETS.items()}
HEADING = {offset: cell_at(sign(dx), sign(dy)) for offset, (dx, dy) in OFFSETS.items()}

COMPASS = {
    "north": cell_at(0, -1),
    "northeast": cell_at(1, -1),
    "east": cell_at(1, 0),
    "southeast": cell_at(1, 1),
    "south": cell_at(0, 1),
    "southwest": cell_at(-1, 1),
    "west": cell_at(-1, 0),
    "northwest": cell_at(-1, -1),
}


@cache
def between(offset: int) -> frozenset[int]:
    """The offsets on the straight line to `offset`, without its ends.

    Where the line runs exactly between two cells it takes both, so sight is the same both ways.
    """
    dx, dy = OFFSETS[offset]
    length = DISTANCE[offset]
    return frozenset(
        cell_at(
            (2 * dx * step + length - tie) // (2 * length),
            (2 * dy * step + length - tie) // (2 * length),
        )
        for step in range(1, length)
        for tie in (0, 1)
    )
