"""What a fighter could do about a wind-up, on the field as a frame begins.

Only an answer that is sure to be in time counts. One that needs the coin does not.
"""

from wulin_arena.field import Combatant, Field
from wulin_arena.geometry import COMPASS, DISTANCE, HEADING
from wulin_arena.skills import GUARDED, ROOTED, SLOWED, STUNNED, Skill

# The finding for each answer that was not given, the cheapest answer first.
UNANSWERED = ("stayed_in_mark", "not_interrupted", "not_walled_off", "not_escaped", "not_guarded")
# The statuses that keep a fighter from walking out of a heavy blow.
HOLDS = (STUNNED, ROOTED, SLOWED)


def can_leave_mark(field: Field, me: Combatant, enemy: Combatant) -> bool:
    threat = enemy.sect.skills[enemy.casting]
    return threat.aim != "enemy" and can_walk_out(
        field, me, enemy.mark, threat.radius, field.frame, enemy.lands_at
    )


def answer_with(skill: Skill, field: Field, me: Combatant, enemy: Combatant) -> str | None:
    """If casting `skill` now would answer the enemy's wind-up, the finding for not doing so."""
    threat = enemy.sect.skills[enemy.casting]
    frames_left = enemy.lands_at - field.frame
    if skill.windup >= frames_left:
        return None
    if _interrupts(field, me, enemy, skill):
        return "not_interrupted"
    if skill.wall_frames and threat.aim != "ground" and not threat.pierces:
        return "not_walled_off" if DISTANCE[enemy.cell - me.cell] > 1 else None
    if skill.leap < 0 and threat.aim != "enemy":
        away = DISTANCE[_leap_end(field, me, enemy, skill) - enemy.mark]
        return "not_escaped" if away > threat.radius else None
    return "not_guarded" if skill.grants == GUARDED and skill.status_frames > frames_left else None


def can_be_dodged(skill: Skill, field: Field, me: Combatant, enemy: Combatant) -> bool:
    """Whether the enemy could walk out of `skill`, if it were cast now."""
    centre, radius = (enemy.cell, skill.radius) if skill.aim == "ground" else (me.cell, skill.range)
    return can_walk_out(field, enemy, centre, radius, field.frame + 1, field.frame + skill.windup)


def can_be_broken(skill: Skill, field: Field, me: Combatant, enemy: Combatant) -> bool:
    """Whether the enemy could break the wind-up of `skill`, if it were cast now."""
    free_at, lands_at = max(field.frame + 1, enemy.free_at), field.frame + skill.windup
    return any(
        max(free_at, ready_at) + answer.windup < lands_at
        and answer.cost <= enemy.qi
        and _interrupts(field, enemy, me, answer)
        for answer, ready_at in zip(enemy.sect.skills, enemy.ready_at, strict=True)
    )


def can_walk_out(
    field: Field, walker: Combatant, mark: int, radius: int, first_frame: int, lands_at: int
) -> bool:
    """Whether steps from `first_frame` on can take it over `radius` from `mark` in time."""

    def from_cell(cell: int, frame: int) -> bool:
        away = DISTANCE[cell - mark]
        if away > radius:
            return True
        slowed = field.numbers.slowed_extra_frames if walker.status_until[SLOWED] > frame else 0
        return frame < lands_at and any(
            from_cell(ahead, frame + field.terrain[ahead].step_frames + slowed)
            for ahead in (cell + step for step in COMPASS.values())
            if DISTANCE[ahead - mark] > away and not field.obstacle(ahead)
        )

    return from_cell(walker.cell, max(first_frame, walker.free_at, walker.status_until[ROOTED]))


def _interrupts(field: Field, me: Combatant, enemy: Combatant, skill: Skill) -> bool:
    if DISTANCE[enemy.cell - me.cell] > skill.range:
        return False
    if enemy.status_until[GUARDED] > field.frame + skill.windup:
        return False
    if skill.push:
        away = HEADING[enemy.cell - me.cell]
        return not field.obstacle(enemy.cell + (away if skill.push > 0 else -away))
    return skill.inflicts == STUNNED


def _leap_end(field: Field, me: Combatant, enemy: Combatant, skill: Skill) -> int:
    cell = me.cell
    for _ in range(-skill.leap):
        ahead = cell - HEADING[enemy.cell - cell]
        if field.obstacle(ahead):
            break
        cell = ahead
    return cell
