"""The parts of the manual that come from the code. `make docs` writes them.

A page marks each with `<!-- generated:NAME -->` and `<!-- end -->`, where NAME is in PARTS.
"""

import re
from pathlib import Path
from typing import get_args

from tests.manual.limits import AREAS, fill
from wulin_arena.review.incidents import FINDINGS
from wulin_arena.sects import SECTS
from wulin_names import names
from wulin_paladin.commands import FORMS
from wulin_sandbox.starter import bot_api_reference
from wulin_schemas.combat import Ending

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MARKED = re.compile(r"<!-- generated:(\w+) -->\n.*?<!-- end -->", re.DOTALL)


def table(heads, rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def nouns(kind, head, keys=None):
    entries = names().table[kind]
    return table([head, "Meaning"], [(f"`{key}`", entries[key].text) for key in keys or entries])


def skills():
    for sect in SECTS.values():
        rows = [
            (
                f"`{skill.key}`",
                *(skill.aim, skill.cost, skill.cooldown, skill.range, skill.windup, skill.recovery),
                names().text("skill", skill.key),
            )
            for skill in sect.skills
        ]
        yield f"### `{sect.key}`"
        yield names().text("sect", sect.key)
        yield table(
            ["Skill", "Aim", "Qi", "Cooldown", "Range", "Wind-up", "Recovery", "Effect"], rows
        )


def limits():
    for area, rows in AREAS.items():
        yield f"## {area}"
        yield table(
            ["Input", "Limit", "Past it"],
            [(row["input"], fill(row["limit"]), row["past"]) for row in rows],
        )


PARTS = {
    "bot_api": lambda: [bot_api_reference().rstrip()],
    "skills": skills,
    "field": lambda: [nouns("status", "Status"), nouns("terrain", "Terrain"), nouns("map", "Map")],
    "endings": lambda: [nouns("reason", "Reason", get_args(Ending))],
    "findings": lambda: [", ".join(f"`{key}`" for key in FINDINGS) + "."],
    "paladin_commands": lambda: ["\n".join(f"- `{form.usage}`: {form.meaning}" for form in FORMS)],
    "limits": limits,
}


def up_to_date(page):
    def written(found):
        part = "\n\n".join(PARTS[found[1]]())
        return f"<!-- generated:{found[1]} -->\n\n{part}\n\n<!-- end -->"

    return MARKED.sub(written, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(up_to_date(page), encoding="utf-8")
