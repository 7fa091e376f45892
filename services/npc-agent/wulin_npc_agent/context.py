"""The story context of a server: its ports are the log and the vault."""

from datetime import UTC, datetime

from wulin_characters import context
from wulin_eventlog.entities import Entities
from wulin_eventlog.log import Log
from wulin_letters import inbox
from wulin_mail.settings import MailSettings
from wulin_npc_agent.cache import BucketCache
from wulin_npc_agent.settings import Settings
from wulin_npc_agent.worlds import Worlds
from wulin_runtime.link import Link
from wulin_runtime.settings import read_settings
from wulin_runtime.vault import Vault
from wulin_schemas.inbox import INBOX
from wulin_schemas.player import PLAYER, PlayerEvent
from wulin_story import player as player_rules
from wulin_story.commands import Command
from wulin_story.state import Player


class ServerContext(context.StoryContext):
    log: Log
    players: Entities[Player, Command, PlayerEvent]
    vault: Vault
    worlds: Worlds

    def __init__(self, link: Link, settings: Settings, *, recalls: bool = True) -> None:
        super().__init__(
            log=link.log,
            players=Entities(link.log, PLAYER, player_rules),
            vault=Vault(link.bus),
            worlds=Worlds(link.log, link.private),
            domain=read_settings(MailSettings, link.environment).domain,
            scripted=settings.model is None,
            memory_cache=BucketCache(link.log) if recalls else None,
        )
        self.bus = link.bus
        self.private = link.private
        self.settings = settings
        self._inboxes = Entities(link.log, INBOX, inbox)

    async def is_stopped(self, player: str) -> bool:
        wishes = await self._inboxes.load(player)
        return wishes.stopped or wishes.erased


def seconds_since(time: datetime) -> float:
    return max(0.0, (datetime.now(UTC) - time).total_seconds())
