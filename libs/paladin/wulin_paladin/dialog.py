"""The engine's marked-up lines, as clean text with a speaker and a number."""

import re
from collections.abc import Sequence

import msgspec

from wulin_paladin.wire import Line
from wulin_schemas.paladin import DialogLine

# An escaped character; a speed; a pause, which ends the line; a colour or an icon.
_MARKUP = re.compile(r"""\\(.?)|\$.{0,2}|~.*|[-'@"()]""", re.DOTALL)
_COLONS = ("：", "∶", ":")
_ROWS_PER_PAGE = 4


def clean(text: str) -> str:
    plain = _MARKUP.sub(lambda match: match[1] or "", text)
    return "".join(c if c.isprintable() else " " for c in plain).strip()


def description(lines: Sequence[str]) -> str:
    """In desc.dat, a star ends a line."""
    text = " ".join(lines).replace("*", " ")
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


class _Packed(msgspec.Struct, array_like=True):
    speaker: str | None
    text: str
    portrait: int | None = None


def pack_lines(lines: Sequence[DialogLine]) -> bytes:
    """Without their numbers, so that the same words have the same hash."""
    rows = [(line.speaker, line.text, line.portrait) for line in lines]
    return msgspec.json.encode([row if row[2] else row[:2] for row in rows])


def unpack_lines(content: bytes, first_seq: int) -> list[DialogLine]:
    return [
        DialogLine(seq=seq, speaker=row.speaker, text=row.text, portrait=row.portrait)
        for seq, row in enumerate(msgspec.json.decode(content, type=list[_Packed]), first_seq)
    ]


class Transcript:
    def __init__(self) -> None:
        self.lines: list[DialogLine] = []
        self._speaker: str | None = None
        self._speech_goes_on = False
        self._lead_in: str | None = None
        """Set from a speaker's name until their first line."""

    def hear(self, line: Line) -> None:
        tops_page = line.row == 0 or line.row >= _ROWS_PER_PAGE
        if tops_page and not line.centred and line.text.endswith(_COLONS):
            # The engine takes any first line that ends in a colon for a name, even after a name.
            # It joins the next line, so that recorded lines keep their numbers.
            if self._lead_in is not None:
                self._lead_in += clean(line.text)
            else:
                self._speaker, self._lead_in = clean(line.text[:-1]), ""
            self._speech_goes_on = True
            return
        if line.centred or (line.row == 0 and not (self._speech_goes_on or line.continues)):
            self._speaker = None
        # After a pause mark the engine starts again at the top row, under the same name.
        self._speech_goes_on = "~" in line.text
        if text := clean(line.text):
            seq, speaker = len(self.lines) + 1, self._speaker
            text, self._lead_in = (self._lead_in or "") + text, None
            self.lines.append(
                DialogLine(seq=seq, speaker=speaker, text=text, portrait=line.portrait)
            )
