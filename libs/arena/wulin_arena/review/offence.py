"""The damage that one side did not deal because it did not use its skills."""

from collections import Counter

from wulin_arena.actions import MOVES, TOWARD_ENEMY
from wulin_arena.casting import refusal
from wulin_arena.field import NOT_CASTING, Field
from wulin_arena.geometry import COMPASS, DISTANCE
from wulin_arena.review.counterplay import HOLDS, can_be_dodged
from wulin_arena.review.incidents import Incident
from wulin_arena.review.watcher import Watcher
from wulin_arena.review.weights import Weights
from wulin_arena.skills import GUARDED, ROOTED, Skill
from wulin_schemas.combat import Happening

_STRIKE_REFUSALS = {"out_of_range": "out_of_reach", "no_line_of_sight": "out_of_sight"}
_STEPS = {MOVES[name]: offset for name, offset in COMPASS.items()}


class Offence(Watcher):
    def __init__(self, field: Field, side: int, weights: Weights) -> None:
        super().__init__(field, side, weights)
        self._under_fire_until = 0
        # By slot: the first chance of a cast that was not taken.
        self._chances: dict[int, Incident] = {}
        # By slot: how often it has cast each skill.
        self._casts: Counter[int] = Counter()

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
        if happening.side != self.me.side and happening.kind == "hit":
            self._under_fire_until = happening.frame + self.weights.under_fire_frames

    def _watch_cast(self, skill: Skill) -> None:
        slot = self.me.sect.skills.index(skill)
        self._chances.pop(slot, None)
        self._casts[slot] += 1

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
        if self.field.raised_wall_hides(self.me.cell, self.enemy.cell):
            return True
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
        if self._is_heavy(skill) and can_be_dodged(skill, field, me, enemy):
            return
        casts = [skill, *self._follow_up(skill)]
        cost = sum(map(self.worth, casts))
        if me.qi < self.weights.spare_qi:
            cost -= self._price_of_qi(casts)
        # Of two equal chances, the one that it could afford tells what happened.
        best = chance.cost if chance else 0
        if cost > best or (cost == best > 0 and reason is None):
            key = "qi_short" if reason else "skill_unused"
            first = chance.frame if chance else frame
            self._chances[slot] = Incident(key, first, first, cost, skill.key)

    def _is_heavy(self, skill: Skill) -> bool:
        return skill.damage >= self.weights.heavy_damage

    def _follow_up(self, skill: Skill) -> list[Skill]:
        """The blow that a hold would make sure. If neither is cast, the hold is the cause."""
        if skill.inflicts not in HOLDS:
            return []
        me, lands_at = self.me, self.field.frame + skill.windup
        return [
            blow
            for blow, ready_at in zip(me.sect.skills, me.ready_at, strict=True)
            if blow.aim == "ground"
            and self._is_heavy(blow)
            and ready_at <= lands_at
            and me.qi >= skill.cost + blow.cost
        ]

    def _price_of_qi(self, casts: list[Skill]) -> int:
        """What as much qi has bought in its other skills, which it would have had to give up.

        The basic strike is left out, since it is too cheap to compete for qi.
        """
        skills, qi = self.me.sect.skills, sum(skill.cost for skill in casts)
        others = [
            (skills[slot], times)
            for slot, times in self._casts.items()
            if slot and skills[slot] not in casts
        ]
        spent = sum(skill.cost * times for skill, times in others)
        bought = sum(self.worth(skill) * times for skill, times in others)
        return qi * bought // spent if spent else qi * self.weights.hp_per_qi
