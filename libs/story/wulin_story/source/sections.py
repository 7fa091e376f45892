"""Cuts the Markdown of a character's file at its headings."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from wulin_story.source.findings import Place
from wulin_story.source.phrases import split_when
from wulin_story.source.wrapping import unwrap

FIRST_LETTERS = ("writes", "nudges")
_GATED = ("knows", "says")
_SINGLE = ("away", "duel won", "duel lost")
_HEADING = re.compile(r"\s*(#+)\s*([^#\s].*)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_FIELD = re.compile(r"\s*[-*+]\s+(\w+)\s*:(.*)")
_WIDE_FIELD = re.compile(r"\s*[-*+]\s*([A-Za-z]+)\s*[:：](.*)")
_ALMOST_A_FIELD = re.compile(r"\s*(?:[-*+]\s*)?(hears|does|choice|key|after)\s*[:：]", re.I)
_ALMOST_WHEN = ("if", "unless", "once", "until", "while", "after")


class Field(NamedTuple):
    name: str
    value: str
    place: Place


@dataclass
class Section:
    title: str
    when: str | None
    place: Place
    lines: list[str] = field(default_factory=list)
    name: str = ""

    @property
    def text(self) -> str:
        return unwrap(self.lines)

    def fields_and_text(self) -> tuple[list[Field], str]:
        """The `- name: value` lines at its top, and the rest."""
        # In a `## Says` of the first release, such a line was text, and must stay so.
        pattern = _WIDE_FIELD if self.title in FIRST_LETTERS else _FIELD
        fields = []
        for index, line in enumerate(self.lines):
            if entry := pattern.match(line):
                place = self.place.at(self.place.line + 1 + index)
                fields.append(Field(entry[1].lower(), entry[2].strip(), place))
            elif line.strip():
                self._warn_of_fields_in_text(index)
                return fields, unwrap(self.lines[index:])
        return fields, ""

    def _warn_of_fields_in_text(self, start: int) -> None:
        for index, line in enumerate(self.lines[start:], start):
            if field := _ALMOST_A_FIELD.match(line):
                self.place.at(self.place.line + 1 + index).warn(
                    "players would read this line. A field goes above the text, and begins "
                    f"'- {field[1].lower()}:' with a plain dash and colon"
                )


def split_sections(lines: list[str], start: int, place: Place) -> list[Section]:
    """The persona, then each section. A mistyped heading must not put a secret into either."""
    sections = [Section("persona", None, place.at(start))]
    for number, line in enumerate(lines[start:], start + 1):
        if _CONTROL.search(line):
            place.at(number).mistake("this line has a control character, such as a colour code")
        heading = _HEADING.match(line)
        if heading and (section := _begun_by(heading[1], heading[2], place.at(number))):
            sections.append(section)
        else:
            sections[-1].lines.append(line)
    return sections


def _begun_by(marks: str, words: str, place: Place) -> Section | None:
    title, when = split_when(" ".join(words.rstrip(" #").split()))
    first, _, name = title.partition(" ")
    if first in FIRST_LETTERS and marks == "##":
        return Section(first, when, place, name=name)
    if first in _GATED and (word := name.partition(" ")[0]) in _ALMOST_WHEN:
        form = f"write '## {first.capitalize()} when CONDITION'"
        if marks == "##":
            place.mistake(f"'{word}' begins no condition: {form}")
            return Section(title, when, place)
        place.warn(f"this is part of the text above, and nothing holds it back: {form}")
    if marks != "##" and title not in _GATED + _SINGLE:
        # It may be a heading of the designer's own, in a world that is older than these sections.
        if first in FIRST_LETTERS and " " not in name:
            place.warn(f"this is part of the text above; a letter begins '## {first.capitalize()}'")
        return None
    place.knows("section", title, _GATED + _SINGLE + FIRST_LETTERS)
    if when is not None and title in _SINGLE:
        place.mistake(f"'{title}' takes no 'when'")
    return Section(title, when, place)
