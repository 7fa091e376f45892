"""The scenes that the party has been in: who stood where, and how the scenes join."""

from heapq import heapify, heappop, heappush
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from wulin_paladin import event_kinds, wire
from wulin_paladin.geometry import separation
from wulin_schemas.paladin import Sighting

_DOOR_REACH = 4 * 32
"""An exit within four steps of where the party arrives is taken for the way back."""
_UNSURE_COST = 5
"""Of a way across a scene that the party has never walked, counted in doors."""


class SceneLink(msgspec.Struct, frozen=True, array_like=True):
    """An event that takes the party to another scene."""

    event: int
    scene: int
    to_scene: int
    presumed: bool = False


class KnownScenes(msgspec.Struct):
    """A *spot* is where a link is taken (its event's id), or where it arrives (the negative)."""

    scenes: dict[int, dict[int, Sighting]] = {}
    joins: dict[int, SceneLink] = {}
    walked_between: dict[int, int] = {}
    """A union-find forest of spots. One scene may have parts that no way connects."""
    came_by: int | None = None
    tried: set[int] = set()
    """The events that the party has set off."""
    running: tuple[int, int] | None = None
    """The event whose script has not ended yet, and its scene."""

    def see(self, states: list[wire.State]) -> None:
        """One command's states, of which the first has been seen before."""
        for before, after in pairwise(states):
            if before.world and after.world and before.world.scene != after.world.scene:
                self._look_around(before.world)
            self._follow(before, after)
        if len(states) > 1 and states[-1].world:
            self._look_around(states[-1].world)

    def area(self, spot: int) -> int:
        """The same for spots that the party has walked between."""
        while spot in self.walked_between:
            spot = self.walked_between[spot]
        return spot

    def ways(
        self, scene: int, goal: int, used: set[int], blocked: dict[int, int]
    ) -> list[SceneLink]:
        """The links out of `scene` from which `goal` is known to be reached, best first.

        `blocked` has the area from which each of those links could not be reached just now.
        """
        into: dict[int, list[SceneLink]] = {}
        for join in self.joins.values():
            if join.event not in used and join.scene != goal:
                into.setdefault(join.to_scene, []).append(join)
        queue = [(1 + join.presumed, join.event) for join in into.get(goal, ())]
        heapify(queue)
        best: dict[int, SceneLink] = {}
        while queue:
            cost, event = heappop(queue)
            if event in best:
                continue
            best[event] = onward = self.joins[event]
            for join in into.get(onward.scene, ()):
                sure = self.area(-join.event) == self.area(event)
                if event not in blocked or (sure and blocked[event] != self.area(event)):
                    step = 1 + join.presumed + (0 if sure else _UNSURE_COST)
                    heappush(queue, (cost + step, join.event))
        return [join for join in best.values() if join.scene == scene]

    def _look_around(self, world: wire.World) -> None:
        known = self.scenes.get(world.scene, {})
        # Of those that have gone, only the ones that the party dealt with are worth recalling.
        gone = {id: replace(seen, gone=True) for id, seen in known.items() if id in self.tried}
        self.scenes[world.scene] = gone | {
            event.id: Sighting(id=event.id, kind=event_kinds.kind(event), at=(*event.cell,))
            for event in event_kinds.notable_events(world)
        }

    def _follow(self, before: wire.State, after: wire.State) -> None:
        for news in after.news:
            if isinstance(news, wire.Loaded):
                self.running = self.came_by = None
            elif isinstance(news, wire.Triggered):
                self.tried.add(news.event)
                if before.world and self._may_leave(before.world, news.event):
                    self.running = news.event, before.world.scene
        if self.running and after.wait == "world" and after.world:
            (event, scene), self.running = self.running, None
            if after.world.scene != scene:
                self._arrive(SceneLink(event, scene, after.world.scene), after.world)

    def _may_leave(self, world: wire.World, event: int) -> bool:
        """What goes off on arrival, in the next scene, did not bring the party there."""
        if self.running and self.running[1] != world.scene:
            return False
        return any(each.id == event for each in world.events)

    def _arrive(self, join: SceneLink, world: wire.World) -> None:
        self.joins[join.event] = join
        if self.came_by in self.joins and self.joins[self.came_by].to_scene == join.scene:
            self._connect(-self.came_by, join.event)
        self.came_by = join.event
        exits = [
            (separation((event.x, event.y), (world.x, world.y)), event.id)
            for event in world.events
            if event.leaves and event.is_touched and not event.walks
        ]
        if exits and min(exits)[0] <= _DOOR_REACH:
            door = min(exits)[1]
            back = self.joins.setdefault(
                door, SceneLink(door, world.scene, join.scene, presumed=True)
            )
            if back.presumed and back.to_scene == join.scene:
                self._connect(-join.event, door)

    def _connect(self, one: int, other: int) -> None:
        if (root := self.area(one)) != (other_root := self.area(other)):
            self.walked_between[other_root] = root
