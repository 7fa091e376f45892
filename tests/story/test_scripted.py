"""npc-agent with no model: editions of the world, duels, and erasure."""

import pytest

from tests.story.test_source import FILES, JACK, edited
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.inbox import ErasePlayer
from wulin_schemas.match import MATCH, MatchScheduled
from wulin_schemas.player import DuelSettled, Gift, GrantGift, LetterOpened
from wulin_schemas.problems import Refusal
from wulin_schemas.world import PublishWorld


async def test_every_replica_uses_a_new_edition_and_players_keep_progress(
    story_client, start, link
):
    first = await start("npc-agent")
    await start("npc-agent")
    await story_client.write("jack", "Hello")
    files = edited((JACK, "the dumplings are catching", "the noodles are boiling"))

    published = [await link.bus.ask(PublishWorld(files=files)) for _ in range(2)]
    assert [(p.edition, p.changed) for p in published] == [(2, True), (2, False)]
    await first.stop()
    await start("npc-agent")
    for _ in range(4):
        assert "the noodles are boiling" in (await story_client.write("jack", "Hello")).text
    assert [opened.edition for opened in await story_client.events(LetterOpened)] == [1, 2, 2, 2, 2]
    assert (await story_client.progress()).switches == ("heard_of_bell",)


async def test_a_world_with_a_mistake_is_not_published(start, link):
    await start("npc-agent")
    with pytest.raises(Refusal, match=r"characters/jack\.md:3: unknown field 'abuot'"):
        await link.bus.ask(PublishWorld(files=edited((JACK, "about:", "abuot:"))))
    assert (await link.bus.ask(PublishWorld(files=FILES))).edition == 1


async def test_a_players_own_script_fights_the_duel(story_client, start, link):
    await start("npc-agent")
    await start("arena-sim")
    await story_client.write("yan", "Hello")
    gift = Gift(switches=("tassel_returned",))
    await link.bus.ask(GrantGift(player=await story_client.player(), gift=gift))

    async def challenge(script, replies):
        await story_client.post("yan", "A duel!", script=script)
        return (await story_client.replies(replies))[-1].text

    broken = await challenge("function onIdle(me) {\n  me.wait(;\n}", 3)
    assert "could not be fought" in broken
    assert "line 2" in broken
    # Mail ends an attachment's lines with CRLF.
    idle = "// sect: shaolin\r\nfunction onIdle(me) { me.wait(); } // my secret style\r\n"
    assert (await challenge(idle, 5)).startswith("The gate stays shut.")
    assert "beat_yan" not in (await story_client.progress()).switches
    assert (await challenge(HOUSE_FIGHTERS["chunyang_master"].code, 7)).startswith("I yield.")

    outcomes = [settled.outcome for settled in await story_client.events(DuelSettled)]
    assert outcomes == ["called_off", "lost", "won"]
    records = await story_client.records()
    matches = [e for r in records if MATCH.holds(r) for e in MATCH.events(r)]
    duels = [e for e in matches if isinstance(e, MatchScheduled) and e.purpose == "duel"]
    assert [(e.setup.sect_a, e.setup.sect_b) for e in duels] == [
        ("shaolin", "badao"),
        ("chunyang", "badao"),
    ]
    assert not any(b"secret style" in record.raw for record in records)


async def test_an_erased_players_waiting_letter_is_dropped_and_parks_nothing(
    story_client, start, link
):
    agent = await start("npc-agent")
    await start("mail-egress")
    await story_client.write("jack", "Hello")
    await agent.stop()
    posted = await story_client.post("jack", "Hello again")
    await link.bus.ask(ErasePlayer(player=posted.player))

    await start("npc-agent", letters_at_once=1)
    assert (await story_client.write("jack", "Hello")).text.startswith("Welcome")
    assert await story_client.player() != posted.player
    assert await link.parking.parked() == []
