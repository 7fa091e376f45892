import json

from hypothesis import given
from hypothesis import strategies as st

from wulin_text.safe import as_json, printable, printable_line

HOSTILE = "\x1b[2J\x9b\x07\r\u202e"


def test_controls_are_shown_and_the_spaces_of_a_letter_are_kept():
    assert printable(HOSTILE) == r"\x1b[2J\x9b\x07\r\u202e"
    assert printable("酒\u3000👩\u200d🍳\r\n\tJack") == "酒\u3000👩\u200d🍳\n\tJack"
    assert printable_line("one\ntwo") == r"one\ntwo"


@given(st.text(), st.booleans())
def test_json_is_printable_and_reads_back_the_same(text, compact):
    written = as_json([text + HOSTILE], compact=compact)
    assert printable(written) == written
    assert json.loads(written) == [text + HOSTILE]
