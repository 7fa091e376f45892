"""Every version of the story's rules. Each of a player's events names the one that decided it."""

from dataclasses import dataclass, replace
from typing import get_args

from wulin_schemas.rules import Versions
from wulin_schemas.tools import Tool

_FIRST_TOOLS = {"change_friendship", "set_switch", "give_item", "take_item", "duel"}
LATER_TOOLS = {tool.__struct_config__.tag for tool in get_args(Tool)} - _FIRST_TOOLS
"""The built-in tools that version 1 lacks."""


@dataclass(frozen=True, kw_only=True)
class StoryRules:
    version: str
    max_rounds: int
    """Answers of the model to one letter."""
    max_exchanges: int
    """What a character remembers word for word, before it must condense them."""
    exchanges_kept_by_condensing: int
    friendship_limit: int
    max_delayed: int | None = None
    """Letters of one player that wait for slow characters. None: these rules have no time."""

    @property
    def extended(self) -> bool:
        """Whether a world may have `or`, counts, checked words, its own tools and timers."""
        return self.max_delayed is not None


_FIRST = StoryRules(
    version="1",
    max_rounds=4,
    max_exchanges=6,
    exchanges_kept_by_condensing=2,
    friendship_limit=100,
)
STORY_RULES = Versions("story", _FIRST, replace(_FIRST, version="2", max_delayed=20))


def rules_for(*, extended: bool) -> StoryRules:
    """A world that needs no more stays on version 1, whose records every release can read."""
    return STORY_RULES.current if extended else _FIRST
