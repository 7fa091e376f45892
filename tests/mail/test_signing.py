import dkim
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.mail.mail_tools import certificate, letter
from wulin.mail.records import Records
from wulin_mail.relay import RelaySettings
from wulin_mail.signing import signer_of
from wulin_schemas.problems import Refusal

KEY = rsa.generate_private_key(65537, 2048).private_bytes(
    Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
)


@pytest.fixture
def key_file(tmp_path):
    (file := tmp_path / "dkim.pem").write_bytes(b"\xef\xbb\xbf" + KEY.replace(b"\n", b"\r\n"))
    return str(file)


async def test_the_signature_covers_one_click_unsubscribe(npc_agent, start, send, relay, key_file):
    site = "https://inn.example"
    await start("mail-ingress")
    await start("mail-egress", relay_url=relay.url, dkim_key_file=key_file, public_url=site)
    await send(letter("A room?", subject="酒" * 200))
    await npc_agent.answer("Room seven.\n.\n歡迎")
    (sent,) = await relay.wait_for(1)
    record = f"v=DKIM1; p={signer_of(RelaySettings(dkim_key_file=key_file)).public_key}".encode()
    zone = {b"wulin._domainkey.wulin.localhost.": record}

    def passes(old="", new=""):
        assert old.encode() in sent.raw
        changed = sent.raw.replace(old.encode(), new.encode(), 1)
        return dkim.verify(changed, dnsfunc=lambda name, **_: zone[name])

    assert passes() and passes(sent["Message-ID"], "<the-relays-own@relay.example>")
    assert not passes(site, "https://other.example") and not passes("One-Click", "Two-Clicks")


async def test_the_doctor_compares_the_key_with_dns(names, key_file):
    dns = {"dns_server": "127.0.0.1", "dns_port": names.port}
    settings = RelaySettings(mail_domain="inn.example", dkim_key_file=key_file, **dns)
    name, signer = "wulin._domainkey.inn.example", signer_of(settings)
    names.records = {(name, "TXT"): ['"v=DKIM1; p=MIGf"']}
    with pytest.raises(Refusal, match=f"Add a TXT record at {name}") as advice:
        await Records(settings).own_dkim(signer)
    text = str(advice.value).partition(": ")[2]
    names.records = {(name, "TXT"): [f'"{text[:255]}" "{text[255:]}"']}
    assert name in await Records(settings).own_dkim(signer)


def test_a_wrong_key_file_is_named(tmp_path):
    (empty := tmp_path / "empty").touch()
    for file in (empty, tmp_path / "missing", certificate(tmp_path)[0]):
        with pytest.raises(Refusal, match="WULIN_DKIM_KEY_FILE"):
            signer_of(RelaySettings(dkim_key_file=str(file)))
