"""The two small phrases of a world: conditions, and tools with their argument."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import cast

from wulin_schemas.tools import (
    ChangeFriendship,
    Duel,
    GiveItem,
    SetSwitch,
    TakeItem,
    Tool,
    ToolName,
)
from wulin_schemas.world import Condition, Permit, Term
from wulin_story.source.findings import Place
from wulin_story.source.nodes import read_integer
from wulin_story.tools import TOOLS

_TERM_FORMS = "SWITCH, has ITEM, STAGE or STAGE of CHARACTER, each with an optional 'not'"


@dataclass(frozen=True)
class Vocabulary:
    """The keys that a world declares, and whose file is being read."""

    stages: Collection[str]
    items: Collection[str]
    switches: Collection[str]
    characters: Collection[str]
    speaker: str | None = None


def split_when(text: str) -> tuple[str, str | None]:
    """Parts `give_item wine when friend` at its 'when'."""
    head, *rest = re.split(r"\bwhen\b", text.lower(), maxsplit=1)
    return head.strip(), rest[0] if rest else None


def read_condition(text: str | None, names: Vocabulary, place: Place) -> Condition:
    if text is None:
        return ()
    terms = (_read_term(part.split(), names, place) for part in re.split(r"\band\b", text.lower()))
    return tuple(term for term in terms if term)


def _read_term(words: list[str], names: Vocabulary, place: Place) -> Term | None:
    negated = words[:1] == ["not"]
    match words[negated:]:
        case ["has", item]:
            if place.knows("item", item, names.items):
                return Term(about="item", key=item, negated=negated)
        case [stage, "of", who]:
            known = place.knows("stage", stage, names.stages)
            if place.knows("character", who, names.characters) and known:
                return Term(about="stage", key=stage, character=who, negated=negated)
        case [stage] if stage in names.stages:
            if names.speaker:
                return Term(about="stage", key=stage, character=names.speaker, negated=negated)
            place.mistake(f"say whose: '{stage} of CHARACTER'")
        case [item] if item in names.items and item not in names.switches:
            place.mistake(f"'{item}' is an item: write 'has {item}'")
        case [switch]:
            if place.knows("switch or stage", switch, [*names.switches, *names.stages]):
                return Term(about="switch", key=switch, negated=negated)
        case _:
            phrase = " ".join(words)[:60]
            place.mistake(f"cannot read the condition '{phrase}': join with 'and' {_TERM_FORMS}")
    return None


def read_permit(text: str, names: Vocabulary, place: Place) -> Permit | None:
    head, when = split_when(text)
    condition = read_condition(when, names, place)
    tool, *arguments = head.split() or [""]
    if not place.knows("tool", tool, TOOLS):
        return None
    match tool, arguments:
        case "change_friendship" | "duel", []:
            return Permit(tool=cast(ToolName, tool), when=condition)
        case "change_friendship" | "duel", _:
            place.mistake(f"write '{tool}' or '{tool} when CONDITION'")
        case _ if read_call(head, names, place):
            return Permit(tool=cast(ToolName, tool), target=arguments[0], when=condition)
    return None


def read_call(text: str, names: Vocabulary, place: Place) -> Tool | None:
    match text.lower().split() or [""]:
        case ["change_friendship", change]:
            return ChangeFriendship(change=read_integer(change, -10, 10, place))
        case ["set_switch", key]:
            return SetSwitch(switch=key) if place.knows("switch", key, names.switches) else None
        case ["give_item", key]:
            return GiveItem(item=key) if place.knows("item", key, names.items) else None
        case ["take_item", key]:
            return TakeItem(item=key) if place.knows("item", key, names.items) else None
        case ["duel"]:
            return Duel()
        case [tool, *_] if place.knows("tool", tool, TOOLS):
            place.mistake(f"'{tool}' takes {'no' if tool == 'duel' else 'exactly one'} argument")
    return None
