"""Reads one character's Markdown file: YAML front matter, a persona, and sections."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from wulin_schemas.ids import content_hash
from wulin_schemas.tools import ChangeFriendship, Tool
from wulin_schemas.world import NEVER_OFFERED, Caps, Character, DuelTerms, Knowledge, Line, Permit
from wulin_story.source.findings import Place
from wulin_story.source.nodes import KEY, KEY_RULE, Value, read_yaml
from wulin_story.source.phrases import (
    Vocabulary,
    read_call,
    read_condition,
    read_permit,
    split_when,
)
from wulin_story.source.wrapping import unwrap
from wulin_story.tools import MAX_CALLS, name_of, permits_for

MAX_PROMPT_CHARS = 16_000
MAX_NAME_CHARS = 60
MAX_CHOICE_CHARS = 200
_GATED = ("knows", "says")
_SINGLE = ("away", "duel won", "duel lost")
_HEADING = re.compile(r"\s*(#+)\s*([^#\s].*)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_FIELD = re.compile(r"\s*[-*+]\s+(\w+)\s*:(.*)")


@dataclass(frozen=True)
class Surroundings:
    """What a character's file may refer to."""

    names: Vocabulary
    caps: Caps
    files: Mapping[str, str]
    house_fighters: Collection[str]


@dataclass
class Section:
    title: str
    when: str | None
    place: Place
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return unwrap(self.lines)


def read_character(text: str, around: Surroundings, place: Place) -> Character | None:
    lines = text.split("\n")
    fences = [number for number, line in enumerate(lines) if line.rstrip() == "---"]
    if len(fences) < 2 or "".join(lines[: fences[0]]).strip():
        place.mistake("the file must begin with front matter between two '---' lines")
        return None
    front = read_yaml("\n".join(lines[: fences[1]]), place)
    if front is None:
        return None
    fields = front.fields(["name"], ["about", "tools", "reachable_when", "duel"])
    sections = _split(lines, fences[1] + 1, place)
    names = around.names
    tools = (read_permit(tool.text(), names, tool.place) for tool in fields["tools"].items())
    permits = tuple(permit for permit in tools if permit)
    lock = fields["reachable_when"]
    character = Character(
        name=" ".join(fields["name"].text().split()),
        about=" ".join(fields["about"].text().split()),
        persona=sections[0].text,
        permits=permits,
        reachable_when=read_condition(lock.text() or None, names, lock.place),
        away=_single("away", sections, lock.place) if lock.given else "",
        knowledge=tuple(
            Knowledge(when=read_condition(part.when, names, part.place), text=part.text)
            for part in sections
            if part.title == "knows"
        ),
        lines=tuple(_read_line(part, permits, around) for part in sections if part.title == "says"),
        duel=_read_duel(fields["duel"], sections, around) if fields["duel"].given else None,
    )
    _check_whole(character, place)
    return character


def _check_whole(character: Character, place: Place) -> None:
    if not character.persona:
        place.mistake("describe the character below the front matter")
    if len(character.name) > MAX_NAME_CHARS:
        place.mistake(f"the name is longer than {MAX_NAME_CHARS} characters")
    if len(character.persona) + sum(len(k.text) for k in character.knowledge) > MAX_PROMPT_CHARS:
        place.mistake(f"persona and knowledge are longer than {MAX_PROMPT_CHARS:,} characters")
    keys = [line.key for line in character.lines if line.key]
    if repeated := [key for key, count in Counter(keys).items() if count > 1]:
        place.mistake(f"two lines have the key '{repeated[0]}'")
    if any(permit.tool == "duel" for permit in character.permits) != bool(character.duel):
        place.mistake("the 'duel' tool and a 'duel:' block go together; one of them is missing")


