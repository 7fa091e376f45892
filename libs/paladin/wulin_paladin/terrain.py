"""Where the party can go, by breadth-first search over the places that the engine allows."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from wulin_paladin.geometry import FACINGS, Cell, Facing, Pixel, separation, tile_of
from wulin_paladin.wire import SceneEvent, World


class Stance(NamedTuple):
    cell: Cell
    facing: Facing | None = None
    """None if any will do."""


class Step(NamedTuple):
    facing: Facing
    cell: Cell
    """Where the party is afterwards: where it was, if it only turned towards an obstacle."""


def _probes(facing: Facing) -> list[tuple[int, int]]:
    """The places that a search tries, in the engine's order, relative to the party."""
    across, down = Cell(facing.dx, facing.dy).pixel()
    pixels = [(0, 0)]
    for x, y in ((across * n, down * n) for n in range(4)):
        pixels += [(x + across, y + down), (x, y + 2 * down), (x + 2 * across, y)]
    return [Cell.at(pixel) for pixel in pixels]


_PROBES = {facing: _probes(facing) for facing in FACINGS}
_MOVES = [(facing, facing.dx, facing.dy) for facing in FACINGS]


def _probe_count(event: SceneEvent) -> int:
    return event.trigger * 6 - 4


class Terrain:
    """One moment of one scene."""

    def __init__(self, world: World, floor: frozenset[Cell]) -> None:
        self.world = world
        self.floor = floor
        self.here = world.cell
        self._offset = world.offset
        self.bodies = {Cell.at(pixel): e.id for e in world.events for pixel in e.blocks}
        # A trigger that the party already stands in cannot be avoided.
        zones = [(e.id, self.zone(e)) for e in world.events if e.is_touched]
        self.hazards = {cell: id for id, zone in zones if self.here not in zone for cell in zone}

    def pixel(self, cell: Cell) -> Pixel:
        across, down = cell.pixel()
        return across + self._offset[0], down + self._offset[1]

    def zone(self, event: SceneEvent) -> list[Cell]:
        """The places that set off a touch trigger."""
        radius = min(event.trigger, 12) - 4
        return [
            cell
            for cell in event.cell.around(radius + 1)
            if separation(self.pixel(cell), (event.x, event.y)) < 32 * radius + 16
        ]

    def is_free(self, cell: Cell) -> bool:
        return cell in self.floor and cell not in self.bodies

    def emptied(self, *, of_triggers: bool) -> "Terrain":
        """The same scene with nobody in the way."""
        terrain = Terrain(self.world, self.floor)
        terrain.bodies = {}
        if of_triggers:
            terrain.hazards = {}
        return terrain

    def approaches(self, event: SceneEvent) -> list[Stance]:
        """The stances from which the event can be set off, or, if it cannot be, faced."""
        if event.is_touched:
            zone = self.zone(event)
            alone = [cell for cell in zone if self.hazards.get(cell, event.id) == event.id]
            return [Stance(cell) for cell in alone or zone]
        return list(self._search_stances(event)) if event.is_searched else facing_stances(event, 0)

    def _search_stances(self, event: SceneEvent) -> Iterator[Stance]:
        for target in self._cells_of_tile(event):
            for facing, probes in _PROBES.items():
                for dx, dy in probes[: _probe_count(event)]:
                    cell = Cell(target.x - dx, target.y - dy)
                    if cell in self.floor and self._found_from(cell, facing) == event.id:
                        yield Stance(cell, facing)

    def _cells_of_tile(self, event: SceneEvent) -> list[Cell]:
        tile = tile_of((event.x, event.y))
        return [cell for cell in event.cell.around(1) if tile_of(self.pixel(cell)) == tile]

    @cached_property
    def _searchable(self) -> Mapping[tuple[int, int], list[SceneEvent]]:
        by_cell: dict[tuple[int, int], list[SceneEvent]] = {}
        for event in self.world.events:
            for cell in self._cells_of_tile(event) if event.is_searched else ():
                by_cell.setdefault(cell, []).append(event)
        return by_cell

    def _found_from(self, cell: Cell, facing: Facing) -> int | None:
        for order, (dx, dy) in enumerate(_PROBES[facing]):
            for event in self._searchable.get((cell.x + dx, cell.y + dy), ()):
                if order < _probe_count(event):
                    return event.id
        return None

    @cached_property
    def _flood(self) -> Mapping[tuple[int, int], tuple[int, Facing]]:
        """For each place within reach: its distance, and the heading of the last step to it."""
        free = self.floor - self.bodies.keys()
        reached = {(self.here.x, self.here.y): (0, self.world.heading)}
        frontier = list(reached)
        for x, y in frontier:
            distance = reached[x, y][0] + 1
            for facing, dx, dy in _MOVES:
                place = (x + dx, y + dy)
                if place in free and place not in reached:
                    reached[place] = (distance, facing)
                    if place not in self.hazards:
                        frontier.append(place)
        return reached

    def route(self, goals: Iterable[Stance]) -> list[Step] | None:
        """The shortest way into any of the stances, through no trigger before its last step."""
        endings = [ending for goal in goals if (ending := self._ending(goal))]
        if not endings:
            return None
        cell, steps = min(endings, key=lambda end: self._flood[end[0]][0] + len(end[1]))
        while cell != self.here:
            facing = self._flood[cell][1]
            steps.insert(0, Step(facing, cell))
            cell = cell.step(facing, -1)
        return steps

    def can_reach(self, goals: Iterable[Stance]) -> bool:
        return any(map(self._ending, goals))

    def _ending(self, goal: Stance) -> tuple[Cell, list[Step]] | None:
        """A place to walk to, and the step that then leaves the party in the stance."""
        cell, facing = goal
        if cell not in self._flood or (facing and cell in self.hazards):
            return None
        if facing is None or self._flood[cell][1] is facing:
            return cell, []
        # The party cannot turn on the spot, except towards something that stops it.
        if not self.is_free(cell.step(facing)):
            return cell, [Step(facing, cell)]
        behind = cell.step(facing, -1)
        if behind in self._flood and behind not in self.hazards and self.is_free(cell):
            return behind, [Step(facing, cell)]
        return None


def facing_stances(event: SceneEvent, slack: int) -> list[Stance]:
    """The stances in which the place ahead is at most `slack` steps from the event."""
    return [
        Stance(ahead.step(facing, -1), facing)
        for ahead in event.cell.around(slack)
        for facing in FACINGS
    ]
