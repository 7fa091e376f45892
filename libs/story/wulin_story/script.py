"""How a character answers with no model: the first of its lines that fits the letter."""

import re
import unicodedata

from wulin_schemas.player import ToolRefused
from wulin_schemas.world import Line
from wulin_story.progress import holds
from wulin_story.tools import Standing, judge

SILENCE = "I have read your letter, and have nothing to add for now."


def choose_line(letter: str, standing: Standing) -> Line:
    """A line whose tools would be refused is passed over, so that no line ever lies."""
    text = _fold(letter)
    for line in _lines_in_force(standing):
        heard = not line.hears or any(_occurs(_fold(word), text) for word in line.hears)
        if heard and not any(isinstance(v, ToolRefused) for v in judge(line.calls, standing)):
            return line
    return Line(text=SILENCE)


def stock_answer(standing: Standing) -> str:
    """What to say when the model says nothing: a line that hears nothing and does nothing."""
    plain = (line for line in _lines_in_force(standing) if not line.hears and not line.calls)
    return next((line.text for line in plain), SILENCE)


def _lines_in_force(standing: Standing) -> list[Line]:
    lines = standing.world.characters[standing.character].lines
    return [line for line in lines if holds(line.when, standing.world, standing.progress)]


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _occurs(word: str, text: str) -> bool:
    """At the start of a word: "ring" is in "ringing", not in "bring". Chinese has no such start."""
    return (
        re.search(("(?<![a-z])" if word[0].isascii() else "") + re.escape(word), text) is not None
    )
