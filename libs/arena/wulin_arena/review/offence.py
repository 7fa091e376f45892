"""The damage that one side did not deal: skills that it did not use, or used for nothing."""

from wulin_arena.actions import MOVES, TOWARD_ENEMY
from wulin_arena.casting import refusal
from wulin_arena.field import NOT_CASTING, Field
from wulin_arena.geometry import COMPASS, DISTANCE
from wulin_arena.review.answers import can_walk_out
from wulin_arena.review.incidents import Incident
from wulin_arena.review.watcher import Watcher
from wulin_arena.review.weights import Weights
from wulin_arena.skills import GUARDED, POISONED, ROOTED, Skill
from wulin_schemas.combat import Happening

_STRIKE_REFUSALS = {"out_of_range": "out_of_reach", "no_line_of_sight": "out_of_sight"}
_STEPS = {MOVES[name]: offset for name, offset in COMPASS.items()}


class Offence(Watcher):
    def __init__(self, field: Field, side: int, weights: Weights) -> None:
        super().__init__(field, side, weights)
        self._under_fire_until = 0
        # By slot: the first chance of a cast that was not taken.
        self._chances: dict[int, Incident] = {}
        self._cast_frame = 0
        self._enemy_could_walk_out = False
        self._enemy_was_guarded = False
        self._enemy_was_too_far = False

    def before_frame(self) -> None:
        me, frame = self.me, self.field.frame
        free = me.free_at <= frame
        cast = self.next_cast() if free else None
        if cast:
            self._watch_cast(cast)
        elif me.ready_at[0] <= frame:
            self._watch_strike(free)
        if free and not cast:
            for slot in range(1, len(me.sect.skills)):
                if me.ready_at[slot] <= frame:
                    self._watch_skill(slot)

    def see(self, happening: Happening) -> None:
        if happening.side != self.me.side:
            if happening.kind == "hit":
                self._under_fire_until = happening.frame + self.weights.under_fire_frames
        elif happening.kind == "miss":
            self._on_miss(happening, self.skills[str(happening.skill)])
        elif happening.kind == "hit" and self._enemy_was_guarded:
            skill = self.skills[str(happening.skill)]
            if skill is not self.me.sect.skills[0]:
                softened = skill.damage * self.field.numbers.guarded_percent // 100
                self._note_cast("cast_into_guard", happening, self._worth(skill) - softened)

    def _watch_cast(self, skill: Skill) -> None:
        frame = self._cast_frame = self.field.frame
        self._enemy_was_guarded = self.enemy.status_until[GUARDED] > frame + skill.windup
        self._enemy_was_too_far = self.is_too_far_for(skill)
        self._enemy_could_walk_out = self._can_be_dodged(skill)
        self._chances.pop(self.me.sect.skills.index(skill), None)

    def _watch_strike(self, free: bool) -> None:
        """Each frame in which the basic strike is ready and not cast loses a share of a strike."""
        me, frame = self.me, self.field.frame
        strike = me.sect.skills[0]
        if key := self._why_no_strike(free):
            cost = strike.damage // strike.cooldown
            named = strike.key if key in ("skill_unused", "qi_short") else None
            forced = self._could_not_help(key)
            self.incidents.append(Incident(key, frame, frame, cost, named, forced=forced))

    def _could_not_help(self, key: str) -> bool:
        """It was closing in already, or a raised wall stood in the way."""
        if key == "out_of_sight":
            return not self.field.terrain_hides(self.me.cell, self.enemy.cell)
        if key != "out_of_reach":
            return False
        action, gap = self.next_action(), self.enemy.cell - self.me.cell
        return action == TOWARD_ENEMY or DISTANCE[gap - _STEPS.get(action, 0)] < DISTANCE[gap]

    def _why_no_strike(self, free: bool) -> str | None:
        field, me, enemy = self.field, self.me, self.enemy
        under_fire = self._under_fire_until > field.frame
        if not free:
            wading = me.casting == NOT_CASTING and field.terrain[me.cell].step_frames > 1
            return "in_water" if wading and under_fire else None
        reason = refusal(field, me, enemy, 0)
        if reason == "not_enough_qi":
            return "qi_short"
        if self.enemy_winds_up():
            return None  # it may be answering the wind-up
        if reason is None:
            return "skill_unused"
        can_move = me.status_until[ROOTED] <= field.frame
        return _STRIKE_REFUSALS[reason] if under_fire and can_move else None

    def _watch_skill(self, slot: int) -> None:
        """A chance counts once a whole cooldown has passed without the skill being cast."""
        field, me, enemy, frame = self.field, self.me, self.enemy, self.field.frame
        skill = me.sect.skills[slot]
        if not skill.damage:
            return
        chance = self._chances.get(slot)
        if chance and frame >= chance.frame + skill.cooldown:
            self.incidents.append(self._chances.pop(slot))
            chance = None
        if DISTANCE[enemy.cell - me.cell] > skill.range:
            return
        if enemy.status_until[GUARDED] > frame + skill.windup:
            return
        reason = refusal(field, me, enemy, slot)
        if reason not in (None, "not_enough_qi"):
            return
        cost = self._worth(skill)
        if skill.damage >= self.weights.heavy_damage and self._can_be_dodged(skill):
            if reason:
                return
            cost = self._unsure(cost)
        if me.qi < self.weights.spare_qi:
            cost -= skill.cost * self.weights.hp_per_qi
        # Of two equal chances, the one that it could afford tells what happened.
        best = chance.cost if chance else 0
        if cost > best or (cost == best > 0 and reason is None):
            key = "qi_short" if reason else "skill_unused"
            first = chance.frame if chance else frame
            self._chances[slot] = Incident(key, first, first, cost, skill.key)

    def _can_be_dodged(self, skill: Skill) -> bool:
        frame, enemy = self.field.frame, self.enemy
        return skill.aim == "ground" and can_walk_out(
            self.field, enemy, enemy.cell, skill.radius, frame + 1, frame + skill.windup
        )

    def _on_miss(self, miss: Happening, skill: Skill) -> None:
        if miss.reason == "interrupted":
            self._note_cast("cast_interrupted", miss, self._worth(skill))
        elif self._enemy_could_walk_out:
            self._note_cast("cast_dodged", miss, self._worth(skill))
        elif not (skill.wall_frames or self._enemy_was_too_far):
            self._note_cast("cast_missed", miss, self._unsure(self._worth(skill)))

    def _note_cast(self, key: str, end: Happening, cost: int) -> None:
        self.incidents.append(Incident(key, self._cast_frame, end.frame, cost, end.skill))

    def _unsure(self, cost: int) -> int:
        return cost * self.weights.unsure_percent // 100

    def _worth(self, skill: Skill) -> int:
        """Its damage or, for a skill that is cast for its effect, what its qi could have bought."""
        poisoned_frames = skill.status_frames if skill.inflicts == POISONED else 0
        damage = skill.damage + poisoned_frames * self.field.numbers.poison_damage
        return max(damage, skill.cost * self.weights.hp_per_qi)
