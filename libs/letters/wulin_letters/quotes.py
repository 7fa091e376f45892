"""Separates what a player newly wrote from what their mail client added.

In doubt a line stays: losing a player's words is worse than keeping a quote.
"""

import re
from collections.abc import Sequence
from typing import Literal

from wulin_letters import copies, headings, signatures
from wulin_letters.copies import COPY, STOP_LINE
from wulin_letters.headings import QUOTE
from wulin_letters.signatures import MAX_ADDED_LINE_LENGTH, RULE, SENTENCE_END
from wulin_schemas.delivery import Reply

Occasion = Literal["reply", "forward", "fresh"]
"""Which button the player pressed, as far as the headers tell."""

_WRAP_COLUMN = 70
_MAX_FOOTER_LINES = 12
_MAX_LOOSE_HEADING_LINES = 8
_MAX_COMPARED_QUOTES = 200
_MOST = 0.6
_LONG_LETTER = 40


def new_text(body: str, occasion: Occasion = "reply", sent: Sequence[Reply] = ()) -> str:
    """`sent` are the letters of Wulin's that the player may be answering."""
    body = headings.with_banners_apart("\n".join(body.replace("\0", "").splitlines()))
    if occasion == "forward" or len(body) > copies.MAX_SEARCHED_CHARACTERS:
        sent = ()
    own, forwarded = _split_at_forward(body.splitlines(), occasion)
    text = _Letter(_with_copies_marked(own, sent), occasion, sent).text()
    if forwarded:
        text = f"{text}\n\n{_forwarded_text(forwarded)}".strip()
    return text


def _split_at_forward(lines: list[str], occasion: Occasion) -> tuple[list[str], list[str]]:
    """A forward that is inside a quoted letter is part of the quote."""
    if occasion != "forward" and not any(map(headings.announces_forward, lines)):
        return lines, []
    for index, line in enumerate(lines):
        if headings.announces_forward(line):
            return lines[:index], lines[index:]
        if QUOTE.match(line) or headings.heading_end(lines, index):
            return (lines[:index], lines[index:]) if occasion == "forward" else (lines, [])
    return lines, []


def _forwarded_text(lines: list[str]) -> str:
    """All of it, since the player chose to send it, but for Wulin's footer and their reply key."""
    lines = [
        re.sub(r"^\s{0,3}[>＞] ?", "", line)
        for line in STOP_LINE.sub(COPY, "\n".join(lines)).splitlines()
    ]
    kept: list[str] = []
    for line in lines:
        if "\0" not in line:
            kept.append(re.sub(r"(?<=\w)\+\w{8,64}@", "@", line))
            continue
        recent = range(len(kept) - 1, max(len(kept) - _MAX_FOOTER_LINES, 0) - 1, -1)
        rules = (at for at in recent if kept[at].strip() == "--" or RULE.match(kept[at][:80]))
        del kept[next(rules, len(kept)) :]
    return _tidy(kept)


def _with_copies_marked(lines: list[str], sent: Sequence[Reply]) -> list[str]:
    """A player may repeat what they were told, so a copy is whole, or has a footer or heading."""
    body = "\n".join(lines)
    copy = copies.find_copy(body, sent) if sent else None
    if copy is None or copy.share <= _MOST:
        return lines
    above = body[: copy.spans[0].start].rstrip().splitlines()[-_MAX_LOOSE_HEADING_LINES:]
    headed = _loose_heading_start(above) < len(above)
    rest = copies.without(body, copy)
    start, end = copy.spans[0].start, copy.spans[-1].end
    whole = copy.share == 1 and end - start >= _LONG_LETTER and body[start - 1 : start] in "\n"
    certain = copy.has_footer or headed or (whole and copies.squeezed(rest))
    return rest.splitlines() if certain else lines


def _loose_heading_start(lines: Sequence[str]) -> int:
    """Above what is known to be a copy, less shape will do for a heading."""
    end = start = len(lines)
    for index in range(end - 1, max(end - _MAX_LOOSE_HEADING_LINES, 0) - 1, -1):
        line = lines[index][:MAX_ADDED_LINE_LENGTH].strip()
        if not line:
            continue
        if RULE.match(line) or headings.is_banner(line) or headings.names_a_writer(line):
            start = index
        elif (attribution := headings.attribution_start(lines, index + 1)) is not None:
            start = min(start, attribution)
        elif headings.is_field(line) and not SENTENCE_END.search(line):
            if headings.names_sender(line) and signatures.ADDRESS.search(line):
                start = index
        elif index < start:
            break
    return start


