"""Whose words are whose: forwards, a player's own quotations, and copies of Wulin's letters."""

import html
import textwrap
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.mail.mail_tools import PLAYER, letter, parse, text_of
from wulin_letters.composing import Outgoing, compose
from wulin_letters.quotes import new_text
from wulin_letters.reading import knowing, read
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import Thread
from wulin_schemas.vault import Identity

FIRST = "Aye. The ferry leaves at dusk, and Old Gu won't wait for anybody who comes late to it."
SECOND = "The word is heron at dusk. 切記，莫要聲張。 See https://inn.example/map first!"
SENT = Reply(sender_name="Jack", text=f"{FIRST}\n\n{SECOND}", status="Jack: stranger (0).")
OTHER = Reply(sender_name="Jack", text="Welcome to the inn, traveller.", status=SENT.status)
KEY = "abcdefghijklmnop"
MAILED = parse(
    compose(
        Outgoing(
            delivery="p-reply-1",
            time=datetime(2026, 4, 3, tzinfo=UTC),
            domain="inn.example",
            character="jack",
            to=Identity(player="p", address=PLAYER, reply_key=KEY),
            thread=Thread(),
            reply=SENT,
        )
    )
)
COPY = text_of(MAILED)
ATTRIBUTION = "On Fri, 3 Apr 2026 at 16:19, Jack <jack@inn.example> wrote:"
HEADERS = "From: Jack <jack@inn.example>\nSent: 3 April 2026 16:19\nTo: Li\nSubject: The inn"
VERSE = "> The heron stands where the bell is mute\n> and counts the tide"


def marked(text, prefix="> ", width=200):
    lines = (part for line in text.splitlines() for part in textwrap.wrap(line, width) or [""])
    return "".join(f"{prefix}{line}\n" for line in lines)


def understood(text, subject="Re: The inn", sent=(OTHER, SENT), subtype="plain"):
    message = letter("", subject=subject)
    message.set_content(text, subtype=subtype)
    return knowing(read(message.as_bytes()), sent).letter.text


QUOTINGS = {
    "bare": COPY,
    "marked": marked(COPY),
    "narrow": marked(COPY, "", 30),
    "barred": marked(COPY, "| ", 50),
    "named": marked(COPY, "Jack> ", 50),
    "indented": marked(COPY, "\t", 50),
    "one line": " ".join(COPY.split()),
    "curly": COPY.replace("'", "’").replace("/map", "/map<https://safe.example/?u=1>"),
    "linked": COPY.replace("@inn.example", f"@inn.example<mailto:stop+{KEY}@inn.example>"),
    "short attribution": f"Jack wrote:\n{SENT.text}",
    "attribution": f"{ATTRIBUTION}\n{COPY}",
    "headers": f"________________\n{HEADERS}\n\n{COPY}",
    "two headers": f"Von: jack@inn.example\nBetreff: The inn\n\n{COPY}",
    "unknown banner": f"=== Skilaboð ===\n{SENT.text}",
}


@pytest.mark.parametrize("quoting", QUOTINGS)
def test_wulins_letter_is_known_in_any_quoting_and_the_words_around_it_stay(quoting):
    copy = QUOTINGS[quoting]
    assert understood(f"Two nights.\n\n{copy}") == "Two nights."
    assert understood(f"{copy}\n\nTwo nights.") == "Two nights."
    assert understood(f"Two nights.\n\n{copy}\n\nAnd wine") == "Two nights.\n\nAnd wine"
    assert understood(copy) == ""


def test_a_whole_letter_is_known_without_its_footer():
    assert understood(f"Two nights.\n\n{marked(SENT.text, '| ', 50)}") == "Two nights."


def test_wulins_html_is_known_without_a_blockquote():
    page = MAILED.get_body(["html"]).get_content()
    assert understood(f"<p>Two nights.</p><div>{page}</div>", subtype="html") == "Two nights."


def test_answers_inside_an_unmarked_copy_stay():
    copy = COPY.replace("late to it.", "late to it.\nI will run.").replace("聲張。", "聲張。 好")
    assert understood(f"See below.\n\n{HEADERS}\n\n{copy}") == "See below.\n\nI will run.\n\n好"


@pytest.mark.parametrize(
    "words",
    [
        "The word is heron at dusk.",
        "Aye.",
        "Me: li@example.com",
        SENT.text,
        f"What is this?\n\n{VERSE}",
        "> go",
    ],
)
@pytest.mark.parametrize("copy", ["", COPY, f"{ATTRIBUTION}\n{marked(COPY)}"], ids=len)
def test_a_player_may_repeat_our_words_or_quote_others(words, copy):
    assert understood(f"{words}\n\n{copy}") == words


