"""Reads one character's Markdown file: YAML front matter, a persona, and sections."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from wulin_schemas.ids import content_hash
from wulin_schemas.tools import AnyTool, ChangeFriendship
from wulin_schemas.world import NEVER_OFFERED, Caps, Character, DuelTerms, Knowledge, Line, Permit
from wulin_story.source.effects import split_list
from wulin_story.source.findings import Place
from wulin_story.source.nodes import KEY, KEY_RULE, Value, read_yaml
from wulin_story.source.phrases import (
    Vocabulary,
    read_call,
    read_condition,
    read_permit,
)
from wulin_story.source.sections import Section as Section
from wulin_story.source.sections import split_sections
from wulin_story.source.timing import read_delays, read_first_letters
from wulin_story.tools import MAX_CALLS, name_of, permits_for

MAX_PROMPT_CHARS = 16_000
MAX_NAME_CHARS = 60
MAX_CHOICE_CHARS = 200
_IN_BRACKETS = re.compile(r"^\[(.+)\]$")
_IN_QUOTES = re.compile(r"""^["'“‘「](.+)["'”’」]$""")
_SECTIONS_NEED = {"away": "reachable_when", "duel won": "duel", "duel lost": "duel"}


@dataclass(frozen=True)
class Surroundings:
    """What a character's file may refer to."""

    names: Vocabulary
    caps: Caps
    files: Mapping[str, str]
    house_fighters: Collection[str]


def read_character(text: str, around: Surroundings, place: Place) -> Character | None:
    lines = text.split("\n")
    fences = [number for number, line in enumerate(lines) if line.rstrip() == "---"]
    if len(fences) < 2 or "".join(lines[: fences[0]]).strip():
        place.mistake("the file must begin with front matter between two '---' lines")
        return None
    front = read_yaml("\n".join(lines[: fences[1]]), place)
    if front is None:
        return None
    fields = front.fields(["name"], ["about", "tools", "reachable_when", "answers_after", "duel"])
    sections = split_sections(lines, fences[1] + 1, place)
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
        delays=read_delays(fields["answers_after"], names),
        first_letters=read_first_letters(sections, names),
    )
    for section in sections:
        if (needed := _SECTIONS_NEED.get(section.title)) and not fields[needed].given:
            section.place.warn(f"never sent: the front matter has no '{needed}'")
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
    calls: list[AnyTool] = []
    key = choice = ""
    fields, text = section.fields_and_text()
    for name, value, place in fields:
        if name == "key":
            if not KEY.fullmatch(key := value.lower()):
                place.mistake(f"'{key[:60]}' cannot be a key: {KEY_RULE}")
        elif name == "choice":
            check_choice(choice := value, place)
        elif name == "hears":
            hears += _keywords(value)
        elif place.knows("field", name, ["hears", "does", "key", "choice"]):
            calls += _read_calls(split_list(value), permits, around, place)
    if not text:
        section.place.mistake("this line has no text to say")
    _check_caps(calls, around.caps, section.place)
    when = read_condition(section.when, around.names, section.place)
    choice = NEVER_OFFERED if choice.lower() == NEVER_OFFERED else choice
    return Line(
        key=key, choice=choice, hears=tuple(hears), when=when, calls=tuple(calls), text=text
    )


def _keywords(text: str) -> list[str]:
    """Writers list them as in the YAML above, but no player types the brackets and quotes."""
    return [_IN_QUOTES.sub(r"\1", word) for word in split_list(_IN_BRACKETS.sub(r"\1", text))]


def _read_calls(
    parts: list[str], permits: tuple[Permit, ...], around: Surroundings, place: Place
) -> list[AnyTool]:
    calls = []
    for part in parts:
        if call := read_call(part, around.names, place):
            calls.append(call)
            if not permits_for(call, permits):
                place.mistake(f"'{part}' is not among this character's tools")
    return calls


def _check_caps(calls: list[AnyTool], caps: Caps, place: Place) -> None:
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
