"""A match's initial conditions, its recording, and the replay that is folded from the two."""

from typing import Annotated, Literal

import msgspec

Side = Literal["a", "b"]
Ending = Literal["knockout", "double_knockout", "decision", "stalemate", "forfeit"]
Point = tuple[int, int]
"""`(x, y)`, from the north-west corner."""


class Setup(msgspec.Struct, frozen=True, kw_only=True):
    """All that the rules need to start a match."""

    seed: int
    map: str
    sect_a: str
    sect_b: str


class Script(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What one fighter asked for, in order, one letter an action.

    `unknown_ids` is the fighter's own text: the skills and directions it named that do not exist.
    `forfeit` is the kind of fault with which it gave the match up. The digest covers neither.
    """

    actions: Annotated[str, msgspec.Meta(max_length=1024)]
    unknown_ids: tuple[str, ...] = ()
    forfeit: str | None = None


class Recording(msgspec.Struct, frozen=True, kw_only=True):
    """A played match. With its `Setup`, it is enough to fold every frame again."""

    rules: str
    a: Script
    b: Script
    winner: Side | None
    reason: Ending
    frames: int
    digest: str


HappeningKind = Literal[
    "cast", "hit", "miss", "status", "leap", "thrown", "wall", "blocked", "refused", "down",
    "forfeit",
]  # fmt: skip


class Happening(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that `side` did or suffered during `frame`.

    cast     began `skill` at `origin`, aimed at `target`; it lands in `frames` (absent: at once)
    hit      `skill` from `origin` dealt `damage` to the enemy at `target`
    miss     `skill` from `origin` came to nothing at `target`, for `reason`
    status   came under `status` for `frames`, by `skill`
    leap     leapt from `origin` to `target` by `skill`
    thrown   was thrown or pulled from `origin` to `target` by the enemy's `skill`
    wall     raised `cells` for `frames` by `skill`
    blocked  could not step to `target`, or asked for the direction `unknown_id`, for `reason`
    refused  could not cast `skill` or `unknown_id`, or overfilled its queue, for `reason`
    down     ran out of HP
    forfeit  gave the match up

    Digests cover this encoding: a new field goes last, with a default.
    """

    frame: int
    side: Side
    kind: HappeningKind
    skill: str | None = None
    origin: Point | None = None
    target: Point | None = None
    frames: int = 0
    damage: int = 0
    reason: str | None = None
    status: str | None = None
    cells: tuple[Point, ...] = ()
    unknown_id: str | None = None


class Windup(msgspec.Struct, frozen=True, kw_only=True):
    """A skill on its way. It threatens the square of `radius` around `target`."""

    skill: str
    frames_left: int
    target: Point
    radius: int


class Pose(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One fighter in one frame. `statuses` gives the frames left of each."""

    x: int
    y: int
    hp: int
    qi: int
    statuses: dict[str, int] = {}
    windup: Windup | None = None


class Frame(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The field as a frame begins. Mist covers what is over `clear_radius` from the centre."""

    a: Pose
    b: Pose
    clear_radius: int
    walls: tuple[Point, ...] = ()


class MapSheet(msgspec.Struct, frozen=True, kw_only=True):
    """A map. `rows[y][x]` is a symbol, and `legend` gives each symbol's terrain."""

    key: str
    width: int
    height: int
    rows: tuple[str, ...]
    legend: dict[str, str]
    centre: Point


Aim = Literal["enemy", "ground", "self"]


class SkillSheet(msgspec.Struct, frozen=True, kw_only=True):
    """The numbers of a skill that are needed to draw it or to answer it."""

    aim: Aim
    cost: int
    cooldown: int
    range: int
    radius: int
    windup: int
    recovery: int
    damage: int


class SectSheet(msgspec.Struct, frozen=True, kw_only=True):
    """A sect, with its skills in the order of their slots."""

    key: str
    max_hp: int
    max_qi: int
    skills: dict[str, SkillSheet]


class Replay(msgspec.Struct, frozen=True, kw_only=True):
    """A match as it is drawn. What happens in frame `n` leads from `frames[n]` to the next."""

    rules: str
    seed: int
    map: MapSheet
    a: SectSheet
    b: SectSheet
    winner: Side | None
    reason: Ending
    digest: str
    frames: list[Frame]
    happenings: list[Happening]
