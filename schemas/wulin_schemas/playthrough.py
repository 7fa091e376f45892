"""One run through Chinese Paladin: its events, and what may be asked about it."""

from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.paladin import DialogLine, Observation, Progress, Reply, Status
from wulin_schemas.requests import Request

MAX_LINE_CHARS = 400
Seed = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]
AgentLabel = Annotated[str, msgspec.Meta(max_length=80)]
AdventureName = Annotated[str, msgspec.Meta(max_length=40)]
Name = dict[str, str]
"""By language. One that was given in a single language is under `en`."""


class Milestone(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: Name
    goal: str
    """`scene:2`, `item:65`, `item:NAME` or `battle:1`."""
    ending: bool = False
    """The game is finished once this is reached and the party can walk again."""


class GameInfo(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a game's `wulin.toml` says."""

    title: Name = {}
    series: str = ""
    """Variations of one series are compared with each other."""
    variation: int | None = None
    public: bool = False
    """Its text and art may be shown to anyone."""
    milestones: tuple[Milestone, ...] = ()


class PlaythroughStarted(Event, frozen=True):
    seed: int
    agent: str
    token_hash: str
    data_hash: str
    """Of the game's data files. The inputs mean nothing with other data."""
    engine_hash: str
    protocol: int
    digest: str
    """Of the game's state at the title."""
    game: GameInfo | None = None
    adventure: str | None = None
    """One of Wulin's own, which the proxy builds. None for the operator's game."""
    variation: int = 0


class PlaythroughClaimed(Event, frozen=True):
    """From here on, only this replica's commands are recorded."""

    holder: str


class BattleFought(msgspec.Struct, frozen=True):
    team: int
    result: Literal["won", "lost", "fled", "ended"]


class ItemGained(msgspec.Struct, frozen=True):
    id: int
    name: str


class GameSaved(msgspec.Struct, frozen=True):
    slot: int
    content_hash: str


class DialogHeard(msgspec.Struct, frozen=True):
    first_seq: int
    content_hash: str
    """Names private content: a JSON array of [speaker, text]."""


class Walk(msgspec.Struct, frozen=True, array_like=True):
    """An unbroken stretch of the party's way."""

    scene: int
    x: int
    y: int
    steps: str
    """Each of n, s, e and w is one step."""


class Checkpoint(msgspec.Struct, frozen=True, kw_only=True):
    """Just before its command, the game moved to a new engine. A replay does the same."""

    number: int
    part_hashes: tuple[str, ...]
    """Private content, from which a playthrough resumes. The first part describes the others."""
    after: int = 0
    """The log's last sequence at the time: a hint for where to read on."""


class CommandPlayed(Event, frozen=True, omit_defaults=True):
    """A command and all that came of it. One that was refused is recorded too."""

    version = 2

    number: int
    command: str
    status: Status
    reason: str
    detail: str
    digest: str
    """Of the game's state afterwards."""
    situation: str
    """A hash of what the player sees afterwards, without the clock: alike means no progress."""
    clock_ms: int
    """Game time since the engine started."""
    scene: int = 0
    inputs: str = ""
    """What the engine was sent: keys or `wait`, with spaces between."""
    changes: tuple[str, ...] = ()
    gained: tuple[ItemGained, ...] = ()
    battles: tuple[BattleFought, ...] = ()
    loads: int = 0
    saves: tuple[GameSaved, ...] = ()
    dialog: DialogHeard | None = None
    idempotency_hash: str | None = None
    walked: tuple[Walk, ...] = ()
    finished: bool = False
    checkpoint: Checkpoint | None = None
    observation: Observation | None = None
    """As in the reply, without the valid actions and without the game's descriptions."""
    progress: Progress | None = None
    floor_hash: str | None = None
    """Names private content: the ground of `scene`, when it is new or has changed."""
    picture_hash: str | None = None
    """Names private content: the screen afterwards, as a PNG file."""

    @classmethod
    def upcast(cls, version: int, data: dict[str, Any]) -> dict[str, Any]:
        """Version 2 only adds fields, but a release that ignored them would play another game."""
        return data


class NoteWritten(Event, frozen=True):
    """The player's own words for its journal. It does not count as a command."""

    note_hash: str
    """Names private content: the text in JSON, alone or with its request's key hash."""


class PlaythroughStopped(Event, frozen=True):
    pass


PlaythroughEvent = (
    PlaythroughStarted | PlaythroughClaimed | CommandPlayed | NoteWritten | PlaythroughStopped
)
PLAYTHROUGH = Kind[PlaythroughEvent]("playthrough", PlaythroughEvent, writer="pal-bridge-proxy")


class NewPlaythrough(
    msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    agent: AgentLabel = ""
    seed: Seed | None = None
    adventure: AdventureName | None = None
    """One of Wulin's own adventures, in place of the operator's game."""
    variation: Seed = 0


class Started(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    seed: int
    socket: str
    """Where the proxy's own user can play, on the proxy's machine."""


class StartedWithToken(Started, frozen=True, kw_only=True):
    token: str


class CommandLine(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    command: str


class StartPlaythrough(Request[Started], frozen=True):
    service = "pal-bridge-proxy"
    timeout_s = 40
    id: str
    seed: Seed
    agent: AgentLabel
    token_hash: str
    adventure: AdventureName | None = None
    variation: Seed = 0


class PlayCommand(Request[Reply], frozen=True):
    service = "pal-bridge-proxy"
    timeout_s = 120
    id: str
    command: str
    idempotency_hash: str | None = None


class StopPlaythrough(Request[None], frozen=True):
    service = "pal-bridge-proxy"
    id: str


class PlaythroughSummary(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    agent: str
    seed: int
    data_hash: str
    started: datetime
    stopped: bool = False
    commands: int = 0
    scene: int = 0
    clock_ms: int = 0
    deaths: int = 0
    loads: int = 0
    refusals: int = 0
    game: str = ""
    """Only playthroughs that have the same one can be compared."""
    variation: int | None = None
    score: int = 0
    milestones: int | None = None
    """How many the game lists. With none, the score counts scenes, items and battles won."""
    finished: bool = False
    last_played: datetime | None = None


class PlaythroughPage(msgspec.Struct, frozen=True):
    playthroughs: list[PlaythroughSummary]
    """Newest first."""
    next: str | None
    """Pass it as `before` for the next page."""


class Loop(msgspec.Struct, frozen=True, kw_only=True):
    """The same few commands over and over, each time with the same result."""

    first: int
    last: int
    period: int


class Stall(msgspec.Struct, frozen=True, kw_only=True):
    """Many commands with no new scene, item, victory or words."""

    first: int
    last: int
    scene: int


class PlaythroughDiagnosis(msgspec.Struct, frozen=True, kw_only=True):
    playthrough: PlaythroughSummary
    refused: dict[str, int]
    """By reason."""
    interrupted: dict[str, int]
    loops: list[Loop]
    stalls: list[Stall]


class ComparedRun(msgspec.Struct, frozen=True, kw_only=True):
    playthrough: PlaythroughSummary
    milestones: dict[str, int | None]
    """The number of the command that first reached each one."""


class ComparedAgent(msgspec.Struct, frozen=True, kw_only=True):
    agent: str
    data_hash: str
    runs: list[ComparedRun]


class Comparison(msgspec.Struct, frozen=True):
    agents: list[ComparedAgent]


class ListPlaythroughs(Request[PlaythroughPage], frozen=True):
    service = "diagnostics"
    agent: str | None = None
    before: str | None = None
    limit: int = 100
    game: str | None = None


class GetPlaythroughDiagnosis(Request[PlaythroughDiagnosis], frozen=True):
    service = "diagnostics"
    id: str


class ComparePlaythroughs(Request[Comparison], frozen=True):
    service = "diagnostics"
    repeatable = True
    milestones: list[str]
    agents: tuple[str, ...] = ()


class RecordPage(msgspec.Struct, frozen=True, kw_only=True):
    """All that a replay needs."""

    seed: int
    data_hash: str
    digest: str
    commands: list[CommandPlayed]
    next: int | None
    """Pass it as `after` for the next page."""
    game: GameInfo | None = None
    adventure: str | None = None
    variation: int = 0


class TranscriptEntry(msgspec.Struct, frozen=True, kw_only=True):
    number: int
    command: str
    status: Status
    detail: str
    dialog: list[DialogLine]


class TranscriptPage(msgspec.Struct, frozen=True):
    entries: list[TranscriptEntry]
    next: int | None
