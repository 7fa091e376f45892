"""A stone that moves away from whoever pushes it, over sand only, and a plate that opens a gate."""

from random import Random
from typing import NamedTuple

from wulin_paladin.demo.content import HIDDEN, Event
from wulin_paladin.demo.lamp.art.archives import Look
from wulin_paladin.demo.lamp.art.scenery import Tile
from wulin_paladin.demo.lamp.cast import Cast
from wulin_paladin.demo.lamp.site import WAY, Site, distances, opening
from wulin_paladin.demo.script import SELF, Op, Row, Script, notice
from wulin_paladin.geometry import FACINGS, Cell, Facing

_WIDTH = 9
_ROCKS, _SAND, _FEWEST_PUSHES = 6, 11, 4


class Yard(NamedTuple):
    floor: dict[Cell, None]
    sand: list[Cell]
    """The stone begins on the first."""

    def pushes(self, stone: Cell) -> list[Facing]:
        return [
            facing
            for facing in FACINGS
            if stone.step(facing) in self.sand and stone.step(facing, -1) in self.floor
        ]

    def pushes_needed(self) -> dict[Cell, int]:
        needed, frontier = {self.sand[0]: 0}, [self.sand[0]]
        for stone in frontier:
            for ahead in map(stone.step, self.pushes(stone)):
                if ahead not in needed:
                    needed[ahead] = needed[stone] + 1
                    frontier.append(ahead)
        return needed

    def is_cut_by(self, stone: Cell) -> bool:
        rest = {cell: None for cell in self.floor if cell != stone}
        return len(distances(next(iter(rest)), rest)) < len(rest)


def build(cast: Cast, random: Random) -> Site:
    site = Site("quarry", "採石場", Tile.EARTH, Tile.ROCK, cast, random)
    near, _ = site.add_courts(_WIDTH)
    site.add_sign(near, "圓石壓住銅板，閘門就開。", "石頭只在沙上滾得動。", "推壞了就搖絞盤。")
    yard, plate = _puzzle(site)
    site.pave(yard.floor)
    site.pave(yard.sand, Tile.SAND)
    site.pave([plate], Tile.PLATE)
    site.add("quarry gate", site.at(_WIDTH, WAY), Look.GATE, notice("閘門紋絲不動"))

    start = yard.sand[0]
    site.add("stone", start, Look.BOULDER, [(Op.JUMP, f"stone at {start}")])
    site.events.append(Event(start, state=HIDDEN, name="probe"))
    for cell in yard.sand:
        site.scripts[f"stone at {cell}"] = _pushing(yard, cell, plate)
    site.scripts["reset stone"] = [
        (Op.IF_STATE, "quarry gate", HIDDEN, "nothing"),
        (Op.PLACE, "stone", *start.pixel()),
        (Op.SET_TRIGGER, "stone", "stone: script"),
    ]
    site.on_leaving = [(Op.CALL, "reset stone")]
    winding = [*site.on_leaving, (Op.REDRAW,), *notice("絞盤吱呀作響")]
    site.add("winch", near.spots.pop(), Look.WINCH, winding)
    return site


def _puzzle(site: Site) -> tuple[Yard, Cell]:
    """Draws yards until the way to the plate is long, has a bend, and can shut nobody in."""
    random = site.random
    whole = site.area(range(_WIDTH), range(WAY - 4, WAY + 5))
    inner = site.area(range(1, _WIDTH - 1), range(WAY - 3, WAY + 4))
    while True:
        rocks = random.sample(inner, _ROCKS)
        free = [cell for cell in inner if cell not in rocks]
        sand = [random.choice(free)]
        for _ in range(20 * _SAND):
            cell = random.choice(sand[-3:]).step(random.choice(FACINGS))
            if len(sand) < _SAND and cell in free and cell not in sand:
                sand.append(cell)
        yard = Yard(dict.fromkeys(cell for cell in whole if cell not in rocks), sand)
        plate, pushes = yard.pushes_needed().popitem()
        bends = plate.x != sand[0].x and plate.y != sand[0].y
        if pushes >= _FEWEST_PUSHES and bends and not any(map(yard.is_cut_by, sand)):
            return yard, plate


def _pushing(yard: Yard, stone: Cell, plate: Cell) -> Script:
    """No operation tells where the party stands, so a hidden event is put beside it and tested."""
    rows: list[Row | str] = []
    for facing in yard.pushes(stone):
        step, other_side = Cell(facing.dx, facing.dy).pixel(), f"{stone} not {facing.name}"
        rows += [
            (Op.PLACE_BY_PARTY, "probe", *step),
            (Op.UNLESS_NEAR, "probe", 0, other_side),
            (Op.MOVE, SELF, *step),
        ]
        if stone.step(facing) == plate:
            rows += [(Op.SET_TRIGGER_MODE, SELF, 0), *opening("quarry gate", "閘門升起來了")]
        rows += [(Op.END_AND_NEXT_TIME, f"stone at {stone.step(facing)}"), other_side]
    return [*rows, *notice("從這邊推不動")]
