"""The lines that a player can type."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, NamedTuple

from wulin_paladin.geometry import Cell, Facing
from wulin_paladin.outcomes import refused
from wulin_paladin.terrain import Monsters
from wulin_paladin.wire import KEYS, WAIT

MAX_REPEATS = 99


@dataclass(frozen=True)
class Question:
    """Changes nothing in the game, and so is not on the log."""

    topic: str
    number: int = 0
    words: str = ""


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class GoToScene:
    scene: int
    monsters: Monsters = "around"


@dataclass(frozen=True)
class Press:
    inputs: tuple[str, ...]


@dataclass(frozen=True)
class GoTo:
    cell: Cell
    monsters: Monsters = "around"


@dataclass(frozen=True)
class Approach:
    event: int
    interact: bool
    side: Facing | None = None
    """Of the event, on which the party is to stand."""
    monsters: Monsters = "around"


@dataclass(frozen=True)
class Choose:
    option: str


@dataclass(frozen=True)
class Trade:
    verb: Literal["buy", "sell"]
    item: str
    count: int


@dataclass(frozen=True)
class Apply:
    verb: Literal["use", "equip", "cast", "throw"]
    thing: str
    target: str | None


@dataclass(frozen=True)
class Attack:
    target: str | None


@dataclass(frozen=True)
class Slot:
    verb: Literal["save", "load"]
    number: int


@dataclass(frozen=True)
class Plain:
    verb: Literal["advance", "cancel", "defend", "flee"]


Action = Press | GoTo | Approach | Choose | Trade | Apply | Attack | Slot | Plain
Line = Action | GoToScene | Note | Question


class Form(NamedTuple):
    usage: str
    meaning: str
    pattern: str
    build: Callable[..., Line]


def _keys(names: str) -> Press:
    keys = tuple(names.lower().split())
    if unknown := [key for key in keys if key not in KEYS]:
        raise refused("bad_command", f"There is no key {unknown[0]!r}. Keys: {' '.join(KEYS)}.")
    return Press(keys)


def _count(digits: str | None) -> int:
    if not 1 <= (count := int(digits or 1)) <= MAX_REPEATS:
        raise refused("bad_command", f"A count is from 1 to {MAX_REPEATS}.")
    return count


def _question(topic: str, meaning: str) -> Form:
    return Form(topic, meaning, "", lambda: Question(topic))


def _search(topic: str, meaning: str) -> Form:
    def build(words: str, page: str | None) -> Question:
        return Question(topic, int(page or 1), words)

    return Form(f"{topic} [WORDS] [page N]", meaning, r"(.*?)(?: ?\bpage ([0-9]{1,6}))?", build)


def _plain(verb: Literal["advance", "cancel", "defend", "flee"], meaning: str) -> Form:
    return Form(verb, meaning, "", lambda: Plain(verb))


def _apply(verb: Literal["use", "equip", "cast", "throw"], rest: str, meaning: str) -> Form:
    pattern = r"(.+?)(?: (?:on|at) (.+))?"
    return Form(f"{verb} {rest}", meaning, pattern, lambda *words: Apply(verb, *words))


def _trade(verb: Literal["buy", "sell"], meaning: str) -> Form:
    pattern = r"(.+?)(?: (-?[0-9]+))?"
    return Form(f"{verb} ITEM [COUNT]", meaning, pattern, lambda i, n: Trade(verb, i, _count(n)))


def _slot(verb: Literal["save", "load"], meaning: str) -> Form:
    return Form(f"{verb} SLOT", meaning, "([1-5])", lambda slot: Slot(verb, int(slot)))


def _monsters(word: str | None) -> Monsters:
    return "around" if word is None else "avoid" if word.lower() == "avoid" else "face"


def _approach(usage: str, meaning: str, pattern: str, *, interact: bool) -> Form:
    def build(id: str, side: str | None, monsters: str | None) -> Approach:
        facing = next((f for f in Facing if side and fold(side).upper() == f.name), None)
        return Approach(int(id), interact, facing, _monsters(monsters))

    return Form(f"{usage} [from SIDE] [avoid|face]", meaning, pattern + _SIDE + _MONSTERS, build)


_SIDE = "(?: from (?:the )?(north|south|east|west))?"
_MONSTERS = "(?: (avoid|face|fight)(?: monsters)?)?"
_NUMBER, _PLACE = "([0-9]+)", "(-?[0-9]+),? (-?[0-9]+)"
FORMS = [
    _question("look", "the observation, with a small map"),
    _question("map", "a larger map; north is up"),
    _question("events", "every event of the scene"),
    _question("party", "stats, spells and equipment"),
    _question("inventory", "what the party carries"),
    Form(
        "dialog [SEQ]",
        "the lines from that number on",
        "([0-9]*)",
        lambda n: Question("dialog", int(n or 1)),
    ),
    _search("journal", "progress so far, or what was said, found and noted with those words"),
    _search("notes", "your own notes"),
    _question("scenes", "the scenes seen so far, and how they join"),
    Form("scene N", "who stood where in it", _NUMBER, lambda n: Question("scene", int(n))),
    Form("note TEXT", "write in the journal, for later", "(.+)", Note),
    Form(
        "goto scene N [avoid|face]",
        "travel by known ways, until something happens",
        f"scene {_NUMBER}" + _MONSTERS,
        lambda n, monsters: GoToScene(int(n), _monsters(monsters)),
    ),
    Form(
        "goto X Y [avoid|face]",
        "walk there; avoid never walks into a monster, and face does not go round one",
        _PLACE + _MONSTERS,
        lambda x, y, monsters: GoTo(Cell(int(x), int(y)), _monsters(monsters)),
    ),
    _approach(
        "goto event ID",
        "walk up to it, or into an exit or trigger",
        f"event {_NUMBER}",
        interact=False,
    ),
    _approach(
        "interact ID",
        "walk up to an event, and talk, search or push; SIDE is north, south, east or west of it",
        f"(?:event )?{_NUMBER}",
        interact=True,
    ),
    _plain("advance", "read on, until the dialog ends or there is a choice"),
    Form("choose OPTION", "pick from a menu, by number or name", "(.+)", Choose),
    _plain("cancel", "close a menu"),
    _trade("buy", "in a shop menu"),
    _trade("sell", "in a sell menu"),
    _apply("use", "ITEM [on TARGET]", "on an event's id, or on a member's name"),
    _apply("equip", "ITEM [on MEMBER]", "put it on"),
    _apply("cast", "SPELL [on TARGET]", "on a member or, in battle, an enemy"),
    Form("attack [ENEMY]", "by number or name", "(.+)?", Attack),
    _apply("throw", "ITEM [at ENEMY]", "in battle"),
    _plain("defend", "in battle"),
    _plain("flee", "in battle"),
    _slot("save", "slots are 1 to 5"),
    _slot("load", "go back to a save"),
    Form(
        "wait [FRAMES]",
        f"let 1 to {MAX_REPEATS} frames pass",
        "([0-9]+)?",
        lambda n: Press((WAIT,) * _count(n)),
    ),
    Form("key KEY...", f"press raw keys: {' '.join(KEYS)}", "(.+)", _keys),
    _question("screenshot", "a PNG, for debugging"),
    _question("liveness", "whether the engine is waiting, busy, stuck or dead"),
    Form(
        "fast-forward on|off",
        "off plays in real time",
        "(on|off)",
        lambda s: Question(f"fast {s.lower()}"),
    ),
    _question("help", "this list"),
]
HELP = tuple(f"{form.usage}: {form.meaning}" for form in FORMS)

# The battle menu's own words, and the word that clients reach for first.
_SYNONYMS = {"magic": "cast", "item": "use", "status": "liveness", "note:": "note"}
_VERBS = {form.usage.split()[0] for form in FORMS}


def fold(text: str) -> str:
    """Input methods type full-width digits and spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def parse(line: str) -> Line:
    first, _, rest = fold(line).partition(" ")
    verb = _SYNONYMS.get(first.lower(), first.lower())
    if verb not in _VERBS:
        hint = "".join(f" Did you mean {near}?" for near in get_close_matches(verb, _VERBS, 1))
        raise refused("unknown_command", f"There is no command {first!r}.{hint} Try help.")
    forms = [form for form in FORMS if form.usage.split()[0] == verb]
    for form in forms:
        if match := re.fullmatch(form.pattern, rest, re.IGNORECASE):
            return form.build(*match.groups())
    usages = " or ".join(f"{form.usage} ({form.meaning})" for form in forms)
    raise refused("bad_command", f"Write {usages}.")


def script_lines(lines: Iterable[str]) -> Iterator[str]:
    """The commands of a file, without its empty lines and its comments."""
    return (line for line in map(str.strip, lines) if line and not line.startswith("#"))
