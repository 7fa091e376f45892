"""Finds Wulin's own letters inside a player's, however the mail client has quoted them.

Only letters and digits are compared, so wrapping, quote marks and typography do not matter.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wulin_letters.notices import MAIL_NOTICES, mail_notices
from wulin_schemas.delivery import Reply
from wulin_schemas.languages import DEFAULT_LANGUAGE

COPY = "> \0"
"""The line that stands where Wulin's words stood. No letter that was read holds a NUL."""

STOP_WORDS = mail_notices(DEFAULT_LANGUAGE).stop
_GAP = r"(?:[\s>|*]|\w{1,20}>){1,12}+"
_STOP_ADDRESS = r"stop\+[\w\s]{1,70}@[\w.-]+(?: ?[<\[(]\s?(?:mailto:)?stop\+[^\s>\])]+[>\])])?"
# With no spaces to wrap at, a client may break Chinese or Japanese between any two characters.
_STOP_WORDS_AS_QUOTED = "|".join(
    _GAP.join(stop.split()) if stop.isascii() else r"[\s>|]{0,12}+".join(map(re.escape, stop))
    for stop in (notices.stop for notices in MAIL_NOTICES.values())
)
STOP_LINE = re.compile(f"(?:{_STOP_WORDS_AS_QUOTED})(?:{_GAP}{_STOP_ADDRESS})?")

MAX_SEARCHED_CHARACTERS = 200_000

_DISTINCT_LENGTH = 12
"""A shorter sentence could be anybody's, so it counts only beside a longer one."""
_ADDED_BY_CLIENT = r"<(?:mailto:|https?://)[^<>\s]{1,500}>|^[ \t]{0,8}\w{1,20}>"
_SIGNIFICANT = re.compile(rf"{_ADDED_BY_CLIENT}|([^\W_])", re.M)
_SENTENCE = re.compile(r"[^.!?。！？\n]+")


class Span(NamedTuple):
    start: int
    end: int


class Copy(NamedTuple):
    """The places in a body that hold one letter. The player may have answered between them."""

    spans: list[Span]
    has_footer: bool
    share: float
    """How much of the letter's text is there."""


def squeezed(text: str) -> str:
    return "".join(_SIGNIFICANT.findall(text))


def is_from(quote: str, sent: Sequence[str]) -> bool:
    """Whether most of a quotation is from the `squeezed` texts."""
    lines = [words for line in quote.splitlines() if (words := squeezed(line))]
    found = sum(len(line) for line in lines if any(line in text for text in sent))
    return 2 * found > sum(map(len, lines))


def find_copy(body: str, sent: Sequence[Reply]) -> Copy | None:
    """The copy of the letter of which most is there."""
    text = squeezed(body)
    found = [copy for reply in sent if (copy := _copy_in(text, reply)).spans]
    if not found:
        return None
    best = max(found, key=lambda copy: (copy.share, copy.spans[-1]))
    places = [mark.start() for mark in _SIGNIFICANT.finditer(body) if mark[1]]
    spans = [_widened(body, Span(places[start], places[end - 1] + 1)) for start, end in best.spans]
    return best._replace(spans=spans)


def without(body: str, copy: Copy) -> str:
    for start, end in reversed(copy.spans):
        if stop := STOP_LINE.search(body, max(start, end - 2 * len(STOP_WORDS)), end + 800):
            end = max(end, stop.end()) if stop.start() < end else end
        body = f"{body[:start].rstrip(' ')}\n{COPY}\n{body[end:].removeprefix(chr(10)).lstrip(' ')}"
    return body


def _copy_in(text: str, reply: Reply) -> Copy:
    own = _sentences(reply.text)
    footer = _sentences(f"{reply.status}\n{mail_notices(reply.language).stop}")
    places = _align(text, own + footer)
    found = sum(len(own[number]) for number in places if number < len(own))
    has_footer = len(own) + len(footer) - 1 in places
    return Copy(list(_runs(list(places.values()))), has_footer, found / len("".join(own) or "."))


def _sentences(text: str) -> list[str]:
    return [words for sentence in _SENTENCE.findall(text) if (words := squeezed(sentence))]


def _align(text: str, sentences: Sequence[str]) -> dict[int, Span]:
    """Where each sentence is in the text, by its number.

    It searches from the end, since a player who repeats our words does so above the copy.
    """
    places: dict[int, Span] = {}
    limit = len(text)
    for number in reversed(range(len(sentences))):
        sentence = sentences[number]
        adjacent = number + 1 in places and text.endswith(sentence, 0, limit)
        if not adjacent:
            # With those before it, a short sentence is distinct enough to be searched for.
            first, run = number, sentence
            while len(run) < _DISTINCT_LENGTH and first:
                first -= 1
                run = sentences[first] + run
            if len(run) < _DISTINCT_LENGTH or (start := text.rfind(run, 0, limit)) < 0:
                continue
            limit = start + len(run)
        places[number] = Span(limit - len(sentence), limit)
        limit -= len(sentence)
    return places


def _runs(spans: Sequence[Span]) -> Iterator[Span]:
    starts, ends = {span.start for span in spans}, {span.end for span in spans}
    return map(Span, sorted(starts - ends), sorted(ends - starts))


def _widened(body: str, span: Span) -> Span:
    """Takes in the punctuation and quote marks around the words, as far as their lines go."""
    start, end = span
    line_start = body.rfind("\n", 0, start) + 1
    if not squeezed(body[line_start:start]):
        start = line_start
    rest = body[end : end + 600].partition("\n")[0]
    tail = rest if not squeezed(rest) else re.split(r"[\w\s]", rest, maxsplit=1)[0]
    return Span(start, end + len(tail))
