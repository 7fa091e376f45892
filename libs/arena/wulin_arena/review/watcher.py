"""What every watcher of one side needs."""

from abc import ABC, abstractmethod

from wulin_arena.actions import FIRST_SKILL, QUEUE_FULL
from wulin_arena.casting import refusal
from wulin_arena.field import Field
from wulin_arena.geometry import DISTANCE
from wulin_arena.review.incidents import Incident
from wulin_arena.review.weights import Weights
from wulin_arena.skills import POISONED, Skill
from wulin_schemas.combat import Happening


class Watcher(ABC):
    """Looks at the field before each frame, is told what happened in it, and notes incidents."""

    def __init__(self, field: Field, side: int, weights: Weights) -> None:
        self.field = field
        self.weights = weights
        self.me, self.enemy = field.orders[0][side]
        self.skills = {skill.key: skill for each in field.fighters for skill in each.sect.skills}
        self.incidents: list[Incident] = []

    @abstractmethod
    def before_frame(self) -> None: ...

    @abstractmethod
    def see(self, happening: Happening) -> None: ...

    def enemy_winds_up(self) -> bool:
        """Anything but its basic strike, which is in slot 0."""
        return self.enemy.casting > 0

    def is_too_far_for(self, skill: Skill) -> bool:
        """The rules do not refuse a blow that is aimed at the caster's own cell."""
        blow = skill.aim == "self" and skill.damage > 0 and not skill.wall_frames
        return blow and DISTANCE[self.enemy.cell - self.me.cell] > skill.range

    def worth(self, skill: Skill) -> int:
        """Its damage or, for a skill that is cast for its effect, what its qi could have bought."""
        poisoned_frames = skill.status_frames if skill.inflicts == POISONED else 0
        damage = skill.damage + poisoned_frames * self.field.numbers.poison_damage
        return max(damage, skill.cost * self.weights.hp_per_qi)

    def next_action(self) -> int:
        """Of a fighter that is free in this frame."""
        actions, cursor = self.me.actions, self.me.cursor
        return actions[cursor + (actions[cursor] == QUEUE_FULL)]

    def next_cast(self) -> Skill | None:
        """The skill that a free fighter begins in this frame."""
        slot = self.next_action() - FIRST_SKILL
        skills = self.me.sect.skills
        if 0 <= slot < len(skills) and not refusal(self.field, self.me, self.enemy, slot):
            return skills[slot]
        return None
