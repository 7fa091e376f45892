"""npc-agent's own `WULIN_*` variables."""

from wulin_characters.settings import Count as Count
from wulin_characters.settings import ModelSettings


class Settings(ModelSettings, frozen=True, kw_only=True):
    player_daily_tokens: Count = 200_000
    world_daily_tokens: Count = 5_000_000
    letters_at_once: Count = 16
    public_url: str = "http://127.0.0.1:8080"
