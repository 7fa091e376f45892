"""The tables of docs/rules.md are the rule data. A failure prints the table as it should be."""

from pathlib import Path
from typing import get_args

import pytest

from wulin_arena.sects import SECTS
from wulin_names import names
from wulin_schemas.combat import Ending

PAGE = Path(__file__).parents[2] / "docs" / "rules.md"


def table(heads, rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def nouns(kind, head, keys=None):
    entries = names().table[kind]
    return table([head, "Meaning"], [(f"`{key}`", entries[key].text) for key in keys or entries])


def skills(sect):
    rows = [
        (
            f"`{skill.key}`",
            *(skill.aim, skill.cost, skill.cooldown, skill.range, skill.windup, skill.recovery),
            names().text("skill", skill.key),
        )
        for skill in sect.skills
    ]
    heads = ["Skill", "Aim", "Qi", "Cooldown", "Range", "Wind-up", "Recovery", "Effect"]
    return f"### `{sect.key}`\n\n{names().text('sect', sect.key)}\n\n{table(heads, rows)}"


TABLES = {
    "skills": "\n\n".join(map(skills, SECTS.values())),
    "statuses": "### Statuses\n\n" + nouns("status", "Status"),
    "terrain": nouns("terrain", "Terrain"),
    "maps": nouns("map", "Map"),
    "endings": nouns("reason", "Reason", get_args(Ending)),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_page_has_the_current_table(name):
    assert TABLES[name] in PAGE.read_text(encoding="utf-8"), TABLES[name]
