"""A tournament from the close of entries on: each round's matches, and what follows from them.

arena-sim records what these functions give, and the auditor calls them again and compares.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from msgspec.structs import astuple, replace

from wulin_arena.distinct import game_key
from wulin_arena.ladder import rated_match
from wulin_arena.standings import result_for
from wulin_arena.tournament import knockout, table
from wulin_arena.tournament.pairing import Pair, is_paired_by_lot, round_robin_pairs, swiss_pairs
from wulin_arena.tournament.state import Tournament, evolve, lot_of
from wulin_schemas.combat import Recording, Side
from wulin_schemas.ids import derive_id
from wulin_schemas.match import MatchScheduled
from wulin_schemas.tournament import (
    Format,
    KnockoutSeeded,
    MatchOutcome,
    PairResult,
    Placing,
    TournamentEvent,
    TournamentFinished,
    TournamentRoundPaired,
    TournamentRoundPlayed,
)
from wulin_schemas.tournament_views import KnockoutTie

_SIDES: tuple[Side, Side] = ("a", "b")


class Schedule(NamedTuple):
    """How long a tournament is, which is known once its entries have closed."""

    format: Format
    rounds: int
    """Before the knockout."""
    finalists: int
    knockout_rounds: int
    matches: int


def schedule_of(state: Tournament) -> Schedule:
    terms, rules, size = state.terms, state.rules, len(state.field)
    swiss_rounds = terms.rounds or (size - 1).bit_length() + rules.extra_swiss_rounds
    wanted = terms.format == "swiss" or (terms.format == "auto" and size > rules.auto_round_robin)
    # With more rounds than that, Swiss could run out of new opponents.
    swiss = wanted and swiss_rounds <= size // 2
    rounds = swiss_rounds if swiss else size - 1 + size % 2 if size > 1 else 0
    finalists = min(terms.finalists, size)
    ties = max(finalists - 1, 0)
    sets = terms.sets * (rounds * (size // 2) + ties * rules.knockout_length)
    return Schedule(
        format="swiss" if swiss else "round_robin",
        rounds=rounds,
        finalists=finalists,
        knockout_rounds=ties.bit_length(),
        matches=sets * len(terms.maps) * len(_SIDES),
    )


def matches_of(tournament: str, state: Tournament) -> dict[str, MatchScheduled]:
    """Those of the round in play, by id, in the order in which they are scheduled."""
    matches = {}
    for pair in state.in_play.pairs if state.in_play else ():
        for match_id, side, map_key in _matches_between(pair, tournament, state):
            a, b = (state.entries[each].entry for each in (pair if side == "a" else pair[::-1]))
            matches[match_id] = replace(
                rated_match(match_id, a, b, map_key),
                purpose="exhibition",
                tournament=tournament,
                round=state.round,
                rules=state.terms.arena_rules,
            )
    return matches


def outcome_of(recording: Recording) -> MatchOutcome:
    return MatchOutcome(recording.winner, f"{game_key(recording):x}")


def after_round(
    tournament: str, state: Tournament, outcomes: Mapping[str, MatchOutcome]
) -> list[TournamentEvent]:
    """The results of the round in play, if there is one, and then the next round or the end."""
    events: list[TournamentEvent] = []
    if state.in_play:
        results = [_result(pair, tournament, state, outcomes) for pair in state.in_play.pairs]
        events.append(TournamentRoundPlayed(round=state.round, results=results))
        state = evolve(state, events[-1])
    schedule, number = schedule_of(state), state.round + 1
    if number <= schedule.rounds:
        pairs = _pairs(state, schedule.format, number)
        return [*events, TournamentRoundPaired(round=number, knockout=False, pairs=pairs)]
    if schedule.knockout_rounds and not state.seeding:
        events.append(KnockoutSeeded(standings=standings_of(state)))
        state = evolve(state, events[-1])
    ties = [tie for stage in bracket_of(state) for tie in stage]
    if pairs := [(tie.first, tie.second) for tie in ties if tie.second and not tie.winner]:
        return [*events, TournamentRoundPaired(round=number, knockout=True, pairs=pairs)]
    return [*events, _finish(state)]


def standings_of(state: Tournament) -> list[Placing]:
    """From the rounds that are complete. Equals stand in the order of the draw."""
    if state.finished:
        return state.finished.standings
    return state.seeding or table.standings(state.field, meetings_of(state))


def meetings_of(state: Tournament) -> list[table.Meeting]:
    return [table.Meeting(*astuple(result)) for result in state.results]


def bracket_of(state: Tournament) -> list[list[KnockoutTie]]:
    finalists = [placing.entry for placing in state.seeding[: state.terms.finalists]]
    return knockout.bracket(finalists, state.knockout_results)


def _pairs(state: Tournament, format: Format, number: int) -> list[Pair]:
    if format == "round_robin":
        return round_robin_pairs(state.field, number)
    if is_paired_by_lot(number):
        assert state.closed
        lot = lot_of(state, state.closed.secret)
        order = sorted(state.field, key=lambda fighter: derive_id(lot, number, fighter))
    else:
        order = [placing.entry for placing in standings_of(state)]
    return swiss_pairs(order, [(result.first, result.second) for result in state.results])


def _matches_between(
    pair: Pair, tournament: str, state: Tournament
) -> Iterator[tuple[str, Side, str]]:
    """Each match's id, which gives its seed, then the side of the pair's first, and the map."""
    assert state.closed and state.in_play
    lot, is_knockout = lot_of(state, state.closed.secret), state.in_play.knockout
    sets = state.terms.sets * (state.rules.knockout_length if is_knockout else 1)
    for number, map_key, side in product(range(sets), state.terms.maps, _SIDES):
        # Not the round, which taking another entry out could change.
        a, b = pair if side == "a" else pair[::-1]
        yield derive_id(tournament, lot, int(is_knockout), a, b, map_key, number), side, map_key


def _result(
    pair: Pair, tournament: str, state: Tournament, outcomes: Mapping[str, MatchOutcome]
) -> PairResult:
    counts, games = Counter[str](), set()
    for match_id, side, map_key in _matches_between(pair, tournament, state):
        counts[result_for(side, outcomes[match_id].winner)] += 1
        games.add((side, map_key, outcomes[match_id].game))
    repeats = counts.total() - len(games)
    return PairResult(*pair, counts["win"], counts["draw"], counts["loss"], repeats)


def _finish(state: Tournament) -> TournamentFinished:
    placings = {placing.entry: placing for placing in standings_of(state)}
    order = knockout.final_order(list(placings), bracket_of(state))
    return TournamentFinished(
        name=state.terms.name,
        standings=[placings[fighter] for fighter in order],
        entries=[state.entries[fighter].entry for fighter in order],
    )
