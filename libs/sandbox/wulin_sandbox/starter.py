"""What an author starts from: a fighter, the bot API's types, and its reference."""

import textwrap
from collections.abc import Iterable
from importlib.resources import files
from string import Template

from wulin_arena.actions import MOVES, QUEUE_LIMIT
from wulin_arena.field import MAX_FRAMES
from wulin_arena.maps import TERRAINS
from wulin_arena.rulebook import CURRENT
from wulin_arena.sects import DEFAULT_SECT
from wulin_arena.skills import STATUSES
from wulin_names import names
from wulin_sandbox import limits

TYPES_FILENAME = "wulin.d.ts"

BUDGETS = f"""\
| Budget | Limit |
|---|---|
| Source | {limits.SOURCE_BYTES >> 10} KiB |
| Steps | {limits.CALL_STEPS:,} in a call or in loading, and {limits.MATCH_STEPS:,} in a match |
| CPU time | {limits.CALL_CPU_S} s in a call, and {limits.MATCH_CPU_S} s in a match |
| Memory | {limits.MEMORY_BYTES >> 20} MiB |
| Stack | About 1,000 nested calls |
| Queue | {QUEUE_LIMIT} actions a call; the rest are dropped |
| Console | {limits.CONSOLE_LINES:,} lines or {limits.CONSOLE_CHARS:,} characters a match |
"""


def starter_code(sect: str = DEFAULT_SECT) -> str:
    """A short fighter that plays. Raises Refusal for a sect that does not exist."""
    skills, english = CURRENT.sect(sect).skills, names()
    notes = (f"{s.key} ({s.cost} qi): {english.text('skill', s.key)}" for s in skills)
    return _template("fighter.js").substitute(
        sect=sect,
        description=english.text("sect", sect),
        skill_notes="\n".join(
            textwrap.fill(note, 100, initial_indent="// ", subsequent_indent="//     ")
            for note in notes
        ),
        heavy_blow=max(skills, key=lambda skill: skill.damage).key,
        basic_strike=skills[0].key,
    )


def type_declarations() -> str:
    return _template(TYPES_FILENAME).substitute(
        sects=_union(CURRENT.sects),
        skills="\n".join(
            f"  | {_union(skill.key for skill in sect.skills)}" for sect in CURRENT.sects.values()
        ),
        statuses=_union(STATUSES),
        terrains=_union(terrain.key for terrain in TERRAINS),
        directions="\n".join(f'  | "{direction}"' for direction in MOVES),
        queue_limit=QUEUE_LIMIT,
        max_frames=MAX_FRAMES,
    )


def bot_api_reference() -> str:
    """Markdown with no headings, to go inside a guide."""
    return f"{_template('api.md').template}\n{BUDGETS}"


def _template(name: str) -> Template:
    return Template(files("wulin_sandbox").joinpath("kit", name).read_text(encoding="utf-8"))


def _union(keys: Iterable[str]) -> str:
    return " | ".join(f'"{key}"' for key in keys)
