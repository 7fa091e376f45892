"""The story that players write into: its characters, items, switches and quests."""

from typing import Literal

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.inbox import Addressee
from wulin_schemas.requests import Request
from wulin_schemas.tools import Tool, ToolName

WORLD_ID = "main"
WORLD_FILE = "world.yaml"
LANGUAGES_FOLDER = "languages"
MAX_WORLD_BYTES = 256 * 1024
NEVER_OFFERED = "never"


class Term(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A switch is set, an item is held, or friendship with `character` has reached a stage."""

    about: Literal["switch", "item", "stage"]
    key: str
    character: str = ""
    negated: bool = False


Condition = tuple[Term, ...]
"""It holds when every term does, so an empty one always holds."""


class Permit(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A character may use this tool on this switch or item, while the condition holds."""

    tool: ToolName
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
    calls: tuple[Tool, ...] = ()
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
    language: str = ""
    """The one that it is written in. If empty, the premise tells."""
    translations: dict[str, dict[str, str]] = {}
    """By language, then by a text's path, such as `items.fan.name`."""
    stage_names: dict[str, str] = {}
    """A stage with none is shown as its key."""
    pictures: dict[str, str] = {}
    """The id of each `picture`, by its path."""


class WorldPublished(Event, frozen=True, kw_only=True):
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
