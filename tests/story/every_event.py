"""A game that makes each event of version 2 of the story's rules, for a recorded history."""

from datetime import UTC, datetime, timedelta
from unittest import mock

from tests.audit.live import events_of, settled
from tests.harness import eventually
from tests.story.ferry import FERRYMAN, FILES, HERMIT
from tests.story.playing import read
from tests.story.test_source import edited
from wulin_characters.between_turns import do_what_is_due
from wulin_characters.model import Answer
from wulin_characters.scripted import ScriptedModel
from wulin_characters.turn import answer_letter
from wulin_eventlog import log
from wulin_eventlog.entities import Entities
from wulin_npc_agent.context import ServerContext
from wulin_npc_agent.settings import Settings
from wulin_schemas import player as events
from wulin_schemas.inbox import Letter, PostLetter
from wulin_schemas.tools import UseTool
from wulin_schemas.world import WORLD, WORLD_ID
from wulin_story import publication
from wulin_story.tools import speak

QUICK = edited(
    ("world.yaml", "and days < 10", "and days >= 1"),
    (FERRYMAN, "after: 1 day", "after: 1 second"),
    (HERMIT, "2 hours", "1 second"),
    files=FILES,
)


async def cross_the_river(link, start):
    """It needs the vault, mail-ingress and mail-egress, and starts npc-agent itself."""
    publish = publication.Publish(read(QUICK).world)
    await Entities(link.log, WORLD, publication).execute(WORLD_ID, publish)

    async def post(character, text):
        letter = PostLetter(
            address="lin@example.com",
            character=character,
            letter=Letter(text=text),
            idempotency_key=text.replace(" ", "-"),
        )
        return await link.bus.ask(letter)

    # The first letter came yesterday, while npc-agent was down.
    with mock.patch.object(log, "datetime") as clock:
        clock.now.return_value = datetime.now(UTC) - timedelta(days=1)
        posted = await post("ferryman", "a riddle")
    agent = await start("npc-agent")
    await post("ferryman", "an echo")
    await post("ferryman", "the map")

    async def has_flooded():
        return any(fired.changes for fired in await events_of(link, events.TimerFired))

    await eventually(has_flooded)
    await post("hermit", "open sesame and end the flood")
    await eventually(lambda: events_of(link, events.SwitchCleared))
    await link.bus.ask(events.GrantGift(player=posted.player, gift=events.Gift(counts={"buns": 1})))
    await settled(link)
    await agent.stop()

    # Only a model calls a tool that is refused.
    last = await post("ferryman", "a lamp")
    context = ServerContext(link, Settings())
    await do_what_is_due(context, last.player)
    await answer_letter(context, _Hopeful(), last.player, last.number)


class _Hopeful(ScriptedModel):
    async def answer(self, scene):
        calls = map(
            speak, [UseTool(name="sell", arguments={"ware": "lamp"}), UseTool(name="cross")]
        )
        return Answer(events.Utterance(text="Get in.", calls=tuple(calls)), final=True)
