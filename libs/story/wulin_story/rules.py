"""Every version of the story's rules. Each of a player's events names the one that decided it."""

from dataclasses import dataclass

from wulin_schemas.rules import Versions


@dataclass(frozen=True, kw_only=True)
class StoryRules:
    version: str
    max_rounds: int
    """Answers of the model to one letter."""
    max_exchanges: int
    """What a character remembers word for word, before it must condense them."""
    exchanges_kept_by_condensing: int
    friendship_limit: int


STORY_RULES = Versions(
    "story",
    StoryRules(
        version="1",
        max_rounds=4,
        max_exchanges=6,
        exchanges_kept_by_condensing=2,
        friendship_limit=100,
    ),
)
