import subprocess
import sys
from datetime import UTC, datetime
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.mail.mail_tools import PLAYER, letter, parse, reply_to, text_of
from wulin_letters.composing import Outgoing, compose
from wulin_letters.formatting import Targets, as_html, as_plain
from wulin_letters.notices import asks_to_stop
from wulin_letters.reading import knowing, quoted_reply, read
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import Thread
from wulin_schemas.languages import LANGUAGES
from wulin_schemas.picture import PictureStored
from wulin_schemas.vault import Identity
from wulin_story.source.wrapping import unwrap

MAP = Targets(pictures={"pictures/map.png": "cid:map", "pictures/old map.png": "cid:map"})


def mailed(reply, **options):
    outgoing = Outgoing(
        delivery="p-reply-1",
        time=datetime(2026, 4, 3, tzinfo=UTC),
        domain="inn.example",
        character="jack",
        to=Identity(player="p", address=PLAYER, reply_key="key"),
        thread=Thread(),
        reply=reply,
        **options,
    )
    assert compose(outgoing) == compose(outgoing)
    return parse(compose(outgoing))


@pytest.mark.parametrize(
    ("markdown", "html", "plain"),
    [
        ("*sighs* **No.**", "<em>sighs</em> <strong>No.</strong>", "sighs No."),
        ("彼は**「酒」**を", "彼は<strong>「酒」</strong>を", "彼は「酒」を"),
        (
            "**当心！**楼梯*（叹气）*好",
            "<strong>当心！</strong>楼梯<em>（叹气）</em>好",
            "当心！楼梯（叹气）好",
        ),
        ("好~~（贼）~~人", "好<s>（贼）</s>人", "好（贼）人"),
        ("2*3*4 and beat_yan_now", "2*3*4 and beat_yan_now", None),
        ("Yours,\nJack", "Yours,<br>\nJack", None),
        ("    Dear guest", "Dear guest", "Dear guest"),
        ("[Jack]: hello", "[Jack]: hello", None),
        ("# News", "<strong>News</strong>", "News"),
        ("<b onclick=x>a</b>", "&lt;b onclick=x&gt;a&lt;/b&gt;", None),
        ("[go](javascript:alert(1))", "go", "go"),
        ("![a spy](https://x.example/p.png)", "[a spy]", "[a spy]"),
        ("![A map](../pictures/Old Map.png)", '<img src="cid:map" alt="A map">', "[A map]"),
        ('![A map]( pictures/old map.png "A" )', '<img src="cid:map" alt="A map">', "[A map]"),
        ("![A *map*](Pictures/Map.png)", '<img src="cid:map" alt="A map">', "[A map]"),
        (
            "[your bank](https://x.example/a)",
            'your bank (<a href="https://x.example/a">https://x.example/a</a>)',
            "your bank (https://x.example/a)",
        ),
        (
            "見る：http://[::1]:80/_a_/b?lang=ja。",
            '見る：<a href="http://[::1]:80/_a_/b?lang=ja">http://[::1]:80/_a_/b?lang=ja</a>。',
            None,
        ),
        ("去gu@a.example。", '去<a href="mailto:gu@a.example">gu@a.example</a>。', None),
    ],
)
def test_a_paragraph(markdown, html, plain):
    assert as_html(markdown, MAP) == f"<p>{html}</p>"
    assert as_plain(markdown) == (plain or markdown)


def test_blocks_keep_their_numbers_and_none_passes_for_a_quoted_letter():
    text = "3. a\n5. b\n\n* c\n\n> d\n\n---\n\n| e | f |\n|-|-|\n| 1 | 2 |\n\n```\n*g*\n```"
    assert as_plain(text) == "3. a\n5. b\n\n- c\n\n    d\n\n* * *\n\ne | f\n1 | 2\n\n*g*"
    assert '<li value="5">b</li>' in as_html(text)


def test_a_designers_verse_and_table_keep_their_lines():
    text = unwrap(["One", "line.", "", "> a", "> b", "", "| c |", "|-|", "| d |"])
    assert as_plain(text) == "One line.\n\n    a\n    b\n\nc\nd"


