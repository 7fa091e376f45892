"""Folding a recording through the rules again, with no JavaScript."""

from collections.abc import Iterator

from wulin_arena import actions
from wulin_arena.bout import Bout
from wulin_arena.field import NOT_CASTING, Combatant
from wulin_arena.geometry import POINTS
from wulin_arena.rulebook import rulebook
from wulin_arena.skills import STATUSES
from wulin_schemas.combat import Frame, Pose, Recording, Replay, Setup, Windup
from wulin_schemas.problems import Refusal


class Refold:
    """A recording, played again. One that does not fold to itself is refused."""

    def __init__(self, setup: Setup, recording: Recording) -> None:
        self.bout = Bout(setup, rulebook(recording.rules))
        self._recording = recording
        self._scripts = (recording.a, recording.b)
        for me, script in zip(self.bout.field.fighters, self._scripts, strict=True):
            me.actions += actions.from_letters(script.actions)
            me.unknown_ids += script.unknown_ids

    def frames(self) -> Iterator[int]:
        """Pauses before each frame is played, and gives its number."""
        bout, field = self.bout, self.bout.field
        while field.ending is None and field.frame < self._recording.frames:
            yield field.frame
            try:
                bout.step()
            except IndexError:
                raise _mismatch(f"it has no valid action for frame {field.frame}") from None
        for side, script in enumerate(self._scripts):
            if script.forfeit is not None and field.ending is None:
                bout.forfeit(side, script.forfeit)
        if any(script.forfeit is not None for script in self._scripts):
            bout.advance()
        if field.ending is None:
            raise _mismatch(f"the match is not over at frame {field.frame}")
        folded = bout.recording()
        for name in Recording.__struct_fields__:
            if getattr(folded, name) != getattr(self._recording, name):
                raise _mismatch(f"its actions lead to another `{name}`")

    def finish(self) -> Bout:
        for _ in self.frames():
            pass
        return self.bout


def verify(setup: Setup, recording: Recording) -> None:
    """Raise a `Refusal` unless the actions fold to the recorded result and digest."""
    Refold(setup, recording).finish()


def replay(setup: Setup, recording: Recording) -> Replay:
    refold = Refold(setup, recording)
    bout, field = refold.bout, refold.bout.field
    frames = [_frame(bout) for _ in refold.frames()]
    return Replay(
        rules=recording.rules,
        seed=setup.seed,
        map=field.map.sheet,
        a=field.a.sect.sheet,
        b=field.b.sect.sheet,
        winner=recording.winner,
        reason=recording.reason,
        digest=recording.digest,
        frames=[*frames, _frame(bout)],
        happenings=field.happenings,
    )


def _frame(bout: Bout) -> Frame:
    field, frame = bout.field, bout.field.frame
    return Frame(
        a=_pose(field.a, field.b, frame),
        b=_pose(field.b, field.a, frame),
        clear_radius=bout.rules.clear_radius[frame],
        walls=tuple(POINTS[cell] for cell, until in field.walls_until.items() if until > frame),
    )


def _pose(me: Combatant, enemy: Combatant, frame: int) -> Pose:
    x, y = POINTS[me.cell]
    statuses = {
        status: until - frame
        for status, until in zip(STATUSES, me.status_until, strict=True)
        if until > frame
    }
    return Pose(x=x, y=y, hp=me.hp, qi=me.qi, statuses=statuses, windup=_windup(me, enemy, frame))


def _windup(me: Combatant, enemy: Combatant, frame: int) -> Windup | None:
    if me.casting == NOT_CASTING or me.lands_at < frame:
        return None
    skill = me.sect.skills[me.casting]
    return Windup(
        skill=skill.key,
        frames_left=me.lands_at - frame,
        target=POINTS[enemy.cell if skill.aim == "enemy" else me.mark],
        radius=skill.radius,
    )


def _mismatch(cause: str) -> Refusal:
    return Refusal("recording_mismatch", f"The recording does not fold to itself: {cause}.")
