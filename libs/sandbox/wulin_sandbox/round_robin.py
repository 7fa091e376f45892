"""Adding pairings up to standings, and choosing the match to show of each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from wulin_arena.gauntlet import GauntletMatch
from wulin_arena.review.sample import Game
from wulin_arena.tournament.table import Meeting, standings
from wulin_names import DEFAULT_LANGUAGE, names
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.pairings import Pairing, Schedule
from wulin_schemas.conduct import FaultKind
from wulin_schemas.round_robin import EntryFault, EntryRecord, PairingResult, RoundRobin, Standing

FAULTS_LISTED = 3

_Place = tuple[FaultKind, int | None]


class Results:
    """Of each pairing it keeps the totals and one match, however many were played."""

    def __init__(
        self, entrants: Sequence[Entrant], schedule: Schedule, language: str = DEFAULT_LANGUAGE
    ) -> None:
        self.examples: dict[tuple[str, str], Game] = {}
        """By the pairing's labels. A game's `side` is that of the first."""
        self._entrants = entrants
        self._schedule = schedule
        self._names = names(language)
        self._meetings: list[Meeting] = []
        self._faults: defaultdict[str, Counter[_Place]] = defaultdict(Counter)
        self._messages: dict[tuple[str, _Place], str] = {}

    @property
    def pairs(self) -> list[tuple[Entrant, Entrant]]:
        return list(combinations(self._entrants, 2))

    def add(self, pairing: Pairing) -> None:
        self._meetings.append(pairing.meeting())
        self.examples[pairing.labels] = _typical(pairing.seen_by(pairing.labels[0]))
        for label in pairing.labels:
            for match in pairing.seen_by(label):
                self._note_faults(label, match)

    def total(self) -> RoundRobin:
        by_label = {each.label: each for each in self._entrants}
        first_with = {(each.sect, each.code): each.label for each in reversed(self._entrants)}
        placings = standings(by_label, self._meetings)
        records = {}
        for placing in placings:
            own = by_label[placing.entry]
            original = first_with[own.sect, own.code]
            records[own.label] = EntryRecord(
                sect=own.sect,
                wins=placing.wins,
                draws=placing.draws,
                losses=placing.losses,
                faults=list(self._commonest_faults(own.label)),
                same_code_as=None if original == own.label else original,
            )
        return RoundRobin(
            seed=self._schedule.seed,
            maps=list(self._schedule.maps),
            sets=self._schedule.sets,
            matches=len(self._meetings) * self._schedule.matches_each,
            standings=[
                Standing(name=p.entry, rating=p.rating, low=p.low, high=p.high) for p in placings
            ],
            entries=records,
            pairings=[
                PairingResult(
                    first=m.first, second=m.second, wins=m.wins, draws=m.draws, losses=m.losses
                )
                for m in self._meetings
            ],
        )

    def _note_faults(self, label: str, match: GauntletMatch) -> None:
        messages = dict(enumerate(match.transcript.fault_messages))
        for index, fault in enumerate(match.conduct.faults):
            place = fault.kind, fault.line
            self._faults[label][place] += 1
            message = messages.get(index) or self._names.text("reason", fault.kind)
            self._messages.setdefault((label, place), message)

    def _commonest_faults(self, label: str) -> Iterator[EntryFault]:
        for (kind, line), matches in self._faults[label].most_common(FAULTS_LISTED):
            message = self._messages[label, (kind, line)]
            yield EntryFault(kind=kind, line=line, message=message, matches=matches)


def _typical(matches: Sequence[GauntletMatch]) -> Game:
    """Among the matches with the commonest result, the one of middle length."""
    [(commonest, _)] = Counter(match.score for match in matches).most_common(1)
    alike = sorted((m for m in matches if m.score == commonest), key=lambda m: m.recording.frames)
    match = alike[len(alike) // 2]
    return Game(match.side, match.setup, match.recording, match.opponent)
