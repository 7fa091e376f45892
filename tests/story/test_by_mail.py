"""The story over real SMTP in both directions."""

import asyncio
import os
import re
import signal
from functools import partial

import aiosmtplib
import pytest

from tests.harness import Up, eventually
from tests.mail.mail_tools import PLAYER as ADDRESS
from tests.mail.mail_tools import letter, reply_to, send, text_of
from tests.story.conftest import StoryClient
from tests.story.playing import CHALLENGE, WALKTHROUGH
from tests.story.provider import hangs, results_in, says
from wulin_runtime.link import connect
from wulin_schemas.match import MATCH
from wulin_schemas.player import PLAYER, FriendshipChanged


async def test_the_story_is_won_by_mail(story_client, start, relay, environment):
    await start("npc-agent")
    await start("arena-sim")
    await start("mail-egress", relay_url=relay.url, relay_letters_per_s=1000)
    last_from, expected = {}, 0
    for number, (character, text) in enumerate(WALKTHROUGH):
        earlier = last_from.get(character)
        first = letter(text, to=f"{character.title()}@wulin.localhost")
        await send(environment["WULIN_SMTP_PORT"], reply_to(earlier, text) if earlier else first)
        expected += 2 if number == CHALLENGE else 1
        last_from[character] = (await relay.wait_for(expected))[-1]

    texts = [text_of(message) for message in relay.messages]
    assert "You have won." in texts[-1]
    assert (await story_client.progress()).ending == "bell_rings"
    assert all("Scripted mode" in text for text in texts)
    assert "gu@wulin.localhost" in texts[2]

    accepted, outcome = texts[CHALLENGE : CHALLENGE + 2]
    assert accepted.startswith("Accepted.")
    assert outcome.startswith("I yield.")
    match = re.search(environment["WULIN_PUBLIC_URL"] + r"/matches/(\w+)", outcome)[1]
    played = await story_client.link.log.last(MATCH.subject(match))
    assert MATCH.events(played)[0].purpose == "duel"

    records = {record.envelope.id: record.envelope for record in await story_client.records()}
    [told] = [e for e in records.values() if b'"occasion":"duel"' in bytes(e.events[0].data)]
    chain = [told]
    while chain[-1].causation:
        chain.append(records[chain[-1].causation])
    assert [envelope.events[0].type for envelope in reversed(chain)] == [
        "LetterReceived",
        "LetterOpened",
        "ReplyWritten",
        "MatchScheduled",
        "MatchPlayed",
        "ReplyWritten",
    ]


@pytest.mark.timeout(900)
async def test_200_players_who_write_at_once_are_all_answered(
    story_client, start, relay, environment
):
    await start("npc-agent")
    await start("npc-agent")
    await start("mail-egress", relay_url=relay.url, relay_letters_per_s=1000)
    addresses = [f"player{number}@example.com" for number in range(200)]
    port = environment["WULIN_SMTP_PORT"]
    # A machine that is too busy answers 451, and a sender's mail server then tries again.
    sendings = [
        partial(is_accepted, port, letter("News?", sender=each), envelope_from=each, timeout=400)
        for each in addresses
    ]
    await asyncio.gather(*(eventually(sending, 400) for sending in sendings))
    await eventually(lambda: len(relay.messages) >= 200, timeout_s=400)
    assert sorted(message.recipients[0] for message in relay.messages) == sorted(addresses)
    assert all(text_of(message).startswith("Welcome") for message in relay.messages)


async def test_killing_each_service_in_mid_letter_loses_and_repeats_nothing(
    tmp_path, provider, relay
):
    settings = provider.settings | {"relay_url": relay.url, "ack_wait_s": 2, "retry_s": 0.2}
    env = {f"WULIN_{name.upper()}": str(value) for name, value in settings.items()}
    services = ["vault", "mail-ingress", "npc-agent", "mail-egress"]
    provider.plan = [says(None, ("change_friendship", {"change": 3})), hangs]
    accept, sending = relay.handle_DATA, asyncio.Event()

    async def hang_once(*arguments):
        if not sending.is_set():
            sending.set()
            await asyncio.Event().wait()
        return await accept(*arguments)

    relay.handle_DATA = hang_once
    message = letter("Fine soup.")
    with Up(tmp_path / "data", only=services, env=env) as up:
        await cut_off_at_the_door(up, message)
        await eventually(lambda: is_accepted(up.smtp_port, message))
        await send(up.smtp_port, message)

        await eventually(lambda: len(provider.requests) >= 2)
        up.kill("npc-agent")
        asked_before = len(provider.requests)

        await eventually(sending.is_set, timeout_s=180)
        up.kill("mail-egress")

        [reply] = await relay.wait_for(1)
        assert text_of(reply).startswith("You wrote: Fine soup.")
        for request in provider.requests[asked_before:]:
            assert results_in(request) == [{"change": 3, "success": True}]
        async with connect(up.environment) as link:
            story_client = StoryClient(link)
            assert len(await story_client.events(FriendshipChanged)) == 1
            last = await link.log.last(PLAYER.subject(await story_client.player()))
            assert [(e.number, e.answers) for e in PLAYER.events(last)] == [(1, 1)]
            await story_client.review()


async def cut_off_at_the_door(up, message):
    """With the vault stopped, mail-ingress has the whole letter and cannot yet log it."""
    client = aiosmtplib.SMTP(
        hostname="127.0.0.1", port=up.smtp_port, start_tls=False, local_hostname="client.example"
    )
    await client.connect()
    await client.mail(ADDRESS)
    await client.rcpt(message["To"])
    vault = up.pids()["vault"]
    os.kill(vault, signal.SIGSTOP)
    try:
        await client.execute_command(b"DATA")
        client.transport.write(message.as_bytes() + b".\r\n")
        up.kill("mail-ingress")
        await eventually(lambda: not client.is_connected)
    finally:
        os.kill(vault, signal.SIGCONT)
        client.close()


async def is_accepted(port, message, **options):
    try:
        await send(port, message, **options)
    except aiosmtplib.SMTPException:
        return False
    return True
