"""What a command changed in the scene. Those who walk about anyway are left out."""

from collections.abc import Iterator

from wulin_paladin import event_kinds
from wulin_paladin.geometry import Cell
from wulin_paladin.wire import SceneEvent, World

_CHASE_RANGES = {0: "monsters stopped chasing", 1: "monsters chase as usual"}


def describe(before: World, after: World, carried_to: Cell | None) -> Iterator[str]:
    if before.scene != after.scene:
        yield f"entered scene {after.scene}"
    else:
        if carried_to:
            yield f"party carried to {carried_to}"
        if before.map != after.map:
            yield "the ground changed"
        yield from _event_changes(_in_sight(before), _in_sight(after))
    if before.night != after.night:
        yield "night fell" if after.night else "day broke"
    if before.chase_range != after.chase_range:
        yield _CHASE_RANGES.get(after.chase_range, "monsters chase from further away")
    if before.followers != after.followers:
        yield f"followers {after.followers - before.followers:+}"


def _in_sight(world: World) -> dict[int, SceneEvent]:
    """Hidden triggers come and go unnoticed. What stands in the way, or leads out, does not."""
    doors = event_kinds.doors(world)
    return {
        event.id: event
        for event in world.events
        if (doors[event.id][0] is event if event.id in doors else event.drawn or event.solid)
        and not event.vanished
    }


def _event_changes(before: dict[int, SceneEvent], after: dict[int, SceneEvent]) -> Iterator[str]:
    for id in sorted(before.keys() | after.keys()):
        old, new = before.get(id), after.get(id)
        if old and new:
            yield from (f"event {id} {change}" for change in _changes(old, new))
        else:
            yield f"event {id} appeared at {new.cell}" if new else f"event {id} vanished"


def _changes(old: SceneEvent, new: SceneEvent) -> Iterator[str]:
    if new.roams:
        if not old.roams:
            yield "began to move"
    elif new.cell != old.cell:
        yield f"moved to {new.cell}"
    if new.solid != old.solid:
        yield "now blocks" if new.solid else "no longer blocks"
    if new.pose != old.pose and new.cell == old.cell and not (new.animated and old.animated):
        yield "changed its look"
