"""HTML and flowed bodies as plain lines, with each quoted line marked by `>`."""

import re
from collections import Counter
from html.parser import HTMLParser
from typing import NamedTuple

from wulin_letters.signatures import postscript
from wulin_letters.styles import Look, Sheet, look_of
from wulin_schemas.problems import Refusal

MAX_HTML_TAGS = 20_000

_VOID = ("br", "hr", "img", "meta", "link", "base", "col", "input", "wbr")
_UNSEEN = ("title", "script", "style", "template", "xml", "noembed", "datalist", "iframe")
_NEED_NO_END_TAG = ("p", "li", "dt", "dd", "tr", "td", "th")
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
    return read_html(html)[0]


def read_html(html: str) -> tuple[str, list[str]]:
    """The text that a reader would see, and the pieces that are hidden from them."""
    if html.count("<") > MAX_HTML_TAGS:
        raise Refusal("too_many_tags", f"The letter has over {MAX_HTML_TAGS:,} HTML tags.", 413)
    page = _Page(html, by_colour=True)
    if page.hidden and not any(line.strip() for line in page.lines):
        # A client in dark mode may send a whole letter in white, with no background.
        page = _Page(html, by_colour=False)
    return "\n".join(page.lines), page.hidden


class _Element(NamedTuple):
    """An open element, with what it inherits from those around it."""

    tag: str = ""
    quoted: bool = False
    unseen: bool = False
    preformatted: bool = False
    look: Look = Look()
    signature_from: int | None = None
    """The first line of the signature that this element is."""


class _Page(HTMLParser):
    """Builds no tree: an HTML5 parser can make millions of nodes from a few kilobytes."""

    def __init__(self, html: str, by_colour: bool) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.hidden: list[str] = []
        self._by_colour = by_colour
        self._sheet = Sheet(html)
        self._line = ""
        self._open = [_Element()]
        self._open_tags = Counter[str]()
        self._written = False
        self._signed = False
        # In older Pythons the parser raises on an unknown `<![`, and its `close` is quadratic.
        self.feed(html.replace("<![", "<! [") + "<div>")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # Of two attributes with one name, a browser takes the first.
        attributes = {name: (value or "").lower() for name, value in reversed(attrs)}
        style, classes = self._sheet.style_of(tag, attributes), attributes.get("class", "")
        inline = attributes.get("style", "").replace(" ", "")
        inside = self._open[-1].tag
        if (inside == tag and tag in _NEED_NO_END_TAG) or (inside == "p" and tag in _BLOCKS):
            self.handle_endtag(inside)
        if tag == "br" or tag in _BLOCKS:
            self._end_line(even_if_empty=tag == "br")
        if tag == "hr" or (tag == "div" and "border-top" in inline):
            self.handle_data("____")
            self._end_line()
        if tag in ("td", "th"):
            self.handle_data(" ")
        if tag in _VOID:
            return
        # Gmail's indent button makes a borderless blockquote of the writer's own words.
        indent = "border:none" in inline and "border-left" not in inline
        quote = (tag == "blockquote" and not indent) or "yahoo_quoted" in classes
        # With nothing above it, the player has typed the letter into their signature.
        signature = self._written and not self._signed and classes in _SIGNATURES
        self._signed |= signature
        outer = self._open[-1]
        element = _Element(
            tag,
            quoted=outer.quoted or quote,
            unseen=outer.unseen or tag in _UNSEEN,
            preformatted=outer.preformatted or tag == "pre",
            look=look_of(style, outer.look),
            signature_from=len(self.lines) if signature and not outer.quoted else None,
        )
        self._open.append(element)
        self._open_tags[tag] += 1

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """In HTML the slash of `<span hidden/>` closes nothing."""
        self.handle_starttag(tag, attrs)
        if tag in _UNSEEN or ":" in tag:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if not self._open_tags[tag]:
            return
        if tag in _BLOCKS:
            self._end_line()
        if tag in _PARAGRAPHS:
            self._end_line(even_if_empty=True)
        closed = _Element()
        while closed.tag != tag:
            closed = self._open.pop()
            self._open_tags[closed.tag] -= 1
            if (first := closed.signature_from) is not None:
                self._end_line()
                self.lines[first:] = postscript(self.lines[first:])

    def handle_data(self, data: str) -> None:
        inside = self._open[-1]
        if inside.unseen:
            return
        if inside.look.hidden or (self._by_colour and inside.look.blends_in):
            if data.strip():
                self.hidden.append(data)
            return
        self._written |= bool(data.strip(" \t\r\n\xa0-"))
        if not inside.preformatted:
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
