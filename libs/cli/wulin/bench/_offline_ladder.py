"""The ladder's own rules with no server around them: whoever uses it says how each match ends."""

from collections.abc import Callable, Iterator
from itertools import cycle

from wulin_arena.ranking import rounds
from wulin_arena.ranking.results import Results
from wulin_arena.ranking.rules import ranking_rules
from wulin_schemas.combat import Recording, Script, Side
from wulin_schemas.conduct import Conduct
from wulin_schemas.envelope import Event, Kind
from wulin_schemas.fighter import FIGHTER, CodeSubmitted, FighterRegistered
from wulin_schemas.ladder import LADDER, THE_RANKING, Rating
from wulin_schemas.match import MATCH, MatchPlayed, MatchScheduled

Fact = tuple[Kind[Event], str, Event]
PlayMatch = Callable[[str, MatchScheduled], MatchPlayed]


class OfflineLadder:
    """Each method returns the facts that a server would have appended."""

    def __init__(self) -> None:
        self.results = Results()
        self.matches = 0

    def enter(self, fighter: str, sect: str, code_hash: str, *, house: bool = False) -> list[Fact]:
        token_hash = None if house else code_hash
        registered = FighterRegistered(name=fighter, sect=sect, agent=None, token_hash=token_hash)
        return [self.add(FIGHTER, fighter, registered), self.submit(fighter, code_hash)]

    def submit(self, fighter: str, code_hash: str) -> Fact:
        version = self.results.entries[fighter].version + 1
        return self.add(FIGHTER, fighter, CodeSubmitted(code_version=version, code_hash=code_hash))

    def plan(self) -> tuple[Fact, dict[str, MatchScheduled]] | None:
        """The next round and its matches, or None at rest."""
        planned = rounds.propose(self.results, 0, ranking_rules()).round
        if planned is None:
            return None
        return self.add(LADDER, THE_RANKING, planned), rounds.matches_of(planned)

    def until_rest(self, play: PlayMatch) -> Iterator[Fact]:
        while planned := self.plan():
            yield planned[0]
            for match_id, scheduled in planned[1].items():
                yield MATCH, match_id, scheduled
                yield self.add(MATCH, match_id, play(match_id, scheduled))

    def for_ever(self, play: PlayMatch) -> Iterator[Fact]:
        """Whenever it comes to rest, the next few who are not of the house submit again."""
        entries = self.results.entries
        authors = cycle([fighter for fighter, entry in entries.items() if not entry.house])
        while True:
            yield from self.until_rest(play)
            for _ in range(16):
                fighter = next(authors)
                yield self.submit(fighter, entries[fighter].code_hash or "")

    def add(self, kind: Kind[Event], entity: str, event: Event) -> Fact:
        self.results.apply(entity, event)
        self.matches += isinstance(event, MatchPlayed)
        return kind, entity, event

    def ratings(self) -> dict[str, Rating]:
        return {f: entry.published for f, entry in self.results.entries.items() if entry.published}


def won_by(winner: Side | None, conduct: tuple[Conduct, Conduct] = (Conduct(),) * 2) -> MatchPlayed:
    """A result with no match behind it."""
    nothing = Script(actions="")
    return MatchPlayed(
        purpose="ladder",
        recording=Recording(
            rules="", a=nothing, b=nothing, winner=winner, reason="knockout", frames=0, digest=""
        ),
        conduct=conduct,
        transcript_hashes=(None, None),
        engine="",
        sandbox="",
        platform="",
    )
