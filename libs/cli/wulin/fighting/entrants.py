"""Who fights: a file, or a house fighter by name."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from wulin_arena.sects import DEFAULT_SECT, SECTS
from wulin_sandbox.house import HOUSE_FIGHTERS, STRENGTHS
from wulin_sandbox.pool import Pool
from wulin_sandbox.source import declared_sect, read_code
from wulin_schemas.problems import Refusal, Unavailable


@dataclass(frozen=True)
class Entrant:
    label: str
    sect: str
    code: str

    def place(self, line: int | None) -> str:
        return f"{self.label}:{line}" if line else self.label


def entrant(name: str, sect: str | None) -> Entrant:
    path = Path(name)
    if path.exists():
        code = read_code(path)
        own_sect = declared_sect(code) or DEFAULT_SECT
    elif house := HOUSE_FIGHTERS.get(name.lower().replace("-", "_")):
        code, own_sect = house.code, house.sect
    else:
        raise Refusal(
            "unknown_fighter",
            f"There is no such file or house fighter: {name}. A house fighter is a sect "
            f"({', '.join(SECTS)}) and a strength ({', '.join(STRENGTHS)}), as in badao_novice.",
        )
    return Entrant(name, (sect or own_sect).lower(), code)


async def check_both(pool: Pool, entrants: tuple[Entrant, Entrant]) -> None:
    """Refuses with the file and line of the first that does not load."""
    checks = (pool.check(each.code) for each in entrants)
    outcomes = await asyncio.gather(*checks, return_exceptions=True)
    for each, outcome in zip(entrants, outcomes, strict=True):
        if isinstance(outcome, Refusal) and not isinstance(outcome, Unavailable):
            line = outcome.problem.line
            raise Refusal(outcome.code, f"{each.place(line)}: {outcome}", line=line)
        if outcome:
            raise outcome
