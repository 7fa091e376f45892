"""What the agent's screen shows, and the answers that a terminal owes it."""

import re
from collections import deque

import pyte

from wulin_workspace.terminal.escapes import Splitter

# pyte raises on sequences that are newer than it is, so it gets only those that move or erase.
_DRAWS = re.compile(r"[^\x1b]|\x1b[78DEMc]|\x1b\[(\d*[@A-GLMPXd]|[0-2]?[JK]|\d*(;\d*)?[Hfr])")
_SCROLLS = re.compile(r"\x1b\[(\d{0,4})([ST])")
_SETS_MODES = re.compile(r"\x1b\[\?([\d;]+)([hl])")
_C1_CONTROLS = re.compile("[\x80-\x9f]")
_BRACKETED_PASTE = "2004"
_ALTERNATE_SCREEN = "1049"
_WHERE_IS_THE_CURSOR = "\x1b[6n"
_FIXED_ANSWERS = {"\x1b[5n": "\x1b[0n", "\x1b[c": "\x1b[?1;2c", "\x1b[0c": "\x1b[?1;2c"}
_BACKLOG_PIECES = 20_000
_SCREENS_OF_TEXT = 4


class Screen:
    """Draws only when asked, so that a flood of output costs no more than its end."""

    def __init__(self, columns: int, rows: int) -> None:
        self._screen = pyte.Screen(columns, rows)
        self._stream = pyte.Stream(self._screen)
        self._splitter = Splitter()
        self._backlog: deque[str] = deque(maxlen=_BACKLOG_PIECES)
        self._modes: set[str] = set()
        self._text = ""

    @property
    def takes_pastes(self) -> bool:
        return _BRACKETED_PASTE in self._modes

    @property
    def is_alternate(self) -> bool:
        return _ALTERNATE_SCREEN in self._modes

    def feed(self, output: bytes) -> bytes:
        """Take the agent's output, and return a terminal's answers to any questions in it."""
        answers = ""
        for piece in self._splitter.split(output):
            if piece == _WHERE_IS_THE_CURSOR:
                self._draw()
                answers += f"\x1b[{self._screen.cursor.y + 1};{self._screen.cursor.x + 1}R"
            elif piece in _FIXED_ANSWERS:
                answers += _FIXED_ANSWERS[piece]
            elif setting := _SETS_MODES.fullmatch(piece):
                self._set_modes(set(setting[1].split(";")), on=setting[2] == "h")
            elif _DRAWS.match(piece) or _SCROLLS.fullmatch(piece):
                self._backlog.append(piece)
        return answers.encode()

    def resize(self, columns: int, rows: int) -> None:
        self._draw()
        self._screen.resize(rows, columns)

    def text(self) -> str:
        self._draw()
        if self._screen.dirty:
            self._screen.dirty.clear()
            rows = (self._screen.buffer[y] for y in range(self._screen.lines))
            columns = range(self._screen.columns)
            self._text = "\n".join("".join(row[x].data for x in columns).rstrip() for row in rows)
        return self._text

    def _set_modes(self, modes: set[str], on: bool) -> None:
        modes &= {_BRACKETED_PASTE, _ALTERNATE_SCREEN}
        self._modes = self._modes | modes if on else self._modes - modes
        if _ALTERNATE_SCREEN in modes:
            self._backlog.append("\x1b[2J")

    def _draw(self) -> None:
        room = _SCREENS_OF_TEXT * self._screen.lines * self._screen.columns
        latest = []
        while self._backlog and room > 0:
            latest.append(piece := self._backlog.pop())
            room -= 0 if piece[0] == "\x1b" else len(piece)
        self._backlog.clear()
        for piece in reversed(latest):
            if scroll := _SCROLLS.fullmatch(piece):
                self._scroll(int(scroll[1] or 1), up=scroll[2] == "S")
            else:
                self._stream.feed(_C1_CONTROLS.sub("", piece))

    def _scroll(self, lines: int, up: bool) -> None:
        screen = self._screen
        top, bottom = screen.margins or (0, screen.lines - 1)
        row, screen.cursor.y = screen.cursor.y, bottom if up else top
        for _ in range(min(lines, screen.lines)):
            (screen.index if up else screen.reverse_index)()
        screen.cursor.y = row