class Checked(HTMLParser):
    href = None

    def handle_starttag(self, tag, attrs):
        allowed = {"a": {"href"}, "img": {"src", "alt"}, "li": {"value"}}
        plain = "p br em strong s code pre hr ul ol blockquote table thead tbody tr th td"
        assert tag in allowed or tag in plain.split()
        attributes = dict(attrs)
        assert attributes.keys() <= allowed.get(tag, set())
        assert attributes.get("src", "cid:map") == "cid:map"
        self.href = attributes.get("href")

    def handle_data(self, data):
        assert self.href in (None, data, f"mailto:{data}")
        assert self.href is None or self.href.startswith(("http", "mailto:"))
        self.href = None


PIECES = [*"![]()<>*_`\"'\\&|# \n酒a", "](", "![", "<script>", "https://a.example", "b@c.example"]
PIECES += ["javascript:x", "pictures/map.png", "&quot;", "1. ", "```", "data:image/png;base64,AA"]


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_makes_an_unknown_tag_a_hidden_link_or_a_remote_picture(text):
    Checked().feed(as_html(text, MAP))


def test_a_picture_travels_inside_the_letter():
    picture = PictureStored(media_type="image/png", content=b"\x89PNG...")
    reply = Reply(sender_name="Jack", text="Look: ![A map](pictures/地図.png)")
    message = mailed(reply, pictures={"pictures/地図.png": picture, "pictures/b.png": picture})
    kinds = "multipart/alternative text/plain multipart/related text/html image/png"
    parts = list(message.walk())
    assert [part.get_content_type() for part in parts] == kinds.split()
    assert f'src="cid:{parts[4]["Content-ID"][1:-1]}" alt="A map"' in parts[3].get_content()
    assert (parts[4].get_content(), parts[4].get_filename()) == (picture.content, "地図.png")
    assert text_of(message).startswith("Look: [A map]\n")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("pick", ["2", "2.", "二"])
def test_a_pick_is_found_above_a_formatted_letter_however_it_is_quoted(language, pick):
    text = "**雾很大。** ![雾中的栖云楼](pictures/fog.png)\n\n"
    text += "1. 能匀一坛酒给顾老爹吗？\n2. 那碗汤真是鲜美。"
    reply = Reply(sender_name="杰克", text=text, status="杰克：陌路（2）。", language=language)
    other = Reply(sender_name="杰克", text=text.rpartition("\n")[0], language=language)
    message = mailed(reply)
    wrapped = "\n".join(line[:20] + "\n" + line[20:] for line in text_of(message).splitlines())
    unmarked = letter(f"{pick}\n\n{wrapped if language != 'en' else text_of(message)}")
    for answer in reply_to(message, pick), unmarked:
        reading = read(answer.as_bytes())
        assert knowing(reading, [reply]).letter.text == pick
        assert quoted_reply(reading.body, [other, reply]) == reply
    forward = read(letter(f"See:\n\n> {text_of(message)}", subject="Fwd: x").as_bytes())
    assert "stop+" not in forward.letter.text


def test_stop_words():
    assert all(map(asks_to_stop, ["Stop.", "ＳＴＯＰ", "「配信停止」", "退订。", "取消訂閱"]))
    assert not any(map(asks_to_stop, ["Stop!", "Stop the thief", "钟声停止了", ""]))


def test_the_first_letter_fills_no_table_that_another_thread_could_find_half_full():
    program = """
from markdown_it.ruler import Ruler
from mdurl import _decode, _encode
from wulin_letters.formatting import as_plain

Ruler.__compile__ = None
before = [*_encode.encode_cache, *_decode.decode_cache]
print(as_plain("*Go* ![map](a%20b.png) <https://example.com/é>"), end="")
assert [*_encode.encode_cache, *_decode.decode_cache] == before
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stderr, done.stdout[:8]) == ("", "Go [map]")
