"""A tournament that is played offline, in which every entry meets every other."""

import msgspec

from wulin_schemas.conduct import FaultKind


class Standing(msgspec.Struct, frozen=True, kw_only=True):
    """The ratings of one tournament average 1500. `low` to `high` is the 95% interval."""

    name: str
    rating: int
    low: int
    high: int


class EntryFault(msgspec.Struct, frozen=True, kw_only=True):
    """A fault of one kind on one line, and the number of matches in which it happened."""

    kind: FaultKind
    line: int | None
    message: str
    matches: int


class EntryRecord(msgspec.Struct, frozen=True, kw_only=True):
    """`same_code_as` is the first entry that has the same sect and text, if that is another."""

    sect: str
    wins: int
    draws: int
    losses: int
    faults: list[EntryFault]
    same_code_as: str | None


class PairingResult(msgspec.Struct, frozen=True, kw_only=True):
    """The matches between two entries, as `first` saw them."""

    first: str
    second: str
    wins: int
    draws: int
    losses: int


class BrokenEntry(msgspec.Struct, frozen=True, kw_only=True):
    """It could not be read or loaded, so it did not play. `code` is a stable key."""

    name: str
    code: str
    error: str
    line: int | None = None


class RoundRobin(msgspec.Struct, frozen=True, kw_only=True):
    """A set is a match on each map from each side. `standings` has the best first."""

    seed: int
    maps: list[str]
    sets: int
    matches: int
    standings: list[Standing]
    entries: dict[str, EntryRecord]
    pairings: list[PairingResult]
    broken: list[BrokenEntry] = []
    skipped: list[str] = []
    """What the folder holds that is not an entry."""
