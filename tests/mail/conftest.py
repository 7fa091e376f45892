import asyncio

import pytest

from tests.mail import mail_tools
from wulin_eventlog.causes import Cause
from wulin_runtime.vault import Vault
from wulin_schemas.delivery import DELIVERY, Reply
from wulin_schemas.inbox import INBOX, NOBODY, Addressee, Letter, LetterReceived
from wulin_schemas.player import PLAYER, ReplyWritten
from wulin_schemas.world import WORLD, WORLD_ID, Caps, World, WorldPublished

CAST = (Addressee(key="jack", name="Jack", about="Innkeeper"), Addressee(key="mei", name="梅"))


class StandInNpcAgent:
    """Plays npc-agent's part in the log, so that a test decides what is answered and when."""

    def __init__(self, link):
        self.log = link.log
        self.vault = Vault(link.bus)

    async def open(self):
        parts = {"stages": {}, "items": {}, "switches": {}, "characters": {}}
        caps = Caps(friendship=1, effects=1)
        world = World(title="", premise="", per_letter=caps, quests=(), endings=(), **parts)
        await self._append(WORLD, WORLD_ID, WorldPublished(edition=1, cast=CAST, world=world))

    async def player(self, address=mail_tools.PLAYER):
        return (await self.vault.find(address)).player

    async def events(self, kind, entity="*"):
        records = self.log.history(kind.subject(entity))
        return [event async for record in records for event in kind.events(record)]

    async def letters(self, address=mail_tools.PLAYER):
        known = await self.vault.find(address)
        events = await self.events(INBOX, known.player) if known else []
        return [event for event in events if isinstance(event, LetterReceived)]

    async def texts(self, address=mail_tools.PLAYER):
        letters = await self.letters(address)
        return [(await self.vault.decrypt(event.content, Letter)).text for event in letters]

    async def drops(self):
        return [event.reason for event in await self.events(INBOX, NOBODY)]

    async def deliveries(self):
        return await self.events(DELIVERY)

    async def answer(self, text, address=mail_tools.PLAYER):
        """Answers the player's latest letter."""
        player, letter = await self.player(address), (await self.letters(address))[-1]
        reply = Reply(sender_name="Jack", text=text, status="Friendship: 3")
        event = ReplyWritten(
            number=len(await self.events(PLAYER, player)) + 1,
            answers=letter.number,
            character=letter.character,
            content=await self.vault.encrypt(player, reply),
            thread=letter.thread,
        )
        await self._append(PLAYER, player, event)

    async def _append(self, kind, entity, event):
        last = await self.log.last(kind.subject(entity))
        after = last.sequence if last else 0
        await self.log.append(kind, entity, [event], after=after, cause=Cause.fresh())


@pytest.fixture
async def npc_agent(link, start):
    npc_agent = StandInNpcAgent(link)
    await npc_agent.open()
    npc_agent.vault_service = await start("vault")
    return npc_agent


@pytest.fixture
def send(environment):
    return lambda *args, **options: mail_tools.send(
        environment["WULIN_SMTP_PORT"], *args, **options
    )


@pytest.fixture
async def names():
    loop = asyncio.get_running_loop()
    transport, server = await loop.create_datagram_endpoint(mail_tools.NameServer, ("127.0.0.1", 0))
    yield server
    transport.close()
