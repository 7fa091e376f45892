"""The phrases of a character's file that name a tool: a permit, and a scripted call."""

import re
import unicodedata
from typing import Any, get_args

from wulin_schemas.tools import AnyTool, Arguments, Tool, UseTool
from wulin_schemas.world import Permit
from wulin_story.source.conditions import read_condition as read_condition
from wulin_story.source.effects import COUNT_VERBS
from wulin_story.source.findings import Place
from wulin_story.source.nodes import read_integer
from wulin_story.source.vocabulary import Vocabulary as Vocabulary
from wulin_story.tools import TOOLS, target_field


def split_when(text: str) -> tuple[str, str | None]:
    """Parts `give_item wine when friend` at its 'when'."""
    head, *rest = re.split(r"\bwhen\b", text.lower(), maxsplit=1)
    return head.strip(), rest[0] if rest else None


def read_permit(text: str, names: Vocabulary, place: Place) -> Permit | None:
    head, when = split_when(unicodedata.normalize("NFKC", text))
    condition = read_condition(when, names, place)
    tool, *arguments = head.split() or [""]
    if not _is_tool(tool, names, place):
        return None
    if tool not in TOOLS or not target_field(TOOLS[tool]):
        if not arguments:
            return Permit(tool=tool, when=condition)
        place.mistake(f"write '{tool}' or '{tool} when CONDITION'")
    elif read_call(head, names, place):
        return Permit(tool=tool, target=arguments[0], when=condition)
    return None


def read_call(text: str, names: Vocabulary, place: Place) -> AnyTool | None:
    tool, *values = unicodedata.normalize("NFKC", text).lower().split() or [""]
    if tool in TOOLS and len(values) == len(TOOLS[tool].__struct_fields__):
        return _read_built_in(TOOLS[tool], values, names, place)
    if tool in names.tools:
        return _read_use(tool, values, names, place)
    if _is_tool(tool, names, place):
        count = "exactly one" if TOOLS[tool].__struct_fields__ else "no"
        place.mistake(f"'{tool}' takes {count} argument")
    return None


def _read_built_in(
    tool: type[Tool], values: list[str], names: Vocabulary, place: Place
) -> Tool | None:
    """Its one field, if it has any, is an item, a switch, or a number with bounds."""
    keys = {"item": names.items, "switch": names.switches}
    arguments: dict[str, Any] = {}
    for field, value in zip(tool.__struct_fields__, values, strict=True):
        if field not in keys:
            _, bounds = get_args(tool.__annotations__[field])
            arguments[field] = read_integer(value, bounds.ge, bounds.le, place)
        elif place.knows(field, value, keys[field]):
            arguments[field] = value
        else:
            return None
    return tool(**arguments)


def _read_use(tool: str, values: list[str], names: Vocabulary, place: Place) -> UseTool | None:
    expected = names.tools[tool].arguments
    if len(values) != len(expected):
        form = " ".join([tool, *(argument.name.upper() for argument in expected)])
        place.mistake(f"write it as '{form}'")
        return None
    arguments: Arguments = {}
    for argument, value in zip(expected, values, strict=True):
        if argument.options:
            place.knows(argument.name, value, argument.options)
            arguments[argument.name] = value
        else:
            arguments[argument.name] = read_integer(value, argument.low, argument.high, place)
    return UseTool(name=tool, arguments=arguments)


def _is_tool(tool: str, names: Vocabulary, place: Place) -> bool:
    if tool in COUNT_VERBS:
        place.mistake(
            f"put '{tool}' in the 'does' of a tool in world.yaml, and name that tool here"
        )
        return False
    return place.knows("tool", tool, [*TOOLS, *names.tools])
