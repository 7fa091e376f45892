"""Going to another scene, by the ways that this playthrough knows."""

from wulin_paladin import wire
from wulin_paladin.game import Game, Plan
from wulin_paladin.memory.known_scenes import KnownScenes, SceneLink
from wulin_paladin.observations import valid_actions
from wulin_paladin.outcomes import Halt, Outcome, interrupted, refused
from wulin_paladin.plans import walking
from wulin_paladin.terrain import Monsters


def travel(game: Game, known_scenes: KnownScenes, goal: int, monsters: Monsters) -> Plan[Outcome]:
    """It plans again in each scene, since a way that was open may have closed."""
    if game.state.wait != "world":
        valid = ", ".join(valid_actions(game))
        raise refused("wrong_mode", f"Not now: the mode is {game.state.wait}. Valid: {valid}.")
    if goal not in known_scenes.scenes:
        raise refused("unknown_scene", f"The party has not been in scene {goal}. Try scenes.")
    passed, area = [game.world.scene], known_scenes.area(-(known_scenes.came_by or 0))
    used: set[int] = set()
    blocked: dict[int, int] = {}
    cause = f"No known way leads from scene {passed[0]} to scene {goal}."
    while (scene := game.world.scene) != goal:
        ways = known_scenes.ways(scene, goal, used, blocked)
        join = next((way for way in ways if blocked.get(way.event) != area), None)
        if join is None:
            raise (interrupted if len(passed) > 1 else refused)("no_path", cause)
        if obstacle := (yield from _take(game, join, goal, monsters)):
            blocked[join.event] = area
            cause = f"The way on from scene {scene} is event {join.event}. {obstacle}"
        else:
            used.add(join.event)
            passed.append(game.world.scene)
            area = known_scenes.area(-join.event)
    by = f", by way of {', '.join(map(str, passed[1:-1]))}" if passed[2:] else ""
    return Outcome("arrived", f"Came to scene {goal}{by}." if passed[1:] else "Already there.")


def _take(game: Game, join: SceneLink, goal: int, monsters: Monsters) -> Plan[str | None]:
    """None if the party went through. Otherwise, what kept it in the scene."""
    try:
        yield from walking.approach(game, join.event, interact=True, monsters=monsters)
    except Halt as halt:
        if halt.outcome.status == "refused":
            return halt.outcome.detail
        # Another tile of the same door will do.
        if halt.outcome.reason != "scene_changed":
            raise
    state, scene = game.state, game.world.scene
    if state.battle or game.heard(wire.Fought):
        raise interrupted("battle", f"A battle began on the way, in scene {scene}.")
    if scene == goal:
        return None
    if state.wait != "world" or game.new_lines:
        raise interrupted("event", f"Something happened on the way, in scene {scene}.")
    if scene == join.scene:
        return "It led nowhere this time."
    if scene != join.to_scene:
        raise interrupted("scene_changed", f"The way led to scene {scene}, not {join.to_scene}.")
    return None
