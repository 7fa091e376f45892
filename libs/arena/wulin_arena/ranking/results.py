"""All that a round is planned from: a fold of fighters, planned rounds and their matches."""

from collections.abc import Iterator

import msgspec

from wulin_arena.standings import only_faulted, result_for
from wulin_schemas.combat import Side
from wulin_schemas.conduct import Conduct
from wulin_schemas.envelope import Event
from wulin_schemas.fighter import CodeSubmitted, FighterBanned, FighterPardoned, FighterRegistered
from wulin_schemas.ids import derive_id
from wulin_schemas.ladder import Contender, Rating, RoundPlanned
from wulin_schemas.match import MatchPlayed
from wulin_schemas.views import Result


class Score(msgspec.Struct, array_like=True, gc=False):
    wins: int = 0
    losses: int = 0
    draws: int = 0

    @property
    def matches(self) -> int:
        return self.wins + self.losses + self.draws


class Meetings(msgspec.Struct, array_like=True):
    """A fighter's matches against one version of one opponent."""

    version: int
    matches: int = 0
    half_points: int = 0
    by_map: dict[str, Score] = {}

    def add(self, map_key: str, result: Result) -> None:
        score = self.by_map.setdefault(map_key, Score())
        score.wins += result == "win"
        score.losses += result == "loss"
        score.draws += result == "draw"
        self.matches += 1
        self.half_points += 2 * (result == "win") + (result == "draw")


class Entry(msgspec.Struct, array_like=True):
    """A fighter, and the results of its present code."""

    sect: str
    house: bool
    banned: bool = False
    version: int = 0
    code_hash: str | None = None
    published: Rating | None = None
    played: int = 0
    won: int = 0
    faulty: int = 0
    met: dict[str, Meetings] = {}
    """By opponent. A house fighter counts only the house, so that nobody can move the scale."""


class Pairing(msgspec.Struct, frozen=True, array_like=True):
    a: Contender
    b: Contender
    map: str
    planned_s: int


class Progress(msgspec.Struct):
    round: int = 0
    seen: int = 0
    """How many events have counted. A round names the results that it follows from by this."""
    waiting: dict[str, Pairing] = {}
    """By match."""


def pairings_of(planned: RoundPlanned) -> Iterator[tuple[str, Pairing]]:
    """The round's matches, each after its id."""
    contenders = planned.plan.contenders
    for slot, leg in enumerate(planned.plan.legs):
        first, second = contenders[leg.first], contenders[leg.second]
        for turn, (a, b) in enumerate([(first, second), (second, first)]):
            match_id = derive_id("ranking", planned.round, 2 * slot + turn, planned.salt)
            yield match_id, Pairing(a, b, leg.map, planned.at_s)


class Results:
    """Changes its entries in place. `apply` reads them only by key, so they may load on demand."""

    def __init__(
        self, entries: dict[str, Entry] | None = None, progress: Progress | None = None
    ) -> None:
        self.entries = {} if entries is None else entries
        self.progress = progress or Progress()

    def apply(self, entity: str, event: Event) -> None:
        match event:
            case MatchPlayed() if entity in self.progress.waiting:
                self._count(self.progress.waiting.pop(entity), event)
            case RoundPlanned():
                self.progress.round = event.round
                self.progress.waiting.update(pairings_of(event))
                for rating in event.plan.ratings:
                    self.entries[rating.fighter].published = rating
            case FighterRegistered(sect=sect, token_hash=token_hash):
                self.entries[entity] = Entry(sect, house=token_hash is None)
            case CodeSubmitted(code_version=version, code_hash=code_hash):
                old = self.entries[entity]
                self.entries[entity] = Entry(old.sect, old.house, old.banned, version, code_hash)
            case FighterBanned() | FighterPardoned():
                self.entries[entity].banned = isinstance(event, FighterBanned)
            case _:
                return
        self.progress.seen += 1

    def _count(self, pairing: Pairing, played: MatchPlayed) -> None:
        a, b, winner = pairing.a, pairing.b, played.recording.winner
        sides: list[tuple[Side, Contender, Contender]] = [("a", a, b), ("b", b, a)]
        if all(self.entries[each.fighter].version == each.version for each in (a, b)):
            for (side, own, other), conduct in zip(sides, played.conduct, strict=True):
                self._count_side(own, other, pairing.map, result_for(side, winner), conduct)

    def _count_side(
        self, own: Contender, other: Contender, map_key: str, result: Result, conduct: Conduct
    ) -> None:
        entry = self.entries[own.fighter]
        if entry.house and not self.entries[other.fighter].house:
            return
        meetings = entry.met.get(other.fighter)
        if meetings is None or meetings.version != other.version:
            meetings = entry.met[other.fighter] = Meetings(other.version)
        meetings.add(map_key, result)
        entry.played += 1
        entry.won += result == "win"
        entry.faulty += result != "win" and only_faulted(conduct)
