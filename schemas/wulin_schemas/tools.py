"""What a character can do to the game. A model reads these docstrings and bounds."""

from typing import Annotated, Literal

import msgspec

ToolName = Literal[
    "change_friendship", "set_switch", "clear_switch", "give_item", "take_item", "duel"
]
"""The built-in ones. A world may add its own."""

Arguments = dict[str, int | str]
"""Numbers within the designer's bounds, and keys from the designer's list. Never free text."""

RefusalReason = Literal[
    "unknown_tool",
    "malformed_arguments",
    "out_of_range",
    "unknown_target",
    "too_many_calls",
    "not_allowed",
    "condition_unmet",
    "letter_cap",
    "already_set",
    "already_held",
    "not_held",
    "duel_under_way",
    "not_set",
    "not_enough",
]


class ToolCall(msgspec.Struct, frozen=True, kw_only=True, tag_field="tool"):
    """The base of a character's commands."""


class ChangeFriendship(ToolCall, frozen=True, kw_only=True, tag="change_friendship"):
    """Like the player more (above 0) or less (below 0) because of this letter."""

    change: Annotated[int, msgspec.Meta(ge=-10, le=10)]


class SetSwitch(ToolCall, frozen=True, kw_only=True, tag="set_switch"):
    """Record that something has now happened in the story."""

    switch: str


class ClearSwitch(ToolCall, frozen=True, kw_only=True, tag="clear_switch"):
    """Record that something in the story is no longer so."""

    switch: str


class GiveItem(ToolCall, frozen=True, kw_only=True, tag="give_item"):
    """Hand an item to the player."""

    item: str


class TakeItem(ToolCall, frozen=True, kw_only=True, tag="take_item"):
    """Accept an item that the player holds and offers."""

    item: str


class Duel(ToolCall, frozen=True, kw_only=True, tag="duel"):
    """Fight the player in the arena. The outcome comes later: do not describe it."""


class UseTool(ToolCall, frozen=True, kw_only=True, tag="use_tool"):
    """A call of one of the world's own tools."""

    name: str
    arguments: Arguments = {}


class UnreadableCall(ToolCall, frozen=True, kw_only=True, tag="unreadable"):
    """A call that is no command. Its words may be personal, so only the reason is plain."""

    meant: str | None
    reason: RefusalReason


Tool = ChangeFriendship | SetSwitch | ClearSwitch | GiveItem | TakeItem | Duel
AnyTool = Tool | UseTool
Call = AnyTool | UnreadableCall
