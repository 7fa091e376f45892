"""What a skill and a sect are made of, and what each status does."""

from dataclasses import dataclass
from functools import cached_property

from wulin_arena.numbers import NUMBERS
from wulin_schemas.combat import Aim, SectSheet, SkillSheet

STATUSES = ("rooted", "slowed", "stunned", "poisoned", "exposed", "guarded")
ROOTED, SLOWED, STUNNED, POISONED, EXPOSED, GUARDED = range(len(STATUSES))

SLOWED_EXTRA_FRAMES = NUMBERS.slowed_extra_frames
POISON_DAMAGE = NUMBERS.poison_damage
EXPOSED_PERCENT = NUMBERS.exposed_percent
GUARDED_PERCENT = NUMBERS.guarded_percent

LEAST_ROLL_PERCENT = NUMBERS.least_roll_percent
MOST_ROLL_PERCENT = NUMBERS.most_roll_percent
FINISHER_BELOW_HP_PERCENT = NUMBERS.finisher_below_hp_percent
WALL_LENGTH = NUMBERS.wall_length


@dataclass(frozen=True, slots=True)
class Skill:
    """A skill. Times are in frames, and distances in cells.

    `aim` decides how it is escaped. One aimed at the "enemy" follows it, and hits if it is still
    in range and in sight. One aimed at the "ground" marks the enemy's cell when it is cast, and
    hits within `radius` of the mark. One aimed at "self" hits within `radius` of the caster.
    """

    key: str
    aim: Aim
    cost: int
    cooldown: int
    range: int = 0
    radius: int = 0
    windup: int = 0
    recovery: int = 0
    damage: int = 0
    finisher_percent: int = 100
    pierces: bool = False
    through_wall_percent: int = 100
    inflicts: int | None = None
    grants: int | None = None
    status_frames: int = 0
    cleanses: bool = False
    leap: int = 0  # toward the enemy; away from it when negative
    push: int = 0  # the enemy away; a pull when negative
    wall_frames: int = 0


@dataclass(frozen=True)
class Sect:
    key: str
    max_hp: int
    skills: tuple[Skill, ...]
    max_qi: int = 100
    starting_qi: int = 50

    @cached_property
    def sheet(self) -> SectSheet:
        skills = {
            skill.key: SkillSheet(
                **{name: getattr(skill, name) for name in SkillSheet.__struct_fields__}
            )
            for skill in self.skills
        }
        return SectSheet(key=self.key, max_hp=self.max_hp, max_qi=self.max_qi, skills=skills)
