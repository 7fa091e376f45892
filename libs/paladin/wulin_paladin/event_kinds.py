"""What sort of thing each event is, and which of them are worth telling."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, filterfalse, islice

from wulin_paladin.geometry import separation
from wulin_paladin.passages import Passage, Passages, known
from wulin_paladin.wire import SceneEvent, World
from wulin_schemas.paladin import EventKind

# However far away they are, exits may take this share of the list, and so may people.
_SHARE_KEPT = 0.4


def kind(event: SceneEvent, passage: Passage | None = None) -> EventKind:
    responds = bool(event.trigger and event.scripted)
    if event.chases:
        return "monster"
    if passage and passage.to and responds and (event.is_touched or not passage.disturbs):
        return "passage"
    if event.is_touched and (_is_doorway(event) or (passage and passage.to_scene)):
        return "exit"
    if responds and event.drawn and event.yields:
        return "movable"
    if event.is_touched:
        return "trigger"
    if event.walks and (responds or event.animated):
        return "person"
    return "searchable" if responds and event.is_searched else "object"


def _is_doorway(event: SceneEvent) -> bool:
    return event.is_touched and event.leaves and not event.walks


def is_notable(event: SceneEvent) -> bool:
    responds = event.trigger and event.scripted and not (event.is_touched and event.quiet)
    return not event.vanished and bool(event.drawn or responds)


def doors(world: World) -> dict[int, list[SceneEvent]]:
    """For each tile of an exit, all of its tiles, by id. They touch, and lead to one scene."""
    found: dict[int, list[SceneEvent]] = {}
    doorways = [event for event in world.events if _is_doorway(event)]
    for first in doorways:
        if first.id in found:
            continue
        found[first.id] = tiles = [first]
        for tile in tiles:
            for other in doorways:
                if other.id not in found and _are_one_door(tile, other):
                    tiles.append(other)
                    found[other.id] = tiles
        tiles.sort(key=lambda tile: tile.id)
    return found


def _are_one_door(one: SceneEvent, other: SceneEvent) -> bool:
    steps = separation((one.x, one.y), (other.x, other.y)) / 32
    return one.destination == other.destination and steps <= one.radius + other.radius + 1


def notable_events(world: World) -> list[SceneEvent]:
    """Nearest first. A door's first tile stands for it."""
    tiles = doors(world)
    present = [e for e in world.events if is_notable(e) and tiles.get(e.id, [e])[0] is e]
    return sorted(present, key=lambda event: separation((event.x, event.y), (world.x, world.y)))


def most_notable(
    events: Sequence[SceneEvent],
    passages: Passages,
    count: int,
    can_approach: Callable[[SceneEvent], bool],
) -> list[SceneEvent]:
    """Of events that come nearest first. No kind crowds out the ways on or the people.

    What is out of reach never crowds out what is within it. Routes take known passages by
    themselves, so those come late.
    """
    if len(events) <= count:
        return list(events)
    kinds = {event.id: kind(event, known(passages, event)) for event in events}
    by_id = {event.id: event for event in events}
    within_reach = cache(lambda id: can_approach(by_id[id]))

    def best(ids: list[int], most: int) -> list[int]:
        return list(islice(chain(filter(within_reach, ids), filterfalse(within_reach, ids)), most))

    places = round(count * _SHARE_KEPT)
    shown = best([id for id in kinds if kinds[id] in ("exit", "passage")], places)
    shown += best([id for id in kinds if kinds[id] == "person"], places)
    rest = sorted((id for id in kinds if id not in shown), key=lambda id: kinds[id] == "passage")
    shown += best([id for id in rest if kinds[id] != "object"], count - len(shown))
    shown += [id for id in rest if kinds[id] == "object"][: count - len(shown)]
    return [event for event in events if event.id in shown]
