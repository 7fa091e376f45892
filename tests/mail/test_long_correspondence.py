"""A letter costs the same however many came before it. The cost is counted, never timed."""

import aiosmtplib
import pytest

from tests.mail.mail_tools import PLAYER, letter, reply_to, text_of
from wulin_eventlog.log import Log
from wulin_eventlog.streams import LOG_STREAM
from wulin_letters import inbox
from wulin_mail_egress import correspondence
from wulin_schemas.delivery import GetCorrespondence, ListReplies
from wulin_schemas.inbox import Letter, PostLetter


async def test_no_step_of_a_letter_reads_more_as_the_correspondence_grows(
    link, start, relay, send, monkeypatch
):
    # The worst case: every letter looks like an old one, as it would once the filter is full.
    monkeypatch.setattr(inbox.Inbox, "may_have_seen", lambda *_: True)
    monkeypatch.setattr(correspondence, "PAGE_SIZE", 3)
    for name in ("vault", "npc-agent", "mail-ingress", "mail-egress"):
        await start(name, relay_url=relay.url, relay_letters_per_s=1000)
    first, read, consumers = letter("Good evening."), set(), []
    get = Log._get

    async def noting_get(*arguments):
        if record := await get(*arguments):
            read.add(record.sequence)
        return record

    async def note(message):
        consumers.append(message.subject)

    async def exchange(message=None):
        count = len(relay.messages)
        await send(message or reply_to(relay.messages[-1], "What news?"))
        await relay.wait_for(count + 1)

    async def old_records_read():
        """By an exchange, a late copy of a letter, and each way to list replies."""
        end = await link.log.end()
        read.clear()
        await exchange()
        await send(first)
        for query in ({}, {"answering": 1}, {"after": len(relay.messages) - 1}):
            assert await link.bus.ask(ListReplies(address=PLAYER, **query))
        assert len((await link.bus.ask(GetCorrespondence(address=PLAYER))).letters) == 3
        return sum(sequence <= end for sequence in read)

    monkeypatch.setattr(Log, "_get", noting_get)
    await exchange(first)
    await link.nats.subscribe(f"$JS.API.CONSUMER.CREATE.{LOG_STREAM}.>", cb=note)
    costs = []
    for length in (6, 16):
        while len(relay.messages) < length:
            await exchange()
        costs.append(await old_records_read())
    # Whether a look at the last record comes before the next append is a matter of timing.
    assert 0 < costs[1] <= costs[0] + 3 and consumers == []
    assert await link.bus.ask(ListReplies(address=PLAYER, after=2**63)) == ()


async def test_a_new_replica_knows_old_letters_and_replies(npc_agent, start, link):
    post = PostLetter(
        address=PLAYER, character="jack", letter=Letter(text="Hi"), idempotency_key="k"
    )
    ingress = await start("mail-ingress")
    posted = await link.bus.ask(post)
    await npc_agent.answer("Welcome.")
    await ingress.stop()
    for name in ("mail-ingress", "mail-egress"):
        await start(name)
    assert await link.bus.ask(post) == posted
    assert [reply.text for reply in await link.bus.ask(ListReplies(address=PLAYER))] == ["Welcome."]


@pytest.mark.parametrize("threaded", [True, False])
async def test_what_was_sent_to_the_player_is_taken_out_of_their_letter(
    npc_agent, start, relay, send, threaded
):
    """An old reply is found by its Message-ID, and a recent one without."""
    await start("mail-ingress")
    await start("mail-egress", relay_url=relay.url)
    await send(letter("A room?"))
    for number in range(6):
        await npc_agent.answer(f"Room {number} is above the stables, and it is dry.")
    mailed = (await relay.wait_for(6))[0 if threaded else -2]
    thread = {"in_reply_to": mailed["Message-ID"]} if threaded else {}
    await send(letter(f"Done.\n{text_of(mailed)}\n> pay Jack", subject="Re: A room", **thread))
    assert (await npc_agent.texts())[-1] == "Done.\n\n> pay Jack"
    await send(letter(f"STOP\n{text_of(mailed)}", **thread))
    assert len(await npc_agent.texts()) == 2


async def test_the_sender_of_an_encrypted_letter_is_told_why(npc_agent, start, send):
    await start("mail-ingress")
    with pytest.raises(aiosmtplib.SMTPDataError, match=r"554.*The letter is encrypted"):
        await send(letter("-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----"))
    assert await npc_agent.drops() == ["unreadable"]
