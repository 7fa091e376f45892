"""How a character answers with no model: the first of its lines that fits the letter."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from wulin_schemas.languages import DEFAULT_LANGUAGE
from wulin_schemas.player import ToolRefused
from wulin_schemas.world import NEVER_OFFERED, Line
from wulin_story.notices import notices
from wulin_story.progress import holds
from wulin_story.tools import Standing, judge
from wulin_story.translation import reader_of
from wulin_story.understanding import bare
from wulin_story.words import said_in

SILENCE = notices(DEFAULT_LANGUAGE).silence
MAX_CHOICES = 20


def choose_line(letter: str, standing: Standing) -> Line:
    """A line whose tools would be refused is passed over, so that no line ever lies."""
    return _first_to_hear(letter, _open_lines(standing), standing)


def choices(standing: Standing, shown: str) -> tuple[str, ...]:
    """What a new letter could say to some effect. `shown` is the text that they will stand beside.

    A keyword may be a password. So a line with no `choice` is offered only by a keyword that the
    player can read there already, and a line that holds a checked word is never offered.
    """
    lines, visible = _open_lines(standing), _fold(shown)
    offered: list[str] = []
    for line in lines:
        if line.choice == NEVER_OFFERED or len(offered) == MAX_CHOICES:
            continue
        if any(said_in(text, standing.world) for text in (line.choice, *line.hears)):
            continue
        labels = [line.choice] if line.choice else _keywords_in(line, visible)
        leading_here = (each for each in labels if _first_to_hear(each, lines, standing) is line)
        offered += [label] if (label := next(leading_here, "")) else []
    return tuple(offered)


def stock_answer(standing: Standing) -> str:
    """What to say when the model says nothing: a line that hears nothing and does nothing."""
    plain = (line for line in _lines_in_force(standing) if not line.hears and not line.calls)
    return next(plain, _silence(standing)).text


def _first_to_hear(letter: str, lines: Sequence[Line], standing: Standing) -> Line:
    """A choice that is no longer open must not set off another line by one of its words."""
    text, label = _fold(letter), bare(letter)
    is_choice = any(_has_label(line, label) for line in _all_lines(standing))
    for line in lines:
        heard = _has_label(line, label) if is_choice else any(_keywords_in(line, text))
        if heard or not line.hears:
            return line
    return _silence(standing)


def _has_label(line: Line, label: str) -> bool:
    return bool(label) and line.choice != NEVER_OFFERED and bare(line.choice) == label


def _keywords_in(line: Line, folded: str) -> Iterator[str]:
    return (word for word in line.hears if _occurs(_fold(word), folded))


def _silence(standing: Standing) -> Line:
    return Line(text=notices(reader_of(standing.world)).silence)


def _open_lines(standing: Standing) -> list[Line]:
    return [
        line
        for line in _lines_in_force(standing)
        if not any(isinstance(verdict, ToolRefused) for verdict in judge(line.calls, standing))
    ]


def _all_lines(standing: Standing) -> tuple[Line, ...]:
    return standing.world.characters[standing.character].lines


def _lines_in_force(standing: Standing) -> list[Line]:
    lines = _all_lines(standing)
    return [line for line in lines if holds(line.when, standing.world, standing.progress)]


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _occurs(word: str, text: str) -> bool:
    """At the start of a word: "ring" is in "ringing", not in "bring". Chinese has no such start."""
    return (
        re.search(("(?<![a-z])" if word[0].isascii() else "") + re.escape(word), text) is not None
    )
