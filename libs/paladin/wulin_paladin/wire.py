"""What the bridge says: one of these, as a line of JSON, for each line that it is sent.

The engine listens at WULIN_BRIDGE_SOCKET, for its own user and one client at a time.
WULIN_BRIDGE_SEED seeds the game. With WULIN_BRIDGE_LIFELINE, it ends when standard input closes.

    key NAME, wait       The state at the game's next wait for input
    state                The same again
    grid                 Every place that the engine's obstacle test allows, leaving events aside
    descriptions         The game's words about each item and spell that the party has
    digest, screen       A hash of the game's tables and clock; pixels and palette
    checkpoint           While the party can walk, writes the game to checkpoint.bin
    restore              Before any input, goes on from that file
    fast on, fast off    The clock is always virtual. Off holds it to real time and shows frames
    status               Whether the game is busy, at once and from another thread
"""

from enum import IntFlag
from typing import Literal

import msgspec

from wulin_paladin.geometry import FACINGS, Cell, Facing, Pixel
from wulin_schemas.paladin import Mode

PROTOCOL = 2
KEYS = (
    *("up", "down", "left", "right", "confirm", "menu", "pgup", "pgdn", "home", "end"),
    *("repeat", "auto", "defend", "use", "throw", "flee", "status", "force"),
)
WAIT = "wait"
"""The input that presses nothing. Every other input is one of KEYS."""


_LISTS_BY_FIRST_WORD = {
    3: "main",
    7: "title",
    11: "system",
    17: "switch",
    19: "confirm",
    22: "bag",
    23: "bag",
    43: "slots",
    56: "orders",
}


def request_for(input: str) -> str:
    return WAIT if input == WAIT else f"key {input}"


class ItemFlag(IntFlag):
    USABLE = 1
    EQUIPPABLE = 2
    THROWABLE = 4
    CONSUMED = 8
    ALL = 16
    SELLABLE = 32
    SUITS_FIRST_ROLE = 64


class SpellFlag(IntFlag):
    IN_FIELD = 1
    IN_BATTLE = 2
    AT_ENEMY = 8
    ALL = 16


class Tagged(msgspec.Struct, frozen=True, tag=str.lower):
    pass


class Named(msgspec.Struct, frozen=True):
    id: int
    name: str


class Item(Named, frozen=True):
    count: int
    flags: int


class Spell(Named, frozen=True):
    cost: int
    flags: int


class Member(Named, frozen=True):
    role: int
    level: int
    exp: int
    hp: int
    max_hp: int
    mp: int
    max_mp: int
    attack: int
    magic: int
    defence: int
    speed: int
    luck: int
    statuses: tuple[str, ...]
    poisons: tuple[str, ...]
    spells: tuple[Spell, ...]
    equipment: tuple[Item, ...]


class Enemy(Named, frozen=True):
    slot: int
    hp: int
    statuses: tuple[str, ...]


class Battle(msgspec.Struct, frozen=True):
    boss: bool
    turn: int
    enemies: tuple[Enemy, ...]
    hidden: bool = False


class Option(Named, frozen=True):
    enabled: bool
    price: int | None = None


class Menu(msgspec.Struct, frozen=True):
    source: str
    item_flags: int
    columns: int
    options: tuple[Option, ...]
    cursor: int
    description: tuple[str, ...] = ()
    """Of the item or spell under the cursor."""

    @property
    def kind(self) -> str:
        if self.source == "items" and self.item_flags == ItemFlag.SELLABLE:
            return "sell"
        if self.source != "list" or not self.options:
            return self.source
        if self.options[0].price is not None:
            return "shop"
        kind = _LISTS_BY_FIRST_WORD.get(self.options[0].id, "caster")
        return "quit" if kind == "confirm" and len(self.options) > 2 else kind


