"""The house fighters: one for each sect at each strength, such as `chunyang_novice`."""

from dataclasses import dataclass
from importlib.resources import files

from wulin_arena.sects import SECTS
from wulin_names import nouns

STRENGTHS = nouns.STRENGTHS


@dataclass(frozen=True)
class HouseFighter:
    name: str
    sect: str
    strength: str
    code: str


def _load(sect: str, strength: str) -> HouseFighter:
    name = f"{sect}_{strength}"
    code = files(__name__).joinpath(f"{name}.js").read_text(encoding="utf-8-sig")
    return HouseFighter(name, sect, strength, code)


HOUSE_FIGHTERS = {
    fighter.name: fighter
    for fighter in (_load(sect, strength) for sect in SECTS for strength in STRENGTHS)
}
