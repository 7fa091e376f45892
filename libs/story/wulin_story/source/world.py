"""Reads a whole world from its files' texts, and checks that it can be finished."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import msgspec

from wulin_schemas.inbox import HELLO_NAME, STOP_NAME
from wulin_schemas.world import (
    MAX_WORLD_BYTES,
    WORLD_FILE,
    Caps,
    Character,
    Condition,
    Ending,
    Finding,
    Item,
    Quest,
    Step,
    World,
)
from wulin_story.conditions import is_extended, opposite
from wulin_story.progress import FRIENDSHIP_LIMIT
from wulin_story.reachability import MAX_STATES, scripted_moves, search, tool_moves
from wulin_story.replies import BARE_ADDRESS
from wulin_story.source.character import Surroundings, read_character
from wulin_story.source.findings import Place, advice
from wulin_story.source.nodes import KEY, KEY_RULE, Value, read_yaml
from wulin_story.source.phrases import Vocabulary, read_condition
from wulin_story.source.pictures import read_pictures
from wulin_story.source.secrecy import check_secrecy
from wulin_story.source.tables import MAX_ENTRIES, read_count, read_tool, read_words
from wulin_story.source.translations import read_language, read_translations

MAX_PUBLISHED_BYTES = 400 * 1024
MAX_CHARACTERS = 32
MAX_KEYS = 200
MAX_PREMISE_CHARS = 4_000
_TABLES = ("items", "switches", "counts", "words", "tools", "quests", "endings")
DEFAULT_STAGES = {"stranger": 0, "acquaintance": 5, "friend": 15}
# Mail systems give these a meaning of their own.
RESERVED_ADDRESSES = ("postmaster", "abuse", "mailer_daemon", "noreply", STOP_NAME)


@dataclass(frozen=True)
class Reading:
    """`world` is None if any finding is fatal."""

    world: World | None
    findings: list[Finding]


@dataclass(frozen=True)
class Goal:
    name: str
    when: Condition
    place: Place


def read_world(files: Mapping[str, str], house_fighters: Collection[str]) -> Reading:
    """`files` maps each path inside the folder, in lower case, to its text."""
    findings: list[Finding] = []
    place = Place(findings, WORLD_FILE)
    world = None
    if WORLD_FILE not in files:
        place.mistake("this file is missing")
    elif sum(len(path) + len(text.encode()) for path, text in files.items()) > MAX_WORLD_BYTES:
        place.mistake(f"the world's files are larger than {MAX_WORLD_BYTES // 1024} KiB together")
    elif root := read_yaml(files[WORLD_FILE], place):
        world, goals, word_places = _read(root, files, house_fighters)
        # A text that a mistake has lost would be reported again in every translation.
        if not any(finding.fatal for finding in findings):
            world = msgspec.structs.replace(
                world,
                translations=read_translations(world, files, findings),
                pictures=read_pictures(files, findings),
            )
        if len(msgspec.json.encode(world)) > MAX_PUBLISHED_BYTES:
            limit = f"{MAX_PUBLISHED_BYTES // 1024} KiB"
            place.mistake(f"with its conditions written out, the world passes {limit}")
        if not any(finding.fatal for finding in findings):
            _check_goals(world, goals)
            _check_addresses(world, files, findings)
            check_secrecy(world, word_places)
    findings.sort(key=lambda finding: (finding.file != WORLD_FILE, finding.file, finding.line))
    return Reading(None if any(finding.fatal for finding in findings) else world, findings)


def _read(
    root: Value, files: Mapping[str, str], house_fighters: Collection[str]
) -> tuple[World, list[Goal], dict[str, Place]]:
    fields = root.fields(
        ["title", "premise"],
        ["language", "stages", "per_letter", *_TABLES],
    )
    stages = {
        key: value.integer(-FRIENDSHIP_LIMIT, FRIENDSHIP_LIMIT)
        for key, value in fields["stages"].entries(20).items()
    } or DEFAULT_STAGES
    switches = fields["switches"].entries(MAX_KEYS)
    for key in switches.keys() & stages.keys():
        switches[key].place.mistake(f"'{key}' is already a stage")
    items = {key: _read_item(value) for key, value in fields["items"].entries(MAX_KEYS).items()}
    paths = _character_paths(files, root.place)
    counts = {key: read_count(key, v) for key, v in fields["counts"].entries(MAX_ENTRIES).items()}
    words = fields["words"].entries(MAX_ENTRIES)
    names = Vocabulary(stages, items, switches, paths, counts=counts, words=words)
    tools = {k: read_tool(k, v, names) for k, v in fields["tools"].entries(MAX_ENTRIES).items()}
    names = replace(names, tools=tools)
    caps = _read_caps(fields["per_letter"])
    around = Surroundings(names, caps, files, house_fighters)
    premise = fields["premise"].text()
    if len(premise) > MAX_PREMISE_CHARS:
        fields["premise"].place.mistake(f"longer than {MAX_PREMISE_CHARS:,} characters")
    goals: list[Goal] = []
    quests, endings = fields["quests"].entries(20), fields["endings"].entries(20)
    world = World(
        title=fields["title"].text(),
        premise=premise,
        language=read_language(fields["language"]),
        stages=stages,
        per_letter=caps,
        items=items,
        switches={key: value.text() for key, value in switches.items()},
        counts=counts,
        words={key: read_words(key, value, names) for key, value in words.items()},
        tools=tools,
        characters=_read_characters(paths, around, root.place),
        quests=tuple(_read_quest(key, value, names, goals) for key, value in quests.items()),
        endings=tuple(_read_ending(key, value, names, goals) for key, value in endings.items()),
    )
    return world, goals, {key: value.place for key, value in words.items()}


def _character_paths(files: Mapping[str, str], place: Place) -> dict[str, str]:
    paths = {PurePosixPath(path).stem: path for path in sorted(files) if path.endswith(".md")}
    if not 1 <= len(paths) <= MAX_CHARACTERS:
        place.mistake(f"a world has 1 to {MAX_CHARACTERS} files in characters/, not {len(paths)}")
    return paths


def _read_characters(
    paths: dict[str, str], around: Surroundings, root: Place
) -> dict[str, Character]:
    characters = {}
    for key, path in paths.items():
        place = Place(root.findings, path)
        if not KEY.fullmatch(key):
            place.mistake(f"the file's name is the character's address: {KEY_RULE}")
        elif key in RESERVED_ADDRESSES:
            place.mistake(f"the address '{key}' is reserved; rename the file")
        own = replace(around, names=replace(around.names, speaker=key))
        if character := read_character(around.files[path], own, place):
            characters[key] = character
    return characters


def _read_caps(block: Value) -> Caps:
    fields = block.fields([], ["friendship", "effects"])
    return Caps(
        friendship=fields["friendship"].integer(1, FRIENDSHIP_LIMIT, default=10),
        effects=fields["effects"].integer(1, 8, default=3),
    )


def _read_item(block: Value) -> Item:
    fields = block.fields(["name"], ["description"])
    return Item(name=fields["name"].text(), description=fields["description"].text())


def _condition(value: Value, names: Vocabulary) -> Condition:
    return read_condition(value.text() or None, names, value.place)


def _read_quest(key: str, block: Value, names: Vocabulary, goals: list[Goal]) -> Quest:
    fields = block.fields(["title", "steps"], ["begins_when"])
    steps = []
    for step, value in fields["steps"].entries(40).items():
        parts = value.fields(["hint", "done_when"], [])
        done_when = _condition(parts["done_when"], names)
        steps.append(Step(key=step, hint=parts["hint"].text(), done_when=done_when))
        goals.append(Goal(f"step '{step}' of quest '{key}'", done_when, value.place))
    return Quest(
        key=key,
        title=fields["title"].text(),
        begins_when=_condition(fields["begins_when"], names),
        steps=tuple(steps),
    )


def _read_ending(key: str, block: Value, names: Vocabulary, goals: list[Goal]) -> Ending:
    fields = block.fields(["title", "when", "text"], [])
    when = _condition(fields["when"], names)
    goals.append(Goal(f"ending '{key}'", when, block.place))
    return Ending(key=key, title=fields["title"].text(), when=when, text=fields["text"].text())


def _check_addresses(world: World, files: Mapping[str, str], findings: list[Finding]) -> None:
    for path in (path for path in files if not path.endswith(".js")):
        for number, line in enumerate(files[path].split("\n"), 1):
            if unknown := set(BARE_ADDRESS.findall(line)) - {
                *world.characters,
                STOP_NAME,
                HELLO_NAME,
            }:
                name = min(unknown)
                message = f"nobody has the address {name}@; {advice(name, world.characters)}"
                Place(findings, path, number).warn(message)


def _after_earlier_endings(goals: list[Goal]) -> list[Goal]:
    """Of endings that come true together, a player gets the first."""
    stricter: list[Goal] = []
    none_earlier: Condition = ()
    for goal in goals:
        is_ending = goal.name.startswith("ending")
        stricter.append(replace(goal, when=goal.when + none_earlier) if is_ending else goal)
        none_earlier += opposite(goal.when) if is_ending else ()
    return stricter


def _check_goals(world: World, goals: list[Goal]) -> None:
    if is_extended(world):
        goals = _after_earlier_endings(goals)
    # Endings come first, in case the search runs out.
    conditions = [goal.when for goal in reversed(goals)]
    by_tools = search(world, tool_moves(world), conditions)
    by_script = search(world, scripted_moves(world), conditions)
    for goal in goals:
        if goal.when in by_tools.impossible:
            report = goal.place.warn if goal.when in by_tools.tolerated else goal.place.mistake
            report(f"{goal.name} cannot be reached: {by_tools.impossible[goal.when]}")
        elif goal.when in by_tools.undecided:
            limit = f"the search gave up, at no more than {MAX_STATES:,} states"
            goal.place.warn(
                f"found no way to {goal.name}, and no proof that there is none: {limit}"
            )
        elif goal.when in by_script.impossible and goal.name.startswith("ending"):
            reason = by_script.impossible[goal.when]
            goal.place.warn(f"{goal.name} needs a model; by scripted lines alone, {reason}")
