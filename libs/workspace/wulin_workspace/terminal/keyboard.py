"""Whether the person has begun a line, judged from the keys that they press."""

import re

from wulin_workspace.terminal.escapes import Splitter

_PASTE_BEGINS, _PASTE_ENDS = "\x1b[200~", "\x1b[201~"
_RECALLS_HISTORY = re.compile(r"\x1b(O|\[(1;1(:[12])?)?)A")
# The kitty protocol and xterm's modifyOtherKeys, which agents turn on to see Shift+Enter.
_KITTY_KEY = re.compile(r"\x1b\[(?P<key>\d+)[:\d]*(;(?P<mods>\d*)(:(?P<event>\d))?[;:\d]*)?u")
_XTERM_KEY = re.compile(r"\x1b\[27;(?P<mods>\d+);(?P<key>\d+)~")
_SHIFT, _ALT, _CONTROL = 1, 2, 4
_RELEASED = "3"
_FIRST_FUNCTION_KEY = 0xE000
_ENTER, _CONTROL_C, _CONTROL_U, _ESCAPE = "\r", "\x03", "\x15", "\x1b"
_RECALLS = "\x10\x12\x19"
_BACKSPACES = "\x7f\x08"
_UNKNOWN_LENGTH = 1 << 20
_ESCAPE_KEY_S = 0.1


class Keyboard:
    """When in doubt it says mid-line: typing our line late is better than spoiling theirs."""

    def __init__(self) -> None:
        self.last_key_s = float("-inf")
        self._last_input_s = float("-inf")
        self._splitter = Splitter()
        self._length = 0
        self._previous = ""
        self._pasting = False

    @property
    def is_mid_line(self) -> bool:
        return self._length > 0 or self._pasting

    def feed(self, data: bytes, now_s: float, in_menu: bool = False) -> None:
        """Keys that answer a menu begin no line. Mouse and focus reports are not keys at all."""
        if now_s - self._last_input_s > _ESCAPE_KEY_S and not self._pasting:
            self._splitter.forget_unfinished()
        self._last_input_s = now_s
        for piece in self._splitter.split(data):
            if piece in (_PASTE_BEGINS, _PASTE_ENDS):
                self._pasting = piece == _PASTE_BEGINS
            elif keys := _keys(piece):
                self.last_key_s = now_s
                for key in "" if in_menu else keys:
                    self._press(" " if self._pasting else key)

    def _press(self, key: str) -> None:
        continues = key == _ENTER and self._previous == "\\"
        if key in (_ENTER, _CONTROL_C, _CONTROL_U) and not continues:
            self._length = 0
        elif key in _BACKSPACES:
            self._length = max(0, self._length - 1)
        elif key in _RECALLS or (key == "\t" and self._length):
            self._length = _UNKNOWN_LENGTH
        elif key >= " " or (key == "\n" and self._length):
            self._length += 1
        self._previous = key


def _keys(piece: str) -> str:
    """The piece as a plain terminal would have sent it."""
    if not piece.startswith(_ESCAPE):
        return piece
    if piece == _ESCAPE + _ENTER:
        return "\n"
    if _RECALLS_HISTORY.fullmatch(piece):
        return _RECALLS[0]
    encoded = _KITTY_KEY.fullmatch(piece) or _XTERM_KEY.fullmatch(piece)
    if not encoded or encoded.groupdict().get("event") == _RELEASED:
        return ""
    code, modifiers = int(encoded["key"]), int(encoded["mods"] or 1) - 1
    if code >= _FIRST_FUNCTION_KEY:
        return ""
    if chr(code) == _ENTER:
        return "\n" if modifiers & (_SHIFT | _ALT | _CONTROL) else _ENTER
    return chr(code & 0x1F if modifiers & _CONTROL else code)