class _Letter:
    """Goes down the lines once, and keeps the player's."""

    def __init__(self, lines: list[str], occasion: Occasion, sent: Sequence[Reply]) -> None:
        self._lines = lines
        self._occasion = occasion
        self._sent = [copies.squeezed(f"{reply.text}\n{reply.status}") for reply in sent]
        self._kept: list[str] = []
        self._written = False
        self._attributed = False
        """A client has introduced a quote, so later quotes are taken to go on with it."""
        self._recognised = COPY in lines
        """The letter that is answered is known, so a quote of anything else is the player's."""
        self._quotes = 0
        self._last_words = max((at for at, line in enumerate(lines) if _is_words(line)), default=-1)
        self._last_attribution = max(
            (at for at, line in enumerate(lines) if line == COPY or self._is_attribution(at)),
            default=-1,
        )

    def text(self) -> str:
        index = 0
        while index < len(self._lines):
            index = self._take(index)
        text = signatures.without_trailers(_tidy(self._kept))
        if not (text or self._attributed or self._recognised):
            # Nothing introduced the quote and nothing answers it: `> open door` is the letter.
            return _tidy(self._lines)
        return text

    def _take(self, index: int) -> int:
        """Deals with what begins at this line, and gives the line after it."""
        lines = self._lines
        if QUOTE.match(lines[index]):
            return self._take_quote(index)
        if (end := headings.heading_end(lines, index)) and (
            after := self._take_heading(index, end)
        ):
            return after
        if self._written and signatures.begins_signature(lines, index):
            end = self._signature_end(index)
            self._kept += signatures.postscript(lines[index + 1 : end])
            return end
        self._kept.append(lines[index].rstrip())
        self._written |= bool(self._kept[-1])
        return index + 1

    def _take_heading(self, index: int, end: int) -> int | None:
        """With no `>` below a heading, only Wulin's own words show where the copy ends."""
        lines = self._lines
        below = [line for line in lines[end : end + _MAX_LOOSE_HEADING_LINES] if line.strip()]
        if COPY in below or (below and QUOTE.match(below[0])):
            # A wrapped attribution may have begun on the lines above.
            begun = headings.attribution_start(lines, end)
            above = [line.rstrip() for line in lines[begun:index]] if begun is not None else []
            if above and self._kept[-len(above) :] == above:
                del self._kept[-len(above) :]
            self._kept.append(_HEADING)
            return end
        pasted = self._occasion == "fresh" and self._sent and not self._recognised
        if pasted or not self._written:
            return None
        self._attributed = True
        rest = "\n".join(lines[end:])
        ours = max([rest.rfind(COPY), *(stop.end() for stop in STOP_LINE.finditer(rest))])
        return len(lines) if ours < 0 else end + rest.count("\n", 0, ours) + 1

    def _take_quote(self, index: int) -> int:
        end = index + 1
        while end < len(self._lines) and self._goes_on_quoting(end):
            end += 1
        quote = self._lines[index:end]
        self._quotes += 1
        ours = COPY in quote or bool(STOP_LINE.search("\n".join(quote)))
        if self._drop_heading(ours, is_last=end > self._last_words) or _opens_with_heading(quote):
            self._attributed, self._written = True, self._written and any(self._kept)
        elif not ours and self._is_players(quote, end):
            self._kept += quote
            self._written = True
            return end
        self._kept.append("")
        return end

    def _is_players(self, quote: list[str], end: int) -> bool:
        """For a quotation that no client has introduced."""
        words = "\n".join(quote)
        if not copies.squeezed(words):
            return False
        if self._sent and self._quotes <= _MAX_COMPARED_QUOTES:
            if copies.is_from(words, self._sent):
                return False
            if self._recognised or not self._attributed:
                return True
        if self._attributed:
            return False
        above = next((line for line in reversed(self._kept[-3:]) if line), "")
        introduced = above.endswith((":", "："))
        return introduced or self._occasion != "reply" or end <= self._last_attribution

    def _drop_heading(self, ours: bool, is_last: bool) -> bool:
        """Removes the lines that introduce the quote which follows them, if there are any."""
        kept = self._kept
        while len(kept) > 1 and not kept[-1] and not kept[-2]:
            kept.pop()
        end = len(kept) - 1 if kept and not kept[-1] else len(kept)
        if not end:
            return False
        start: int | None
        if kept[end - 1] == _HEADING:
            start = end - 1
        elif (start := headings.attribution_start(kept, end)) is None:
            closes_a_reply = is_last and self._occasion == "reply" and not self._sent
            if ours and not self._attributed:
                start = _loose_heading_start(kept[:end])
            elif closes_a_reply and headings.names_a_writer(kept[end - 1]) and any(kept[: end - 1]):
                start = end - 1
        elif self._occasion == "fresh" and not ours and not _is_from_a_client(kept[end - 1]):
            return False
        if start is None or start == end:
            return False
        del kept[start:]
        return True

    def _goes_on_quoting(self, index: int) -> bool:
        """A client that wraps a long quoted line may leave its tail unmarked."""
        lines = self._lines
        if QUOTE.match(lines[index]):
            return True
        if index == len(lines) - 1 or not lines[index][:1].islower():
            return False
        above = lines[index - 1]
        cut_short = len(above) >= _WRAP_COLUMN and not SENTENCE_END.search(above[-_WRAP_COLUMN:])
        return bool(cut_short and QUOTE.match(above) and QUOTE.match(lines[index + 1]))

    def _signature_end(self, index: int) -> int:
        lines = self._lines
        for at in range(index + 1, len(lines)):
            if headings.heading_end(lines, at):
                return at
            if QUOTE.match(lines[at]):
                end = at if lines[at - 1].strip() else at - 1
                start = headings.attribution_start(lines, end)
                return max(index + 1, at if start is None else start)
        return len(lines)

    def _is_attribution(self, index: int) -> bool:
        line = self._lines[index].rstrip()
        return not QUOTE.match(line) and headings.is_attribution(line)


_HEADING = "\0"
"""Stands for a heading among the kept lines, until the quote below it is reached."""


def _is_from_a_client(attribution: str) -> bool:
    """A player who quotes a poet gives neither an address nor a date of our own century."""
    return bool(signatures.ADDRESS.search(attribution) or re.search(r"\b20\d\d\b", attribution))


def _opens_with_heading(quote: list[str]) -> bool:
    """Apple Mail and others put the attribution inside the quote."""
    lines = [words for line in quote[:8] if (words := line.lstrip(" >＞").rstrip())]
    return bool(lines and (headings.is_attribution(lines[0]) or headings.heading_end(lines, 0)))


def _is_words(line: str) -> bool:
    return bool(line.strip()) and not QUOTE.match(line)


def _tidy(lines: Sequence[str]) -> str:
    text = "\n".join(line.rstrip() for line in lines if line != _HEADING).strip()
    return re.sub(r"\n{3,}", "\n\n", text)
