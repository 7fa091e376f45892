"""Telling text from escape sequences in a stream that may be cut anywhere."""

import codecs
import re

_WHOLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"
    r"|\x1b[\]P_^X][^\x07\x1b]*(?:\x07|\x1b\\)"
    r"|\x1bO[A-Z]"
    r"|\x1b[ -/]*[0-~\r]"
    r"|[^\x1b]+"
    r"|\x1b"
)
_CUT_SHORT = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|[\]P_^X][^\x07\x1b]{0,4096}\x1b?|O|[ -/]*)\Z")


class Splitter:
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._held = ""

    def split(self, data: bytes) -> list[str]:
        """Runs of text and whole sequences. One that is unfinished waits for the next call."""
        text = self._held + self._decoder.decode(data)
        unfinished = _CUT_SHORT.search(text)
        self._held = unfinished[0] if unfinished else ""
        return _WHOLE.findall(text.removesuffix(self._held))

    def forget_unfinished(self) -> None:
        self._held = ""
