"""A match: scheduled with its initial conditions, then played once."""

from typing import Literal

import msgspec

from wulin_schemas.combat import Recording, Setup
from wulin_schemas.conduct import Conduct
from wulin_schemas.envelope import Event, Kind
from wulin_schemas.requests import Request
from wulin_schemas.rules import RuledEvent
from wulin_schemas.vault import Encrypted

Purpose = Literal["ladder", "challenge", "exhibition", "duel"]
"""Only a ladder match is rated. A tournament's is an exhibition, which every release can read."""


class Entrant(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A version of a registered fighter or, in a duel, somebody who goes by a `name`."""

    fighter: str | None = None
    version: int = 0
    name: str | None = None
    code_hash: str | None = None
    script: Encrypted | None = None
    """A player's own code, in place of a hash."""


class MatchScheduled(Event, frozen=True, kw_only=True, omit_defaults=True):
    purpose: Purpose
    setup: Setup
    a: Entrant
    b: Entrant
    player: str | None = None
    """Whose duel it is."""
    tournament: str | None = None
    round: int = 0
    """Of the tournament."""
    rules: str | None = None
    """The version of the arena's rules to play it by. None is arena-sim's newest."""


class MatchPlayed(Event, frozen=True, kw_only=True):
    purpose: Purpose
    recording: Recording
    conduct: tuple[Conduct, Conduct]
    transcript_hashes: tuple[str | None, str | None]
    engine: str
    sandbox: str
    platform: str

    @classmethod
    def rules_named(cls, data: msgspec.Raw) -> str:
        return RuledEvent.rules_named(msgspec.json.decode(data, type=_Recorded).recording)


class _Recorded(msgspec.Struct):
    recording: msgspec.Raw


MatchEvent = MatchScheduled | MatchPlayed
MATCH = Kind[MatchEvent]("match", MatchEvent, writer="arena-sim")


class ScheduleChallenge(Request[None], frozen=True, kw_only=True):
    """The challenger is side a. Asking again with the same id changes nothing."""

    service = "arena-sim"
    repeatable = True
    match: str
    challenger: str
    opponent: str
    map: str


class Duellist(msgspec.Struct, frozen=True, kw_only=True):
    """Fights with a house fighter's code and sect, or with `code` or `script` of its own."""

    name: str
    """Public: never a player's real name or address."""
    house: str | None = None
    code: str | None = None
    script: Encrypted | None = None
    """The source text, encrypted as a JSON string."""
    sect: str | None = None


class ScheduleDuel(Request[None], frozen=True, kw_only=True):
    """Refused, with the line, if code does not load. Asking again changes nothing."""

    service = "arena-sim"
    timeout_s = 60
    repeatable = True
    match: str
    player: str
    a: Duellist
    b: Duellist
    map: str | None = None
