"""A letter's Markdown as HTML and as plain text.

Only the tags named here are ever written. A link's text is always its own address, and a picture
is always one that the caller knows, so nothing is hidden and nothing is loaded from elsewhere.
"""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode as Node

from wulin_letters.markdown import parse

_ADDRESS = re.compile(
    r"(?P<web>https?://(?:\[[0-9a-f:]+\])?[\w./:%#?=&~+-]*[\w/])|"
    r"(?<![\w.+-])[\w.+-]{1,64}@[a-z0-9-]+(?:\.[a-z0-9-]+)+",
    re.ASCII | re.I,
)
_SHOWN_SCHEMES = ("http://", "https://", "mailto:")
_SAME_TAG = ("em", "strong", "s", "blockquote", "table", "thead", "tbody", "tr", "th", "td")
_RULE = "* * *"


def mailto(address: str) -> str:
    return f"mailto:{address}"


@dataclass(frozen=True, kw_only=True)
class Targets:
    """Where a letter's pictures and mail addresses lead, in the place where it is shown."""

    pictures: Mapping[str, str] = field(default_factory=dict)
    """The `src` of each picture that may be shown, by its path in the world."""
    write_to: Callable[[str], str] = mailto
    picture_style: str = ""


def as_html(markdown: str, targets: Targets | None = None) -> str:
    return _html(parse(markdown), targets or Targets()).strip()


def as_plain(markdown: str) -> str:
    return _plain(parse(markdown)).strip("\n")


def linked(text: str, write_to: Callable[[str], str] = mailto) -> str:
    """Text that is not Markdown, as HTML in which each address is a link."""
    pieces, end = [], 0
    for found in _ADDRESS.finditer(text):
        href = html.escape(found[0] if found["web"] else write_to(found[0]))
        link = f'<a href="{href}">{html.escape(found[0])}</a>'
        pieces += [html.escape(text[end : found.start()]), link]
        end = found.end()
    return "".join([*pieces, html.escape(text[end:])]).replace("\n", "<br>\n")


def _html(node: Node, targets: Targets) -> str:
    if node.type == "image":
        return _picture(node, targets)
    if node.type == "link":
        return linked(_link_in_words(node), targets.write_to)
    inner = "".join(_html(child, targets) for child in node.children)
    match node.type:
        case "text":
            return linked(node.content, targets.write_to)
        case "softbreak" | "hardbreak":
            return "<br>\n"
        case "code_inline":
            return f"<code>{linked(node.content, targets.write_to)}</code>"
        case "fence":
            return f"<pre>{html.escape(node.content)}</pre>\n"
        case "paragraph":
            return inner if node.hidden else f"<p>{inner}</p>\n"
        case "heading":
            return f"<p><strong>{inner}</strong></p>\n"
        case "hr":
            return "<hr>\n"
        case "bullet_list":
            return f"<ul>\n{inner}</ul>\n"
        case "ordered_list":
            return f"<ol>\n{inner}</ol>\n"
        case "list_item":
            number = f' value="{int(node.info)}"' if node.info else ""
            return f"<li{number}>{inner}</li>\n"
        case tag if tag in _SAME_TAG:
            return f"<{tag}>{inner}</{tag}>"
    return inner


def _picture(node: Node, targets: Targets) -> str:
    path = re.sub(r"^\.{1,2}/", "", unquote(str(node.attrs["src"])).lower())
    if path not in targets.pictures:
        return html.escape(_plain(node))
    source, alt = html.escape(targets.pictures[path]), html.escape(_words(node))
    style = f' style="{targets.picture_style}"' if targets.picture_style else ""
    return f'<img src="{source}" alt="{alt}"{style}>'


def _plain(node: Node) -> str:
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak" | "hardbreak":
            return "\n"
        case "fence":
            return node.content.rstrip("\n")
        case "hr":
            return _RULE
        case "link":
            return _link_in_words(node)
        case "image":
            return f"[{alt}]" if (alt := _words(node)) else ""
        case "root":
            return _joined(node, "\n\n")
        case "blockquote":
            # Not `>`: in a reply, that would pass for the player's quotation of an earlier letter.
            return "    " + _joined(node, "\n\n").replace("\n", "\n    ")
        case "list_item":
            mark = f"{node.info}{node.markup} " if node.info else "- "
            return mark + _joined(node, "\n").replace("\n", "\n" + " " * len(mark))
        case "bullet_list" | "ordered_list" | "table" | "thead" | "tbody":
            return _joined(node, "\n")
        case "tr":
            return " | ".join(map(_plain, node.children))
    return _words(node)


def _joined(node: Node, between: str) -> str:
    return between.join(filter(None, map(_plain, node.children)))


def _words(node: Node) -> str:
    return "".join(map(_plain, node.children))


def _link_in_words(node: Node) -> str:
    words, href = _words(node), str(node.attrs["href"])
    if not href.lower().startswith(_SHOWN_SCHEMES):
        return words
    address = href.partition("?")[0][7:] if href.lower().startswith("mailto:") else href
    return address if words in ("", address, href) else f"{words} ({address})"
