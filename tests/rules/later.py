"""The rules of a release that is yet to come."""

from dataclasses import replace

from wulin_arena.diagnose import DIAGNOSIS_RULES
from wulin_arena.rulebook import RULEBOOKS
from wulin_story.rules import STORY_RULES

VERSION = "later"

_NUMBERS = replace(RULEBOOKS["1"].numbers, mist_first_frame=10, mist_damage=9, qi_per_frame=2)
ARENA = replace(
    RULEBOOKS["1"], version=VERSION, numbers=_NUMBERS, clear_radius=_NUMBERS.clear_radius()
)
DIAGNOSIS = replace(DIAGNOSIS_RULES["1"], version=VERSION, first_frames=1)
STORY = replace(
    STORY_RULES["1"], version=VERSION, max_exchanges=2, exchanges_kept_by_condensing=1,
    friendship_limit=25,
)  # fmt: skip
ALL = [(RULEBOOKS, ARENA), (DIAGNOSIS_RULES, DIAGNOSIS), (STORY_RULES, STORY)]


def install():
    for versions, rules in ALL:
        versions[VERSION] = rules
