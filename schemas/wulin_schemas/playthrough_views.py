"""Playthroughs for those who watch: agents side by side, and one playthrough at any command."""

import msgspec

from wulin_schemas.paladin import Reply
from wulin_schemas.playthrough import CommandPlayed, GameInfo, Name, PlaythroughSummary, Walk
from wulin_schemas.requests import Request

FloorRun = tuple[int, int, int]
"""The x and y of a stretch of open ground, and how far east it goes on."""
Tread = tuple[int, int, bool]
"""A step that was walked, either way: from x and y, to the east if true, else to the south."""


class GameSummary(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    title: Name
    playthroughs: int
    variations: int


class Arrival(msgspec.Struct, frozen=True):
    runs: int
    """How many got there."""
    commands: float | None
    """Their median."""


class AgentStanding(msgspec.Struct, frozen=True, kw_only=True):
    agent: str
    runs: int
    variations: int
    score: float
    """The mean, as are `commands` and `deaths`."""
    commands: float
    deaths: float
    finished: Arrival
    milestones: list[Arrival]
    best: str
    """The id of its best playthrough."""


class Standings(msgspec.Struct, frozen=True, kw_only=True):
    """Of one game. Playthroughs of different games are never ranked together."""

    games: list[GameSummary]
    """Those played most recently."""
    game: GameSummary | None = None
    milestones: list[Name] = []
    agents: list[AgentStanding] = []
    """By score, then the share that finished, then commands to the last point, then deaths."""


class MilestoneView(msgspec.Struct, frozen=True):
    name: Name
    number: int | None
    """The command that reached it."""


class SceneVisit(msgspec.Struct, frozen=True):
    scene: int
    first: int
    last: int


class Position(msgspec.Struct, frozen=True, kw_only=True):
    """What anyone may know of a playthrough, as of one of its commands."""

    playthrough: PlaythroughSummary
    title: Name
    number: int
    milestones: list[MilestoneView]
    scenes: list[SceneVisit]
    trodden: list[Tread]
    """In the scene of that command, up to it."""


class RecordedSteps(msgspec.Struct, frozen=True, kw_only=True):
    """For the gateway, which decides who is shown the content that it names."""

    position: Position
    game: GameInfo
    commands: list[CommandPlayed]
    """Newest first, and without their inputs."""
    notes: list[tuple[int, str]]
    """The command that each follows, and its hash."""
    floor_hash: str | None
    picture: int | None


class Step(msgspec.Struct, frozen=True, kw_only=True):
    number: int
    scene: int
    command: str
    reply: Reply
    walked: tuple[Walk, ...]
    notes: list[str]


class Steps(msgspec.Struct, frozen=True, kw_only=True):
    position: Position
    withheld: bool
    """The game's words and art are not for this reader, who is given only numbers."""
    steps: list[Step]
    """The command of `position`, and those just before it."""
    floor: list[FloorRun]
    picture: int | None
    """The latest command, up to this one, that has a picture."""


class StoredPicture(msgspec.Struct, frozen=True):
    public: bool
    content_hash: str


class GetPlaythroughStandings(Request[Standings], frozen=True):
    service = "diagnostics"
    game: str | None = None


class GetRecordedSteps(Request[RecordedSteps], frozen=True):
    service = "diagnostics"
    id: str
    number: int | None = None


class GetStoredPicture(Request[StoredPicture], frozen=True):
    service = "diagnostics"
    id: str
    number: int
