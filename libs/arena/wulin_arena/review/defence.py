"""The HP that one side lost, each hit put down to one cause at most."""

from wulin_arena.actions import AWAY_FROM_ENEMY, FIRST_SKILL, WAIT
from wulin_arena.casting import refusal
from wulin_arena.field import Field
from wulin_arena.geometry import COMPASS, DISTANCE
from wulin_arena.review.counterplay import HOLDS, UNANSWERED, answer_with, can_leave_mark
from wulin_arena.review.incidents import Incident
from wulin_arena.review.watcher import Watcher
from wulin_arena.review.weights import Weights
from wulin_arena.skills import GUARDED, POISONED, ROOTED, SLOWED, Skill
from wulin_schemas.combat import Happening


class Defence(Watcher):
    def __init__(self, field: Field, side: int, weights: Weights) -> None:
        super().__init__(field, side, weights)
        # About the enemy's latest cast: when it began, whether this side has been free since,
        # and the first chance of each answer to it.
        self._cast_frame = 0
        self._was_free = False
        self._chances: dict[str, Incident] = {}
        # A heavy blow that follows a hold is put down to the cause of the hold.
        self._hold: Incident | None = None
        self._held_until = 0
        # A strike before this frame is put down to having stayed in its reach.
        self._stayed_close: Incident | None = None
        self._exposed_until = 0
        # Poison is put down to the cause of the hit that brought it, or else to a cure not cast.
        self._poisoning: Incident | None = None
        self._unused_cure: Skill | None = None
        # By skill: its latest cast, if that had nothing to answer or was out of its range.
        self._wasted: dict[str, Incident] = {}
        # By skill: when it would be ready again, had it given the answer that was found missing.
        self._spent_until: dict[str, int] = {}

    def before_frame(self) -> None:
        me, frame = self.me, self.field.frame
        poisoned = me.status_until[POISONED] > frame
        if me.free_at <= frame:
            if self.enemy_winds_up():
                self._watch_wind_up()
            if cast := self.next_cast():
                self._watch_cast(cast)
            else:
                self._watch_distance()
            if poisoned:
                self._watch_poison()
        cost = self.field.numbers.poison_damage
        if not poisoned:
            self._unused_cure = None
        elif self._poisoning:
            self.incidents.append(self._poisoning._replace(paid_frame=frame, cost=cost))
        elif cure := self._unused_cure:
            self.incidents.append(Incident("poison_kept", frame, frame, cost, cure.key, "poison"))

    def see(self, happening: Happening) -> None:
        if happening.side == self.me.side:
            return
        if happening.kind == "cast":
            self._cast_frame, self._was_free, self._chances = happening.frame, False, {}
        elif happening.kind == "hit" and self.me.status_until[GUARDED] <= happening.frame:
            self._on_hit(happening, self.skills[str(happening.skill)])

    def _watch_wind_up(self) -> None:
        field, me, enemy, frame = self.field, self.me, self.enemy, self.field.frame
        if enemy.lands_at == frame:
            return
        self._was_free = True
        if "stayed_in_mark" not in self._chances and can_leave_mark(field, me, enemy):
            self._chances["stayed_in_mark"] = Incident("stayed_in_mark", frame)
        for slot, skill in enumerate(me.sect.skills):
            if self._spent_until.get(skill.key, 0) > frame:
                continue
            if key := answer_with(skill, field, me, enemy):
                reason = refusal(field, me, enemy, slot)
                if reason is None:
                    self._chances.setdefault(key, Incident(key, frame, skill=skill.key))
                elif reason == "on_cooldown" and skill.key in self._wasted:
                    self._chances["cast_wasted"] = self._wasted[skill.key]

    def _watch_cast(self, skill: Skill) -> None:
        me, enemy, frame = self.me, self.enemy, self.field.frame
        self._wasted.pop(skill.key, None)
        if self.is_too_far_for(skill):
            self._note_waste("cast_too_far", skill)
        if skill.damage or self.enemy_winds_up():
            return
        if any(me.status_until[status] > frame for status in (ROOTED, SLOWED, POISONED)):
            return
        reach = enemy.sect.skills[0].range
        if skill.leap and DISTANCE[enemy.cell - me.cell] <= reach < me.sect.skills[0].range:
            return
        self._note_waste("cast_wasted", skill)

    def _note_waste(self, key: str, skill: Skill) -> None:
        frame = self.field.frame
        wasted = Incident(key, frame, frame, skill.cost * self.weights.hp_per_qi, skill.key)
        self.incidents.append(wasted)
        self._wasted[skill.key] = wasted

    def _watch_distance(self) -> None:
        """Staying in reach is a fault with a longer strike, or with an equal one not yet ready."""
        field, me, enemy, frame = self.field, self.me, self.enemy, self.field.frame
        self._stayed_close = None
        reach, own_reach = enemy.sect.skills[0].range, me.sect.skills[0].range
        distance = DISTANCE[enemy.cell - me.cell]
        steps = WAIT < self.next_action() <= AWAY_FROM_ENEMY
        if steps or distance > reach or own_reach < reach or me.status_until[ROOTED] > frame:
            return
        if own_reach == reach and me.ready_at[0] == frame + 1:
            return  # a step out and back would delay its own strike
        needed = reach + 1 if own_reach == reach else distance + 1
        if any(
            DISTANCE[enemy.cell - me.cell - step] >= needed and not field.obstacle(me.cell + step)
            for step in COMPASS.values()
        ):
            self._stayed_close = Incident("stayed_close", frame)
            self._exposed_until = me.ready_at[0] if own_reach == reach else field.numbers.max_frames

    def _watch_poison(self) -> None:
        me = self.me
        self._unused_cure = None
        for slot, skill in enumerate(me.sect.skills):
            passed_over = skill.cleanses and self.next_action() != FIRST_SKILL + slot
            if passed_over and not refusal(self.field, me, self.enemy, slot):
                self._unused_cure = skill

    def _on_hit(self, hit: Happening, skill: Skill) -> None:
        cause = self._cause(hit, skill)
        if cause is not None:
            # A guard only softens a blow, but it keeps off a hold and so all that follows.
            softens = cause.skill and self.skills[cause.skill].grants == GUARDED
            percent = (
                self.field.numbers.guarded_percent if softens and cause is not self._hold else 0
            )
            cost = hit.damage * (100 - percent) // 100
            cause = cause._replace(paid_frame=hit.frame, cost=cost, source=skill.key)
            self.incidents.append(cause)
            if cause.skill:
                self._spent_until[cause.skill] = cause.frame + self.skills[cause.skill].cooldown
        if skill.inflicts == POISONED:
            self._poisoning = cause
        if skill.inflicts in HOLDS:
            self._hold = cause or Incident("held", hit.frame, forced=True)
            self._held_until = hit.frame + skill.status_frames

    def _cause(self, hit: Happening, skill: Skill) -> Incident | None:
        if skill is self.enemy.sect.skills[0]:
            return self._stayed_close if hit.frame < self._exposed_until else None
        heavy = skill.damage >= self.weights.heavy_damage
        for key in (*UNANSWERED, "cast_wasted"):
            if key in self._chances and (heavy or skill.inflicts is not None):
                return self._chances[key]
        if not heavy or skill.aim == "enemy":
            return None
        if self._held_until > self._cast_frame + 1:
            return self._hold
        key = "cornered" if self._was_free else "caught_busy"
        return Incident(key, self._cast_frame, forced=True)
