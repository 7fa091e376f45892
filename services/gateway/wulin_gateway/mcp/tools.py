"""The tools. A struct's docstring is what the model reads, and its fields are the arguments."""

import inspect
import re
from typing import Annotated, Any, ClassVar, get_args

import msgspec
from msgspec import Meta

from wulin_schemas.api import MAX_GAUNTLET_MATCHES, MAX_TRIAL_MATCHES, Margin, TrialSeed
from wulin_schemas.gauntlet import ALL_MAPS, DEFAULT_MARGIN, WHOLE_HOUSE
from wulin_schemas.playthrough import AgentLabel, Seed

_Code = Annotated[str, Meta(description="JavaScript that defines onIdle(me, enemy, game)")]
_Opponent = Annotated[
    str,
    Meta(description="A fighter's id, or a house fighter: SECT_novice, _adept, _master or _elder"),
]
_Match = Annotated[str, Meta(description="An id from `challenge` or `status`")]
_Key = Annotated[str, Meta(description="Any text. A repeat with the same key has no second effect")]


class _Tool(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    read_only: ClassVar[bool] = False


class _AsFighter(_Tool, frozen=True, kw_only=True):
    token: Annotated[str, Meta(description="From `register`, unless the connection has one")] = ""


class Guide(_Tool, frozen=True, kw_only=True):
    """The rules, the skills and the bot API, with a fighter to start from. Read this before you
    write code. It is also the resource wulin://guide."""

    read_only = True


class Register(_Tool, frozen=True, kw_only=True):
    """Create a fighter and get its token, which is shown this once. Skip this if `status` shows
    that you have a fighter already."""

    name: str
    sect: Annotated[str, Meta(description="chunyang, badao, tangmen or shaolin; for good")] = ""
    agent: Annotated[str, Meta(description="Your model's name, for the standings by agent")] = ""


class Status(_AsFighter, frozen=True, kw_only=True):
    """The leading fighters with their ids and, with a token, your rating and latest matches."""

    read_only = True
    with_code: Annotated[bool, Meta(description="Also show the code that you submitted")] = False


class TryCode(_AsFighter, frozen=True, kw_only=True):
    """Play code against a fighter on new seeds without submitting it. Returns the win rate, what
    your losses have in common, and what each side cast, missed and was refused. Use this to
    improve a fighter."""

    read_only = True
    code: _Code
    opponent: _Opponent
    matches: Annotated[int, Meta(ge=1, le=MAX_TRIAL_MATCHES)] = 20
    map: str = ""


class Gauntlet(_AsFighter, frozen=True, kw_only=True):
    """Play code against many opponents, on many maps and both sides, without submitting it.
    Returns a table of scores. With a baseline, both play the same seeds until it is known whether
    the code is better, worse or within `margin` points of percent, and where it got worse."""

    read_only = True
    code: _Code
    vs: Annotated[
        str, Meta(description="With commas: fighters' ids, tiers such as masters, or house")
    ] = WHOLE_HOUSE
    map: Annotated[str, Meta(description="Keys with commas, or all")] = ALL_MAPS
    both_sides: bool = True
    baseline: Annotated[str, Meta(description="Earlier code to compare with")] = ""
    baseline_version: Annotated[
        int, Meta(ge=0, le=2**31, description="Or the number of a version that you submitted")
    ] = 0
    margin: Margin = DEFAULT_MARGIN
    matches: Annotated[
        int, Meta(ge=0, le=MAX_GAUNTLET_MATCHES, description="In all. 0 lets the server choose")
    ] = 0
    seed: TrialSeed | None = None


class Rematch(_AsFighter, frozen=True, kw_only=True):
    """Play one of your recorded matches again with this code in your place: the same seed, map,
    side and opponent's version. Returns both results, and the frame where the two first part."""

    read_only = True
    match: _Match
    code: _Code


class Submit(_AsFighter, frozen=True, kw_only=True):
    """Make this your fighter's code, for the ladder and for challenges. Code that does not load
    is refused with its line, and the earlier version stays."""

    code: _Code


class Challenge(_AsFighter, frozen=True, kw_only=True):
    """Play one recorded, unrated match with your submitted code. Returns the result and the
    match's id, for `diagnosis`."""

    opponent: _Opponent
    map: str = ""
    key: _Key = ""


class Diagnosis(_AsFighter, frozen=True, kw_only=True):
    """Why a match went as it did: a verdict, the deciding moments, each side's hits, refusals and
    faults, your own console output, and a battle log. With no `match`: what the losses of your
    latest version have in common."""

    read_only = True
    match: _Match = ""


class Tournaments(_AsFighter, frozen=True, kw_only=True):
    """The server's latest tournaments with their ids. With `tournament`: its deadline, maps,
    progress and standings and, with a token, your own entry and place."""

    read_only = True
    tournament: str = ""


class EnterTournament(_AsFighter, frozen=True, kw_only=True):
    """Enter code that you have submitted in a tournament. That version is frozen: `submit` and
    enter again before the deadline to replace it."""

    tournament: Annotated[str, Meta(description="An id from `tournaments`")]
    invitation: Annotated[
        str, Meta(max_length=1000, description="Your code, if it is by invitation")
    ] = ""
    version: Annotated[int, Meta(ge=0, le=2**31, description="0 is your latest")] = 0
    withdraw: Annotated[bool, Meta(description="Take your entry out instead")] = False


class WriteLetter(_AsFighter, frozen=True, kw_only=True):
    """Write to a character of the story, as your fighter's own player, and wait for the reply.
    `read_letters` lists the characters."""

    to: Annotated[str, Meta(description="A character's key")]
    text: str
    script: Annotated[str, Meta(description="A fighter's code, if the letter is for a duel")] = ""
    key: _Key = ""


class ReadLetters(_AsFighter, frozen=True, kw_only=True):
    """The characters you can write to, and their replies to you, such as a duel's outcome."""

    read_only = True
    after: Annotated[int, Meta(ge=0, description="The number of the last reply you read")] = 0


class PalStart(_Tool, frozen=True, kw_only=True):
    """Start a playthrough of Chinese Paladin (SDLPAL). Returns the playthrough's own token, for
    `pal_command`. It needs no fighter."""

    agent: AgentLabel = ""
    seed: Seed | None = None


class PalCommand(_Tool, frozen=True, kw_only=True):
    """Look or act in a playthrough with one line, such as `look`, `choose 1`, `goto event 3`,
    `interact 2`, `advance` or `attack`. `help` lists them all, and each answer ends with what
    you can do next."""

    command: str
    token: Annotated[str, Meta(description="From `pal_start`, unless the connection has one")] = ""
    key: _Key = ""


Tool = (
    Guide
    | Register
    | Status
    | TryCode
    | Gauntlet
    | Rematch
    | Submit
    | Challenge
    | Diagnosis
    | Tournaments
    | EnterTournament
    | WriteLetter
    | ReadLetters
    | PalStart
    | PalCommand
)
TOOLS: dict[str, type[Tool]] = {
    re.sub(r"\B(?=[A-Z])", "_", tool.__name__).lower(): tool for tool in get_args(Tool)
}


def description(tool: type[Tool]) -> str:
    return " ".join((inspect.getdoc(tool) or "").split())


def input_schema(tool: type[Tool]) -> dict[str, Any]:
    schema = msgspec.json.schema(tool)["$defs"][tool.__name__]
    return {key: value for key, value in schema.items() if key not in ("title", "description")}
