import asyncio
import mailbox
import time

import pytest
from aiosmtpd.smtp import AuthResult

from tests.harness import eventually
from tests.mail.mail_tools import (
    PLAYER,
    Relay,
    certificate,
    letter,
    reply_to,
    running_relay,
    text_of,
)
from wulin_mail_egress import sending
from wulin_schemas.delivery import LetterSent, LetterWithheld, SendingDeferred, SendingFailed


@pytest.fixture
async def written(npc_agent, start, send):
    await start("mail-ingress")
    await send(message := letter("A room, please."))
    return message


async def outcomes(npc_agent, count):
    async def enough():
        return len(await npc_agent.deliveries()) >= count

    await eventually(enough)
    return await npc_agent.deliveries()


async def test_with_no_relay_a_reply_lands_in_the_maildir(npc_agent, written, start, environment):
    await start("mail-egress")
    await npc_agent.answer("Room seven.")
    (sent,) = await outcomes(npc_agent, 1)
    (message,) = mailbox.Maildir(environment["WULIN_OUTBOX"], create=False)
    assert (message["To"], message["In-Reply-To"]) == (PLAYER, written["Message-ID"])
    assert (sent.by, sent.message_id) == ("maildir", message["Message-ID"])


async def test_replicas_send_each_reply_once_and_in_order(npc_agent, written, start, relay):
    for number in range(6):
        await npc_agent.answer(f"Reply {number}")
    await asyncio.gather(*(start("mail-egress", relay_url=relay.url) for _ in range(2)))
    await outcomes(npc_agent, 6)
    assert [text_of(m).split("\n")[0] for m in relay.messages] == [f"Reply {n}" for n in range(6)]


async def test_a_record_that_comes_again_sends_nothing(npc_agent, written, start, relay, link):
    egress = await start("mail-egress", relay_url=relay.url)
    await npc_agent.answer("First")
    await outcomes(npc_agent, 1)
    await egress.stop()
    stream = await link.jetstream.find_stream_name_by_subject("wulin.log.player.x")
    await link.jetstream.delete_consumer(stream, "mail-egress-replies")
    await start("mail-egress", relay_url=relay.url)
    await npc_agent.answer("Second")
    await outcomes(npc_agent, 2)
    assert len(relay.messages) == 2


async def test_a_temporary_failure_is_retried_and_recorded_once(npc_agent, written, start, relay):
    relay.refusals = ["451 busy", "454 throttled", "530 log in first"]
    await start("mail-egress", relay_url=relay.url)
    await npc_agent.answer("At last.")
    deferred, sent = await outcomes(npc_agent, 2)
    assert deferred == SendingDeferred(player=await npc_agent.player(), smtp_code=451)
    assert [m["Message-ID"] for m in relay.messages] == [sent.message_id]


async def test_letters_wait_in_order_for_a_relay_that_is_down(npc_agent, written, start):
    async with running_relay() as relay:
        await start("mail-egress", relay_url=relay.url)
    for text in "123":
        await npc_agent.answer(text)
    deferred = SendingDeferred(player=await npc_agent.player(), smtp_code=None)
    assert await outcomes(npc_agent, 3) == [deferred] * 3
    async with running_relay(relay):
        assert [text_of(message)[0] for message in await relay.wait_for(3)] == list("123")


async def test_a_permanent_failure_is_recorded_and_holds_up_nothing(
    npc_agent, written, start, relay, caplog
):
    relay.refusals = [f"550 no mailbox {PLAYER}"]
    await start("mail-egress", relay_url=relay.url)
    await npc_agent.answer("Lost")
    await npc_agent.answer("Found")
    failed, sent = await outcomes(npc_agent, 2)
    assert failed == SendingFailed(
        player=await npc_agent.player(), reason="rejected", smtp_code=550
    )
    assert isinstance(sent, LetterSent)
    assert "code 550" in caplog.text and PLAYER not in caplog.text


