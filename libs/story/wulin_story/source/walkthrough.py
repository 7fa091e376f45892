"""Reads a world's walkthroughs, and the secrets that they and rehearsals watch."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from wulin_schemas.inbox import MAX_TEXT_CHARACTERS
from wulin_schemas.player import Progress
from wulin_schemas.tools import AnyTool, RefusalReason
from wulin_schemas.world import Condition, World
from wulin_story.progress import holds
from wulin_story.source.conditions import read_condition
from wulin_story.source.durations import read_duration
from wulin_story.source.effects import split_list
from wulin_story.source.findings import Place
from wulin_story.source.nodes import Value, read_yaml
from wulin_story.source.phrases import read_call
from wulin_story.source.vocabulary import vocabulary_of
from wulin_story.words import can_be_said

MAX_STEPS = 500
MAX_SECRETS = 100
NONE = "none"
ACTIONS = ("given", "to", "write", "calls", "duel", "wait")
_PHRASES = ("says", "never_says", "told", "never_told")
_EXPECTATIONS = ("expect", "ending", "replies_from", "refused", *_PHRASES)

DuelResult = Literal["won", "lost"]


@dataclass(frozen=True, kw_only=True)
class Action:
    """In this order: the state is `given`, the letter is written, and time passes."""

    given: Condition = ()
    to: str = ""
    text: str = ""
    calls: tuple[AnyTool, ...] = ()
    """What the character calls in answer, as a model might that was talked into it."""
    duel: DuelResult = "won"
    wait_s: int = 0
    written: dict[str, str] = field(default_factory=dict)
    """The fields of a step that say this."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """What is None is not checked. An empty `ending` means that none has been reached."""

    line: int
    action: Action
    expect: dict[str, Condition]
    ending: str | None
    replies_from: list[str] | None
    refused: list[str]
    phrases: dict[str, list[str]]
    """By field: `says`, `never_says`, `told` and `never_told`."""


@dataclass(frozen=True)
class Walkthrough:
    title: str
    steps: tuple[Step, ...]


@dataclass(frozen=True, kw_only=True)
class Secret:
    """No letter has its words until the condition has held, and no prompt but of `known_by`."""

    key: str
    words: tuple[str, ...]
    until: Condition
    known_by: tuple[str, ...]
    place: Place


def read_walkthrough(text: str, world: World, place: Place) -> Walkthrough:
    """It is of use only if `place` has no new findings."""
    if not (root := read_yaml(text, place)):
        return Walkthrough("", ())
    mistakes = len(place.findings)
    fields = root.fields(["steps"], ["title"])
    values = fields["steps"].items()
    if len(values) > MAX_STEPS:
        values[MAX_STEPS].place.mistake(f"a walkthrough has at most {MAX_STEPS} steps")
    steps = tuple(read_step(value, world) for value in values[:MAX_STEPS])
    if len(place.findings) == mistakes and not any(map(_expects_something, steps)):
        place.mistake(f"this checks nothing; give a step one of: {', '.join(_EXPECTATIONS)}")
    return Walkthrough(fields["title"].text(), steps)


def read_step(value: Value, world: World) -> Step:
    fields = value.fields([], [*ACTIONS, *_EXPECTATIONS])
    for name, each in fields.items():
        if each.node and (not each.given or (name in _PHRASES and not _texts(each))):
            each.place.mistake(f"'{name}' is empty; put text in quotes if it starts with #")
    action = _read_action(fields, world, value.place)
    names = vocabulary_of(world, action.to or None)
    ending, senders = fields["ending"], fields["replies_from"]
    endings = _keys(ending, "ending", [each.key for each in world.endings])
    if len(endings) > 1:
        ending.place.mistake("a player reaches only one ending")
    return Step(
        line=value.place.line,
        action=action,
        expect={
            each.text(): read_condition(each.text(), names, each.place)
            for each in fields["expect"].one_or_more()
        },
        ending="".join(endings) if ending.given else None,
        replies_from=_keys(senders, "character", [*world.characters]) if senders.given else None,
        refused=_keys(fields["refused"], "reason", [*get_args(RefusalReason)]),
        phrases={name: _texts(fields[name]) for name in _PHRASES if fields[name].given},
    )


def read_secrets(text: str, world: World, place: Place) -> list[Secret]:
    root = read_yaml(text, place)
    entries = root.entries(MAX_SECRETS) if root else {}
    return [_read_secret(key, value, world) for key, value in entries.items()]


def _read_action(fields: dict[str, Value], world: World, place: Place) -> Action:
    written = {name: fields[name].text() for name in ACTIONS if name != "calls"}
    written["calls"] = ", ".join(_texts(fields["calls"]))
    to, duel = written["to"].lower().removesuffix("@"), written["duel"].lower() or "won"
    if to:
        fields["to"].place.knows("character", to, world.characters)
    if bool(to) != bool(written["write"]) or (written["calls"] and not to):
        place.mistake("a letter needs both 'to' and 'write'")
    elif not (to or written["given"] or written["wait"]):
        place.mistake("a step needs 'to' and 'write', or 'wait', or 'given'")
    if len(written["write"]) > MAX_TEXT_CHARACTERS:
        fields["write"].place.mistake(f"a letter has {MAX_TEXT_CHARACTERS:,} characters at most")
    fields["duel"].place.knows("outcome", duel, get_args(DuelResult))
    names = vocabulary_of(world, to or None)
    calls = [read_call(each, names, fields["calls"].place) for each in split_list(written["calls"])]
    return Action(
        given=read_condition(written["given"] or None, names, fields["given"].place),
        to=to,
        text=written["write"],
        calls=tuple(call for call in calls if call is not None),
        duel="lost" if duel == "lost" else "won",
        wait_s=read_duration(written["wait"], fields["wait"].place) if written["wait"] else 0,
        written={name: written[name] for name in ACTIONS if written[name]},
    )


def _read_secret(key: str, value: Value, world: World) -> Secret:
    fields = value.fields(["words", "until"], ["known_by"])
    words = tuple(word for text in _texts(fields["words"]) for word in split_list(text))
    if fields["words"].given and not (words and all(map(can_be_said, words))):
        fields["words"].place.mistake("each of the words needs a letter or a digit")
    mistakes, place = len(value.place.findings), fields["until"].place
    until = read_condition(fields["until"].text() or None, vocabulary_of(world), place)
    if until and len(place.findings) == mistakes and holds(until, world, Progress()):
        place.mistake("this holds from the start, so the secret would never be watched")
    return Secret(
        key=key,
        words=words,
        until=until,
        known_by=tuple(_keys(fields["known_by"], "character", [*world.characters])),
        place=value.place,
    )


def _texts(value: Value) -> list[str]:
    return [text for each in value.one_or_more() if (text := each.text())]


def _keys(value: Value, what: str, known: list[str]) -> list[str]:
    keys = [key.lower().removesuffix("@") for text in _texts(value) for key in split_list(text)]
    if keys == [NONE] and NONE not in known:
        return []
    return [key for key in keys if value.place.knows(what, key, known)]


def _expects_something(step: Step) -> bool:
    is_checked = step.ending is not None or step.replies_from is not None
    return bool(is_checked or step.expect or step.refused or step.phrases)
