"""One frame, as a list of stages. `STAGES`, at the end, is the order of play."""

from wulin_arena import casting
from wulin_arena.actions import (
    AWAY_FROM_ENEMY,
    FIRST_SKILL,
    IDLE,
    MOVES,
    QUEUE_FULL,
    TOWARD_ENEMY,
    UNKNOWN_DIRECTION,
    UNKNOWN_SKILL,
    WAIT,
)
from wulin_arena.field import DICE_PER_FRAME, Combatant, Field
from wulin_arena.geometry import COMPASS, DISTANCE, HEADING, POINTS
from wulin_arena.numbers import NUMBERS
from wulin_arena.skills import POISONED, ROOTED, SLOWED
from wulin_schemas.combat import Ending, Happening

QI_PER_FRAME = NUMBERS.qi_per_frame
REST_QI = NUMBERS.rest_qi

MIST_FIRST_FRAME = NUMBERS.mist_first_frame
MIST_PACE_FRAMES = NUMBERS.mist_pace_frames
MIST_DAMAGE = NUMBERS.mist_damage
WIDEST_CLEAR_RADIUS = NUMBERS.widest_clear_radius
LAST_CLEAR_RADIUS = NUMBERS.last_clear_radius
CLEAR_RADIUS = NUMBERS.clear_radius()

MOVE_REFUSALS = ("wall", "raised_wall", "occupied", "rooted", "unknown_direction")
REQUEST_REFUSALS = ("unknown_skill", "queue_full")

_STEPS = {MOVES[name]: offset for name, offset in COMPASS.items()}


def commit(field: Field) -> None:
    """Each free fighter takes its next action. Casts are judged on the field that both saw."""
    frame = field.frame
    for me, enemy in field.orders[0]:
        if me.free_at > frame:
            continue
        action = me.actions[me.cursor]
        me.cursor += 1
        if action == QUEUE_FULL:
            field.happenings.append(Happening(frame, me.side, "refused", reason="queue_full"))
            action = me.actions[me.cursor]
            me.cursor += 1
        if action < FIRST_SKILL:
            me.action = action
        elif action < QUEUE_FULL:
            casting.begin(field, me, enemy, action - FIRST_SKILL)
        else:
            field.happenings.append(_unknown(frame, me, action))


def act(field: Field) -> None:
    """In the order of a coin toss, each rests, steps, or lands the skill that is due."""
    frame = field.frame
    for me, enemy in field.orders[field.dice[frame * DICE_PER_FRAME] & 1]:
        if action := me.action:
            me.action = IDLE
            if action == WAIT:
                me.qi += field.numbers.rest_qi
            else:
                _walk(field, me, enemy, action)
        elif me.lands_at == frame:
            casting.land(field, me, enemy)
            if not enemy.hp:
                return


def endure(field: Field) -> None:
    """Qi returns. Then, unless a blow has ended the match, poison and mist do damage."""
    frame, numbers = field.frame, field.numbers
    centre, clear_radius = field.centre, field.clear_radius[frame]
    standing = field.a.hp and field.b.hp
    for me, enemy in field.orders[0]:
        qi = me.qi + numbers.qi_per_frame + field.terrain[me.cell].extra_qi
        me.qi = qi if qi < me.sect.max_qi else me.sect.max_qi
        if me.status_until[POISONED] > frame and standing:
            damage = min(me.hp, numbers.poison_damage)
            me.hp -= damage
            me.poison_damage += damage
            enemy.damage_dealt += damage
        if DISTANCE[me.cell - centre] > clear_radius and standing:
            damage = min(me.hp, numbers.mist_damage)
            me.hp -= damage
            me.mist_damage += damage


def judge(field: Field) -> None:
    """The one with HP left wins. When time is up, the one that dealt more damage does."""
    a, b = field.fighters
    if not (a.hp and b.hp):
        field.happenings += [Happening(field.frame, me.side, "down") for me in (a, b) if not me.hp]
        _end(field, a.hp - b.hp, won="knockout", drawn="double_knockout")
    elif field.frame == field.numbers.max_frames - 1:
        _end(field, a.damage_dealt - b.damage_dealt, won="decision", drawn="stalemate")


def concede(field: Field) -> None:
    """Takes the place of a frame once somebody has forfeited."""
    quitters = [me for me in field.fighters if me.forfeit is not None]
    field.happenings += [Happening(field.frame, me.side, "forfeit") for me in quitters]
    _end(field, (field.b in quitters) - (field.a in quitters), won="forfeit", drawn="forfeit")


def _end(field: Field, lead_of_a: int, *, won: Ending, drawn: Ending) -> None:
    field.ending = won if lead_of_a else drawn
    if lead_of_a:
        field.winner = "a" if lead_of_a > 0 else "b"


def _walk(field: Field, me: Combatant, enemy: Combatant, action: int) -> None:
    frame = field.frame
    if action == TOWARD_ENEMY:
        ahead = me.cell + HEADING[enemy.cell - me.cell]
    elif action == AWAY_FROM_ENEMY:
        ahead = me.cell - HEADING[enemy.cell - me.cell]
    else:
        ahead = me.cell + _STEPS[action]
    reason = "rooted" if me.status_until[ROOTED] > frame else field.obstacle(ahead)
    if reason:
        field.happenings.append(
            Happening(frame, me.side, "blocked", target=POINTS[ahead], reason=reason)
        )
        return
    me.cell = ahead
    me.free_at = frame + field.terrain[ahead].step_frames
    if me.status_until[SLOWED] > frame:
        me.free_at += field.numbers.slowed_extra_frames


def _unknown(frame: int, me: Combatant, action: int) -> Happening:
    if action < UNKNOWN_DIRECTION:
        unknown_id = me.unknown_ids[action - UNKNOWN_SKILL]
        return Happening(frame, me.side, "refused", reason="unknown_skill", unknown_id=unknown_id)
    unknown_id = me.unknown_ids[action - UNKNOWN_DIRECTION]
    return Happening(frame, me.side, "blocked", reason="unknown_direction", unknown_id=unknown_id)


STAGES = (commit, act, endure, judge)
