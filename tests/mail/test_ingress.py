import asyncio
import ssl
from contextlib import suppress
from types import SimpleNamespace

import aiosmtplib
import httpx
import pytest

from tests.harness import free_port
from tests.mail import mail_tools
from tests.mail.mail_tools import JACK, PLAYER, certificate, letter
from wulin_letters.inbox import REMEMBERED_FINGERPRINTS
from wulin_letters.mime import MAX_MAIL_BYTES
from wulin_mail_ingress import inboxes
from wulin_mail_ingress.adapters import smtp
from wulin_runtime.rates import Rate
from wulin_schemas.inbox import MAX_SCRIPT_BYTES, MAX_TEXT_CHARACTERS

TOKEN = "a-webhook-token-for-tests"


async def refusal(sending):
    with pytest.raises(aiosmtplib.SMTPException) as raised:
        await sending
    error = getattr(raised.value, "recipients", [raised.value])[0]
    return error.code, error.message


async def test_a_letter_is_in_the_log_when_it_is_accepted(npc_agent, start, send):
    await start("mail-ingress")
    await send(letter("A room, please.", script="function onIdle() {}\n"))
    (event,) = await npc_agent.letters()
    assert (event.number, event.character, event.proof) == (1, "jack", "none")
    assert await npc_agent.texts() == ["A room, please."]
    assert (await npc_agent.vault.decrypt(event.script, str)).strip() == "function onIdle() {}"


async def test_the_envelope_picks_each_character_once_whatever_the_spelling(npc_agent, start, send):
    await start("mail-ingress")
    to = ["JACK+room@Wulin.Localhost", "mei@wulin.localhost", JACK]
    await send(letter("Hello, both.", sender=PLAYER.upper(), to="list@example.org"), to=to)
    assert [(e.number, e.character) for e in await npc_agent.letters()] == [(1, "jack"), (2, "mei")]


@pytest.mark.parametrize("to", ["nobody@wulin.localhost", "jack@example.org", "jack"])
async def test_an_unknown_name_or_domain_is_refused_at_rcpt(npc_agent, start, send, to):
    await start("mail-ingress")
    with pytest.raises(aiosmtplib.SMTPRecipientsRefused) as raised:
        await send(letter("Hello"), to=[to])
    assert raised.value.recipients[0].code == 550


async def test_a_sender_that_hangs_up_ends_its_session_and_is_no_error(caplog):
    async def swallow_the_cancellation(address):
        asked.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()

    asked, port = asyncio.Event(), free_port()
    sorter = SimpleNamespace(domain="wulin.localhost", recipient=swallow_the_cancellation)
    async with smtp.smtp_server(sorter, "127.0.0.1", port, None):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(f"HELO me\r\nMAIL FROM:<{PLAYER}>\r\nRCPT TO:<{JACK}>\r\n".encode())
        await asked.wait()
        writer.write_eof()
        assert (await reader.read()).endswith(b"250 2.1.0 OK\r\n")
        writer.close()
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


async def test_without_a_world_the_sender_is_told_to_try_again(start, send):
    await start("mail-ingress")
    assert await refusal(send(letter("Hello"))) == (451, "4.3.0 No world has been published yet.")


async def test_a_letter_waits_with_its_sender_while_the_vault_is_down(npc_agent, start, send):
    await start("mail-ingress")
    await npc_agent.vault_service.stop()
    message = letter("Hello")
    assert await refusal(send(message)) == (451, "4.3.0 vault does not answer.")
    await start("vault")
    await send(message)
    assert await npc_agent.texts() == ["Hello"]


async def test_a_letter_waits_with_its_sender_while_the_log_is_down(npc_agent, start, send, nats):
    await start("mail-ingress")
    nats.kill()
    assert (await refusal(send(letter("Hello"))))[0] == 451
    nats.start()


async def test_copies_that_race_through_two_replicas_have_one_effect(npc_agent, start, send):
    other_port = free_port()
    await start("mail-ingress")
    await start("mail-ingress", smtp_port=other_port)
    raw = letter("Once.").as_bytes()
    relayed = b"Received: by another.example\r\n" + raw
    await asyncio.gather(
        *(c for _ in range(4) for c in (send(raw), mail_tools.send(other_port, relayed)))
    )
    assert await npc_agent.texts() == ["Once."]