def test_a_quote_of_the_players_below_our_letter_stays():
    assert understood(f"{ATTRIBUTION}\n{marked(COPY)}\nAnd this?\n{VERSE}") == f"And this?\n{VERSE}"


def test_an_excerpt_of_our_letter_goes_and_what_introduces_it_stays():
    assert understood("You said:\n> The word is heron\nWhy?") == "You said:\n\nWhy?"


@pytest.mark.parametrize(
    ("subject", "words"),
    [
        ("A verse", f"I found this on the wall.\n\n{VERSE}"),
        ("A verse", f"On 3 May 1999 the monk wrote:\n{VERSE}"),
        ("Re: The inn", f"The monk gave me this:\n\n{VERSE}\n\nWhat does it mean?"),
        ("Re: The inn", f"The monk wrote:\n{VERSE}\nWhat does it mean?"),
    ],
)
def test_a_players_quotation_stays_with_no_letter_to_compare(subject, words):
    assert understood(words, subject, sent=()) == words
    assert understood(f"{words}\n\n{ATTRIBUTION}\n> Welcome", subject, sent=()) == words


@pytest.mark.parametrize(
    ("subject", "forward"),
    [
        ("Fwd: The inn", f"---------- Forwarded message ---------\n{HEADERS}\n\n{COPY}"),
        ("Re: The inn", f"---------- Forwarded message ---------\n{HEADERS}\n\n{COPY}"),
        ("Look", f"Begin forwarded message:\n\n{marked(HEADERS)}>\n{marked(COPY)}"),
        ("FW: The inn", f"________________\n{HEADERS}\nReply-To: jack+{KEY}@inn.example\n\n{COPY}"),
        ("转发：客栈", f"------ 原始邮件 ------\n{HEADERS}\n\n{COPY}"),
    ],
)
def test_a_forward_stays_without_our_footer_or_the_reply_key(subject, forward):
    text = understood(f"Read this.\n\n{forward}", subject)
    assert text.startswith("Read this.") and text.endswith(SENT.text) and KEY not in text


def test_a_forward_as_an_attachment_is_read():
    message = letter("Read this.", subject="Fwd: The inn")
    message.add_attachment(MAILED)
    text = read(message.as_bytes()).letter.text
    assert text.startswith("Read this.") and text.endswith(SENT.text)


@pytest.mark.parametrize(
    "more", ["P.S. The clapper", "又及：鐘舌在我這裡", "\nI have the clapper."]
)
def test_words_below_a_signature_stay(more):
    expected = f"A room.\n\n{more.strip()}"
    assert new_text(f"A room.\n\n-- \nLin\n{more}\n\n{ATTRIBUTION}\n> Welcome") == expected
    lines = html.escape(f"Lin\n{more}").replace("\n", "<br>")
    page = f'<div>A room.</div><div class="gmail_signature">{lines}</div>'
    assert understood(page, subtype="html") == expected


@pytest.mark.parametrize(
    "added",
    [
        "Sent from my Galaxy\n---- Original message ----From: Jack Date: 12/25/26 3:52 PM\n\nHi",
        "\n\n-------- Original Message --------\n\nHi",
        "\n\nJack <jack@inn.example> schrieb am Fr., 25.\nDez. 2026 um 11:53 Uhr:\n\n> Hi",
        "\n\n---- On Wed, 24 Feb 2026 14:02:50 +0530 jack@inn.example wrote ----\n\nHi",
        "\n\nJack wrote:\n> Hi",
        "\n\nOn Nov 21, 2026,\nat 10:18,\nJack <jack@inn.example> wrote:\n> Hi",
    ],
)
def test_headings_with_little_shape(added):
    assert new_text(f"A room!{added}") == "A room!"


def test_our_footer_shows_where_an_unmarked_copy_ends():
    assert new_text(f"A room.\n\n{HEADERS}\n\n{COPY}\nAnd wine") == "A room.\n\nAnd wine"


PIECES = [COPY, FIRST, ATTRIBUTION, HEADERS, VERSE, "-- ", "--", "____", "", ">", "Jack wrote:"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from(["reply", "forward", "fresh"])
)
def test_opening_words_always_stay(pieces, occasion):
    text = new_text("\n".join(["Two nights.", *pieces]), occasion, [SENT])
    assert text.startswith("Two nights.") and "\0" not in text
