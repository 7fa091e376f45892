"""Refusals, bounces, complaints and unsubscribing, through real SMTP and the operator's API."""

import asyncio
from datetime import UTC, datetime
from types import SimpleNamespace

import httpx
import pytest
from aiosmtpd.smtp import AuthResult
from aiosmtplib import SMTPDataError

from tests.harness import OPERATOR_TOKEN, eventually, wulin
from tests.mail.mail_tools import JACK, PLAYER, letter, reply_to, running_relay, text_of
from tests.mail.reporting import bounce, complaint
from wulin_eventlog.causes import Cause
from wulin_mail_egress import sending
from wulin_mail_egress.adapters import outage
from wulin_mail_ingress import inboxes, postmaster
from wulin_runtime.alarms import Alarms
from wulin_runtime.rates import Rate
from wulin_schemas.delivery import DELIVERY, SendingDeferred, SendingFailed
from wulin_schemas.inbox import ErasePlayer
from wulin_schemas.player import GetPlayerHistory
from wulin_schemas.postmaster import ListPostmasterMail

PAUSED = "554 Message rejected: Sending paused for this account"
OTHER = "zhao@example.com"
SITE = "https://inn.example"


class MailSystem:
    """The three services, two players who have written, and the operator."""

    def __init__(self, npc_agent, relay, http, egress):
        self.npc_agent, self.relay, self.http, self.egress = npc_agent, relay, http, egress

    async def operator(self, method, path, **options):
        token = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}
        url = f"/api/v1/operator/mail/{path}"
        return await self.http.request(method, url, headers=token, **options)

    async def undelivered(self):
        letters = (await self.operator("GET", "undelivered")).json()["letters"]
        return [(e["address"], e["status"], e["reason"], e["smtp_code"]) for e in letters]

    async def wait_for_undelivered(self, *expected):
        async def listed():
            return await self.undelivered() == list(expected)

        await eventually(listed)

    async def stopped(self):
        addresses = (await self.operator("GET", "stopped")).json()["addresses"]
        return {each["address"]: each["reason"] for each in addresses}

    async def mailed(self, text, to=PLAYER):
        count = len(self.relay.to(to))
        await self.npc_agent.answer(text, to)
        return (await self.relay.wait_for(count + 1, to))[-1]

    async def texts(self, count, to=PLAYER):
        return [text_of(each).split("\n")[0] for each in await self.relay.wait_for(count, to)]


@pytest.fixture
async def system(npc_agent, start, send, relay, environment):
    await start("mail-ingress")
    await start("gateway")
    egress = await start(
        "mail-egress", relay_url=relay.url, relay_letters_per_s=100, public_url=f"{SITE}/"
    )
    for player in (PLAYER, OTHER):
        await send(letter("A room, please.", sender=player))
    async with httpx.AsyncClient(base_url=environment["WULIN_URL"], timeout=60) as http:
        yield MailSystem(npc_agent, relay, http, egress)


async def test_replies_outlast_a_refused_account_and_leave_in_order(system, monkeypatch, caplog):
    relay, alarms = system.relay, system.egress.alarms
    monkeypatch.setattr(sending, "GIVE_UP_AFTER_S", 0)
    relay.refusing = {("DATA", None): f"{PAUSED}, so none goes to {PLAYER}"}
    for text in "123":
        await system.npc_agent.answer(text)
    await eventually(alarms.raised)
    assert "Sending paused" in alarms.raised()["relay_refuses"]
    # DATA stays refused, or a letter that is under way would get through.
    paused = relay.refusing
    for command, reply in [("MAIL", "550 No"), ("RCPT", "554 5.7.1 Relay access denied")]:
        relay.refusing = paused | {(command, None): reply}
        await eventually(lambda: reply in alarms.raised()["relay_refuses"])  # noqa: B023
    await system.wait_for_undelivered(
        (PLAYER, "kept", "account", 554), *[(PLAYER, "kept", "later", None)] * 2
    )
    relay.refusing = {}
    assert await system.texts(3) == list("123")
    await system.wait_for_undelivered()
    assert alarms.raised() == {} and PLAYER not in caplog.text