async def test_a_repeat_has_no_effect_at_any_age(npc_agent, start, send):
    await start("mail-ingress", rate_limits=False)
    first = letter("The first.")
    await send(first)
    for _ in range(REMEMBERED_FINGERPRINTS // 2 + 1):
        await send(letter("The same words."), to=[JACK, "mei@wulin.localhost"])
    await send(first)
    assert len(await npc_agent.letters()) == REMEMBERED_FINGERPRINTS + 3


async def test_machines_mail_leaves_a_capped_record_and_no_player(
    npc_agent, start, send, monkeypatch
):
    monkeypatch.setattr(inboxes, "DROP_RECORDS", Rate("records", 2, 86400))
    await start("mail-ingress")
    await send(letter("Undeliverable"), envelope_from="")
    await send(letter("Hello, me", sender="Mei@wulin.localhost"))
    for _ in range(4):
        await send(letter("I am away", auto_submitted="auto-replied"))
    assert await npc_agent.drops() == ["bounce", "own_mail", "auto_reply", "auto_reply"]
    assert await npc_agent.vault.find(PLAYER) is None


async def test_a_sender_past_the_rate_is_told_to_wait(npc_agent, start, send, monkeypatch):
    monkeypatch.setattr(inboxes, "LETTERS", Rate("letters", 2, 86400))
    await start("mail-ingress")
    await send(first := letter("One"))
    await send(letter("Two"))
    assert (await refusal(send(letter("Three"))))[0] == 450
    await send(first)
    await send(letter("Mine", sender="other@example.com"))
    assert (await npc_agent.texts(), await npc_agent.drops()) == (
        ["One", "Two"],
        ["too_many_letters"],
    )


async def test_new_players_past_the_rate_are_told_to_wait(npc_agent, start, send, monkeypatch):
    monkeypatch.setattr(inboxes, "NEW_PLAYERS", Rate("new players", 1, 86400))
    await start("mail-ingress")
    await send(letter("One"), to=[JACK, "mei@wulin.localhost"])
    assert (await refusal(send(letter("Mine", sender="other@example.com"))))[0] == 450
    await send(letter("Two"))
    assert await npc_agent.texts() == ["One", "One", "Two"]


async def test_what_cannot_be_taken_is_refused_with_its_cause(npc_agent, start, send):
    await start("mail-ingress")
    code, why = await refusal(send(letter("word " * MAX_TEXT_CHARACTERS)))
    assert code == 552 and "20,000" in why
    code, why = await refusal(send(letter("Duel", script="//" + "x" * MAX_SCRIPT_BYTES)))
    assert code == 552 and "64 KiB" in why
    code, why = await refusal(send(b"From: a@\r\n\r\nHello\r\n", to=[JACK]))
    assert code == 554 and "From" in why
    assert (await refusal(send(b"x" * (MAX_MAIL_BYTES + 1), to=[JACK])))[0] == 552
    assert await npc_agent.drops() == ["unreadable", "unreadable", "no_sender"]


async def test_one_connection_goes_on_after_a_refusal(npc_agent, start, environment, monkeypatch):
    monkeypatch.setattr(smtp, "MAX_RECIPIENTS", 1)
    monkeypatch.setattr(smtp, "MAX_CONNECTIONS", 1)
    await start("mail-ingress")
    port = int(environment["WULIN_SMTP_PORT"])
    async with aiosmtplib.SMTP(hostname="127.0.0.1", port=port) as client:
        await refusal(client.sendmail(PLAYER, ["mei@wulin.localhost"], b"No: sender\r\n\r\n"))
        refused, _ = await client.send_message(letter("Hi", to=f"{JACK}, mei@wulin.localhost"))
        assert refused["mei@wulin.localhost"].code == 452
        async with aiosmtplib.SMTP(hostname="127.0.0.1", port=port) as one_too_many:
            assert (await refusal(one_too_many.send_message(letter("Hi"))))[0] == 451
    assert [event.character for event in await npc_agent.letters()] == ["jack"]


async def test_starttls(npc_agent, start, send, tmp_path):
    file, _ = certificate(tmp_path)
    await start("mail-ingress", smtp_cert_file=file)
    trusting = ssl.create_default_context(cafile=file)
    await send(letter("In private."), start_tls=True, tls_context=trusting)
    assert await npc_agent.texts() == ["In private."]


async def test_the_webhook_takes_raw_mail_from_whoever_has_the_token(npc_agent, start):
    port = free_port()
    await start("mail-ingress", webhook_token=TOKEN, webhook_port=port, verify_senders=False)
    good = {
        "Authorization": f"Bearer {TOKEN}",
        "Content-Type": "message/rfc822",
        "Envelope-To": "Jack%2Btag%40wulin.localhost, mei@wulin.localhost",
    }
    raw = letter("By webhook.").as_bytes()

    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=90) as client:

        async def post(headers, content=raw):
            response = await client.post("/mail", content=content, headers=good | headers)
            return response.status_code, response.json().get("code")

        assert await post({"Authorization": "Bearer wrong"}) == (401, "bad_token")
        assert await post({"Content-Type": "text/plain"}) == (415, "wrong_content_type")
        assert await post({"Envelope-To": ""}) == (400, "bad_envelope")
        assert await post({"Envelope-To": "x@wulin.localhost"}) == (404, "unknown_character")
        assert await post({}, b"x" * (MAX_MAIL_BYTES + 1)) == (413, "mail_too_large")
        assert await post({"Envelope-From": "<>"}) == (202, None)
        assert (await npc_agent.texts(), await npc_agent.drops()) == ([], ["bounce"])
        assert await post({}) == await post({}) == (202, None)
    assert await npc_agent.texts() == ["By webhook."] * 2
