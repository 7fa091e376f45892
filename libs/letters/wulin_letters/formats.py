"""HTML and flowed bodies as plain lines, with each quoted line marked by `>`."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from wulin_schemas.problems import Refusal

MAX_HTML_TAGS = 20_000

_UNSEEN = "head, script, style, template, [hidden], .gmail_signature, .moz-signature"
_PARAGRAPHS = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "table", "pre"})
_LINES = frozenset({"div", "li", "tr", "dt", "dd", "blockquote", "hr", "section", "article"})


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
    document = LexborHTMLParser(html)
    for unseen in reversed(document.css(_UNSEEN)):
        unseen.decompose()
    page = _Page()
    # A stack and not recursion, since the sender chooses how deep the tree is.
    pending = [(document.body, True)] if document.body else []
    while pending:
        node, entering = pending.pop()
        if node.is_text_node:
            page.write(node.text_content or "")
        elif entering:
            page.enter(node)
            pending.append((node, False))
            pending.extend((child, True) for child in reversed(list(node.iter(include_text=True))))
        else:
            page.leave(node)
    page.end_line()
    return "\n".join(page.lines)


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._line = ""
        self._quote_depth = 0
        self._pre_depth = 0

    def write(self, text: str) -> None:
        if not self._pre_depth:
            self._line += re.sub(r"[ \t\r\n]+", " ", text)
            return
        first, *others = text.split("\n")
        self._line += first
        for line in others:
            self.end_line(even_if_empty=True)
            self._line = line

    def enter(self, node: LexborNode) -> None:
        if node.tag == "br":
            self.end_line(even_if_empty=True)
        elif node.tag in _PARAGRAPHS | _LINES:
            self.end_line()
        elif node.tag in ("td", "th"):
            self._line += " "
        if node.tag == "hr" or (node.tag == "div" and "border-top" in _style(node)):
            self._line = "____"
            self.end_line()
        self._quote_depth += _is_quote(node)
        self._pre_depth += node.tag == "pre"

    def leave(self, node: LexborNode) -> None:
        if node.tag in _PARAGRAPHS | _LINES:
            self.end_line()
        if node.tag in _PARAGRAPHS:
            self.end_line(even_if_empty=True)
        self._quote_depth -= _is_quote(node)
        self._pre_depth -= node.tag == "pre"

    def end_line(self, even_if_empty: bool = False) -> None:
        line = (self._line if self._pre_depth else self._line.strip(" ")).replace("\u00a0", " ")
        if line or even_if_empty:
            self.lines.append(f"> {line}" if self._quote_depth else line)
        self._line = ""


def _style(node: LexborNode) -> str:
    return (node.attributes.get("style") or "").replace(" ", "")


def _is_quote(node: LexborNode) -> bool:
    if node.tag == "blockquote":
        # Gmail's indent button makes a borderless blockquote of the writer's own words.
        return "border:none" not in _style(node)
    return node.tag == "div" and "yahoo_quoted" in (node.attributes.get("class") or "")
