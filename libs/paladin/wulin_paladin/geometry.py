"""The engine draws its world as diamonds. Turned by an eighth, it is an ordinary square grid.

Players and the planner work on that grid: x grows to the east and y to the south.
"""

from enum import Enum
from typing import NamedTuple

Pixel = tuple[int, int]


class Facing(Enum):
    """In the engine's order."""

    SOUTH = (0, 1, "down")
    WEST = (-1, 0, "left")
    NORTH = (0, -1, "up")
    EAST = (1, 0, "right")

    def __init__(self, dx: int, dy: int, key: str) -> None:
        self.dx, self.dy, self.key = dx, dy, key

    @property
    def opposite(self) -> "Facing":
        return FACINGS[(FACINGS.index(self) + 2) % 4]


FACINGS = tuple(Facing)


class Cell(NamedTuple):
    x: int
    y: int

    @staticmethod
    def at(pixel: Pixel) -> "Cell":
        across, down = pixel
        return Cell((2 * down + across + 16) // 32, (2 * down - across + 16) // 32)

    def pixel(self) -> Pixel:
        return 16 * (self.x - self.y), 8 * (self.x + self.y)

    def step(self, facing: Facing, count: int = 1) -> "Cell":
        return Cell(self.x + facing.dx * count, self.y + facing.dy * count)

    def around(self, radius: int) -> list["Cell"]:
        span = range(-radius, radius + 1)
        return [Cell(self.x + dx, self.y + dy) for dy in span for dx in span]

    def __str__(self) -> str:
        return f"{self.x} {self.y}"


def tile_of(pixel: Pixel) -> tuple[int, int, int]:
    """The engine's own address of a place: column, row and half."""
    across, down = pixel
    return across // 32, down // 16, int(across % 32 != 0)


def separation(one: Pixel, other: Pixel) -> int:
    """Distance as the engine's triggers measure it. One step is 32."""
    return abs(one[0] - other[0]) + 2 * abs(one[1] - other[1])
