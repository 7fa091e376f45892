"""Who fights and where, from the names that an author gives."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wulin_arena.rulebook import CURRENT
from wulin_sandbox.house import HOUSE_FIGHTERS, STRENGTHS
from wulin_sandbox.pool import Pool
from wulin_sandbox.source import declared_sect
from wulin_schemas.gauntlet import ALL_MAPS, WHOLE_HOUSE
from wulin_schemas.problems import Refusal, Unavailable


@dataclass(frozen=True)
class Entrant:
    label: str
    sect: str
    code: str

    def place(self, line: int | None) -> str:
        return f"{self.label}:{line}" if line else self.label


def house_tier(name: str) -> list[str]:
    """The house fighters that `masters`, `master` or `house` names. Other names give none."""
    name = name.lower()
    if name == WHOLE_HOUSE:
        return [member for strength in STRENGTHS for member in house_tier(strength)]
    strength = name.removesuffix("s")
    return [each.name for each in HOUSE_FIGHTERS.values() if each.strength == strength]


def map_keys(names: Iterable[str]) -> list[str]:
    """Each map once. An unknown one is refused."""
    keys = [name.strip().lower() for name in names]
    if ALL_MAPS in keys:
        return list(CURRENT.maps)
    return [CURRENT.map(key).key for key in dict.fromkeys(keys)]


def require_sect(code: str, sect: str) -> None:
    """Code for another sect would load, and then cast nothing."""
    if (declared := declared_sect(code)) and declared != sect:
        detail = f"The code says `// sect: {declared}`, but this fighter's sect is {sect}."
        advice = f"A fighter keeps its sect, so register another as {declared}."
        raise Refusal("wrong_sect", f"{detail} {advice}")


async def check_entrants(pool: Pool, entrants: Sequence[Entrant]) -> None:
    """Refuses with the label and line of the first that does not load."""
    checks = (pool.check(each.code) for each in entrants)
    outcomes = await asyncio.gather(*checks, return_exceptions=True)
    for each, outcome in zip(entrants, outcomes, strict=True):
        if isinstance(outcome, Refusal) and not isinstance(outcome, Unavailable):
            line = outcome.problem.line
            raise Refusal(outcome.code, f"{each.place(line)}: {outcome}", line=line)
        if outcome:
            raise outcome
