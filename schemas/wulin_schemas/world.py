"""The story that players write into: its characters, items, switches and quests."""

from typing import Literal

import msgspec

from wulin_schemas.envelope import Kind
from wulin_schemas.inbox import Addressee
from wulin_schemas.requests import Request
from wulin_schemas.rules import ExtendedEvent
from wulin_schemas.tools import AnyTool

WORLD_ID = "main"
WORLD_FILE = "world.yaml"
LANGUAGES_FOLDER = "languages"
MAX_WORLD_BYTES = 256 * 1024
NEVER_OFFERED = "never"
MAX_COUNT = 1_000_000


class Term(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One of these, or its opposite:

    - the `switch` is set, the `item` is held, or the words were `said`;
    - friendship with `character` has reached the `stage`;
    - a `count`, a tool's `argument`, `days`, or `letters` (to `character`) is `at_least` so much;
    - `any` or `all` of `terms` hold.
    """

    about: Literal[
        "switch", "item", "stage", "said", "count", "argument", "letters", "days", "any", "all"
    ]
    key: str = ""
    character: str = ""
    negated: bool = False
    at_least: int = 0
    terms: tuple["Term", ...] = ()


Condition = tuple[Term, ...]
"""It holds when every term does, so an empty one always holds."""


Changeable = Literal["switch", "item", "count", "friendship"]


class Effect(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Changes something `by` so much. A switch or an item goes up or down by 1.

    In a tool, `times` names an argument to multiply by, and a `chosen` key is an argument's name.
    Friendship is with the character who acts.
    """

    about: Changeable
    key: str = ""
    by: int
    times: str = ""
    chosen: bool = False


class Count(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A number from 0 to `max`. With no `name`, neither the player nor a model is shown it."""

    name: str = ""
    start: int = 0
    max: int = MAX_COUNT


class Words(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A password or an answer. `accepts` is secret. With no `to`, any character's letter counts."""

    accepts: tuple[str, ...]
    about: str = ""
    to: tuple[str, ...] = ()
    when: Condition = ()
    effects: tuple[Effect, ...] = ()


class Argument(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One of `options` or, if there are none, a whole number from `low` to `high`."""

    name: str
    description: str = ""
    low: int = 0
    high: int = 0
    options: tuple[str, ...] = ()


class WorldTool(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All of its effects happen, or none."""

    description: str
    arguments: tuple[Argument, ...] = ()
    when: Condition = ()
    effects: tuple[Effect, ...]


class Delay(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    after_s: int
    when: Condition = ()


class FirstLetter(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Written once, when the condition has held for `after_s`. A `nudge` also needs silence."""

    nudge: bool = False
    when: Condition = ()
    after_s: int = 0
    effects: tuple[Effect, ...] = ()
    text: str


class Permit(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A character may use this tool on this switch or item, while the condition holds."""

    tool: str
    target: str | None = None
    when: Condition = ()


class Knowledge(msgspec.Struct, frozen=True, kw_only=True):
    when: Condition
    text: str


class Line(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A scripted answer to a letter that contains any of `hears`.

    `key` names it in translations. `choice` is how the player says it by number, or `never`.
    """

    key: str = ""
    choice: str = ""
    hears: tuple[str, ...] = ()
    when: Condition = ()
    calls: tuple[AnyTool, ...] = ()
    text: str


class DuelTerms(msgspec.Struct, frozen=True, kw_only=True):
    """Without `code_hash`, `fighter` is a house fighter. So is the player's `stand_in`."""

    fighter: str
    code_hash: str | None
    stand_in: str
    victory_sets: str
    won: str
    lost: str


class Character(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    about: str = ""
    persona: str
    permits: tuple[Permit, ...] = ()
    knowledge: tuple[Knowledge, ...] = ()
    lines: tuple[Line, ...] = ()
    reachable_when: Condition = ()
    away: str = ""
    duel: DuelTerms | None = None
    delays: tuple[Delay, ...] = ()
    """A letter waits for the first that holds."""
    first_letters: dict[str, FirstLetter] = {}


class Item(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    description: str = ""


class Step(msgspec.Struct, frozen=True, kw_only=True):
    key: str
    hint: str
    done_when: Condition


class Quest(msgspec.Struct, frozen=True, kw_only=True):
    key: str
    title: str
    begins_when: Condition = ()
    steps: tuple[Step, ...]


class Ending(msgspec.Struct, frozen=True, kw_only=True):
    key: str
    title: str
    when: Condition
    text: str


class Caps(msgspec.Struct, frozen=True, kw_only=True):
    """How far one letter may move friendship, and how many other tools may take effect."""

    friendship: int
    effects: int


class World(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    title: str
    premise: str
    stages: dict[str, int]
    per_letter: Caps
    items: dict[str, Item]
    switches: dict[str, str]
    characters: dict[str, Character]
    quests: tuple[Quest, ...]
    endings: tuple[Ending, ...]
    counts: dict[str, Count] = {}
    words: dict[str, Words] = {}
    tools: dict[str, WorldTool] = {}
    language: str = ""
    """The one that it is written in. If empty, the premise tells."""
    translations: dict[str, dict[str, str]] = {}
    """By language, then by a text's path, such as `items.fan.name`."""
    stage_names: dict[str, str] = {}
    """A stage with none is shown as its key."""
    pictures: dict[str, str] = {}
    """The id of each `picture`, by its path."""


class WorldPublished(ExtendedEvent, frozen=True, kw_only=True):
    """Editions count from 1. `cast` is the part that anyone may see."""

    edition: int
    cast: tuple[Addressee, ...]
    world: World


WORLD = Kind[WorldPublished]("world", WorldPublished, writer="npc-agent")


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """A mistake in a world's files, or a warning if it is not `fatal`."""

    file: str
    line: int
    message: str
    fatal: bool = True


class Published(msgspec.Struct, frozen=True, kw_only=True):
    edition: int
    title: str
    changed: bool


class PublishWorld(Request[Published], frozen=True, kw_only=True):
    """`files` maps paths inside the world's folder, such as `characters/jack.md`, to text.

    For a picture, the text is the hash that `StorePicture` gave.
    """

    service = "npc-agent"
    timeout_s = 60
    files: dict[str, str]
