import json
from contextlib import suppress
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.harness import SHARED
from tests.mail.mail_tools import PLAYER, letter
from wulin_letters import formats, mime, reading
from wulin_letters.quotes import new_text
from wulin_letters.reading import read
from wulin_schemas.problems import Refusal

SAMPLES = SHARED / "mail"


def raw(body, content_type="text/plain; charset=utf-8", headers=f"From: {PLAYER}"):
    head = f"{headers}\r\nContent-Type: {content_type}\r\n\r\n".encode()
    return head + (body if isinstance(body, bytes) else body.encode())


@pytest.mark.parametrize(("folder", "share"), [(".", 0.98), ("reported", 1), ("unseen", 0.95)])
def test_the_sample_letters_are_read_right(folder, share):
    manifest = SAMPLES / folder / "manifest.json"
    if not manifest.exists():
        pytest.skip("the public sample letters are not here")

    def squeezed(text):
        return "".join(text.split())

    def is_right(sample):
        found = read((manifest.parent / sample["file"]).read_bytes())
        text = squeezed(found.letter.text)
        assert all(squeezed(part) in text for part in sample.get("must_contain", []))
        assert bool(found.automatic) == (sample["kind"] in ("bounce", "auto_reply"))
        return not any(squeezed(part) in text for part in sample.get("must_not_contain", []))

    samples = json.loads(manifest.read_text(encoding="utf-8"))
    assert sum(map(is_right, samples)) >= share * len(samples)


@pytest.mark.parametrize(
    "added",
    [
        "On Fri, 3 Apr 2026 at 16:19, Jack <jack@inn.example> wrote:\n> Welcome",
        "On Fri, 3 Apr 2026 at 16:19, Jack <\njack@inn.example> wrote:\n\n> Welcome",
        "On Fri, 3 Apr 2026 at 16:19, Jack of the Inn\n<jack@inn.example>\nwrote:\n\n> Welcome",
        "pe 3. huhtik. 2026 klo 16.19 Jack (jack@inn.example) kirjoitti:\n\n> Welcome",
        "2026년 4월 3일 (금) 오후 4:19, Jack <jack@inn.example>님이 작성:\n\n> Welcome",
        "في الجمعة، ٣ أبريل ٢٠٢٦ في ٤:١٩ م تمت كتابة ما يلي بواسطة <jack@inn.example>:\n> Welcome",
        'At 2026-04-03 16:19:00, "Jack" <jack@inn.example> wrote:\nWelcome',
        "-------- Original Message --------\nOn 4/3/26 16:19, Jack wrote:\n\n> Welcome",
        "------ 原始邮件 ------\n发件人: Jack\n发送时间: 2026年4月3日 16:19\n主题: 你好\n\nWelcome",
        "Fra: Jack <jack@inn.example>\nSendt: 3. april 2026 16:19\nTil: Li\nEmne: Hei\n\nWelcome",
        "Von meinem iPhone gesendet\n\n> Am 03.04.2026 um 16:19 schrieb Jack:\n> Welcome",
        "-- \nLi Xiaoyao\nYuhang",
    ],
)
def test_what_a_client_adds_is_dropped(added):
    assert new_text(f"A room, please.\n\n{added}\n") == "A room, please."


@pytest.mark.parametrize(
    "words",
    [
        "> open door",
        "In 1999 the king wrote:\nno sword may pass.",
        "From: the north\nTo: the south\nSubject: a journey",
        "My terms.\n\nPlace: the bridge\nTime: 3 May 2026, 06:00\nWeapon: swords\nStake: the key",
        "Hello.\nOn 3 May 2026 at 10:30 I will bring these:\nwine and a sword",
        "Hello.\n\n----- Part two -----\n\nThe rest.",
        "One thing.\n--\nAnd another.",
        "Help me.\n\nI lost my iPhone",
        "Write to mei@inn.example and say this:\nthe plum is ripe",
    ],
)
def test_a_players_own_words_are_kept(words):
    assert new_text(words) == words


def test_answers_between_quotes_are_kept():
    body = "On 3 Apr 2026, Jack wrote:\n> Your name?\nLi.\nYou asked:\n> Your sect?\n\nNone.\n> Bye"
    assert new_text(body) == "Li.\nYou asked:\n\nNone."


