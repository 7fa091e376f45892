"""A scene while it is being laid out.

Most scenes are two courts with something between them that is hard to get past. They are planned
from west to east, along the row `WAY`, and then turned or mirrored as the seed says.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from wulin_paladin.demo.content import BLOCKED, PASSABLE, SOLID, Event, Stage
from wulin_paladin.demo.lamp.art.archives import OUTDOORS, Look
from wulin_paladin.demo.lamp.art.canvas import noise
from wulin_paladin.demo.lamp.art.scenery import STANDING, VARIANTS, Tile
from wulin_paladin.demo.lamp.cast import Cast, team
from wulin_paladin.demo.script import SELF, Op, Row, Script, notice, say
from wulin_paladin.demo.story import SEARCH, SEARCH_NEAR, TOUCH, TOUCH_WIDE
from wulin_paladin.geometry import FACINGS, Cell, tile_of

WAY = 3
_MIDDLE = Cell(75, 30)
_COURT = 7


class Doorway(NamedTuple):
    cells: list[Cell]
    inside: Cell


@dataclass
class Court:
    """An open place, with the doorways and the spots that are still free."""

    site: "Site"
    middle: Cell
    doorways: list[Doorway]
    spots: list[Cell]


@dataclass
class Site:
    name: str
    title: str
    floor: Tile
    surround: Tile
    cast: Cast
    random: Random
    courts: list[Court] = field(default_factory=list)
    ground: dict[Cell, Tile] = field(default_factory=dict)
    """Where the party may walk."""
    obstacles: dict[Cell, Tile] = field(default_factory=dict)
    """Where something else than the surround is in the way."""
    events: list[Event] = field(default_factory=list)
    scripts: dict[str, Script] = field(default_factory=dict)
    on_leaving: list[Row] = field(default_factory=list)
    battlefield: int = OUTDOORS

    def __post_init__(self) -> None:
        self._turn = [self.random.choice((1, -1)) for _ in range(3)]
        self.scripts[f"enter {self.name}"] = [
            (Op.REDRAW,),
            *notice(self.title),
            (Op.END_AND_GO_ON_NEXT_TIME,),
        ]

    def at(self, x: int, y: int) -> Cell:
        """Where a place of the plan is in the game."""
        across, down = (x - 6) * self._turn[0], (y - WAY) * self._turn[1]
        across, down = (across, down)[:: self._turn[2]]
        return Cell(_MIDDLE.x + across, _MIDDLE.y + down)

    def area(self, xs: Iterable[int], ys: Iterable[int]) -> list[Cell]:
        rows = list(ys)
        return [self.at(x, y) for x in xs for y in rows]

    def pave(self, cells: Iterable[Cell], tile: Tile | None = None) -> None:
        self.ground |= dict.fromkeys(cells, tile or self.floor)

    def add_courts(self, width: int, *, joined: bool = True) -> tuple[Court, Court]:
        """Before and behind the columns 0 to `width` - 1, with a gap of one column to each."""
        if joined:
            self.pave([self.at(-1, WAY), self.at(width, WAY)])
        return self._court(-5, outwards=-1), self._court(width + 4, outwards=1)

    def _court(self, x: int, outwards: int) -> Court:
        self.pave(self.area(range(x - 3, x + 4), range(_COURT)))
        sides = [(0, -1), (0, 1), (outwards, 0)]
        doorways = [self.doorway(x + 4 * dx, WAY + 4 * dy, dx, dy) for dx, dy in sides]
        spots = [
            self.at(x + dx * self.random.randint(2, 3), WAY + dy * self.random.randint(2, 3))
            for dx in (-1, 1)
            for dy in (-1, 1)
        ]
        return self.add_court(self.at(x, WAY), doorways, spots)

    def add_court(self, middle: Cell, doorways: list[Doorway], spots: list[Cell]) -> Court:
        self.random.shuffle(doorways)
        self.random.shuffle(spots)
        self.courts.append(Court(self, middle, doorways, spots))
        return self.courts[-1]

    def doorway(self, x: int, y: int, dx: int, dy: int) -> Doorway:
        """Three tiles wide, for whoever leaves in the direction `dx`, `dy`."""
        cells = [self.at(x + n * dy, y + n * dx) for n in (-1, 0, 1)]
        return Doorway(cells, self.at(x - 2 * dx, y - 2 * dy))

    def add(self, name: str, cell: Cell, look: Look, script: Script = (), habit: str = "") -> None:
        """Someone or something that is in the way, and answers when spoken to or searched."""
        trigger, frames = (SEARCH, 3) if look.walks else (SEARCH_NEAR, 0)
        entry = self.script(name, script)
        self.events.append(Event(cell, entry, trigger, look, habit, SOLID, frames, name))

    def add_trigger(self, name: str, cell: Cell, script: Script, look: int = 0) -> None:
        self.events.append(Event(cell, self.script(name, script), TOUCH, look, name=name))

    def script(self, event: str, script: Script) -> str:
        self.scripts[f"{event}: script"] = script
        return f"{event}: script"

    def add_sign(self, court: Court, *lines: str) -> None:
        self.add(f"{self.name} sign", court.spots.pop(), Look.SIGN, say("木牌", *lines))

    def add_chest(self, cell: Cell, contents: list[Row]) -> None:
        opened: list[Row] = [(Op.SET_FRAME, 1), (Op.SET_TRIGGER_MODE, SELF, 0), (Op.REDRAW,)]
        self.add(f"{self.name} chest {cell}", cell, Look.CHEST, [*opened, *contents])

    def add_supplies(self, cell: Cell) -> None:
        cash = self.random.randrange(30, 81, 10)
        purse: list[Row] = [(Op.GIVE_CASH, cash), *notice(f"得到{cash}文")]
        finds = [purse, self.cast.give("herb", 2), self.cast.give("cracker", 2)]
        self.add_chest(cell, self.random.choice(finds))

    def add_monster(self, cell: Cell) -> None:
        """It chases the party. When beaten, it comes back after a while."""
        name = f"{self.name} monster {cell}"
        look = self.random.choice([Look.WOLF, Look.SPIDER, Look.WISP])
        fight: Script = [
            (Op.BATTLEFIELD, self.battlefield),
            (Op.BATTLE, team(look), "defeat", f"{name}: fled"),
            (Op.VANISH, 1200),
            (Op.END,),
            f"{name}: fled",
            (Op.PAUSE_EVENT,),
        ]
        self.scripts[f"{name}: habit"] = [(Op.CHASE, 5, 3), (Op.JUMP, f"{name}: habit")]
        script, habit = self.script(name, fight), f"{name}: habit"
        self.events.append(Event(cell, script, TOUCH_WIDE, look, habit, PASSABLE, 3, name))

    def stage(self) -> Stage:
        events = self.random.sample(self.events, len(self.events))
        return Stage(self._tiles(), events, f"enter {self.name}")

    def _tiles(self) -> dict[Cell, int]:
        tiles: dict[Cell, int] = {}
        # From the back of the screen to its front.
        for cell in _in_sight(self.ground):
            variant = noise(cell.x, cell.y, VARIANTS)
            tile = self.ground.get(cell) or self.obstacles.get(cell, self.surround)
            under = self.floor if tile in STANDING else tile
            tiles[cell] = under.number(variant) | (0 if cell in self.ground else BLOCKED)
            # The engine draws a tile downwards, so a tall one is the upper layer of the tile above.
            if tile in STANDING and (above := Cell(cell.x - 1, cell.y - 1)) in tiles:
                tiles[above] |= tile.number(variant) + 1 << 16
        return tiles


def _in_sight(ground: Iterable[Cell]) -> list[Cell]:
    """All that is on the screen from anywhere on the ground."""
    columns, rows = zip(*((x - y, x + y) for x, y in ground), strict=True)
    return [
        Cell((row + column) // 2, (row - column) // 2)
        for row in range(min(rows) - 18, max(rows) + 16)
        for column in range(min(columns) - 11, max(columns) + 12)
        if (row + column) % 2 == 0
    ]


def place_party(cell: Cell) -> Row:
    return (Op.PLACE_PARTY, *tile_of(cell.pixel()))


def opening(gate: str, text: str) -> list[Row]:
    return [(Op.SET_STATE, gate, 0), (Op.SHAKE, 4), (Op.REDRAW,), *notice(text)]


def distances(start: Cell, ground: Mapping[Cell, object]) -> dict[Cell, int]:
    """The steps to each place that can be walked to, nearest first."""
    found, frontier = {start: 0}, [start]
    for cell in frontier:
        for beside in map(cell.step, FACINGS):
            if beside in ground and beside not in found:
                found[beside] = found[cell] + 1
                frontier.append(beside)
    return found
