"""Whatever comes in, each of our parsers gives a result or a refusal, and nothing else."""

import gzip
import json
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime
from email.message import EmailMessage

import msgspec
import pytest

from tests.audit import forging, recorded
from tests.fuzz.mutating import EFFORT, dice, mutants, reshaped
from tests.harness import ROOT, SHARED
from tests.mail.reporting import bounce, complaint
from wulin_audit.verification import verify
from wulin_letters.composing import Outgoing, compose
from wulin_letters.postmaster import read_mail
from wulin_letters.reading import read
from wulin_letters.reports import read_report
from wulin_paladin import commands, wire
from wulin_paladin.dialog import Transcript
from wulin_paladin.outcomes import Halt
from wulin_schemas.delivery import Reply
from wulin_schemas.problems import Refusal
from wulin_schemas.vault import Identity
from wulin_workspace.requests import may_be_unfinished, read_request

pytestmark = pytest.mark.timeout(300 * EFFORT)


class Outcomes(Counter):
    @contextmanager
    def of(self, data, refusal=Refusal):
        try:
            yield
            self["taken"] += 1
        except refusal:
            self["refused"] += 1
        except Exception as error:
            error.add_note(f"The input: {data!r:.3000}")
            raise


@pytest.fixture
def outcomes():
    """Inputs that are all refused, or all taken, would not have reached far."""
    yield (outcomes := Outcomes())
    print(dict(outcomes))
    assert outcomes["taken"] and outcomes["refused"]


def letters():
    mail = EmailMessage()
    mail["From"], mail["To"] = "李逍遙 <li@example.com>", "jack@wulin.localhost"
    mail["Subject"], mail["Message-ID"], mail["References"] = "Re: 酒", "<2@x>", "<0@x> <1@x>"
    text = "A room.\n\nOn 3 Apr 2026, Jack <jack@x.example> wrote:\n> Welcome\n\n-- \nLi\n"
    mail.set_content(text, params={"format": "flowed"})
    yield mail.as_bytes()
    html = "<div>一間房&amp;<br><blockquote type=cite>Welcome</blockquote><a href='x'>y</a></div>"
    mail.set_content(html, subtype="html", charset="big5", cte="quoted-printable")
    yield mail.as_bytes()
    mail.add_alternative(text, cte="base64")
    mail.add_attachment("function onIdle() {}", filename="劍.js")
    yield mail.as_bytes()
    yield from (file.read_bytes()[:20_000] for file in sorted(SHARED.glob("mail/**/*.eml")))


MAIL_WORDS = [
    *(b"=?utf-8?q?=0ABcc:?=", b"=?utf-7?b?KzJBQS0=?=", b"; charset*=", b"; name*0*=''%"),
    *(b"utf-16", b"utf-7", b"idna", b"unicode_escape", b"hex", b"base64", b"x-uuencode", b"\n--"),
    *(b"message/rfc822", b"multipart/mixed", b"<![", b"<!--", b"&#xD800;", b"<", b">", b"@", b":"),
]


def test_letters_and_the_replies_that_quote_their_headers(outcomes):
    for raw in mutants(list(letters()), 300, MAIL_WORDS):
        with outcomes.of(raw):
            reading = read(raw)
            msgspec.json.encode(reading)
            if reading.sender is None:
                raise Refusal("no_sender", "As mail-ingress would.")
            assert b"\nBcc:" not in compose(_reply_to(reading))


def test_reports_and_mail_to_the_postmaster():
    returned = {"To": "li@example.com", "X-Wulin-Letter": "tag"}
    garbled_type = b"Content-Type: image/\x83\n\nx"
    for raw in (garbled_type, *mutants([bounce(returned), complaint(returned)], 200, MAIL_WORDS)):
        try:
            found = read_report(raw, null_sender=True), read_mail(raw, "abuse")
        except Refusal:
            continue
        assert msgspec.json.encode(found)


@pytest.mark.parametrize("word", ["=?utf-8?q?=0ABcc:x?=", "=?utf-7?b?KzJBQS0=?="])
def test_an_encoded_word_in_an_id_does_not_reach_the_reply(word):
    reading = read(f"From: li@example.com\nMessage-ID: <{word}@x>\n\nA room.".encode())
    assert b"In-Reply-To" not in compose(_reply_to(reading))


