import base64

import aiosmtplib
import dkim
import pytest
from cryptography.hazmat.primitives import serialization as formats
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.harness import free_port
from tests.mail.mail_tools import JACK, PLAYER, letter, reply_to, text_of
from wulin_mail_ingress import inboxes
from wulin_runtime.rates import Rate
from wulin_schemas.inbox import INBOX, InvitationIssued

KEY = rsa.generate_private_key(65537, 1024)
PRIVATE = KEY.private_bytes(
    formats.Encoding.PEM, formats.PrivateFormat.TraditionalOpenSSL, formats.NoEncryption()
)
PUBLIC = KEY.public_key().public_bytes(
    formats.Encoding.DER, formats.PublicFormat.SubjectPublicKeyInfo
)


@pytest.fixture
async def verifying(npc_agent, start, names):
    record = f'"v=DKIM1; k=rsa; " "p={base64.b64encode(PUBLIC).decode()}"'
    for domain in ("example.com", "mail.example.com", "example.net", "one.github.io"):
        names.records[f"s._domainkey.{domain}", "TXT"] = [record]
    await start("mail-ingress", verify_senders=True, dns_server="127.0.0.1", dns_port=names.port)


def signed(message, domain="example.com", selector=b"s", **options):
    raw = message.as_bytes()
    return dkim.sign(raw, selector, domain.encode(), PRIVATE, **options) + raw


async def invitations(npc_agent):
    return [event for event in await npc_agent.events(INBOX) if isinstance(event, InvitationIssued)]


async def test_an_aligned_signature_counts(npc_agent, verifying, send):
    await send(signed(letter("Exact")))
    await send(signed(letter("Relaxed"), "mail.example.com"))
    await send(
        signed(signed_by_a_list := letter("Second of two"), "example.net").replace(
            signed_by_a_list.as_bytes(), signed(signed_by_a_list)
        )
    )
    assert await npc_agent.texts() == ["Exact", "Relaxed", "Second of two"]
    assert {event.proof for event in await npc_agent.letters()} == {"dkim"}


async def test_no_other_signature_counts(npc_agent, verifying, send):
    unproven = [
        letter("Unsigned", authentication_results="mx; dkim=pass header.d=example.com"),
        signed(letter("By another domain"), "example.net"),
        signed(letter("By a neighbour", sender="a@two.github.io"), "one.github.io"),
        signed(letter("Altered")).replace(b"Altered", b"Changed"),
        signed(letter("Open-ended"), length=True),
        signed(letter("Weak hash"), signature_algorithm=b"rsa-sha1"),
        signed(letter("No such key"), selector=b"gone"),
        signed(letter("Meant for another", to="friend@example.org")),
        b"To: jack@wulin.localhost\r\n" + signed(letter("Readdressed", to="friend@example.org")),
        b"DKIM-Signature: v=1; d=\xff; ;;=\r\n" + letter("Garbled").as_bytes(),
    ]
    for message in unproven:
        await send(message, to=[JACK])
    assert await npc_agent.letters() == await npc_agent.letters("a@two.github.io") == []
    assert len(await invitations(npc_agent)) == 2
    assert await npc_agent.drops() == ["unverified"] * (len(unproven) - 2)


async def test_a_signed_letter_waits_while_dns_fails(npc_agent, verifying, send, names):
    names.failing = True
    with pytest.raises(aiosmtplib.SMTPDataError) as raised:
        await send(signed(letter("Hello")))
    assert raised.value.code == 451
    assert await npc_agent.events(INBOX) == []


async def test_a_stranger_is_invited_once_and_their_reply_counts(
    npc_agent, verifying, start, send, relay
):
    await start("mail-egress", relay_url=relay.url)
    await send(letter("Buy pills", subject="Cheap pills"), to=[JACK, "mei@wulin.localhost"])
    await send(letter("Hello again"))
    (invitation,) = await relay.wait_for(1)
    assert "pills" not in invitation.as_string()
    assert invitation["Reply-To"].addresses[0].addr_spec in text_of(invitation)
    await send(reply_to(invitation, "It was me."))
    assert await npc_agent.texts() == ["It was me."]
    assert (await npc_agent.letters())[0].proof == "reply_key"
    assert len(await invitations(npc_agent)) == 1


async def test_a_reply_key_serves_only_its_own_player(npc_agent, verifying, send):
    await send(signed(letter("Mine")))
    keyed = f"jack+{(await npc_agent.vault.find(PLAYER)).reply_key}@wulin.localhost"
    await send(letter("Borrowed", sender="other@example.com", to=keyed))
    await send(letter("Guessed", to="jack+aaaaaaaaaaaaaaaa@wulin.localhost"))
    await send(letter("STOP"))
    await send(letter("Shouted", to=keyed.upper()))
    assert await npc_agent.texts() == ["Mine", "Shouted"]
    assert await npc_agent.texts("other@example.com") == []
    assert await npc_agent.drops() == ["unverified"]


async def test_invitations_are_capped_for_a_mailbox_and_for_all(
    npc_agent, verifying, send, monkeypatch
):
    monkeypatch.setattr(inboxes, "INVITATIONS", Rate("invitations", 4, 86400))
    for tag in range(3):
        await send(letter("Hi", sender=f"one+{tag}@example.com"))
    with pytest.raises(aiosmtplib.SMTPDataError, match="to one mailbox"):
        await send(letter("Hi", sender="o.n.e@example.com"))
    await send(letter("Hi", sender="two@example.com"))
    with pytest.raises(aiosmtplib.SMTPDataError, match="At most 4 invitations"):
        await send(letter("Hi", sender="three@example.com"))
    assert len(await invitations(npc_agent)) == 4


async def test_a_webhook_turns_verified_mode_on(npc_agent, start, send):
    await start("mail-ingress", webhook_token="x" * 16, webhook_port=free_port())
    await send(letter("Hello"))
    assert (await npc_agent.letters(), len(await invitations(npc_agent))) == ([], 1)
