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
    return Markup(parser.renderer.render(tokens, parser.options, {}))
