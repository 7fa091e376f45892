"""Timers on NATS. npc-agent's clock is put forward, by less than an auditor forgives."""

import subprocess
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from tests.audit.live import settled, unless_unavailable
from tests.harness import WULIN, clean_environment, eventually
from tests.mail.mail_tools import PLAYER as ADDRESS
from tests.mail.mail_tools import reply_to, send, text_of
from wulin_characters.model import Answer
from wulin_characters.scripted import ScriptedModel
from wulin_gateway.usecases.post_office import PostOffice
from wulin_npc_agent.context import ServerContext
from wulin_npc_agent.main import wire_with
from wulin_npc_agent.settings import Settings
from wulin_schemas.inbox import ErasePlayer, ResumeMailTo, StopMailTo
from wulin_schemas.player import (
    PLAYER,
    GetPlayer,
    LetterHeld,
    ReplyWritten,
    TimerFired,
    Utterance,
)
from wulin_schemas.world import PublishWorld

FILES = {
    "world.yaml": """title: The Inn
premise: An inn, where things take time.
counts: {coins: {name: coins}}
words: {work: {accepts: [work, 仕事]}}
""",
    "characters/host.md": """---
name: The Host
---
You keep the inn.

## Says
- key: hello

Good day.

## Writes wages when said work
- after: 50 seconds
- does: add 3 coins

Here is your pay.

## Nudges when not said work
- after: 50 seconds

Still there?
""",
    "characters/monk.md": "---\nname: The Monk\nanswers_after: 50 seconds\n---\nYou pray.\n",
    "languages/ja.yaml": """counts: {coins: {name: 銅貨}}
characters: {host: {writes: {wages: {text: 給金です。}}}}
""",
}


@pytest.fixture
def let_time_pass(monkeypatch):
    return partial(
        monkeypatch.setattr,
        ServerContext,
        "now",
        lambda _: datetime.now(UTC) + timedelta(seconds=55),
    )


async def timers_are(story_client, address, *names):
    async def they_are():
        view = await story_client.link.bus.ask(GetPlayer(player=await story_client.player(address)))
        return list(view.timers) == list(names)

    await eventually(they_are)


async def occasions(story_client, address):
    return [reply.occasion for reply in await story_client.events(ReplyWritten, address)]


async def test_timers_outlive_a_kill_and_fire_once_with_two_replicas(
    story_client, start, link, relay, environment, tmp_path, let_time_pass
):
    own = {"WULIN_DATA_DIR": str(tmp_path / "killed")}
    env = clean_environment() | environment | own
    await start("mail-egress", relay_url=relay.url, relay_letters_per_s=1000)
    workers = [f"worker{number}@example.com" for number in range(4)]
    with subprocess.Popen([*WULIN, "serve", "npc-agent"], env=env) as agent:
        try:
            await eventually(lambda: unless_unavailable(link.bus.ask(PublishWorld(files=FILES))))
            for address in workers:
                await story_client.post("host", "仕事をください。", address)
            await story_client.post("monk", "Hello", "patient@example.com")
            await story_client.post("host", "Hello", "quiet@example.com")
            await timers_are(story_client, "patient@example.com", "letter 1")
            await timers_are(story_client, "quiet@example.com", "host/nudges")
            for address in workers:
                await timers_are(story_client, address, "host/wages")
            await settled(link)
        finally:
            agent.kill()

    for _ in range(2):
        await start("npc-agent")
    let_time_pass()
    for address in workers:
        pay = text_of((await relay.wait_for(2, address))[1])
        assert pay.startswith("給金です。") and "銅貨：3" in pay
    await relay.wait_for(1, "patient@example.com")
    nudge = (await relay.wait_for(2, "quiet@example.com"))[1]
    assert (text_of(nudge)[:12], nudge["In-Reply-To"]) == ("Still there?", None)
    assert nudge["Subject"] == "A letter from The Host"

    await send(environment["WULIN_SMTP_PORT"], reply_to(nudge, "Yes."))
    await relay.wait_for(3, "quiet@example.com")
    await settled(link)
    assert await occasions(story_client, "quiet@example.com") == ["answer", "nudge", "answer"]
    assert await occasions(story_client, "patient@example.com") == ["answer"]
    for address in workers:
        assert await occasions(story_client, address) == ["answer", "first"]
    assert len(relay.messages) == 2 * len(workers) + 4


