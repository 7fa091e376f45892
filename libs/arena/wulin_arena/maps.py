"""Terrain and maps. Each map is walled in, and looks the same from both starting cells."""

from dataclasses import dataclass
from functools import cached_property

from wulin_arena.geometry import cell_at
from wulin_schemas.combat import MapSheet


@dataclass(frozen=True, slots=True)
class Terrain:
    key: str
    symbol: str
    blocks_steps: bool = False
    blocks_sight: bool = False
    step_frames: int = 1
    extra_qi: int = 0


TERRAINS = (
    Terrain("ground", "."),
    Terrain("wall", "#", blocks_steps=True, blocks_sight=True),
    Terrain("water", "~", step_frames=3),
    Terrain("bamboo", "|", blocks_sight=True),
    Terrain("spring", "*", extra_qi=1),
)


@dataclass(frozen=True)
class Map:
    """Side a starts at `start`, and side b at the cell opposite."""

    key: str
    start: tuple[int, int]
    rows: tuple[str, ...]
    terrains: tuple[Terrain, ...] = TERRAINS

    @cached_property
    def terrain(self) -> dict[int, Terrain]:
        by_symbol = {terrain.symbol: terrain for terrain in self.terrains}
        return {
            cell_at(x, y): by_symbol[symbol]
            for y, row in enumerate(self.rows)
            for x, symbol in enumerate(row)
        }

    @cached_property
    def centre(self) -> int:
        return cell_at(*self.sheet.centre)

    @cached_property
    def starts(self) -> tuple[int, int]:
        first = cell_at(*self.start)
        return first, 2 * self.centre - first

    @cached_property
    def sheet(self) -> MapSheet:
        width, height = len(self.rows[0]), len(self.rows)
        return MapSheet(
            key=self.key,
            width=width,
            height=height,
            rows=self.rows,
            legend={terrain.symbol: terrain.key for terrain in self.terrains},
            centre=(width // 2, height // 2),
        )


# Its floor is convex, so a fighter with no path search still reaches the enemy from anywhere.
HUASHAN = Map(
    "huashan",
    start=(2, 6),
    rows=(
        "#################",
        "###...........###",
        "##...||....~~..##",
        "#....|..*..~~...#",
        "#...............#",
        "#.........|.....#",
        "#...............#",
        "#.....|.........#",
        "#...............#",
        "#...~~..*..|....#",
        "##..~~....||...##",
        "###...........###",
        "#################",
    ),
)

TEMPLE = Map(
    "temple",
    start=(2, 6),
    rows=(
        "#################",
        "#.......*.......#",
        "#...............#",
        "#..##..###..##..#",
        "#..#.........#..#",
        "#...............#",
        "#....#.....#....#",
        "#...............#",
        "#..#.........#..#",
        "#..##..###..##..#",
        "#...............#",
        "#.......*.......#",
        "#################",
    ),
)

BAMBOO_GROVE = Map(
    "bamboo_grove",
    start=(2, 2),
    rows=(
        "#################",
        "#....||....|....#",
        "#....|..|..|.*..#",
        "#.|.....|.....|.#",
        "#.||..#....||...#",
        "#....|....|....|#",
        "#..|.|.....|.|..#",
        "#|....|....|....#",
        "#...||....#..||.#",
        "#.|.....|.....|.#",
        "#..*.|..|..|....#",
        "#....|....||....#",
        "#################",
    ),
)

FERRY = Map(
    "ferry",
    start=(2, 6),
    rows=(
        "#################",
        "#.....~~~~~..|..#",
        "#..#.........|..#",
        "#..#..~~~~~.....#",
        "#.....~~~~~..#..#",
        "#..|..~...~.....#",
        "#.......*.......#",
        "#.....~...~..|..#",
        "#..#..~~~~~.....#",
        "#.....~~~~~..#..#",
        "#..|.........#..#",
        "#..|..~~~~~.....#",
        "#################",
    ),
)

MAPS = {map_.key: map_ for map_ in (HUASHAN, TEMPLE, BAMBOO_GROVE, FERRY)}
DEFAULT_MAP = HUASHAN.key