class SceneEvent(msgspec.Struct, frozen=True):
    id: int
    x: int
    y: int
    trigger: int
    scripted: bool
    leaves: bool
    drawn: bool
    walks: bool
    vanished: bool
    blocks: tuple[Pixel, ...] = ()
    solid: bool = False
    sprite: int = 0
    pose: int = 0
    """The frame that a thing shows, such as an open lid."""
    script: int = 0
    destination: int = 0
    """The scene that its script names. A player is not told it."""
    quiet: bool = False
    """Its script only makes sounds and gestures."""
    yields: bool = False
    """Its script moves it, and it is no person who says a word and steps aside."""
    animated: bool = False
    """It has a script that runs by itself."""
    roams: bool = False
    chases: bool = False

    @property
    def cell(self) -> Cell:
        return Cell.at((self.x, self.y))

    @property
    def is_searched(self) -> bool:
        return 1 <= self.trigger <= 3

    @property
    def is_touched(self) -> bool:
        return self.trigger >= 4 and self.scripted and not self.vanished

    @property
    def radius(self) -> int:
        """From how many steps away a touch sets it off."""
        return min(max(self.trigger, 4), 12) - 4


class World(msgspec.Struct, frozen=True):
    scene: int
    map: int
    x: int
    y: int
    facing: int
    events: tuple[SceneEvent, ...]
    view: Pixel = (160, 112)
    """The party's place on the screen. The engine keeps it that far from the map's edge."""
    night: bool = False
    chase_range: int = 1
    followers: int = 0

    @property
    def cell(self) -> Cell:
        return Cell.at((self.x, self.y))

    @property
    def heading(self) -> Facing:
        return FACINGS[self.facing]

    @property
    def offset(self) -> Pixel:
        """A script can leave the party between tiles, and its steps then stay between them."""
        across, down = self.cell.pixel()
        return self.x - across, self.y - down


class Line(Tagged, frozen=True):
    text: str
    row: int
    centred: bool
    continues: bool = False
    """The last line's speaker is still on the screen."""
    portrait: int | None = None


class Triggered(Tagged, frozen=True):
    event: int


class Ran(Tagged, frozen=True):
    """An event's script is over. `script`, `at` and `origin` are as they were when it began."""

    event: int
    script: int
    at: Pixel
    scene: int
    origin: Pixel
    to_scene: int
    to: Pixel
    disturbed: bool
    """Something was said, asked or fought."""


class Applied(Tagged, frozen=True):
    """The script of an item or a spell is over."""

    id: int
    name: str
    worked: bool


class Shown(Tagged, frozen=True):
    sight: Literal["film", "picture", "shake", "red"]


class Failed(Tagged, frozen=True):
    """A script reported that it had no effect."""


class Fought(Tagged, frozen=True):
    team: int
    result: Literal["won", "lost", "fled", "ended"]
    exp: int
    cash: int


class Loaded(Tagged, frozen=True):
    slot: int


class Saved(Tagged, frozen=True):
    slot: int


News = Line | Triggered | Ran | Applied | Shown | Failed | Fought | Loaded | Saved


class State(Tagged, frozen=True):
    protocol: int
    wait: Mode
    clock_ms: int
    news: tuple[News, ...] = ()
    world: World | None = None
    cash: int = 0
    party: tuple[Member, ...] = ()
    inventory: tuple[Item, ...] = ()
    battle: Battle | None = None
    menu: Menu | None = None
    applying: bool = False
    """The script of an item or a spell is under way."""

    def __post_init__(self) -> None:
        # With no map loaded the bridge reports no party, and then nobody can be given an order.
        if not self.party:
            msgspec.structs.force_setattr(self, "battle", None)


class Grid(Tagged, frozen=True):
    open: tuple[Pixel, ...]


class Description(msgspec.Struct, frozen=True):
    id: int
    lines: tuple[str, ...]


class Descriptions(Tagged, frozen=True):
    """Of what the party carries, and of its spells."""

    objects: tuple[Description, ...]


class Digest(Tagged, frozen=True):
    digest: str


class Screen(Tagged, frozen=True):
    width: int
    pixels: str
    palette: str


class Status(Tagged, frozen=True):
    busy: bool
    busy_ms: int
    frame_ms: int
    keys_queued: int


class Error(Tagged, frozen=True):
    reason: str


Answer = State | Grid | Descriptions | Digest | Screen | Status | Error
decode = msgspec.json.Decoder[Answer](Answer).decode
