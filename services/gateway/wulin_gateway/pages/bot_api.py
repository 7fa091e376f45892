"""What the editor completes, read from the bot API's TypeScript declarations."""

import re
from functools import cache

import msgspec

from wulin_arena.rulebook import CURRENT
from wulin_sandbox.starter import type_declarations

_DOC = r"(?:/\*\* (?P<doc>[^\n]*) \*/\s+)?"
_SIGNATURE = r"(?P<name>\w+)\??(?P<parameters>\([^)]*\))?: (?P<type>[^\n]+);"
_MEMBER = re.compile(rf"{_DOC}(?:readonly )?{_SIGNATURE}")
_GLOBAL = re.compile(rf"{_DOC}declare \w+ {_SIGNATURE}")
_ALIAS = re.compile(r"^type (\w+) =([^;]+);", re.MULTILINE)
_INTERFACE = re.compile(r"^interface (\w+)(?: extends (\w+))? \{(.*?)^\}", re.MULTILINE | re.DOTALL)


class Shape(msgspec.Struct, omit_defaults=True):
    """What can follow a value. `type` says which of the `BotApi.interfaces` it is."""

    type: str | None = None
    members: "dict[str, Member]" = {}
    item: "Shape | None" = None
    strings: list[str] = []


class Member(msgspec.Struct, omit_defaults=True):
    signature: str
    value: Shape
    doc: str | None = None
    argument: Shape | None = None
    """A function's first. None for what is not a function."""


class BotApi(msgspec.Struct):
    globals: dict[str, Member]
    interfaces: dict[str, dict[str, Member]]


@cache
def bot_api(sect: str) -> BotApi:
    """For a fighter of `sect`: `me` has only that sect's skills."""
    source = type_declarations()
    unions = {name: _strings(union) for name, union in _ALIAS.findall(source)}
    own = unions | {"SkillId": [skill.key for skill in CURRENT.sect(sect).skills]}
    declared: dict[str, tuple[str, str]] = {
        name: (base, body) for name, base, body in _INTERFACE.findall(source)
    }

    def whole_body(name: str) -> str:
        base, body = declared[name]
        return whole_body(base) + body if base else body

    return BotApi(
        globals=_members(_GLOBAL, source, unions),
        interfaces={
            name: _members(_MEMBER, whole_body(name), own if name == "Me" else unions)
            for name in declared
        },
    )


def _members(
    pattern: re.Pattern[str], source: str, unions: dict[str, list[str]]
) -> dict[str, Member]:
    members = {}
    for found in pattern.finditer(source):
        parameters, kind = found["parameters"], found["type"]
        first = parameters and parameters[1:-1].split(",")[0].partition(": ")[2]
        members[found["name"]] = Member(
            signature=parameters or kind,
            value=_shape(kind, unions),
            doc=found["doc"],
            argument=_shape(first, unions) if parameters else None,
        )
    return members


def _shape(kind: str, unions: dict[str, list[str]]) -> Shape:
    kind = kind.removeprefix("readonly ").removesuffix(" | null")
    if kind.endswith("[]"):
        return Shape(item=_shape(kind.removesuffix("[]"), unions))
    if wrapped := re.fullmatch(r"\((.+)\)|(?:Readonly|Partial)<(.+)>", kind):
        return _shape(wrapped[1] or wrapped[2], unions)
    if record := re.fullmatch(r"Record<(\w+), (\w+)>", kind):
        member = Member(signature=record[2], value=_shape(record[2], unions))
        return Shape(members=dict.fromkeys(unions[record[1]], member), item=member.value)
    if extended := re.fullmatch(r"(\w+) & \{ (.+) \}", kind):
        return Shape(type=extended[1], members=_members(_MEMBER, f"{extended[2]};", unions))
    strings = unions.get(kind) or _strings(kind)
    return Shape(strings=strings) if strings else Shape(type=kind)


def _strings(union: str) -> list[str]:
    return re.findall(r'"(\w+)"', union)
