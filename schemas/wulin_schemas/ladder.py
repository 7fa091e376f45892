"""The ladder: its rounds of rated matches, and whether newcomers may join."""

import msgspec

from wulin_schemas.envelope import Event, Kind
from wulin_schemas.requests import Request

THE_LADDER = "main"


class Contender(msgspec.Struct, frozen=True, kw_only=True):
    """A fighter's code as it stood when the round opened."""

    fighter: str
    version: int
    sect: str
    code_hash: str


class RoundOpened(Event, frozen=True, kw_only=True):
    round: int
    salt: str
    """Part of each match's id, so that nobody knows a seed while they can still change code."""
    pairings: list[tuple[Contender, Contender]]


class RegistrationClosed(Event, frozen=True, kw_only=True):
    pass


class RegistrationOpened(Event, frozen=True, kw_only=True):
    pass


LadderEvent = RoundOpened | RegistrationClosed | RegistrationOpened
LADDER = Kind[LadderEvent]("ladder", LadderEvent, writer="arena-sim")


class SetRegistration(Request[None], frozen=True, kw_only=True):
    service = "arena-sim"
    open: bool


class Candidate(msgspec.Struct, frozen=True, kw_only=True):
    """A fighter whose rating has not settled, and the fighters nearest to it in strength."""

    contender: Contender
    neighbours: list[Contender]


class FindCandidates(Request[list[Candidate]], frozen=True, kw_only=True):
    """Those with the fewest matches on their present code come first."""

    service = "replay-store"
    most: int
