"""HTML and flowed bodies as plain lines, with each quoted line marked by `>`."""

import re
from collections import Counter
from html.parser import HTMLParser
from typing import NamedTuple

from wulin_schemas.problems import Refusal

MAX_HTML_TAGS = 20_000

_VOID = ("br", "hr", "img", "meta", "link", "base", "col", "input", "wbr")
_UNSEEN = ("title", "script", "style", "template", "xml")
_SIGNATURES = ("gmail_signature", "moz-signature")
_PARAGRAPHS = ("p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "table", "pre")
_BLOCKS = (*_PARAGRAPHS, "div", "li", "tr", "dt", "dd", "blockquote", "hr", "section", "article")


def unflow(text: str, delete_space: bool) -> str:
    """Joins the lines that a sender wrapped (RFC 3676)."""
    paragraphs: list[tuple[int, list[str]]] = []
    flowing = False
    for line in text.splitlines():
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        if not flowing or depth != paragraphs[-1][0] or words == "-- ":
            paragraphs.append((depth, []))
        flowing = words.endswith(" ") and words != "-- "
        paragraphs[-1][1].append(words[:-1] if flowing and delete_space else words)
    return "\n".join(">" * depth + " " * bool(depth) + "".join(run) for depth, run in paragraphs)


def html_to_text(html: str) -> str:
    if html.count("<") > MAX_HTML_TAGS:
        raise Refusal("too_many_tags", f"The letter has over {MAX_HTML_TAGS:,} HTML tags.", 413)
    page = _Page()
    # In older Pythons the parser raises on an unknown `<![`, and its `close` is quadratic.
    page.feed(html.replace("<![", "<! [") + "<div>")
    return "\n".join(page.lines)


class _Element(NamedTuple):
    """An open element, with what it inherits from those around it."""

    tag: str = ""
    quoted: bool = False
    unseen: bool = False
    preformatted: bool = False


class _Page(HTMLParser):
    """Builds no tree: an HTML5 parser can make millions of nodes from a few kilobytes."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._line = ""
        self._open = [_Element()]
        self._open_tags = Counter[str]()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: (value or "").replace(" ", "") for name, value in attrs}
        style, classes = attributes.get("style", ""), attributes.get("class", "")
        if tag == "br" or tag in _BLOCKS:
            self._end_line(even_if_empty=tag == "br")
        if tag == "hr" or (tag == "div" and "border-top" in style):
            self.handle_data("____")
            self._end_line()
        if tag in ("td", "th"):
            self.handle_data(" ")
        if tag in _VOID:
            return
        # Gmail's indent button makes a borderless blockquote of the writer's own words.
        quote = (tag == "blockquote" and "border:none" not in style) or "yahoo_quoted" in classes
        unseen = tag in _UNSEEN or "display:none" in style or classes in _SIGNATURES
        outer = self._open[-1]
        preformatted = outer.preformatted or tag == "pre"
        self._open.append(
            _Element(tag, outer.quoted or quote, outer.unseen or unseen, preformatted)
        )
        self._open_tags[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if not self._open_tags[tag]:
            return
        if tag in _BLOCKS:
            self._end_line()
        if tag in _PARAGRAPHS:
            self._end_line(even_if_empty=True)
        closed = None
        while closed != tag:
            closed = self._open.pop().tag
            self._open_tags[closed] -= 1

    def handle_data(self, data: str) -> None:
        if self._open[-1].unseen:
            return
        if not self._open[-1].preformatted:
            data = re.sub(r"[ \t\r\n]+", " ", data)
        first, *others = data.split("\n")
        self._line += first
        for line in others:
            self._end_line(even_if_empty=True)
            self._line = line

    def _end_line(self, even_if_empty: bool = False) -> None:
        inside = self._open[-1]
        line = (self._line if inside.preformatted else self._line.strip(" ")).replace("\xa0", " ")
        if line or even_if_empty:
            self.lines.append(f"> {line}" if inside.quoted else line)
        self._line = ""
