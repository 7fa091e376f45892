"""Parses the Markdown of a letter: CommonMark, less what a letter means otherwise."""

import re
import unicodedata
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.tree import SyntaxTreeNode

_Rule = Callable[[StateInline, bool], bool]
_PICTURE_PATH = re.compile(
    r'(!\[[^\[\]]{0,500}\]\( *+)([^()<>"\n]{1,200}?)(?=(?: ++"[^"\n]{0,200}")? *+\))'
)


def parse(text: str) -> SyntaxTreeNode:
    # CommonMark allows no space in a path, but a picture's file often has one.
    text = _PICTURE_PATH.sub(lambda found: found[1] + found[2].replace(" ", "%20"), text)
    return SyntaxTreeNode(_PARSER.parse(text))


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Nothing is linked for being here: `formatting` shows the address, and judges it."""
        return True


def _ready_parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # An indented paragraph is not code, a signature above dashes is no heading, and
    # "[Jack]: hello" is not to vanish as the definition of a link.
    parser.disable(["code", "lheading", "reference"])
    parser.inline.ruler.at("emphasis", _by_neighbours(emphasis.tokenize))
    parser.inline.ruler.at("strikethrough", _by_neighbours(strikethrough.tokenize))
    # The library fills its tables of rules and of URL escapes on first use, with no lock.
    # Letters are read in threads, so that use must come before them.
    parser.parse("<https://example.com/%20>")
    return parser


def _by_neighbours(tokenize: _Rule) -> _Rule:
    """CommonMark wants a space beside punctuation, so `**「酒」**を` would keep its asterisks.

    It would also emphasise the middle of `2*3*4` and of `https://example.com/_a_/`.
    """

    def rule(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.delimiters)
        if not tokenize(state, silent):
            return False
        before = state.src[start - 1 : start] or " "
        after = state.src[state.pos : state.pos + 1] or " "
        for delimiter in state.delimiters[count:]:
            if state.src[start] == "_":
                if "/" in (before, after):
                    delimiter.open = delimiter.close = False
            elif _is_wide(before) or _is_wide(after):
                delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
            elif before.isdigit() and after.isdigit():
                delimiter.open = delimiter.close = False
        return True

    return rule


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


_PARSER = _ready_parser()
