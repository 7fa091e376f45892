"""A skill's life: it is allowed or refused, winds up, and then lands or misses."""

from wulin_arena.actions import IDLE
from wulin_arena.field import DICE_PER_FRAME, NOT_CASTING, Combatant, Field
from wulin_arena.geometry import DISTANCE, HEADING, OFFSETS, POINTS, STRIDE, sign
from wulin_arena.skills import EXPOSED, GUARDED, POISONED, ROOTED, SLOWED, STATUSES, STUNNED, Skill
from wulin_schemas.combat import Happening

CAST_REFUSALS = ("on_cooldown", "not_enough_qi", "rooted", "out_of_range", "no_line_of_sight")
MISSES = ("out_of_reach", "lost_sight", "dodged", "interrupted")

_ROOM_FOR_A_WALL = (None, "raised_wall")


def begin(field: Field, me: Combatant, enemy: Combatant, slot: int) -> None:
    """Pay for a skill and start its wind-up, or say why not."""
    frame, skill = field.frame, me.sect.skills[slot]
    if reason := refusal(field, me, enemy, slot):
        field.happenings.append(Happening(frame, me.side, "refused", skill.key, reason=reason))
        return
    me.qi -= skill.cost
    me.ready_at[slot] = frame + skill.cooldown
    me.casting = slot
    me.lands_at = frame + skill.windup
    me.free_at = me.lands_at + 1 + skill.recovery
    me.mark = me.cell if skill.aim == "self" else enemy.cell
    field.revision += 1
    field.happenings.append(
        Happening(frame, me.side, "cast", skill.key, POINTS[me.cell], POINTS[me.mark], skill.windup)
    )


def land(field: Field, me: Combatant, enemy: Combatant) -> None:
    """End a wind-up: the skill takes effect."""
    skill = me.sect.skills[me.casting]
    me.casting = me.lands_at = NOT_CASTING
    field.revision += 1
    if skill.cleanses:
        for status in (ROOTED, SLOWED, POISONED):
            me.status_until[status] = 0
    if skill.grants is not None:
        _set_status(field, me, skill.grants, skill)
    if not skill.damage:
        _leap(field, me, enemy, skill)
    elif reason := _miss(field, me, enemy, skill):
        _note_miss(field, me, enemy.cell if skill.aim == "enemy" else me.mark, skill, reason)
    else:
        _hit(field, me, enemy, skill)
    if skill.wall_frames:
        _raise_wall(field, me, enemy, skill)


def refusal(field: Field, me: Combatant, enemy: Combatant, slot: int) -> str | None:
    """Why the skill in `slot` could not be cast in this frame, if there is a reason."""
    skill = me.sect.skills[slot]
    if me.ready_at[slot] > field.frame:
        return "on_cooldown"
    if me.qi < skill.cost:
        return "not_enough_qi"
    if skill.leap and not skill.cleanses and me.status_until[ROOTED] > field.frame:
        return "rooted"
    if skill.aim == "self":
        return None
    distance = DISTANCE[enemy.cell - me.cell]
    if distance > skill.range:
        return "out_of_range"
    return "no_line_of_sight" if distance > 1 and _hidden(field, me, enemy, skill) else None


def _miss(field: Field, me: Combatant, enemy: Combatant, skill: Skill) -> str | None:
    if skill.aim == "ground":
        return "dodged" if DISTANCE[enemy.cell - me.mark] > skill.radius else None
    distance = DISTANCE[enemy.cell - me.cell]
    if distance > skill.range:
        return "out_of_reach"
    return "lost_sight" if distance > 1 and _hidden(field, me, enemy, skill) else None


def _hidden(field: Field, me: Combatant, enemy: Combatant, skill: Skill) -> bool:
    return field.terrain_hides(me.cell, enemy.cell) or (
        not skill.pierces and field.raised_wall_hides(me.cell, enemy.cell)
    )


def _note_miss(field: Field, me: Combatant, target: int, skill: Skill, reason: str) -> None:
    origin = POINTS[me.cell]
    field.happenings.append(
        Happening(field.frame, me.side, "miss", skill.key, origin, POINTS[target], reason=reason)
    )


