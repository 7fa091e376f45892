import secrets

import pytest

from tests.harness import eventually
from tests.mail.mail_tools import PLAYER as ADDRESS
from tests.story.provider import running_provider
from wulin_eventlog.reading import read
from wulin_runtime.vault import Vault
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import Letter, PostLetter
from wulin_schemas.player import PLAYER, GetPlayer, ReplyWritten
from wulin_schemas.world import WORLD
from wulin_story import player as player_rules
from wulin_story.audit import Editions, review


class StoryClient:
    """Writes to characters through mail-ingress, and reads what npc-agent puts in the log."""

    def __init__(self, link):
        self.link = link
        self.vault = Vault(link.bus)

    async def post(self, character, text, address=ADDRESS, script=None):
        return await self.link.bus.ask(
            PostLetter(
                address=address,
                character=character,
                letter=Letter(text=text),
                idempotency_key=secrets.token_hex(8),
                script=script,
            )
        )

    async def write(self, character, text, address=ADDRESS, **options):
        """The first reply to this letter."""
        posted = await self.post(character, text, address, **options)

        async def answers():
            written = await self.events(ReplyWritten, address)
            return [reply for reply in written if reply.answers == posted.number]

        return await self.vault.decrypt((await eventually(answers))[0].content, Reply)

    async def player(self, address=ADDRESS):
        return (await self.vault.find(address)).player

    async def progress(self, address=ADDRESS):
        return (await self.link.bus.ask(GetPlayer(player=await self.player(address)))).progress

    async def events(self, kind, address=ADDRESS):
        records = self.link.log.history(PLAYER.subject(await self.player(address)))
        return [e async for record in records for e in PLAYER.events(record) if isinstance(e, kind)]

    async def replies(self, count, address=ADDRESS):
        async def enough():
            written = await self.events(ReplyWritten, address)
            return written if len(written) >= count else None

        return [await self.vault.decrypt(e.content, Reply) for e in await eventually(enough)]

    async def records(self):
        return [record async for batch in read(self.link.log) for record in batch]

    async def review(self):
        editions, states = Editions(), {}
        for record in await self.records():
            if WORLD.holds(record):
                assert editions.add(record) is None
            elif PLAYER.holds(record):
                state = states.get(record.subject) or player_rules.initial()
                states[record.subject], fault = review(record, state, editions)
                assert fault is None


@pytest.fixture
async def story_client(link, start):
    """The vault and mail-ingress. Whatever a test does here must then pass an auditor's review."""
    await start("vault")
    await start("mail-ingress", wait=False, rate_limits=False)
    story_client = StoryClient(link)
    yield story_client
    await story_client.review()


@pytest.fixture
async def provider():
    async with running_provider() as provider:
        yield provider