def _split(lines: list[str], start: int, place: Place) -> list[Section]:
    """The persona, then each section. A mistyped heading must not spill a secret into either."""
    sections = [Section("persona", None, place.at(start))]
    for number, line in enumerate(lines[start:], start + 1):
        if _CONTROL.search(line):
            place.at(number).mistake("this line has a control character, such as a colour code")
        heading = _HEADING.match(line)
        title, when = (
            split_when(" ".join(heading[2].rstrip(" #").split())) if heading else ("", None)
        )
        if heading and (heading[1] == "##" or title in _GATED + _SINGLE):
            here = place.at(number)
            here.knows("section", title, _GATED + _SINGLE)
            if when is not None and title in _SINGLE:
                here.mistake(f"'{title}' takes no 'when'")
            sections.append(Section(title, when, here))
        else:
            sections[-1].lines.append(line)
    return sections


def check_choice(choice: str, place: Place) -> None:
    if len(choice) > MAX_CHOICE_CHARS:
        place.mistake(f"the choice is longer than {MAX_CHOICE_CHARS} characters")
    elif choice and not any(map(str.isalnum, choice)):
        place.mistake("a choice needs a word")


def _single(title: str, sections: list[Section], needed_by: Place) -> str:
    found = [section for section in sections if section.title == title]
    for extra in found[1:]:
        extra.place.mistake(f"'{title}' is already on line {found[0].place.line}")
    if found and found[0].text:
        return found[0].text
    needed_by.mistake(f"this needs a '## {title.capitalize()}' section with text")
    return ""


def _read_line(section: Section, permits: tuple[Permit, ...], around: Surroundings) -> Line:
    hears: list[str] = []
    calls: list[Tool] = []
    text: list[str] = []
    key = choice = ""
    for number, line in enumerate(section.lines, section.place.line + 1):
        place = section.place.at(number)
        entry = None if text else _FIELD.match(line)
        if entry is None:
            text += [line] if text or line.strip() else []
        elif entry[1].lower() == "key":
            if not KEY.fullmatch(key := entry[2].strip().lower()):
                place.mistake(f"'{key[:60]}' cannot be a key: {KEY_RULE}")
        elif entry[1].lower() == "choice":
            check_choice(choice := entry[2].strip(), place)
        elif place.knows("field", entry[1].lower(), ["hears", "does", "key", "choice"]):
            parts = [part.strip() for part in re.split("[,，、]", entry[2]) if part.strip()]
            if entry[1].lower() == "hears":
                hears += parts
            else:
                calls += _read_calls(parts, permits, around, place)
    if not text:
        section.place.mistake("this line has no text to say")
    _check_caps(calls, around.caps, section.place)
    when = read_condition(section.when, around.names, section.place)
    choice = NEVER_OFFERED if choice.lower() == NEVER_OFFERED else choice
    return Line(
        key=key, choice=choice, hears=tuple(hears), when=when, calls=tuple(calls), text=unwrap(text)
    )


def _read_calls(
    parts: list[str], permits: tuple[Permit, ...], around: Surroundings, place: Place
) -> list[Tool]:
    calls = []
    for part in parts:
        if call := read_call(part, around.names, place):
            calls.append(call)
            if not permits_for(call, permits):
                place.mistake(f"'{part}' is not among this character's tools")
    return calls


def _check_caps(calls: list[Tool], caps: Caps, place: Place) -> None:
    change = sum(call.change for call in calls if isinstance(call, ChangeFriendship))
    effects = sum(name_of(call) != "change_friendship" for call in calls)
    if abs(change) > caps.friendship or effects > caps.effects or len(calls) > MAX_CALLS:
        place.mistake("this line does more than 'per_letter' in world.yaml allows")


def _read_duel(block: Value, sections: list[Section], around: Surroundings) -> DuelTerms:
    fields = block.fields(["fighter", "stand_in", "victory_sets"], [])

    def choice(name: str, what: str, known: Collection[str]) -> str:
        key = fields[name].text().lower()
        if key:
            fields[name].place.knows(what, key, known)
        return key

    scripts = [path for path in around.files if path.endswith(".js")]
    fighter = choice("fighter", "fighter", [*scripts, *around.house_fighters])
    return DuelTerms(
        fighter=fighter,
        code_hash=content_hash(around.files[fighter].encode()) if fighter in scripts else None,
        stand_in=choice("stand_in", "house fighter", around.house_fighters),
        victory_sets=choice("victory_sets", "switch", around.names.switches),
        won=_single("duel won", sections, block.place),
        lost=_single("duel lost", sections, block.place),
    )
