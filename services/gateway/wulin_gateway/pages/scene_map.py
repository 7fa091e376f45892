"""A scene from above, north up, as the paths of an SVG picture. One unit is one step."""

from collections.abc import Iterable
from typing import NamedTuple

from wulin_paladin.memory.traces import corners
from wulin_schemas.paladin import EventView
from wulin_schemas.playthrough_views import Steps

_MARGIN = 12
"""How much of the ground is shown beyond where the party has been."""
_LEAST_WIDTH, _LEAST_HEIGHT = 16, 10


class SceneMap(NamedTuple):
    view_box: str
    floor: str
    trodden: str
    latest: str
    """The way of the command that is shown."""
    events: tuple[EventView, ...]
    party: tuple[int, int]


def draw(steps: Steps) -> SceneMap | None:
    step = steps.steps[0] if steps.steps else None
    seen = step.reply.observation if step else None
    if not (step and seen and seen.position):
        return None
    # While someone speaks, an observation lists no events.
    here = (each.reply.observation for each in steps.steps if each.scene == step.scene)
    events = next((each.events for each in here if each and each.mode == "world"), ())
    trodden = steps.position.trodden
    places = [seen.position, *(event.at for event in events), *((x, y) for x, y, _ in trodden)]
    ground = [(x + dx, y) for x, y, length in steps.floor for dx in (0, length - 1)]
    (left, width), (top, height) = (
        _span([place[axis] for place in places], [place[axis] for place in ground], least)
        for axis, least in enumerate((_LEAST_WIDTH, _LEAST_HEIGHT))
    )
    ways = (corners(walk) for walk in step.walked if walk.scene == step.scene)
    return SceneMap(
        view_box=f"{left} {top} {width} {height}",
        floor="".join(f"M{x - 0.5} {y - 0.5}h{n}v1h{-n}z" for x, y, n in steps.floor),
        trodden="".join(f"M{x} {y}{'h' if east else 'v'}1" for x, y, east in trodden),
        latest="".join(map(_line, ways)),
        events=events,
        party=seen.position,
    )


def _span(places: list[int], ground: list[int], least: int) -> tuple[float, int]:
    low = min(*places, max(min(ground or places), min(places) - _MARGIN))
    high = max(*places, min(max(ground or places), max(places) + _MARGIN))
    size = max(high - low + 3, least)
    return (low + high - size) / 2, size


def _line(points: Iterable[tuple[int, int]]) -> str:
    return "M" + "L".join(f"{x} {y}" for x, y in points)