async def test_no_timer_writes_to_a_player_who_has_stopped_or_is_erased(
    story_client, start, link, let_time_pass
):
    await start("mail-egress")
    agent = await start("npc-agent")
    await link.bus.ask(PublishWorld(files=FILES))
    addresses = stopped, erased, playing = [f"{name}@example.com" for name in "abc"]
    for address in addresses:
        await story_client.post("host", "Any work?", address)
        await timers_are(story_client, address, "host/wages")
    await story_client.post("monk", "Hello", erased)
    await timers_are(story_client, erased, "host/wages", "letter 2")

    # With nobody there to react, the timers are overdue when npc-agent learns of this.
    await agent.stop()
    gone = await story_client.player(erased)
    last = await link.log.last(PLAYER.subject(gone))
    await link.bus.ask(ErasePlayer(player=gone))
    player = await story_client.player(stopped)
    await link.bus.ask(StopMailTo(player=player, reason="asked", idempotency_key="1"))
    let_time_pass()
    restarted = await start("npc-agent")

    await story_client.replies(2, playing)
    [exchange] = await PostOffice(restarted).exchanges(playing)
    assert [reply.answers for reply in exchange.replies] == [1, 0]
    await timers_are(story_client, stopped)
    await settled(link)
    assert await occasions(story_client, stopped) == ["answer"]
    assert (await link.log.last(PLAYER.subject(gone))).sequence == last.sequence
    assert await link.parking.parked() == []
    await link.bus.ask(ResumeMailTo(address=stopped))
    await timers_are(story_client, stopped, "host/wages")


async def test_a_timer_that_fails_raises_an_alarm_holds_up_nobody_and_is_tried_again(
    story_client, start, link, let_time_pass, monkeypatch
):
    agent = await start("npc-agent", retry_s=0.01)
    await link.bus.ask(PublishWorld(files=FILES))
    unlucky, lucky = "a@example.com", "b@example.com"
    for address in (unlucky, lucky):
        await story_client.post("host", "Any work?", address)
        await timers_are(story_client, address, "host/wages")
    await settled(link)
    failing, is_stopped = {await story_client.player(unlucky)}, ServerContext.is_stopped

    async def faulty(context, player):
        assert player not in failing
        return await is_stopped(context, player)

    monkeypatch.setattr(ServerContext, "is_stopped", faulty)
    let_time_pass()
    await story_client.replies(2, lucky)
    await eventually(lambda: "timer_failed" in agent.alarms.raised())
    failing.clear()
    assert (await story_client.replies(2, unlucky))[1].text == "Here is your pay."


class Costly(ScriptedModel):
    asked = 0

    async def answer(self, scene):
        self.asked += 1
        return Answer(Utterance(text="Indeed."), tokens=100, final=True)


async def test_a_delayed_letter_keeps_to_the_budget_and_timers_wait_for_it(
    story_client, start, link, let_time_pass
):
    model = Costly()

    async def wire(service):
        await wire_with(service, service.settings(Settings), model)

    capped = await start("npc-agent", wire, model="costly", player_daily_tokens=100)
    await link.bus.ask(PublishWorld(files=FILES))
    await story_client.post("monk", "Hello")
    await story_client.write("host", "Any work?")
    await timers_are(story_client, ADDRESS, "letter 1", "host/wages")
    let_time_pass()
    [held] = await eventually(lambda: story_client.events(LetterHeld))
    assert (held.reason, model.asked, await story_client.events(TimerFired)) == (
        "player_tokens",
        1,
        [],
    )

    await capped.stop()
    await start("npc-agent", wire, model="costly", player_daily_tokens=200)
    await story_client.replies(4)
    assert await occasions(story_client, ADDRESS) == ["answer", "waiting", "answer", "first"]
    assert model.asked == 2
