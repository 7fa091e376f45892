"""The keys that every table must have, and the numbers that its sentences may quote."""

from dataclasses import asdict
from typing import get_args

from wulin_arena import actions, casting, field, skills, stages
from wulin_arena.maps import MAPS, TERRAINS
from wulin_arena.sects import SECTS, SKILLS
from wulin_schemas.combat import Ending
from wulin_schemas.conduct import Forfeit, Stumble

RANKS = ("unranked", "wanderer", "disciple", "adept", "hero", "master", "grandmaster")
STRENGTHS = ("novice", "adept", "master", "elder")  # of the house fighters, weakest first
REASONS = (
    *stages.MOVE_REFUSALS,
    *stages.REQUEST_REFUSALS,
    *casting.CAST_REFUSALS,
    *casting.MISSES,
    *get_args(Ending),
    *get_args(Stumble),
    *get_args(Forfeit),
)

FIGURES: dict[str, int] = {
    "max_frames": field.MAX_FRAMES,
    "queue_limit": actions.QUEUE_LIMIT,
    "qi_per_frame": stages.QI_PER_FRAME,
    "rest_qi": stages.REST_QI,
    "mist_first_frame": stages.MIST_FIRST_FRAME,
    "mist_pace_frames": stages.MIST_PACE_FRAMES,
    "mist_damage": stages.MIST_DAMAGE,
    "last_clear_radius": stages.LAST_CLEAR_RADIUS,
    "slowed_extra_frames": skills.SLOWED_EXTRA_FRAMES,
    "poison_damage": skills.POISON_DAMAGE,
    "exposed_percent": skills.EXPOSED_PERCENT,
    "guarded_percent": skills.GUARDED_PERCENT,
    "least_roll_percent": skills.LEAST_ROLL_PERCENT,
    "most_roll_percent": skills.MOST_ROLL_PERCENT,
    "finisher_below_hp_percent": skills.FINISHER_BELOW_HP_PERCENT,
    "wall_length": skills.WALL_LENGTH,
}

# Kind, then key, then that noun's own numbers.
NOUNS: dict[str, dict[str, dict[str, object]]] = {
    "sect": {key: {"max_hp": sect.max_hp, "max_qi": sect.max_qi} for key, sect in SECTS.items()},
    "skill": {
        key: asdict(skill) | {"leap": abs(skill.leap), "push": abs(skill.push)}
        for key, skill in SKILLS.items()
    },
    "status": {key: {} for key in skills.STATUSES},
    "terrain": {terrain.key: asdict(terrain) for terrain in TERRAINS} | {"mist": {}},
    "map": {key: {} for key in MAPS},
    "rank": {key: {} for key in RANKS},
    "strength": {key: {} for key in STRENGTHS},
    "reason": {key: {} for key in REASONS},
}