def _hit(field: Field, me: Combatant, enemy: Combatant, skill: Skill) -> None:
    frame = field.frame
    damage = min(enemy.hp, _damage(field, me, enemy, skill))
    enemy.hp -= damage
    me.damage_dealt += damage
    origin, target = POINTS[me.cell], POINTS[enemy.cell]
    field.happenings.append(Happening(frame, me.side, "hit", skill.key, origin, target, 0, damage))
    if skill.leap and me.status_until[ROOTED] <= frame:
        _leap(field, me, enemy, skill)
    if enemy.status_until[GUARDED] > frame:
        return
    if skill.push and _slide(field, enemy, me, -skill.push, skill, thrown=True):
        _interrupt(field, enemy)
    if skill.inflicts is not None:
        _set_status(field, enemy, skill.inflicts, skill)
    if skill.inflicts == STUNNED:
        _interrupt(field, enemy)
        enemy.free_at = max(enemy.free_at, enemy.status_until[STUNNED])


def _damage(field: Field, me: Combatant, enemy: Combatant, skill: Skill) -> int:
    frame, numbers = field.frame, field.numbers
    die = field.dice[frame * DICE_PER_FRAME + me.die]
    least, most = numbers.least_roll_percent, numbers.most_roll_percent
    roll_percent = least + die * (most - least + 1) // 256
    damage = skill.damage * roll_percent // 100
    if enemy.hp * 100 < enemy.sect.max_hp * numbers.finisher_below_hp_percent:
        damage = damage * skill.finisher_percent // 100
    if skill.pierces and field.raised_wall_hides(me.cell, enemy.cell):
        damage = damage * skill.through_wall_percent // 100
    if enemy.status_until[EXPOSED] > frame:
        damage = damage * numbers.exposed_percent // 100
    if enemy.status_until[GUARDED] > frame:
        damage = damage * numbers.guarded_percent // 100
    return damage


def _set_status(field: Field, bearer: Combatant, status: int, skill: Skill) -> None:
    frame, frames = field.frame, skill.status_frames
    bearer.status_until[status] = max(bearer.status_until[status], frame + frames)
    field.happenings.append(
        Happening(frame, bearer.side, "status", skill.key, frames=frames, status=STATUSES[status])
    )


def _interrupt(field: Field, victim: Combatant) -> None:
    """Whatever the victim was about to do is lost, with the qi and cooldown that it cost."""
    victim.action = IDLE
    if victim.casting != NOT_CASTING:
        _note_miss(field, victim, victim.mark, victim.sect.skills[victim.casting], "interrupted")
        victim.casting = victim.lands_at = NOT_CASTING
        victim.free_at = field.frame + 1


def _leap(field: Field, me: Combatant, enemy: Combatant, skill: Skill) -> None:
    _slide(field, me, enemy, skill.leap, skill, thrown=False)


def _slide(
    field: Field, mover: Combatant, other: Combatant, cells: int, skill: Skill, *, thrown: bool
) -> bool:
    """Move up to `cells` toward the other, or away if negative. False if there was no room."""
    start = mover.cell
    for _ in range(abs(cells)):
        ahead = mover.cell + sign(cells) * HEADING[other.cell - mover.cell]
        if field.obstacle(ahead):
            break
        mover.cell = ahead
    if mover.cell == start:
        return False
    path = POINTS[start], POINTS[mover.cell]
    field.happenings.append(
        Happening(field.frame, mover.side, "thrown" if thrown else "leap", skill.key, *path)
    )
    return True


def _raise_wall(field: Field, me: Combatant, enemy: Combatant, skill: Skill) -> None:
    """The wall stands next to the caster, across the longer axis of the way to the enemy."""
    frame = field.frame
    dx, dy = OFFSETS[enemy.cell - me.cell]
    ahead, along = (sign(dx), STRIDE) if abs(dx) >= abs(dy) else (sign(dy) * STRIDE, 1)
    length = field.numbers.wall_length
    line = (me.cell + ahead + along * (place - length // 2) for place in range(length))
    cells = [
        cell for cell in line if cell in field.terrain and field.obstacle(cell) in _ROOM_FOR_A_WALL
    ]
    standing = {cell: until for cell, until in field.walls_until.items() if until > frame}
    field.walls_until = standing | dict.fromkeys(cells, frame + skill.wall_frames)
    points = tuple(POINTS[cell] for cell in cells)
    field.happenings.append(
        Happening(frame, me.side, "wall", skill.key, frames=skill.wall_frames, cells=points)
    )
