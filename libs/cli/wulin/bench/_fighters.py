"""Fighters of many strengths and styles, made from a seed."""

import random
from typing import NamedTuple

from wulin_arena.sects import SECTS
from wulin_sandbox.house import HOUSE_FIGHTERS


class Program(NamedTuple):
    sect: str
    code: str


# Each wraps a house fighter. `chance` is how often the flaw shows.
_FLAWS = {
    "dozes": "if (Math.random() < chance) me.wait(); else sound(me, enemy, game);",
    "rushes": """if (Math.random() < 2 * chance && gap > 1) me.move("toward_enemy");
        else sound(me, enemy, game);""",
    "flees": """if (Math.random() < 2 * chance && gap < 3) me.move("away_from_enemy");
        else sound(me, enemy, game);""",
    "starts late": "if (game.frame < 300 * chance) me.wait(); else sound(me, enemy, game);",
}

_FLAWED = """{code}
const sound = onIdle, chance = {chance};
onIdle = function (me, enemy, game) {{
  const gap = chebyshev(me.character.position, enemy.character.position);
  {flaw}
}};
"""

# It beats some masters and never beats others, which is what misleads a ladder.
_KEEPS_ITS_DISTANCE = """function onIdle(me, enemy, game) {{
  const gap = chebyshev(me.character.position, enemy.character.position);
  const usable = Object.entries(me.skills)
    .filter(([, skill]) => skill.ready && skill.damage > 0 && gap <= skill.range)
    .sort(([, a], [, b]) => b.damage / (b.windup + 1) - a.damage / (a.windup + 1));
  if (gap < {distance} && Math.random() < {wariness}) me.move("away_from_enemy");
  else if (usable.length && Math.random() < 0.9) me.cast(usable[0][0]);
  else me.move(gap > {distance} ? "toward_enemy" : "away_from_enemy");
}}
"""


def field(seed: int) -> dict[str, Program]:
    """Four house fighters with a flaw each, and two that only keep their distance."""
    draw, programs = random.Random(seed), {}
    strengths = draw.sample(["adept", "master", "master", "elder"], 4)
    for (name, flaw), strength in zip(_FLAWS.items(), strengths, strict=True):
        house = HOUSE_FIGHTERS[f"{draw.choice(list(SECTS))}_{strength}"]
        code = _FLAWED.format(code=house.code, flaw=flaw, chance=draw.randint(5, 35) / 100)
        programs[f"{house.name} that {name}"] = Program(house.sect, code)
    for sect in ("tangmen", draw.choice(["chunyang", "badao", "shaolin"])):
        code = _KEEPS_ITS_DISTANCE.format(
            distance=draw.randint(2, 4), wariness=draw.randint(2, 8) / 10
        )
        programs[f"{sect} at a distance"] = Program(sect, code)
    return programs