def _reply_to(reading):
    return Outgoing(
        delivery="p-reply-1",
        time=datetime(2026, 1, 1, tzinfo=UTC),
        domain="wulin.localhost",
        character="jack",
        to=Identity(player="p", address=reading.sender, reply_key="key"),
        thread=reading.thread,
        reply=Reply(sender_name="Jack", text="Welcome."),
    )


def test_the_bridges_lines_and_the_dialog_in_them(outcomes):
    """The bridge's own side is fed noise under sanitizers in tests/paladin/test_bridge.py."""
    with gzip.open(ROOT / "tests/paladin/transcript.jsonl.gz") as transcript:
        answers, lot = [json.loads(line)[1] for line in transcript], dice("bridge")
    states = [answer for answer in answers if answer["type"] == "state"]
    lines = [json.dumps(answer).encode() for answer in lot.sample(answers, 100)]
    damaged = (reshaped(lot, lot.choice(states)) for _ in range(700 * EFFORT))
    dialog = Transcript()
    for source in mutants(lines, 700), damaged:
        for line in source:
            # Either error ends the engine's reader, and the playthrough is replayed in a new one.
            with outcomes.of(line, (ValueError, RecursionError)):
                answer = wire.decode(line)
                for news in getattr(answer, "news", ()):
                    if isinstance(news, wire.Line):
                        dialog.hear(news)
    assert dialog.lines
    assert all(line.text.isprintable() for line in dialog.lines)


def test_a_paladin_players_commands(outcomes):
    """A longer line is refused before it is parsed."""
    walkthrough = (ROOT / "examples/paladin/walkthrough.txt").read_text(encoding="utf-8")
    lines = [*commands.script_lines(walkthrough.splitlines()), "goto 3, -4", "wait 5", "dialog 2"]
    for line in mutants([line.encode() for line in lines], 1000, [b" on ", b" event ", b"9" * 50]):
        with outcomes.of(line, Halt):
            commands.parse(line.decode(errors="replace")[:400])


ORDERS = [
    {"type": "trial", "file": "fighter.js", "opponent": "badao_novice", "matches": 5, "seed": 1},
    {"type": "submit", "code": "function onIdle(me) { me.wait() }"},
    {"type": "Challenge", "opponent": "badao_novice", "map": None},
    {"type": "letter", "to": "jack", "text": "酒"},
    {"type": "letters", "after": 3},
    {"type": "pal", "command": "look", "new": True},
]


def test_mailbox_files(outcomes):
    lot = dice("mailbox")
    damaged = (reshaped(lot, lot.choice(ORDERS)) for _ in range(1000 * EFFORT))
    for source in mutants([json.dumps(order).encode() for order in ORDERS], 2000), damaged:
        for content in source:
            with outcomes.of(content):
                name = lot.choice(["a.json", "a.json", "A.JSON", "a.js"])
                order = read_request(name, lambda _, content=content: content)
                may_be_unfinished(order)
                # Its ticket holds it, and must be readable after a restart.
                assert msgspec.json.decode(msgspec.json.encode(order), type=type(order)) == order


def test_a_damaged_export_never_passes():
    history = recorded.latest()
    for export in mutants([history.export], 200):
        same = export.replace(b"\r\n", b"\n").removeprefix(b"\xef\xbb\xbf") == history.export
        assert (verify([export], history.key, check_rules=False).verdict == "whole") == same


def test_an_export_of_garbled_records_under_good_seals_gets_a_verdict():
    history, lot, verdicts = recorded.latest(), dice("export"), Counter()
    for _ in range(15 * EFFORT):
        raws = list(history.raws)
        for index in lot.sample(range(len(raws)), 3):
            raws[index] = reshaped(lot, json.loads(raws[index]))
        verdicts[verify([forging.resealed(raws, history.code)], forging.KEY).verdict] += 1
    print(dict(verdicts))
    assert verdicts["forged"]
    assert not verdicts["broken"]
