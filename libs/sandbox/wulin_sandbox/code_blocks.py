"""Taking a fighter out of the Markdown that a model's answer came in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wulin_schemas.problems import Refusal

_FENCE = re.compile(rb"[ \t]*(?P<mark>`{3,}|~{3,})[ \t]*(?P<language>\w*)[^`]*")
_JAVASCRIPT = {b"", b"js", b"javascript", b"mjs", b"cjs", b"jsx", b"node", b"ts", b"typescript"}
_DEFINITION = re.compile(
    rb"function[\s*]+onIdle\b|\bonIdle\s*=|\bmodule\.exports\s*=|\bexport\s+default\b"
)


class _Block(NamedTuple):
    language: bytes
    lines: range
    """Counted from 0, without the fences."""


def has_fence(source: bytes) -> bool:
    return (b"```" in source or b"~~~" in source) and any(_blocks(source.split(b"\n")))


def unfenced(source: bytes) -> bytes:
    """The fighter's block, after enough empty lines to keep its line numbers."""
    lines = source.split(b"\n")

    def text(block: _Block) -> bytes:
        return b"\n".join(lines[block.lines.start : block.lines.stop])

    blocks = list(_blocks(lines))
    if not text(blocks[0]).strip():
        # The opening fence was not copied, so this is the closing one.
        return b"\n".join(lines[: blocks[0].lines.start - 1])
    scripts = [block for block in blocks if block.language in _JAVASCRIPT]
    fighters = [block for block in scripts if _DEFINITION.search(text(block))]
    if len(fighters) > 1:
        first, second = (block.lines.start for block in fighters[:2])
        detail = f"The code blocks at lines {first} and {second} both hold a fighter. Keep one."
        raise Refusal("syntax_error", detail, line=second)
    block = (fighters or scripts or blocks)[0]
    return b"\n" * block.lines.start + text(block)


def _blocks(lines: list[bytes]) -> Iterator[_Block]:
    """A block that is never closed runs to the end, as in CommonMark."""
    numbered = enumerate(lines)
    in_comment = False
    for number, line in numbered:
        # A fence in a JavaScript comment is an example, and must not be played for a broken file.
        if in_comment or line.lstrip().startswith(b"/*"):
            in_comment = b"*/" not in line
        elif fence := _FENCE.fullmatch(line):
            closing = (at for at, later in numbered if _closes(later.strip(), fence["mark"]))
            yield _Block(fence["language"].lower(), range(number + 1, next(closing, len(lines))))


def _closes(line: bytes, mark: bytes) -> bool:
    return line.startswith(mark) and not line.strip(mark[:1])
