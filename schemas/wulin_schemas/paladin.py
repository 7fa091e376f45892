"""What a player of Chinese Paladin is shown. Empty fields are left out, to save tokens."""

from typing import Literal

import msgspec

Mode = Literal["world", "dialog", "menu", "battle", "unknown"]
Status = Literal["done", "refused", "interrupted"]
EventKind = Literal["person", "exit", "searchable", "trigger", "object"]
SpellTarget = Literal["enemy", "enemies", "member", "party"]


class View(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    pass


class DialogLine(View, frozen=True, kw_only=True):
    seq: int
    """Counts from 1 through the whole playthrough."""
    speaker: str | None = None
    text: str


class EventView(View, frozen=True, kw_only=True):
    id: int
    kind: EventKind
    """An exit or a trigger goes off when the party comes near."""
    at: tuple[int, int]
    reachable: bool


class MemberView(View, frozen=True, kw_only=True):
    name: str
    hp: tuple[int, int]
    """Now, and at most."""
    mp: tuple[int, int]
    statuses: tuple[str, ...] = ()


class SpellView(View, frozen=True, kw_only=True):
    id: int
    name: str
    mp: int
    target: SpellTarget


class MemberSheet(MemberView, frozen=True, kw_only=True):
    level: int
    exp: int
    attack: int
    magic: int
    defence: int
    speed: int
    luck: int
    spells: tuple[SpellView, ...]
    equipment: tuple[str, ...]


class ItemView(View, frozen=True, kw_only=True):
    id: int
    name: str
    count: int
    can: tuple[str, ...]
    """Those of use, equip, throw and sell that apply."""


class OptionView(View, frozen=True, kw_only=True):
    number: int
    name: str
    price: int | None = None
    enabled: bool = True


class MenuView(View, frozen=True, kw_only=True):
    kind: str
    options: tuple[OptionView, ...]
    default: int
    cursor: int


class EnemyView(View, frozen=True, kw_only=True):
    number: int
    name: str
    hp: int
    statuses: tuple[str, ...] = ()


class BattleView(View, frozen=True, kw_only=True):
    turn: str
    """The member whose order is awaited."""
    spells: tuple[str, ...] = ()
    """Those that this member can cast now."""
    enemies: tuple[EnemyView, ...]
    boss: bool = False


class Observation(View, frozen=True, kw_only=True):
    mode: Mode
    scene: int | None = None
    position: tuple[int, int] | None = None
    """x grows to the east and y to the south, by one for each step."""
    tile: tuple[int, int, int] | None = None
    """The engine's own column, row and half."""
    facing: str | None = None
    events: tuple[EventView, ...] = ()
    more_events: int = 0
    party: tuple[MemberView, ...] = ()
    cash: int | None = None
    menu: MenuView | None = None
    battle: BattleView | None = None
    actions: tuple[str, ...]


class Liveness(View, frozen=True, kw_only=True):
    verdict: Literal["waiting", "busy", "stuck", "dead"]
    busy_ms: int
    """Real time since the engine last waited for input."""
    frame_ms: int
    """Real time since the engine's loop last turned."""
    keys_queued: int


class Reply(View, frozen=True, kw_only=True):
    """The answer to any line. The last fields answer the questions of the same name."""

    status: Status
    reason: str
    """A stable key, such as `arrived` or `no_path`."""
    detail: str = ""
    number: int | None = None
    """The command's place on the log. Questions change nothing, and have none."""
    changes: tuple[str, ...] = ()
    dialog: tuple[DialogLine, ...] = ()
    observation: Observation | None = None
    map: tuple[str, ...] | None = None
    events: tuple[EventView, ...] | None = None
    party: tuple[MemberSheet, ...] | None = None
    inventory: tuple[ItemView, ...] | None = None
    liveness: Liveness | None = None
    screenshot: bytes | None = None
    """A PNG file."""
    help: tuple[str, ...] | None = None
