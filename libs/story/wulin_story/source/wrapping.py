"""Joins the lines that a designer's editor has wrapped."""

import re

_SOFT_BREAK = re.compile(r"(?<!\n)\n(?![\n#>|]|[-*+] |\d+\. )")
_WIDE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


def unwrap(lines: list[str]) -> str:
    """As in Markdown, only an empty line, a list item, a quotation or a table breaks the line.

    Chinese and Japanese have no spaces, so their lines join without one.
    """
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in lines).strip())
    return _SOFT_BREAK.sub(
        lambda found: "" if _WIDE.search(text, found.start() - 1, found.end() + 1) else " ", text
    )
