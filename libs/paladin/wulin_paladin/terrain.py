"""Where the party can go: the cheapest way over the places that the engine allows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from heapq import heappop, heappush
from typing import Literal, NamedTuple

from msgspec.structs import replace

from wulin_paladin import event_kinds
from wulin_paladin.geometry import FACINGS, Cell, Facing, Pixel, separation, tile_of
from wulin_paladin.passages import Passages, known
from wulin_paladin.wire import SceneEvent, World

Monsters = Literal["around", "avoid", "face"]
"""Go round them where there is room; never walk into one; or take no notice of them."""

# In steps. A trigger is crossed only when there is no other way.
_TRIGGER_COST = 10_000
# A chaser runs half as fast as the party. The cost of its reach, then of each ring around that.
_MONSTER_COSTS = (300, 30, 8, 2)


class Stance(NamedTuple):
    cell: Cell
    facing: Facing | None = None
    """None if any will do."""


class Entrance(Stance):
    """The party must step into the place, as it does to set off a trigger from one side."""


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


@lru_cache(maxsize=4096)
def _zone(centre: Pixel, radius: int, offset: Pixel) -> tuple[Cell, ...]:
    """Every step of a walk asks for these, and few triggers move."""
    shifted = centre[0] - offset[0], centre[1] - offset[1]
    near = Cell.at(centre).around(radius + 1)
    return tuple(cell for cell in near if separation(cell.pixel(), shifted) < 32 * radius + 16)


class Terrain:
    """One moment of one scene."""

    def __init__(
        self,
        world: World,
        floor: frozenset[Cell],
        passages: Passages | None = None,
        monsters: Monsters = "around",
    ) -> None:
        self.world = world
        self.floor = floor
        self.passages = passages or {}
        self.monsters = monsters
        self.here = world.cell
        self._offset = world.offset
        self.bodies = {Cell.at(pixel): e.id for e in world.events for pixel in e.blocks}

    @cached_property
    def _triggers(self) -> list[tuple[SceneEvent, list[Cell]]]:
        return [(e, self.zone(e)) for e in self.world.events if e.is_touched and not e.quiet]

    @cached_property
    def hazards(self) -> Mapping[Cell, int]:
        """Where a trigger goes off. One that the party already stands in cannot be avoided."""
        return {cell: e.id for e, zone in self._triggers if self.here not in zone for cell in zone}

    @cached_property
    def barriers(self) -> Mapping[Cell, int]:
        """The hazards that a route may end in, and never crosses."""
        barring = [(e, zone) for e, zone in self._triggers if self._bars_the_way(e)]
        return {cell: e.id for e, zone in barring if self.here not in zone for cell in zone}

    def _bars_the_way(self, event: SceneEvent) -> bool:
        """A person walks round a door or a beast, and into whatever cannot be seen."""
        if event.chases:
            return self.monsters == "avoid"
        passage = known(self.passages, event)
        if passage.moves_party if passage else event.leaves:
            return True
        harmless = passage is not None and not passage.disturbs
        return event.drawn and not harmless and self.monsters != "face"

    @cached_property
    def _costs(self) -> Mapping[tuple[int, int], int]:
        costs: Counter[tuple[int, int]] = Counter()
        for event, zone in self._triggers:
            if not event.chases:
                costs.update(dict.fromkeys(zone, _TRIGGER_COST))
            elif self.monsters != "face":
                for cell in event.cell.around(event.radius + len(_MONSTER_COSTS)):
                    beyond = separation(self.pixel(cell), (event.x, event.y)) - 32 * event.radius
                    if (ring := max(beyond + 16, 0) // 32) < len(_MONSTER_COSTS):
                        costs[cell] += _MONSTER_COSTS[ring]
        return costs

    def pixel(self, cell: Cell) -> Pixel:
        across, down = cell.pixel()
        return across + self._offset[0], down + self._offset[1]

    def zone(self, event: SceneEvent) -> list[Cell]:
        """The places that set off a touch trigger."""
        return list(_zone((event.x, event.y), event.radius, self._offset))

    def is_free(self, cell: Cell) -> bool:
        return cell in self.floor and cell not in self.bodies

    def emptied(self, *, of_triggers: bool) -> "Terrain":
        """The same scene with nobody in the way."""
        terrain = Terrain(self.world, self.floor, self.passages, self.monsters)
        terrain.bodies = {}
        if of_triggers:
            terrain.hazards = terrain.barriers = {}
        return terrain

    @cached_property
    def _doors(self) -> Mapping[int, list[SceneEvent]]:
        return event_kinds.doors(self.world)

    def tiles(self, event: SceneEvent) -> list[SceneEvent]:
        """All of a door, or else the event alone."""
        return self._doors.get(event.id, [event])

    def approaches(self, event: SceneEvent, side: Facing | None = None) -> list[Stance]:
        """The stances from which the event can be set off, or, if it cannot be, faced."""
        if event.is_touched:
            zone = self._own_zone(event)
            return _entrances(event, zone, side) if side else [Stance(cell) for cell in zone]
        stances = self._search_stances(event) if event.is_searched else facing_stances(event, 0)
        return _from_side(event, stances, side) if side else list(stances)

    def _own_zone(self, event: SceneEvent) -> list[Cell]:
        """Where zones overlap, the lowest id goes off first."""
        tiles = self.tiles(event)
        zone = list(dict.fromkeys(cell for tile in tiles for cell in self.zone(tile)))
        earlier = [cells for e, cells in self._triggers if e.id < tiles[0].id and not e.chases]
        taken = {cell for cells in earlier for cell in cells if self.barriers.get(cell)}
        return [cell for cell in zone if cell not in taken] or zone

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
        """For each place within reach on foot: its cost, and the heading of the last step to it."""
        free, costs, barriers = self.floor - self.bodies.keys(), self._costs, self.barriers
        reached = {(self.here.x, self.here.y): (0, self.world.heading)}
        frontier = [(0, 0, self.here.x, self.here.y)]
        while frontier:
            cost, _, x, y = heappop(frontier)
            for facing, dx, dy in _MOVES:
                place = (x + dx, y + dy)
                if place in free and place not in reached:
                    total = cost + 1 + costs.get(place, 0)
                    reached[place] = (total, facing)
                    if place not in barriers:
                        heappush(frontier, (total, len(reached), *place))
        return reached

    @cached_property
    def _beyond(self) -> list[tuple[SceneEvent, "Terrain"]]:
        """The parts of the scene that known passages lead to, each with the first one to take."""
        ways = [
            (event, Cell(*passage.to))
            for event in self.world.events
            if (event.is_touched or event.is_searched)
            and (passage := known(self.passages, event))
            and passage.to
        ]
        parts: list[tuple[SceneEvent | None, Terrain]] = [(None, self)]
        for first, part in parts:
            for event, landing in ways:
                is_new = not any(other.can_stand_at(landing) for _, other in parts)
                if is_new and part._can_walk_to(part.approaches(event)):
                    x, y = self.pixel(landing)
                    moved = replace(self.world, x=x, y=y)
                    there = Terrain(moved, self.floor, self.passages, self.monsters)
                    there.bodies = self.bodies
                    parts.append((first or event, there))
        return [(first, part) for first, part in parts if first]

    def can_stand_at(self, cell: Cell) -> bool:
        return cell in self._flood and cell not in self.barriers

    def route(self, goals: Iterable[Stance]) -> list[Step] | None:
        """The cheapest way on foot into any of the stances."""
        endings = [ending for goal in goals if (ending := self._ending(goal))]
        if not endings:
            return None
        cell, steps = min(endings, key=lambda end: self._flood[end[0]][0] + len(end[1]))
        while cell != self.here:
            facing = self._flood[cell][1]
            steps.insert(0, Step(facing, cell))
            cell = cell.step(facing, -1)
        return steps

    def passage_towards(self, goals: Sequence[Stance]) -> SceneEvent | None:
        """The pad or boat to take first, if there is no way on foot."""
        if not self._beyond or self._can_walk_to(goals):
            return None
        return next((first for first, part in self._beyond if part._can_walk_to(goals)), None)

    def can_reach(self, goals: Iterable[Stance]) -> bool:
        stances = list(goals)
        return self._can_walk_to(stances) or self.passage_towards(stances) is not None

    def can_approach(self, event: SceneEvent) -> bool:
        # There are many places to search from, and one of the first is usually within reach.
        if event.is_searched and self._can_walk_to(self._search_stances(event)):
            return True
        return self.can_reach(self.approaches(event))

    def _can_walk_to(self, goals: Iterable[Stance]) -> bool:
        return any(map(self._ending, goals))

    def _ending(self, goal: Stance) -> tuple[Cell, list[Step]] | None:
        """A place to walk to, and the step that then leaves the party in the stance."""
        cell, facing = goal
        if cell not in self._flood:
            return None
        if facing is None:
            return cell, []
        if not isinstance(goal, Entrance):
            if cell in self.barriers:
                return None
            if self._flood[cell][1] is facing:
                return cell, []
            # The party cannot turn on the spot, except towards something that stops it.
            if not self.is_free(cell.step(facing)):
                return cell, [Step(facing, cell)]
        behind = cell.step(facing, -1)
        if self.can_stand_at(behind) and self.is_free(cell):
            return behind, [Step(facing, cell)]
        return None


def _from_side(event: SceneEvent, stances: Iterable[Stance], side: Facing) -> list[Stance]:
    """Those that face the event from that side: in line with it, if there are any."""

    def offset(stance: Stance) -> tuple[int, int]:
        dx, dy = stance.cell.x - event.cell.x, stance.cell.y - event.cell.y
        return dx * side.dx + dy * side.dy, dx * side.dy - dy * side.dx

    def is_on_that_side(stance: Stance) -> bool:
        return offset(stance)[0] >= (0 if isinstance(stance, Entrance) else 1)

    facing = [s for s in stances if s.facing is side.opposite and is_on_that_side(s)]
    return [stance for stance in facing if offset(stance)[1] == 0] or facing


def _entrances(event: SceneEvent, zone: Sequence[Cell], side: Facing) -> list[Stance]:
    edge = [cell for cell in zone if cell.step(side) not in zone]
    return _from_side(event, [Entrance(cell, side.opposite) for cell in edge], side)


def facing_stances(event: SceneEvent, slack: int) -> list[Stance]:
    """The stances in which the place ahead is at most `slack` steps from the event."""
    return [
        Stance(ahead.step(facing, -1), facing)
        for ahead in event.cell.around(slack)
        for facing in FACINGS
    ]