async def test_a_reply_that_has_waited_a_week_is_tried_as_often(system, monkeypatch):
    # Recovery takes a probe, and then a pause each for a player's first and later replies.
    assert outage.MAX_PROBE_PAUSE_S + 4 * sending.MAX_PAUSE_S < 120
    monkeypatch.setattr(sending, "_age_s", lambda _: 7 * 86400)
    monkeypatch.setattr(sending, "MAX_PAUSE_S", sending.MAX_PAUSE_S / 100)
    system.relay.refusals = [PAUSED] * 2
    for text in "12":
        await system.npc_agent.answer(text)
    assert await system.texts(2) == list("12")


async def test_a_reply_outlasts_a_refused_login(npc_agent, start, send):
    answer = AuthResult(success=False, handled=False)
    async with running_relay(authenticator=lambda *_: answer, auth_require_tls=False) as relay:
        await start("mail-ingress")
        login = {"relay_user": "wulin", "relay_password": "expired"}
        egress = await start("mail-egress", relay_url=relay.url, **login)
        await send(letter("A room, please."))
        await npc_agent.answer("Room seven.")
        assert "535" in (await eventually(egress.alarms.raised))["relay_refuses"]
        answer = AuthResult(success=True)
        await relay.wait_for(1)


def test_kept_replies_spare_the_relay_until_it_takes_something():
    seen, refusal = outage.Outage(Alarms(), 15), SendingDeferred(player="p", smtp_code=535)
    kept, stuck, new = (SimpleNamespace(delivery=id, time=datetime.now(UTC)) for id in "abc")
    for each in (kept, stuck):
        seen.deferred(each, refusal, "No")
    assert (seen.keeps_back(kept), seen.keeps_back(new)) == (refusal, None)
    seen.accepted(new)
    seen.deferred(stuck, refusal, "No")
    assert (seen.keeps_back(kept), seen.keeps_back(stuck)) == (None, refusal)


async def test_failed_replies_are_listed_and_resent_in_order(system, link, environment):
    npc_agent, relay = system.npc_agent, system.relay
    relay.refusing = {("DATA", PLAYER): "554 5.7.1 No"}
    await npc_agent.answer("1")
    await system.wait_for_undelivered((PLAYER, "kept", "unclear", 554))

    async def given_up_while_others_go():
        await system.mailed("Not held up", OTHER)
        return await system.undelivered() == [(PLAYER, "failed", "rejected", 554)]

    await eventually(given_up_while_others_go)
    relay.refusing = {}
    await system.mailed("2")
    # As an earlier release recorded a paused account.
    failed = SendingFailed(player=await npc_agent.player(), reason="rejected", smtp_code=554)
    third = f"{failed.player}-reply-3"
    await link.log.append(DELIVERY, third, [failed], after=0, cause=Cause.fresh())
    await npc_agent.answer("3")

    relay.refusals = ["451 Later"] * 2
    done = await asyncio.to_thread(wulin, "mail", "resend", "--all", env=environment)
    assert (done.returncode, done.stdout) == (0, "2 of 2 are being sent again.\n")
    assert await system.texts(3) == list("213")
    await system.wait_for_undelivered()
    for id, code in [(third, "already_sent"), ("nobody-reply-1", "unknown_letter")]:
        assert (await system.operator("POST", f"undelivered/{id}/resend")).json()["code"] == code


async def test_a_relay_that_fails_everyone_is_doubted(system, send):
    players = [f"guest{number}@example.com" for number in range(4)]
    system.relay.refusing = {("RCPT", None): "550 5.1.1 User unknown"}
    listed = []
    for player, standing in zip(
        players, [("failed", "bad_address")] * 3 + [("kept", "unclear")], strict=True
    ):
        await send(letter("A room, please.", sender=player))
        await system.npc_agent.answer("Welcome", player)
        listed.append((player, *standing, 550))
        await system.wait_for_undelivered(*listed)
    assert "User unknown" in system.egress.alarms.raised()["relay_refuses"]
    system.relay.refusing = {}
    assert await system.texts(1, players[-1]) == ["Welcome"]


