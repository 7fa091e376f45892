"""Who meets whom next. Nothing is drawn by chance, so an auditor gets the same pairings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from wulin_arena.ranking.estimates import Estimate, Totals
from wulin_arena.ranking.fit import STEPS_PER_POINT
from wulin_arena.ranking.results import Entry, Pairing
from wulin_arena.ranking.rules import RankingRules
from wulin_schemas.ids import derive_id

Wish = tuple[str, int]
"""An opponent, and how many legs the two should have had in all."""


class Pairer:
    """Adds legs to `legs` while there is room, for those with the fewest matches first."""

    def __init__(
        self,
        active: Mapping[str, Entry],
        totals: Totals,
        estimates: Mapping[str, Estimate],
        rules: RankingRules,
    ) -> None:
        self.legs: list[tuple[str, str, str]] = []
        self.unfinished: set[str] = set()
        """Those who wait for a result, or for room to play."""
        self._active, self._estimates, self._rules = active, estimates, rules
        self._set = len(rules.maps)
        self._house = sorted(fighter for fighter, entry in active.items() if entry.house)
        self._room = rules.most_waiting
        self._waiting = Counter[str]()
        self._waiting_maps: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
        # Matches played or waiting, by fighter and opponent.
        self._matches = {f: {t[0]: t[1] for t in against} for f, against in totals.items()}
        self._house_done = {f for f in estimates if not self._house_due(f)}
        self._order = sorted(
            (fighter for fighter in self._house_done if not active[fighter].house),
            key=lambda fighter: (-estimates[fighter].strength, fighter),
        )
        self._places = {fighter: place for place, fighter in enumerate(self._order)}

    def pair(self, waiting: Iterable[Pairing]) -> None:
        active = self._active
        for match in waiting:
            a, b = match.a.fighter, match.b.fighter
            self._take_room(a, b, 1)
            versions = [active[f].version if f in active else None for f in (a, b)]
            if versions == [match.a.version, match.b.version]:
                self._count(a, b, match.map, 1)
        for fighter in sorted(active, key=lambda f: (not active[f].house, active[f].played, f)):
            for opponent, legs in self._wishes(fighter):
                self.unfinished.add(fighter)
                while self._legs(fighter, opponent) < legs and self._have_room(fighter, opponent):
                    self._add_leg(fighter, opponent)
                if not self._have_room(fighter, fighter):
                    break

    def _wishes(self, fighter: str) -> Iterator[Wish]:
        """Most urgent first. Each is granted, if there is room, before the next is made."""
        # One leg against each house fighter comes first, since that gives a first rating soonest.
        due = self._house_due(fighter)
        for legs in range(1, self._set + 1):
            yield from ((house, legs) for house in due)
        for opponent in sorted(self._matches[fighter]):
            if self._legs(fighter, opponent) % self._set:
                yield self._next_set(fighter, opponent)
        if fighter in self._house_done:
            yield from self._to_narrow_the_rating(fighter)
        if fighter in self._places:
            yield from self._among_the_best(fighter)
            yield from self._among_peers(fighter)

    def _to_narrow_the_rating(self, fighter: str) -> Iterator[Wish]:
        own, rules = self._estimates[fighter], self._rules
        close = own.capped or self._places.get(fighter, 0) < rules.leaders
        wanted = rules.wanted_close_error if close else rules.wanted_error
        if own.by_house.high - own.by_house.low <= 2 * wanted * STEPS_PER_POINT:
            return
        rated = [house for house in self._house if house != fighter and house in self._estimates]
        nearest = sorted(rated, key=lambda house: self._gap(fighter, house))[: rules.house_rivals]
        for house in sorted(nearest, key=lambda house: self._legs(fighter, house)):
            if self._legs(fighter, house) < rules.most_sets * self._set:
                yield self._next_set(fighter, house)

    def _among_the_best(self, fighter: str) -> Iterator[Wish]:
        """All meet once, and again while their order is unsure."""
        best = self._order[: self._rules.best]
        for rival in best if fighter in best else ():
            errors = self._estimates[fighter].error + self._estimates[rival].error
            sets = self._rules.most_sets if self._gap(fighter, rival) < errors else 1
            if rival != fighter and self._legs(fighter, rival) < sets * self._set:
                yield self._next_set(fighter, rival)

    def _among_peers(self, fighter: str) -> Iterator[Wish]:
        rules, place, met = self._rules, self._places[fighter], self._matches[fighter]
        house = [
            self._estimates[house].strength for house in self._house if house in self._estimates
        ]
        above_house = self._estimates[fighter].by_house.low > max(house)
        wanted = len(self._house) + (rules.peers_above_house if above_house else rules.peers)
        if len(met) >= wanted:
            return
        near = self._order[max(place - rules.peer_window, 0) : place + rules.peer_window + 1]
        for peer in sorted(near, key=lambda peer: derive_id("peer", fighter, peer)):
            if len(met) < wanted and peer != fighter and peer not in met:
                yield peer, self._set

    def _house_due(self, fighter: str) -> list[str]:
        met, in_a_set = self._matches[fighter], 2 * self._set - 1
        return [h for h in self._house if met.get(h, 0) < in_a_set and h != fighter]

    def _next_set(self, fighter: str, opponent: str) -> Wish:
        return opponent, (self._legs(fighter, opponent) // self._set + 1) * self._set

    def _legs(self, fighter: str, opponent: str) -> int:
        return (self._matches[fighter].get(opponent, 0) + 1) // 2

    def _gap(self, one: str, other: str) -> int:
        return abs(self._estimates[one].strength - self._estimates[other].strength)

    def _add_leg(self, fighter: str, opponent: str) -> None:
        """On the map that the two have had least. Pairs start on different maps."""
        matches = self._waiting_maps[frozenset([fighter, opponent])].copy()
        meetings = self._active[fighter].met.get(opponent)
        if meetings and meetings.version == self._active[opponent].version:
            matches.update({map_key: score.matches for map_key, score in meetings.by_map.items()})
        maps, first = self._rules.maps, int(derive_id("map", fighter, opponent), 16) % self._set
        map_key = min(maps[first:] + maps[:first], key=matches.__getitem__)
        self.legs.append((fighter, opponent, map_key))
        self._take_room(fighter, opponent, 2)
        self._count(fighter, opponent, map_key, 2)

    def _count(self, a: str, b: str, map_key: str, matches: int) -> None:
        self._waiting_maps[frozenset([a, b])][map_key] += matches
        for own in self._concerned(a, b):
            other = b if own == a else a
            self._matches[own][other] = self._matches[own].get(other, 0) + matches
            self.unfinished.add(own)

    def _take_room(self, a: str, b: str, matches: int) -> None:
        self._room -= matches
        self._waiting.update(dict.fromkeys(self._concerned(a, b), matches))

    def _have_room(self, a: str, b: str) -> bool:
        most = self._rules.most_waiting_each - 2
        return self._room >= 2 and all(self._waiting[f] <= most for f in self._concerned(a, b))

    def _concerned(self, a: str, b: str) -> list[str]:
        """Those whose rating a match counts for. The house meets any number of others at once."""
        return [fighter for fighter in (a, b) if fighter not in self._house] or [a, b]
