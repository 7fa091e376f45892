"""Every version of the rules that a recording can name.

A released rulebook never changes. A new one goes beside it, with its own copy of whichever sect,
map, stage or number differs, and so becomes `CURRENT`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from wulin_arena.field import Field
from wulin_arena.maps import MAPS, Map
from wulin_arena.numbers import NUMBERS, NUMBERS_1, Numbers
from wulin_arena.sects import SECTS_1
from wulin_arena.skills import Sect
from wulin_arena.stages import STAGES
from wulin_schemas.problems import Refusal
from wulin_schemas.rules import Versions

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Rulebook:
    version: str
    sects: Mapping[str, Sect]
    maps: Mapping[str, Map]
    stages: tuple[Callable[[Field], None], ...]
    clear_radius: tuple[int, ...]
    numbers: Numbers = NUMBERS

    def sect(self, key: str) -> Sect:
        return _choose("sect", key, self.sects)

    def map(self, key: str) -> Map:
        return _choose("map", key, self.maps)


RULEBOOK_1 = Rulebook("1", SECTS_1, MAPS, STAGES, NUMBERS_1.clear_radius(), NUMBERS_1)
RULEBOOKS = Versions("arena", RULEBOOK_1)
CURRENT = RULEBOOKS.current


def rulebook(version: str) -> Rulebook:
    return RULEBOOKS[version]


def _choose(noun: str, key: str, choices: Mapping[str, Choice]) -> Choice:
    if key not in choices:
        raise Refusal(
            f"unknown_{noun}", f"There is no {noun} {key[:40]!r}. Choose from {', '.join(choices)}."
        )
    return choices[key]
