"""Text that is safe to `cat`: whoever wrote it, it cannot steer a terminal."""

import re

import msgspec

# Not all that `str.isprintable` rejects: wide spaces and joiners belong in a letter.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text.replace("\r\n", "\n"))


def printable_line(text: str) -> str:
    """For text that must not pass for the line after it."""
    return printable(text).replace("\n", "\\n")


def one_line(text: str, most: int = 200) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= most else f"{line[:most]}…"


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in printable(text).split("\n"))


def as_json(value: object, *, compact: bool = False) -> str:
    """With its newline. JSON lets some controls stand, but reads their escapes as the same."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=-1 if compact else 2).decode()
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text) + "\n"
