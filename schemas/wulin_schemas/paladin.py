"""What a player of Chinese Paladin is shown. Empty fields are left out, to save tokens."""

from typing import Literal

import msgspec

Mode = Literal["world", "dialog", "menu", "battle", "playing", "finished", "unknown"]
"""Only a server of an earlier release says `unknown`."""
Status = Literal["done", "refused", "interrupted"]
EventKind = Literal[
    "person", "exit", "searchable", "trigger", "object", "monster", "movable", "passage"
]
SpellTarget = Literal["enemy", "enemies", "member", "party"]


class View(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    pass


class DialogLine(View, frozen=True, kw_only=True):
    seq: int
    """Counts from 1 through the whole playthrough."""
    speaker: str | None = None
    text: str
    portrait: int | None = None
    """The face beside the words. One number is always the same face."""


class EventView(View, frozen=True, kw_only=True):
    id: int
    kind: EventKind
    """An exit, a trigger or a monster goes off when the party comes near."""
    at: tuple[int, int]
    reachable: bool
    to: tuple[int, int] | None = None
    """Where it carried the party, the last time."""
    to_scene: int | None = None
    sprite: int | None = None
    """Events with the same number look alike. Only the question `events` gives it."""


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
    description: str = ""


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
    description: str = ""


class OptionView(View, frozen=True, kw_only=True):
    number: int
    name: str
    price: int | None = None
    enabled: bool = True
    description: str = ""
    """Of the item or spell under the cursor."""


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


class Progress(View, frozen=True, kw_only=True):
    score: int
    """Milestones reached. In a game that lists none: scenes, items and battles won."""
    of: int | None = None
    reached: tuple[str, ...] = ()
    """The milestones that this command reached; for `journal`, all so far."""
    deaths: int = 0
    finished: bool = False


class JournalEntry(View, frozen=True, kw_only=True):
    """One thing that happened, or one note."""

    number: int
    """The command with which it began, or after which the note was written."""
    scene: int = 0
    event: int | None = None
    dialog: tuple[DialogLine, ...] = ()
    more_lines: int = 0
    facts: tuple[str, ...] = ()
    note: str | None = None


class Sighting(View, frozen=True, kw_only=True):
    """An event as it was last seen."""

    id: int
    kind: EventKind
    at: tuple[int, int]
    name: str | None = None
    said: str | None = None
    """How its latest words began."""
    to_scene: int | None = None
    back_to_scene: int | None = None
    """Of an untried exit: the party arrived beside it from that scene."""
    tried: bool = False
    gone: bool = False


class SceneView(View, frozen=True, kw_only=True):
    scene: int
    caption: str | None = None
    """The one line that was shown when the party first came, such as the place's name."""
    leads_to: tuple[int, ...] = ()
    names: tuple[str, ...] = ()
    untried: int = 0
    """How many of its events the party has never set off."""
    events: tuple[Sighting, ...] = ()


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
    progress: Progress | None = None
    """Present when it has changed."""
    observation: Observation | None = None
    map: tuple[str, ...] | None = None
    events: tuple[EventView, ...] | None = None
    party: tuple[MemberSheet, ...] | None = None
    inventory: tuple[ItemView, ...] | None = None
    scenes: tuple[SceneView, ...] | None = None
    journal: tuple[JournalEntry, ...] | None = None
    liveness: Liveness | None = None
    screenshot: bytes | None = None
    """A PNG file."""
    help: tuple[str, ...] | None = None
