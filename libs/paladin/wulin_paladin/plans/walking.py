"""Walking to a place or an event, one frame at a time, while the world moves too."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from wulin_paladin import event_kinds, wire
from wulin_paladin.game import Game, Plan
from wulin_paladin.geometry import Cell, Facing, separation
from wulin_paladin.outcomes import Halt, Outcome, interrupted, refused
from wulin_paladin.passages import known
from wulin_paladin.terrain import Monsters, Stance, Step, Terrain, facing_stances

Goals = Callable[[Terrain], list[Stance]]

PATIENCE_FRAMES = 20
"""How long to wait for someone to step out of the way."""
DODGING_FRAMES = 60
"""How long to dodge monsters without coming any nearer to the goal."""
MAX_PASSAGES_PER_WALK = 50
_MONSTER_NEAR = 8 * 32
_MOST_SUGGESTED = 5


class _Aim(NamedTuple):
    goals: Goals
    monsters: Monsters = "around"
    targets: Collection[int] = ()
    """The walk is over as soon as one of these goes off."""
    following: int | None = None
    side: Facing | None = None


def go_to(game: Game, cell: Cell, monsters: Monsters = "around") -> Plan[Outcome]:
    terrain = yield from game.survey(monsters)
    if cell not in terrain.floor and cell != terrain.here:
        raise refused("no_path", f"Nobody can stand at {cell}.")
    id = terrain.barriers.get(cell)
    if id and not find_event(game.world, id).chases and not terrain.can_reach([Stance(cell)]):
        # It lies so deep in an exit that the exit goes off first.
        return (yield from approach(game, id, interact=False, monsters=monsters))
    yield from _walk(game, _Aim(lambda _: [Stance(cell)], monsters))
    return Outcome("arrived", f"Walked to {cell}.")


def approach(
    game: Game,
    id: int,
    *,
    interact: bool,
    side: Facing | None = None,
    monsters: Monsters = "around",
) -> Plan[Outcome]:
    event = find_event(game.world, id)
    if interact and not (event.is_touched or (event.is_searched and event.scripted)):
        raise refused("not_interactive", f"Event {id} does not respond; an item might work on it.")
    aim = yield from _aim_at(game, event, side, "face" if event.chases else monsters)
    if not (yield from _walk(game, aim)):
        if not (interact or event.is_touched):
            return Outcome("arrived", f"Stands facing event {id}.")
        yield from _set_off(game, event, aim)
    return Outcome("triggered", f"Set off event {id}.")


def face(game: Game, id: int) -> Plan[None]:
    """An item's reach is known only to its script, so get as close as the ground allows."""

    def closest(terrain: Terrain) -> list[Stance]:
        tiers = [facing_stances(find_event(terrain.world, id), slack) for slack in range(3)]
        return next(filter(terrain.can_reach, tiers), tiers[0])

    yield from _walk(game, _Aim(closest, following=id))


def find_event(world: wire.World, id: int) -> wire.SceneEvent:
    for event in world.events:
        if event.id == id and not event.vanished:
            return event
    raise refused("no_such_event", f"There is no event {id} in this scene now. Try events.")


def _aim_at(
    game: Game, event: wire.SceneEvent, side: Facing | None, monsters: Monsters
) -> Plan[_Aim]:
    tiles = (yield from game.survey()).tiles(event)

    def goals(now: Terrain) -> list[Stance]:
        return now.approaches(find_event(now.world, event.id), side)

    return _Aim(goals, monsters, {tile.id for tile in tiles}, following=event.id, side=side)


def _set_off(game: Game, event: wire.SceneEvent, aim: _Aim) -> Plan[None]:
    scene = game.world.scene
    yield from game.press(wire.WAIT if event.is_touched else "confirm")
    if not _went_off(game, aim.targets):
        _check_undisturbed(game, scene)
        raise refused("out_of_reach", f"Event {event.id} did not respond from {game.world.cell}.")


def _went_off(game: Game, ids: Collection[int]) -> bool:
    return any(news.event in ids for news in game.just_heard(wire.Triggered))


def _walk(game: Game, aim: _Aim) -> Plan[bool]:
    """Ends in one of the stances, or as soon as a target goes off, and says whether one did."""
    scene = game.world.scene
    for _ in range(MAX_PASSAGES_PER_WALK):
        terrain = yield from game.survey(aim.monsters)
        passage = terrain.passage_towards(aim.goals(terrain))
        if passage is None:
            return (yield from _walk_on_foot(game, aim))
        boarding = yield from _aim_at(game, passage, None, aim.monsters)
        if not (yield from _walk_on_foot(game, boarding)):
            yield from _set_off(game, passage, boarding)
        _check_free_to_walk(game, scene)
        if _went_off(game, aim.targets):
            return True
    raise interrupted("too_long", f"Stopped after {MAX_PASSAGES_PER_WALK} pads and boats.")


