"""The damage that one side did not deal because its casts came to nothing."""

from wulin_arena.field import Field
from wulin_arena.review.counterplay import can_be_broken, can_be_dodged
from wulin_arena.review.incidents import Incident
from wulin_arena.review.watcher import Watcher
from wulin_arena.review.weights import Weights
from wulin_arena.skills import GUARDED, Skill
from wulin_schemas.combat import Happening


class Casts(Watcher):
    """A cast is judged by what could be seen as it began. Bad luck is not the fighter's fault."""

    def __init__(self, field: Field, side: int, weights: Weights) -> None:
        super().__init__(field, side, weights)
        self._cast_frame = 0
        self._enemy_could_walk_out = False
        self._enemy_could_break = False
        self._enemy_was_guarded = False
        self._enemy_was_too_far = False

    def before_frame(self) -> None:
        field, me, enemy = self.field, self.me, self.enemy
        if me.free_at <= field.frame and (skill := self.next_cast()):
            self._cast_frame = field.frame
            self._enemy_could_walk_out = can_be_dodged(skill, field, me, enemy)
            self._enemy_could_break = can_be_broken(skill, field, me, enemy)
            self._enemy_was_guarded = enemy.status_until[GUARDED] > field.frame + skill.windup
            self._enemy_was_too_far = self.is_too_far_for(skill)

    def see(self, happening: Happening) -> None:
        if happening.side != self.me.side:
            return
        if happening.kind == "miss":
            self._on_miss(happening, self.skills[str(happening.skill)])
        elif happening.kind == "hit" and self._enemy_was_guarded:
            skill = self.skills[str(happening.skill)]
            if skill is not self.me.sect.skills[0]:
                softened = skill.damage * self.field.numbers.guarded_percent // 100
                self._note("cast_into_guard", happening, self.worth(skill) - softened)

    def _on_miss(self, miss: Happening, skill: Skill) -> None:
        expected = self.worth(skill) * self.weights.unsure_percent // 100
        if miss.reason == "interrupted":
            self._note("cast_interrupted", miss, expected, forced=not self._enemy_could_break)
        elif skill.wall_frames or self._enemy_was_too_far:
            return  # it was cast for the wall, or has been noted as cast from too far
        elif self._enemy_could_walk_out:
            self._note("cast_dodged", miss, self.worth(skill))
        else:
            # A risk that pays for its qi on average was right to take.
            good_risk = expected >= skill.cost * self.weights.hp_per_qi
            self._note("cast_missed", miss, expected, forced=good_risk)

    def _note(self, key: str, end: Happening, cost: int, *, forced: bool = False) -> None:
        self.incidents.append(
            Incident(key, self._cast_frame, end.frame, cost, end.skill, forced=forced)
        )
