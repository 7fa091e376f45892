"""Where two matches with the same setup first differ."""

from collections.abc import Iterator

from wulin_arena import actions
from wulin_arena.field import Combatant
from wulin_arena.replay import Refold, replay
from wulin_schemas.combat import Recording, Replay, Setup, Side
from wulin_schemas.rematch import Action, Parting

_DIRECTIONS = {code: name for name, code in actions.MOVES.items()}


def first_divergence(setup: Setup, original: Recording, rematch: Recording) -> Parting | None:
    """Two actions with one effect, such as `east` and `toward_enemy`, count as the same."""
    before, after = replay(setup, original), replay(setup, rematch)
    both = zip(_actions_by_frame(setup, original), _actions_by_frame(setup, rematch), strict=False)
    for frame, (old, new) in enumerate(both):
        # Where one match ends in a forfeit, the other side has no action to compare.
        differing = [side for side in old if side in new and old[side] != new[side]]
        if differing and _effects(before, frame) != _effects(after, frame):
            side = differing[0]
            field = before.frames[frame]
            return Parting(
                frame=frame, field=field, side=side, original=old[side], rematch=new[side]
            )
    return None


def _actions_by_frame(setup: Setup, recording: Recording) -> Iterator[dict[Side, Action]]:
    refold = Refold(setup, recording)
    fighters = refold.bout.field.fighters
    for frame in refold.frames():
        yield {me.side: _next_action(me, frame) for me in fighters}
    yield {me.side: Action("forfeit", me.forfeit) for me in fighters if me.forfeit}


def _next_action(me: Combatant, frame: int) -> Action:
    if me.free_at > frame:
        return Action("busy")
    code = next(code for code in me.actions[me.cursor :] if code != actions.QUEUE_FULL)
    if code >= actions.UNKNOWN_DIRECTION:
        return Action("move", me.unknown_ids[code - actions.UNKNOWN_DIRECTION])
    if code >= actions.UNKNOWN_SKILL:
        return Action("cast", me.unknown_ids[code - actions.UNKNOWN_SKILL])
    if code >= actions.FIRST_SKILL:
        return Action("cast", me.sect.skills[code - actions.FIRST_SKILL].key)
    if code in _DIRECTIONS:
        return Action("move", _DIRECTIONS[code])
    return Action("wait" if code == actions.WAIT else "idle")


def _effects(match: Replay, frame: int) -> object:
    happenings = [each for each in match.happenings if each.frame == frame]
    return happenings, match.frames[frame + 1 : frame + 2]