def _walk_on_foot(game: Game, aim: _Aim) -> Plan[bool]:
    route: list[Step] = []
    planned_for: list[tuple[int, int]] = []
    waited, dodging = 0, _Dodging()
    while True:
        terrain = yield from game.survey(aim.monsters)
        quarry = [(e.x, e.y) for e in terrain.world.events if e.id == aim.following]
        chased = aim.monsters != "face" and _is_chased(terrain.world)
        if chased or not route or quarry != planned_for or not _still_holds(terrain, route):
            planned_for, fresh = quarry, terrain.route(aim.goals(terrain))
            if fresh == []:
                return False
            if waited < PATIENCE_FRAMES and not chased and _may_clear(terrain, aim, fresh):
                fresh, waited = [], waited + 1
            if fresh is None:
                raise _why_not(game, terrain, aim)
            route = fresh
        if chased and dodging.is_in_vain(len(route)):
            if aim.monsters == "avoid":
                raise interrupted("monster", "A monster keeps cutting off the way.")
            aim, route = aim._replace(monsters="face"), []
            continue
        step = route.pop(0) if route else None
        yield from game.press(step.facing.key if step else wire.WAIT)
        if _went_off(game, aim.targets):
            return True
        # The last step to a place counts, whatever it then sets off.
        if step and not route and aim.following is None:
            return False
        _check_undisturbed(game, terrain.world.scene)


class _Dodging:
    def __init__(self) -> None:
        self._nearest: int | None = None
        self._frames = 0

    def is_in_vain(self, steps_left: int) -> bool:
        if self._nearest is None or steps_left < self._nearest:
            self._nearest, self._frames = steps_left, 0
        self._frames += 1
        return self._frames > DODGING_FRAMES


def _is_chased(world: wire.World) -> bool:
    chasers = (event for event in world.events if event.chases and event.is_touched)
    return any(separation((e.x, e.y), (world.x, world.y)) <= _MONSTER_NEAR for e in chasers)


def _still_holds(terrain: Terrain, route: list[Step]) -> bool:
    facing, expected = route[0]
    ahead = terrain.here.step(facing)
    lands = ahead if terrain.is_free(ahead) else terrain.here
    return lands == expected and lands not in terrain.hazards


def _may_clear(terrain: Terrain, aim: _Aim, route: list[Step] | None) -> bool:
    """Whether a way, or a way that sets nothing off, would open if someone stepped aside."""

    def sets_off(steps: list[Step]) -> bool:
        return any(step.cell in terrain.hazards for step in steps[:-1])

    someone_roams = any(event.roams and event.solid for event in terrain.world.events)
    if route is not None and not (someone_roams and sets_off(route)):
        return False
    emptied = terrain.emptied(of_triggers=False)
    other = emptied.route(aim.goals(emptied))
    return other is not None and (route is None or not sets_off(other))


def _why_not(game: Game, terrain: Terrain, aim: _Aim) -> Halt:
    for of_triggers in (False, True):
        emptied = terrain.emptied(of_triggers=of_triggers)
        cells = [step.cell for step in emptied.route(aim.goals(emptied)) or ()]
        # Whoever the party can walk round is not in the way.
        passed = max((n for n, cell in enumerate(cells) if terrain.can_stand_at(cell)), default=0)
        for cell in cells[passed:]:
            blocker = terrain.bodies.get(cell) or terrain.barriers.get(cell)
            if blocker and blocker not in aim.targets:
                detail = f"Event {blocker} is in the way, at {cell}."
                cut_off = game.inputs and any(
                    event.chases and event.id == blocker for event in terrain.world.events
                )
                return interrupted("monster", detail) if cut_off else refused("no_path", detail)
    stances = aim.goals(terrain)
    if stances and (stances[0].facing is None or any(terrain.is_free(s.cell) for s in stances)):
        return refused("no_path", _no_way(terrain))
    where = f"{aim.side.name.lower()} of it" if aim.side else "that is near enough"
    return refused("out_of_reach", f"There is no place to stand {where}.")


def _no_way(terrain: Terrain) -> str:
    """A pad or a boat is only a trigger until it is tried, so there may be a way after all."""
    untried = [
        f"event {event.id}"
        for event in event_kinds.notable_events(terrain.world)
        if event_kinds.kind(event) == "trigger"
        and not known(terrain.passages, event)
        and terrain.can_approach(event)
    ]
    if not untried:
        return "No way leads there from here."
    listed = ", ".join(untried[:_MOST_SUGGESTED])
    return f"No known way leads there from here. Untried, and within reach: {listed}."


def _cause(game: Game) -> str:
    causes = game.just_heard(wire.Triggered)
    return f" (event {causes[-1].event})" if causes else ""


def _check_free_to_walk(game: Game, scene: int) -> None:
    if game.state.battle or game.just_heard(wire.Fought):
        raise interrupted("battle", f"A battle began on the way{_cause(game)}.")
    if game.world.scene != scene:
        raise interrupted("scene_changed", f"The party was taken to another scene{_cause(game)}.")
    if game.state.wait != "world":
        raise interrupted("event", f"Something happened on the way{_cause(game)}.")


def _check_undisturbed(game: Game, scene: int) -> None:
    _check_free_to_walk(game, scene)
    if any(ran.to != ran.origin for ran in game.just_heard(wire.Ran)):
        raise interrupted("carried", f"The party was carried to {game.world.cell}{_cause(game)}.")
    said, loaded = game.just_heard(wire.Line), game.just_heard(wire.Loaded)
    if said or loaded:
        raise interrupted("event", f"Something happened on the way{_cause(game)}.")