async def test_the_operator_gives_up_a_reply_that_holds_up_the_next(system):
    system.relay.refusing = {("DATA", None): PAUSED}
    for text in "12":
        await system.npc_agent.answer(text)
    second = (PLAYER, "kept", "later", None)
    await system.wait_for_undelivered((PLAYER, "kept", "account", 554), second)
    first = f"undelivered/{await system.npc_agent.player()}-reply-1"
    assert (await system.operator("POST", f"{first}/give-up")).status_code == 200
    await system.wait_for_undelivered(second, (PLAYER, "failed", "expired", None))
    # Until the second is tried, a last try of the first may be on its way to the relay.
    await eventually(lambda: len(system.relay.refused_ids) == 2)
    system.relay.refusing = {}
    assert await system.texts(1) == ["2"]
    for id in ("nobody-reply-1", "*", "-reply-1"):
        for action in ("give-up", "resend"):
            assert (await system.operator("POST", f"undelivered/{id}/{action}")).status_code == 404


async def test_a_bounce_or_complaint_stops_mail_only_with_proof(system, send):
    async def report(raw, to):
        await send(raw, to=[to], envelope_from="")
        return await system.stopped()

    async def resume(address=PLAYER):
        assert (await system.operator("POST", "resume", json={"address": address})).is_success

    sent, others = await system.mailed("1"), await system.mailed("Hello", OTHER)
    known = {name: sent[name] for name in ("From", "To", "Message-ID")}
    guessed = sent["X-Wulin-Letter"][:-16] + others["X-Wulin-Letter"][-16:]
    for forged, to in [
        (bounce(known), JACK),
        (complaint(known), "abuse@wulin.localhost"),
        (bounce(known | {"X-Wulin-Letter": guessed}), f"jack+{guessed}@wulin.localhost"),
        (bounce(known | {"List-Unsubscribe": others["List-Unsubscribe"]}), JACK),
        (bounce(known), f"jack+{'0' * 24}-r1-{'0' * 16}@wulin.localhost"),
        (bounce(sent, action="delayed"), sent.return_path),
        (letter("I am away.", auto_submitted="auto-replied"), sent.return_path),
    ]:
        assert await report(forged, to) == {}
    assert await report(complaint(others), JACK) == {OTHER: "complaint"}
    await resume(OTHER)

    assert await report(bounce(sent, "5.2.2", "552 Mailbox full"), sent.return_path) == {}
    await system.wait_for_undelivered((PLAYER, "failed", "bounced", 552))
    for real, to, reason in [
        (complaint({"To": "redacted"}), sent.return_path, "complaint"),
        (bounce(known | {"List-Unsubscribe": sent["List-Unsubscribe"]}), JACK, "bounce"),
        (bounce(known), sent.return_path, "bounce"),
    ]:
        assert await report(real, to) == {PLAYER: reason}
        await resume()
        assert await report(real, to) == {}, "a copy stops nothing"

    await report(bounce(sent), sent.return_path)
    await system.npc_agent.answer("2")
    await system.wait_for_undelivered(
        (PLAYER, "failed", "bounced", 552), (PLAYER, "withheld", "stopped", None)
    )
    resend = f"undelivered/{await system.npc_agent.player()}-reply-2/resend"
    assert (await system.operator("POST", resend)).json()["code"] == "mail_stopped"
    await send(letter("Anyone can write this."))
    assert await system.stopped() == {PLAYER: "bounce"}
    await send(reply_to(sent, "My mailbox is back."))
    assert (await system.operator("POST", resend)).status_code == 202
    assert await system.texts(2) == list("12")

    system.relay.refusing = {("RCPT", OTHER): "550 5.1.1 No such user"}
    for text in "ab":
        await system.npc_agent.answer(text, OTHER)
    await system.wait_for_undelivered(
        (PLAYER, "failed", "bounced", 552),
        (OTHER, "failed", "bad_address", 550),
        (OTHER, "withheld", "stopped", None),
    )
    assert await system.stopped() == {OTHER: "bounce"}


