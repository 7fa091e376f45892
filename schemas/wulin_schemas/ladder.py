"""The ladder: its rounds of rated matches, and whether newcomers may join."""

from typing import Literal

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.requests import Request
from wulin_schemas.rules import RuledEvent

THE_LADDER = "main"
THE_RANKING = "ranking"
"""Holds each `RoundPlanned`, so that a replica without that event can still load `main`."""


class Contender(msgspec.Struct, frozen=True, kw_only=True):
    """A fighter's code as it stood when the round opened."""

    fighter: str
    version: int
    sect: str
    code_hash: str


class RoundOpened(Event, frozen=True, kw_only=True):
    """A round under version 1 of the ladder's rules."""

    round: int
    salt: str
    """Part of each match's id, so that nobody knows a seed while they can still change code."""
    pairings: list[tuple[Contender, Contender]]


class Leg(msgspec.Struct, frozen=True, array_like=True):
    """Two matches on one map, one from each side. The numbers are places in `contenders`."""

    first: int
    second: int
    map: str


class Rating(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the results say of one version of a fighter. With too few, it has no rating."""

    fighter: str
    version: int
    status: Literal["placing", "settled", "resting"]
    rating: int | None = None
    low: int | None = None
    high: int | None = None
    played: int = 0
    won: int = 0
    counted: int = 0
    """Those of `played` whose opponent is still on the ladder with the same code."""
    capped: bool = False
    """Its other results would put it higher than its results against the house allow."""


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    """What follows from the results: the matches to play next, and the ratings that changed."""

    contenders: list[Contender] = []
    legs: list[Leg] = []
    ratings: list[Rating] = []


class RoundPlanned(RuledEvent, frozen=True, kw_only=True):
    round: int
    seen: int
    """The plan follows from this many of the ladder's events. Later ones wait for the next."""
    at_s: int
    """Unix time. A match that has waited too long by then no longer holds anybody up."""
    salt: str = ""
    """Part of each match's id, so that nobody knows a seed while they can still change code."""
    plan: Plan


class RegistrationClosed(Event, frozen=True, kw_only=True):
    pass


class RegistrationOpened(Event, frozen=True, kw_only=True):
    pass


LadderEvent = RoundOpened | RoundPlanned | RegistrationClosed | RegistrationOpened
LADDER = Kind[LadderEvent]("ladder", LadderEvent, writer="arena-sim")


class SetRegistration(Request[None], frozen=True, kw_only=True):
    service = "arena-sim"
    open: bool


class Proposal(msgspec.Struct, frozen=True, kw_only=True):
    round: RoundPlanned | None
    """With no salt yet. None if there is nothing to play or to publish."""
    seen: int
    waiting: int
    """Rated matches whose results are still to come."""


class ProposeRound(Request[Proposal], frozen=True, kw_only=True):
    service = "replay-store"
    timeout_s = 60
    repeatable = True
    at_s: int
    unless_seen: int | None = None
    """The `seen` of a proposal that had no round. The work is skipped if nothing is new."""


class Candidate(msgspec.Struct, frozen=True, kw_only=True):
    """A fighter whose rating has not settled, and the fighters nearest to it in strength."""

    contender: Contender
    neighbours: list[Contender]


class FindCandidates(Request[list[Candidate]], frozen=True, kw_only=True):
    """For a round under version 1. Those with the fewest matches on their code come first."""

    service = "replay-store"
    most: int