async def test_a_letter_expires_in_the_end(npc_agent, written, start, relay, monkeypatch):
    monkeypatch.setattr(sending, "GIVE_UP_AFTER_S", 0)
    relay.refusals = ["451 busy"] * 2
    await start("mail-egress", relay_url=relay.url)
    await npc_agent.answer("Too late")
    assert (await outcomes(npc_agent, 2))[1].reason == "expired"


async def test_a_lost_acceptance_sends_the_same_letter_again(npc_agent, written, start):
    class HangsUpOnce(Relay):
        async def handle_DATA(self, server, session, envelope):
            status = await super().handle_DATA(server, session, envelope)
            if len(self.messages) == 1:
                server.transport.abort()
            return status

    async with running_relay(HangsUpOnce()) as relay:
        await start("mail-egress", relay_url=relay.url)
        await npc_agent.answer("Twice")
        first, second = await relay.wait_for(2)
    assert first.as_bytes() == second.as_bytes()


@pytest.mark.parametrize("implicit", [False, True], ids=["starttls", "tls"])
async def test_an_encrypted_relay_with_a_login(npc_agent, written, start, tmp_path, implicit):
    file, context = certificate(tmp_path)
    logins = []

    def authenticator(server, session, envelope, mechanism, given):
        logins.append((given.login, given.password))
        return AuthResult(success=True)

    tls = {"implicit_tls": context, "auth_require_tls": False}
    tls = tls if implicit else {"tls_context": context, "require_starttls": True}
    async with running_relay(authenticator=authenticator, **tls) as relay:
        login = {"relay_user": "wulin", "relay_password": "p/w+d"}
        await start("mail-egress", relay_url=relay.url, relay_ca_file=file, **login)
        await npc_agent.answer("Sealed")
        await relay.wait_for(1)
    assert logins == [(b"wulin", b"p/w+d")]


async def test_a_relay_that_offers_no_starttls_gets_nothing(
    npc_agent, written, start, relay, tmp_path
):
    await start("mail-egress", relay_url=relay.url, relay_ca_file=certificate(tmp_path)[0])
    await npc_agent.answer("Not in the clear")
    assert isinstance((await outcomes(npc_agent, 1))[0], SendingDeferred)
    assert relay.messages == []


async def test_replicas_keep_to_one_send_rate(npc_agent, written, start, relay):
    for number in range(3):
        await npc_agent.answer(f"Reply {number}")
    began_s = int(time.time())
    for _ in range(2):
        await start("mail-egress", relay_url=relay.url, relay_letters_per_s=1)
    await relay.wait_for(3)
    assert time.time() >= began_s + 2


async def test_an_address_that_is_not_ascii(npc_agent, start, send, relay):
    await start("mail-ingress")
    await start("mail-egress", relay_url=relay.url)
    raw = "From: 逍遙 <逍遙@例え.example>\r\nSubject: 你好\r\n\r\n你好\r\n".encode()
    await send(raw, to=["jack@wulin.localhost"])
    await npc_agent.answer("歡迎", "逍遙@例え.example")
    (reply,) = await relay.wait_for(1, to="逍遙@xn--r8jz45g.example")
    assert (reply["Subject"], text_of(reply)[:2]) == ("Re: 你好", "歡迎")


@pytest.mark.parametrize("way", ["word", "button"])
async def test_stopping_holds_until_the_player_writes_again(
    npc_agent, written, start, send, relay, way
):
    await start("mail-egress", relay_url=relay.url)
    await npc_agent.answer("First")
    (first,) = await relay.wait_for(1)
    button = first["List-Unsubscribe"].removeprefix("<mailto:").removesuffix(">")
    stop = letter("", to=button, auto_submitted="auto-replied")
    await send(stop := reply_to(first, "STOP") if way == "word" else stop)
    await npc_agent.answer("Unwanted")
    assert (await outcomes(npc_agent, 2))[1] == LetterWithheld(
        player=await npc_agent.player(), reason="stopped"
    )
    await send(reply_to(first, "I am back."))
    await send(stop)
    await npc_agent.answer("Welcome back")
    assert text_of((await relay.wait_for(2))[1]).startswith("Welcome back")
