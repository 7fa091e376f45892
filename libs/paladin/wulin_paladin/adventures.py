"""Our own adventures, by name.

A playthrough names its game's files by their hash, so what `build` gives must never change. A
changed adventure needs a new name.
"""

from typing import Literal, get_args

from wulin_paladin.demo import milestones, pack
from wulin_paladin.demo.content import Encoding, files
from wulin_paladin.demo.lamp.generator import generate
from wulin_schemas.problems import Refusal

Name = Literal["jade", "lamp"]
NAMES: tuple[str, ...] = get_args(Name)
WITH_VARIATIONS = ("lamp",)
MAX_VARIATION = 2**31 - 1


def build(name: str, variation: int = 0, encoding: Encoding = "big5") -> dict[str, bytes]:
    """File name to content."""
    if name not in NAMES:
        detail = f"There is no adventure {name!r}; there are {' and '.join(NAMES)}."
        raise Refusal("unknown_adventure", detail, 404)
    last = MAX_VARIATION if name in WITH_VARIATIONS else 0
    if not 0 <= variation <= last:
        detail = f"{name} has " + (f"the variations 0 to {last}." if last else "no variations.")
        raise Refusal("unknown_adventure", detail, 404)
    if name == "jade":
        return pack.build(encoding) | milestones.of_jade()
    lamp = generate(variation)
    return files(lamp.content, encoding) | milestones.of_lamp(lamp, variation)
