"""From a fighter's text, as people and bundlers write it, to a plain script on the same lines."""

import re
from pathlib import Path

from wulin_sandbox.limits import SOURCE_BYTES
from wulin_schemas.problems import Refusal
from wulin_text.utf8 import expecting_utf8

_EXPORT = re.compile(rb"export\b(?:\s+default\b|\s*\{(?P<names>[^}]*)\})?")
_IMPORT = re.compile(rb"[ \t]*import\b")
_ALIAS = re.compile(rb"([\w$]+)\s+as\s+onIdle\b")
_SECT = re.compile(r"^[ \t]*//[ \t]*sect:[ \t]*(\w+)[ \t]*$", re.IGNORECASE | re.MULTILINE)


def read_code(path: Path, *, called: str = "") -> str:
    """Reads just far enough into a huge file for it to be refused as too large."""
    with expecting_utf8(called or path), path.open(encoding="utf-8-sig") as file:
        return file.read(SOURCE_BYTES + 1)


def encode(code: str) -> bytes:
    return _plain(code).encode(errors="replace")


def require_size(source: bytes) -> None:
    if len(source) > SOURCE_BYTES:
        raise Refusal(
            "code_too_large", f"The code is too large: the size limit is {SOURCE_BYTES:,} bytes."
        )


def declared_sect(code: str) -> str | None:
    """From a line such as `// sect: badao`."""
    declaration = _SECT.search(_plain(code))
    return declaration[1].lower() if declaration else None


def past_syntax_error(source: bytes, message: str, line: int | None, column: int | None) -> bytes:
    """Blank the `export` that the parser stopped at, so one in a string is never touched.

    Any other error is refused.
    """
    export = _EXPORT.match(source, position_in(source, line, column))
    if export is None:
        if _IMPORT.match(source, position_in(source, line or 1, 1)):
            message = "SyntaxError: a fighter is one file, and cannot import."
        raise Refusal("syntax_error", message, line=line)
    blank = re.sub(rb"[^\n]", b" ", export[0])
    alias = _ALIAS.search(export["names"] or b"")
    ending = b"\n;var onIdle = " + alias[1] if alias else b""
    return source[: export.start()] + blank + source[export.end() :] + ending


def position_in(source: bytes, line: int | None, column: int | None) -> int:
    """The end of the source, for an error that has no place."""
    if not line or not column:
        return len(source)
    return sum(len(text) + 1 for text in source.split(b"\n")[: line - 1]) + column - 1


def _plain(code: str) -> str:
    return code.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
