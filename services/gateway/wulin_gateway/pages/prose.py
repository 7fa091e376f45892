"""Markdown as part of a page."""

import re

from markdown_it import MarkdownIt
from markupsafe import Markup


def as_html(markdown: str) -> Markup:
    """HTML in the source stays text. Each heading gets the id that links to it expect."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(markdown)
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", "-".join(re.findall(r"\w+", tokens[place + 1].content.lower())))
    html = parser.renderer.render(tokens, parser.options, {})
    # These may scroll sideways, which a keyboard can do only if they take the focus.
    return Markup(re.sub(r"<(pre|table)>", r'<\1 tabindex="0">', html))
