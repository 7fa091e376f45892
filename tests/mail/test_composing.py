from datetime import UTC, datetime
from email.header import decode_header, make_header

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.mail.mail_tools import PLAYER, parse, reply_to, text_of
from wulin_letters.composing import Outgoing, compose
from wulin_letters.reading import read
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import Thread
from wulin_schemas.vault import Identity


def composed(text="Welcome.", name="Jack", address=PLAYER, **thread):
    return compose(
        Outgoing(
            delivery="p-reply-1",
            time=datetime(2026, 4, 3, 16, 19, tzinfo=UTC),
            domain="inn.example",
            character="jack",
            to=Identity(player="p", address=address, reply_key="key"),
            thread=Thread(**thread),
            reply=Reply(sender_name=name, text=text, status="Friendship: 3"),
        )
    )


def test_a_reply_is_threaded_under_its_letter_however_long_the_id():
    parent = f"<{'x' * 200}@example.com>"
    raw = composed(subject="RE: 酒", message_id=parent, references=("<root@x>",))
    assert f"In-Reply-To: {parent}\r\n".encode() in raw
    assert parse(raw)["References"] == f"<root@x> {parent}"
    assert parse(raw)["Subject"] == "RE: 酒"


def test_it_has_a_footer_a_way_to_stop_and_a_keyed_reply_address():
    message = parse(composed())
    assert text_of(message) == (
        "Welcome.\n\n-- \nFriendship: 3\n"
        "To stop these letters, reply STOP or write to stop+key@inn.example\n"
    )
    assert message["Reply-To"] == "Jack <jack+key@inn.example>"
    assert message["List-Unsubscribe"] == "<mailto:stop+key@inn.example>"
    assert message["Subject"] == "A letter from Jack"


def test_html_shows_text_as_text_and_links_as_links():
    html = parse(composed('<img src=x> See https://inn.example/m?a=1&b="2.')).get_body(["html"])
    assert "&lt;img src=x&gt;" in html.get_content()
    assert '<a href="https://inn.example/m?a=1&amp;b">' in html.get_content()


def test_we_know_our_own_mail_and_read_a_reply_to_it():
    assert read(composed()).automatic == "own_mail"
    assert read(reply_to(parse(composed()), "Thanks.").as_bytes()).letter.text == "Thanks."


@pytest.mark.parametrize("address", [PLAYER, "逍遙@example.com"])
@pytest.mark.parametrize(
    "words", ["x" * 2000, "酒" * 700, "🐉 " * 400 + "!", 'a, "b" ' * 200 + "c"], ids=len
)
def test_no_line_is_over_998_bytes_and_nothing_is_lost(address, words):
    ids = [f"<{'x' * length}@example.com>" for length in range(200, 240)]
    raw = composed(
        words, words, address, subject=words, message_id=ids[-1], references=(*ids[:-1], "y" * 999)
    )
    assert max(map(len, raw.splitlines())) <= 998
    message = parse(raw)
    assert (message["Subject"], message["References"].split()) == (f"Re: {words}", ids)
    assert (
        str(make_header(decode_header(dict(message.raw_items())["From"])))
        == f"{words} <jack@inn.example>"
    )


AWKWARD = ["\r\nBcc: x@y", "=?utf-8?q?=0ABcc:_x?=", "\u2028", "\x85", '"', "<", ",", "酒" * 90, "a"]
awkward_text = st.lists(st.sampled_from(AWKWARD), max_size=4).map("".join)


@given(awkward_text, awkward_text)
def test_no_text_can_add_a_header_or_break_the_wire_format(subject, name):
    raw = composed(text=subject, name=name, subject=subject)
    assert parse(raw).keys() == parse(composed()).keys()
    assert [a.addr_spec for a in parse(raw)["From"].addresses] == ["jack@inn.example"]
    assert raw.isascii() and max(map(len, raw.splitlines())) <= 998
