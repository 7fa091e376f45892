"""Walking to a place or an event, one frame at a time, while the world moves too."""

from collections.abc import Callable

from wulin_paladin import wire
from wulin_paladin.game import Game, Plan
from wulin_paladin.geometry import Cell
from wulin_paladin.outcomes import Halt, Outcome, interrupted, refused
from wulin_paladin.terrain import Stance, Step, Terrain, facing_stances

Goals = Callable[[Terrain], list[Stance]]

PATIENCE_FRAMES = 20
"""How long to wait for someone to step out of the way."""


def go_to(game: Game, cell: Cell) -> Plan[Outcome]:
    terrain = yield from game.survey()
    if cell not in terrain.floor and cell != terrain.here:
        raise refused("no_path", f"Nobody can stand at {cell}.")
    yield from _walk(game, lambda _: [Stance(cell)], target=terrain.hazards.get(cell))
    return Outcome("arrived", f"Walked to {cell}.")


def approach(game: Game, id: int, *, interact: bool) -> Plan[Outcome]:
    event = find_event(game.world, id)
    if interact and not (event.is_touched or (event.is_searched and event.scripted)):
        raise refused("not_interactive", f"Event {id} does not respond; an item might work on it.")
    yield from _walk(game, lambda now: now.approaches(find_event(now.world, id)), target=id)
    if not _has_triggered(game, id):
        if not (interact or event.is_touched):
            return Outcome("arrived", f"Stands facing event {id}.")
        yield from game.press(wire.WAIT if event.is_touched else "confirm")
    if not _has_triggered(game, id):
        raise refused("out_of_reach", f"Event {id} did not respond from {game.world.cell}.")
    return Outcome("triggered", f"Set off event {id}.")


def face(game: Game, id: int) -> Plan[None]:
    """An item's reach is known only to its script, so get as close as the ground allows."""

    def closest(terrain: Terrain) -> list[Stance]:
        tiers = [facing_stances(find_event(terrain.world, id), slack) for slack in range(3)]
        return next(filter(terrain.can_reach, tiers), tiers[0])

    yield from _walk(game, closest, following=id)


def find_event(world: wire.World, id: int) -> wire.SceneEvent:
    for event in world.events:
        if event.id == id and not event.vanished:
            return event
    raise refused("no_such_event", f"There is no event {id} in this scene now. Try events.")


def _has_triggered(game: Game, id: int | None) -> bool:
    return any(news.event == id for news in game.heard(wire.Triggered))


def _walk(
    game: Game, goals: Goals, target: int | None = None, following: int | None = None
) -> Plan[None]:
    """Ends in one of the stances, or as soon as the event `target` goes off."""
    route: list[Step] = []
    planned_for: list[tuple[int, int]] = []
    waited = 0
    while True:
        terrain = yield from game.survey()
        quarry = [(e.x, e.y) for e in terrain.world.events if e.id in (target, following)]
        if not route or quarry != planned_for or not _still_holds(terrain, route):
            planned_for, fresh = quarry, terrain.route(goals(terrain))
            if fresh == []:
                return
            if fresh is None and (waited >= PATIENCE_FRAMES or not _may_clear(terrain, goals)):
                raise _why_not(terrain, goals)
            route = fresh or []
            waited += not route
        yield from game.press(route.pop(0).facing.key if route else wire.WAIT)
        if _has_triggered(game, target):
            return
        _check_undisturbed(game, terrain.world.scene)


def _still_holds(terrain: Terrain, route: list[Step]) -> bool:
    facing, expected = route[0]
    ahead = terrain.here.step(facing)
    lands = ahead if terrain.is_free(ahead) else terrain.here
    return lands == expected and lands not in terrain.hazards


def _may_clear(terrain: Terrain, goals: Goals) -> bool:
    emptied = terrain.emptied(of_triggers=False)
    return emptied.can_reach(goals(emptied))


def _why_not(terrain: Terrain, goals: Goals) -> Halt:
    for of_triggers in (False, True):
        emptied = terrain.emptied(of_triggers=of_triggers)
        for _, cell in emptied.route(goals(emptied)) or ():
            if blocker := terrain.bodies.get(cell) or terrain.hazards.get(cell):
                return refused("no_path", f"Event {blocker} is in the way, at {cell}.")
    stances = goals(terrain)
    if stances and (stances[0].facing is None or any(terrain.is_free(s.cell) for s in stances)):
        return refused("no_path", "No way leads there from here.")
    return refused("out_of_reach", "There is no place to stand that is near enough.")


def _check_undisturbed(game: Game, scene: int) -> None:
    state = game.state
    causes = [news.event for news in state.news if isinstance(news, wire.Triggered)]
    by = f" (event {causes[0]})" if causes else ""
    if state.battle or game.heard(wire.Fought):
        raise interrupted("battle", f"A battle began on the way{by}.")
    if game.world.scene != scene:
        raise interrupted("scene_changed", f"The party was taken to another scene{by}.")
    if state.wait != "world" or game.heard(wire.Line):
        raise interrupted("event", f"Something happened on the way{by}.")