async def test_the_postmaster_and_reports_have_limits(
    npc_agent, start, send, relay, link, monkeypatch
):
    async def twice(make, **options):
        await send(make(), **options)
        with pytest.raises(SMTPDataError, match="450"):
            await send(make(), **options)

    monkeypatch.setattr(inboxes, "REPORTS", Rate("reports", 1, 86400))
    monkeypatch.setattr(postmaster, "MAILS_FROM_ONE", Rate("from one", 1, 86400))
    monkeypatch.setattr(postmaster, "MAILS", Rate("from all", 2, 86400))
    await start("mail-ingress")
    await start("mail-egress", relay_url=relay.url)
    await send(letter("A room, please."))
    await npc_agent.answer("Room seven.")
    (sent,) = await relay.wait_for(1)
    await twice(lambda: bounce(sent), to=[sent.return_path])
    await twice(lambda: letter("a" * 20_001), to=["postmaster"])
    strangers = (letter("Hello", sender=f"{name}@example.com") for name in "ab")
    await twice(strangers.__next__, to=["postmaster"])
    first, _ = (await link.bus.ask(ListPostmasterMail())).entries
    assert first.mail.text == "a" * 20_000 + "\n[The rest is not kept.]"


async def test_mail_to_the_postmaster_is_exported_and_erased_like_a_players(
    npc_agent, start, send, link
):
    await start("mail-ingress")
    await start("mail-egress")
    await start("npc-agent")
    await send(letter("Who runs this?"), to=["postmaster"])
    player = await npc_agent.player()
    (entry,) = (await link.bus.ask(GetPlayerHistory(player=player))).entries
    assert entry.data["content"]["text"] == "Who runs this?"
    await link.bus.ask(ErasePlayer(player=player))
    assert (await link.bus.ask(ListPostmasterMail())).entries == ()


async def test_one_click_and_the_postmaster(system, send, link):
    sent, http = await system.mailed("1"), system.http
    assert sent["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    mailto, url = (each.strip(" <>") for each in sent["List-Unsubscribe"].split(","))
    path, key = url.removeprefix(SITE), mailto.partition("+")[2].partition("@")[0]
    assert path.startswith("/unsubscribe/") and key not in url and "xiaoyao" not in url
    pages = [
        await http.get(path, params={"lang": tag}) for tag in ("en", "ja", "zh-Hant", "zh-Hans")
    ]
    assert len({page.text.partition("<h1>")[2].partition("<")[0] for page in pages}) == 4
    theirs = path.replace(await system.npc_agent.player(), await system.npc_agent.player(OTHER))
    for forged in (theirs, path[:-1], f"{path}é", "/unsubscribe/nobody-", "/unsubscribe/*"):
        assert (await http.post(forged)).status_code == 404
    assert await system.stopped() == {}
    for _ in range(2):
        assert (await http.post(path, data={"List-Unsubscribe": "One-Click"})).status_code == 200
        assert await system.stopped() == {PLAYER: "asked"}
        await send(letter("I am back."))
        assert await system.stopped() == {}

    async def postmasters():
        entries = (await system.operator("GET", "postmaster")).json()["entries"]
        return [(each["mail"]["to"], each["mail"]["text"]) for each in entries]

    question = letter("Who runs this?\n> A quote")
    for to in (["Postmaster"], ["postmaster@wulin.localhost", JACK]):
        await send(question, to=to)
    await send(b"Subject: No author\r\n\r\nStop it.\r\n", to=["ABUSE@wulin.localhost"])
    assert await postmasters() == [
        ("postmaster", "Who runs this?\n> A quote"),
        ("abuse", "Stop it."),
    ]
    assert len(await system.npc_agent.letters()) == 4
    await link.bus.ask(ErasePlayer(player=await system.npc_agent.player()))
    assert await postmasters() == [("abuse", "Stop it.")]
    assert (await http.post(path)).status_code == 404
    assert (await http.get("/api/v1/operator/mail/postmaster")).status_code == 401
