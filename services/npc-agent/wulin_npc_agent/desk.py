"""What every use case works with: players, their letters, and the means to write back."""

import asyncio
from datetime import UTC, datetime

from msgspec.structs import replace

from wulin_eventlog.entities import Entities
from wulin_mail.settings import MailSettings
from wulin_npc_agent.settings import Settings
from wulin_npc_agent.worlds import Worlds
from wulin_runtime.link import Link
from wulin_runtime.settings import read_settings
from wulin_runtime.vault import Vault
from wulin_schemas.inbox import INBOX, LetterReceived
from wulin_schemas.player import PLAYER, Exchange, LetterOpened, Occasion
from wulin_schemas.world import World
from wulin_story import player as player_rules
from wulin_story import replies
from wulin_story.commands import WriteReply
from wulin_story.persona import excerpt
from wulin_story.state import Player


class Desk:
    def __init__(self, link: Link, settings: Settings) -> None:
        self.log = link.log
        self.bus = link.bus
        self.private = link.private
        self.settings = settings
        self.vault = Vault(link.bus)
        self.worlds = Worlds(link.log, link.private)
        self.players = Entities(link.log, PLAYER, player_rules)
        self._domain = read_settings(MailSettings, link.environment).domain

    async def received(self, opened: LetterOpened) -> LetterReceived:
        record = await self.log.at(opened.inbox_sequence)
        events = INBOX.events(record) if record else []
        for event in events:
            if isinstance(event, LetterReceived) and event.number == opened.letter:
                return event
        raise LookupError(f"record {opened.inbox_sequence} has no letter {opened.letter}")

    async def reply(
        self,
        state: Player,
        world: World,
        received: LetterReceived,
        occasion: Occasion,
        text: str,
        *,
        remembered_as: str | None = None,
    ) -> WriteReply:
        """A letter back, encrypted. The character remembers it as the answer to `remembered_as`."""
        player = received.content.player
        tells_ending = (
            bool(state.progress.ending) and not state.ending_told and occasion != "waiting"
        )
        reply = replies.compose(
            text,
            received.character,
            world,
            state.progress,
            ending=tells_ending,
            scripted=self.settings.model is None,
        )
        reply = replace(
            reply,
            text=replies.with_domain(reply.text, world, self._domain),
            status=replies.with_domain(reply.status, world, self._domain),
        )
        sealing = [self.vault.encrypt(player, reply)]
        if remembered_as:
            exchange = Exchange(letter=excerpt(remembered_as), reply=excerpt(text))
            sealing.append(self.vault.encrypt(player, exchange))
        content, *memory = await asyncio.gather(*sealing)
        return WriteReply(
            answers=received.number,
            occasion=occasion,
            content=content,
            thread=received.thread,
            exchange=memory[0] if memory else None,
            tells_ending=tells_ending,
        )


def seconds_since(time: datetime) -> float:
    return max(0.0, (datetime.now(UTC) - time).total_seconds())
