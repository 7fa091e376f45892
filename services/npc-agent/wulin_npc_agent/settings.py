"""npc-agent's own `WULIN_*` variables."""

from wulin_characters.settings import Count as Count
from wulin_characters.settings import ModelSettings


class Settings(ModelSettings, frozen=True, kw_only=True):
    player_daily_tokens: Count = 200_000
    """For one player in a UTC day. Past it, their letters wait for the next day."""
    world_daily_tokens: Count = 5_000_000
    """For all players together. Letters that are under way may overshoot either cap."""
    letters_at_once: Count = 16
    """For each replica."""
    public_url: str = "http://127.0.0.1:8080"
    """The gateway's address as its users see it, for links."""