def test_a_bare_quote_is_an_empty_letter():
    assert new_text("\nOn 3 Apr 2026, Jack wrote:\n> Your name?") == ""


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        ("A long \r\nline.\r\n> quoted \r\n> too\r\n", "text/plain; format=Flowed", "A long line."),
        ("一壺 \r\n酒\r\n", "text/plain; charset=utf-8; format=flowed; delsp=yes", "一壺酒"),
        ("朱镕基".encode("gbk"), "text/plain; charset=GB2312", "朱镕基"),
        ("①髙".encode("cp932"), "text/plain; charset=shift_jis", "①髙"),
        ("\ufeff酒\x1b[2J\x00", "text/plain; charset=unheard-of", "酒[2J"),
        (
            "<style>p{}</style><p>Tea &amp;\n wine<br>now</p><blockquote>Hi<p>x</blockquote>Bye",
            "text/html",
            "Tea & wine\nnow\n\nBye",
        ),
        (
            'Mine:<blockquote style="border: none">a verse</blockquote>',
            "text/html",
            "Mine:\na verse",
        ),
        ("<![odd]>Tea<![if x]> &amp wine</b> AT&T", "text/html", "Tea & wine AT&T"),
        ("<div>" * 5000 + "deep", "text/html", "deep"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_formats_and_charsets(body, content_type, text):
    assert read(raw(body, content_type)).letter.text == text


def test_text_around_a_picture_is_joined_and_attachments_are_not_read():
    message = letter("Before")
    message.add_attachment(b"GIF89a", "image", "gif", disposition="inline")
    message.add_attachment("after", disposition="inline")
    message.add_attachment("not this", filename="notes.txt")
    message.add_attachment(letter("nor this", script="// nor this"))
    message.add_attachment(b"\xef\xbb\xbfme.wait()", "text", "plain", filename="劍.JS.txt")
    found = read(message.as_bytes())
    assert (found.letter.text, found.script) == ("Before\n\nafter", "me.wait()")


@pytest.mark.parametrize(
    ("header", "name", "address"),
    [
        ("From: =?gb2312?B?1uzpRrv5?= <Zhu@Example.COM>", "朱镕基", "zhu@example.com"),
        ('From: "Li, X" <li@example.com>\r\nMessage-ID: <>', "Li, X", "li@example.com"),
        ("From: Li, X <li@example.com>", "X", "li@example.com"),
        ("From: a@", "", None),
        ("From: a@example.com, b@example.com", "", None),
        ("From: a@example.com\r\nFrom: b@example.com", "", None),
        ("From: " + "(" * 5000, "", None),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_the_sender(header, name, address):
    found = read(raw("Hello", headers=header))
    assert (found.letter.sender_name, found.sender) == (name, address)


def test_a_long_thread_keeps_its_first_and_latest_ids():
    chain = "".join(f"<{number}@x>" for number in range(30))
    thread = read(raw("Hi", headers=f"From: {PLAYER}\r\nReferences: {chain}")).thread
    assert thread.references == ("<0@x>", *(f"<{number}@x>" for number in range(21, 30)))


@pytest.mark.parametrize(
    ("header", "reason"),
    [
        ("Auto-Submitted: no", None),
        ("Subject: Out of office hours I duel", None),
        ("Auto-Submitted: auto-generated", "auto_reply"),
        ("Subject: Automatic reply: Good evening", "auto_reply"),
        ("Precedence: Bulk", "auto_reply"),
        ("Return-Path: <>", "bounce"),
        ("X-Wulin-Letter: yes", "own_mail"),
    ],
)
def test_machines_mail(header, reason):
    assert read(raw("Hi", headers=f"From: {PLAYER}\r\n{header}")).automatic == reason


def nested(depth):
    message = letter("Core")
    for _ in range(depth):
        outer = EmailMessage()
        outer.make_mixed()
        outer.attach(message)
        message = outer
    return message.as_bytes()


def two_scripts():
    message = letter("Both", script="a")
    message.add_attachment("b", filename="b.js")
    return message.as_bytes()


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: raw("x" * mime.MAX_MAIL_BYTES), "mail_too_large"),
        (lambda: raw("\n" * mime.MAX_MAIL_LINES), "mail_too_large"),
        (lambda: nested(mime.MAX_DEPTH + 1), "nested_too_deep"),
        (lambda: b"Content-Type: message/rfc822\n\n" * 5000, "nested_too_deep"),
        (lambda: raw("--b\n\nx\n" * 5000, "multipart/mixed; boundary=b"), "too_many_parts"),
        (lambda: raw("x" * (reading.MAX_BODY_BYTES + 1)), "body_too_large"),
        (lambda: raw("x\n" * (reading.MAX_BODY_LINES + 1)), "body_too_large"),
        (lambda: raw("<b>" * (formats.MAX_HTML_TAGS + 1), "text/html"), "too_many_tags"),
        (lambda: raw("<style>" + "p{}" * 5001, "text/html"), "too_many_styles"),
        (lambda: raw("x", "text/plain; name*=; name*1="), "bad_mime"),
        (lambda: b"\r\n", "empty_mail"),
        (two_scripts, "several_scripts"),
    ],
)
def test_limits(make, code):
    with pytest.raises(Refusal) as raised:
        read(make())
    assert raised.value.code == code


def test_nesting_up_to_the_limit_is_read():
    assert read(nested(mime.MAX_DEPTH)).letter.text == "Core"


PIECES = [
    *(b"\n" + name + b": " for name in (b"From", b"Subject", b"References", b"Content-Type")),
    *(b"\nContent-Disposition: inline; filename*=", b"\nContent-Transfer-Encoding: base64"),
    *(b"text/html", b"text/plain", b"multipart/mixed; boundary=b", b"\n--b", b"\n\n", b"\n> "),
    *(b"; charset=", b"; charset*=", b"; format*0=", b"; format*=", b"utf-8''", b"idna", b"a.js"),
    *(b"=?utf-8?b?", b"=?x?q?", b"?=", b"\xff", b"\xe9\x85\x92", b"\x00", b"\\ud800", b"\\u"),
    *(b"<", b">", b"@", b'"', b"(", b":", b" ", b"a@b.c", b"%ff", b"'"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join))
def test_any_bytes_are_read_or_refused(garbled):
    with suppress(Refusal):
        found = read(garbled)
        assert mime.without_controls(found.letter.subject) == found.letter.subject
