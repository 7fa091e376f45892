"""What a command leaves for those who watch: what was seen, the way walked, and the ground."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import msgspec
from msgspec.structs import replace

from wulin_paladin import wire
from wulin_paladin.geometry import FACINGS, Cell
from wulin_schemas.paladin import Observation
from wulin_schemas.playthrough import Walk
from wulin_schemas.playthrough_views import FloorRun, Tread

_LETTERS = {(facing.dx, facing.dy): facing.name[0].lower() for facing in FACINGS}
_FACINGS = {facing.name[0].lower(): facing for facing in FACINGS}


def for_the_log(seen: Observation) -> Observation:
    """The log holds the game's names, and none of its prose."""
    menu = seen.menu and replace(
        seen.menu, options=tuple(replace(option, description="") for option in seen.menu.options)
    )
    return replace(seen, menu=menu, actions=())


def walks(states: list[wire.State]) -> tuple[Walk, ...]:
    """A new stretch begins wherever the party did not come by a step."""
    places = [(state.world.scene, state.world.cell) for state in states if state.world]
    stretches: list[tuple[int, Cell, list[str]]] = []
    last_scene, last = 0, Cell(0, 0)
    for (scene, cell), _ in groupby(places):
        letter = _LETTERS.get((cell.x - last.x, cell.y - last.y))
        if letter and scene == last_scene:
            stretches[-1][2].append(letter)
        else:
            stretches.append((scene, cell, []))
        last_scene, last = scene, cell
    if states[0].world and not stretches[0][2]:
        del stretches[0]
    return tuple(Walk(scene, *cell, "".join(steps)) for scene, cell, steps in stretches)


def corners(walk: Walk) -> Iterator[Cell]:
    """Where it begins, turns and ends."""
    yield (cell := Cell(walk.x, walk.y))
    for letter, run in groupby(walk.steps):
        yield (cell := cell.step(_FACINGS[letter], len(list(run))))


def treads(walk: Walk) -> Iterator[Tread]:
    cell = Cell(walk.x, walk.y)
    for letter in walk.steps:
        last, cell = cell, cell.step(_FACINGS[letter])
        yield *min(last, cell), letter in "ew"


def pack_floor(floor: Iterable[Cell]) -> bytes:
    runs: list[list[int]] = []
    for y, x in sorted((cell.y, cell.x) for cell in floor):
        if runs and (runs[-1][0] + runs[-1][2], runs[-1][1]) == (x, y):
            runs[-1][2] += 1
        else:
            runs.append([x, y, 1])
    return msgspec.json.encode(runs)


def unpack_floor(content: bytes) -> list[FloorRun]:
    return msgspec.json.decode(content, type=list[FloorRun])
