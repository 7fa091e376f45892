import asyncio
import json

import pytest

from tests.harness import eventually, free_port, wulin
from tests.mail.mail_tools import PLAYER, letter
from wulin.local.folder import DataFolder
from wulin.mail import doctor
from wulin.mail.records import Records
from wulin_mail.relay import RelaySettings
from wulin_mail.settings import MailSettings
from wulin_schemas.problems import Refusal

ZONE = {
    ("play.example.com", "MX"): ["10 mx.example.com."],
    ("mx.example.com", "A"): ["127.0.0.1"],
    ("play.example.com", "TXT"): ['"v=spf1 include:relay.example" " ~all"', '"unrelated"'],
    ("s1._domainkey.play.example.com", "TXT"): ['"v=DKIM1; k=rsa; p=MIGf"'],
    ("_dmarc.example.com", "TXT"): ['"v=DMARC1; p=none"'],
}


def test_read(tmp_path):
    file = tmp_path / "letter.eml"
    file.write_bytes(letter("酒\n\nOn 3 Apr 2026, Jack wrote:\n> Hi").as_bytes())
    shown = json.loads(wulin("mail", "read", file, "--json").stdout)
    assert (shown["kind"], shown["text"], shown["from"]) == ("letter", "酒", PLAYER)
    file.write_bytes(letter("Away", auto_submitted="auto-replied").as_bytes())
    assert wulin("mail", "read", file).stdout.startswith("kind: automatic\nreason: auto_reply\n")


async def test_send_prints_the_reply(npc_agent, start, environment):
    await start("mail-ingress")
    await start("mail-egress")
    arguments = ("mail", "send", "jack", "--from", PLAYER)
    running = asyncio.to_thread(wulin, *arguments, env=environment, input="A room?\r\n")
    running = asyncio.create_task(running)
    assert await eventually(npc_agent.texts) == ["A room?"]
    await npc_agent.answer("Room \x1b[2Jseven.")
    assert (await running).stdout == "Jack:\n\nRoom [2Jseven.\n\n-- \nFriendship: 3\n"


@pytest.mark.parametrize("command", [("send", "jack", "Hello"), ("doctor",)])
def test_a_stopped_system_is_not_started(command, tmp_path):
    DataFolder(tmp_path / ".wulin").claim().close()
    done = wulin("mail", *command, cwd=tmp_path, env={"WULIN_URL": "http://127.0.0.1:1"})
    assert (done.returncode, done.stdout) == (1, "")
    assert "No `wulin up` is running" in done.stderr
    assert "set WULIN_NATS_URL" in done.stderr


async def test_doctor_reports_each_check(names, relay, start, environment):
    names.records = ZONE
    await start("npc-agent")
    settings = environment | {
        "WULIN_MAIL_DOMAIN": "Play.Example.com",
        "WULIN_DNS_SERVER": "127.0.0.1",
        "WULIN_DNS_PORT": str(names.port),
        "WULIN_RELAY_URL": relay.url,
        "WULIN_PUBLIC_URL": f"http://127.0.0.1:{free_port()}",
        "COLUMNS": "300",
    }
    done = await asyncio.to_thread(wulin, "mail", "doctor", "--selector", "s1", env=settings)
    assert [line.split()[:2] for line in done.stdout.splitlines()] == [
        *(["ok", check] for check in ("MX", "SPF", "DKIM", "DMARC", "relay", "model")),
        ["FAIL", "public"],
    ]
    assert (done.returncode, relay.messages) == (1, [])

    (await start("mail-egress")).alarms.set("relay_refuses", "Sending paused")
    with pytest.raises(Refusal, match="Sending paused"):
        await doctor._relay(RelaySettings(relay_url=relay.url), environment)


@pytest.mark.parametrize(
    ("check", "record", "values", "advice"),
    [
        ("mx", ("play.example.com", "MX"), [], "no MX record"),
        ("mx", ("play.example.com", "MX"), ["0 ."], "no MX record"),
        ("mx", ("mx.example.com", "A"), [], "has no address"),
        ("spf", ("play.example.com", "TXT"), [], "Add a TXT record"),
        ("spf", ("play.example.com", "TXT"), ['"v=spf1 a"', '"v=spf1 mx"'], "Merge"),
        ("spf", ("play.example.com", "TXT"), ['"v=spf1 +all"'], "anyone"),
        ("spf", ("play.example.com", "TXT"), ['"v=spf1 -all"'], "nobody"),
        ("dkim", ("s1._domainkey.play.example.com", "TXT"), ['"v=DKIM1; p="'], "No key"),
        ("dmarc", ("_dmarc.example.com", "TXT"), [], "v=DMARC1"),
    ],
)
async def test_a_faulty_record_comes_with_advice(names, check, record, values, advice):
    names.records = ZONE | {record: values}
    dns = {"dns_server": "127.0.0.1", "dns_port": names.port}
    records = Records(MailSettings(mail_domain="play.example.com", **dns))
    with pytest.raises(Refusal, match=advice):
        await (records.dkim(["s1"]) if check == "dkim" else getattr(records, check)())
