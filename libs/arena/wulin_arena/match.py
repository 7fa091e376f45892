"""The `match` entity. Its commands are the facts themselves; it only keeps them to one each."""

from collections.abc import Sequence

import msgspec

from wulin_schemas.ids import derive_id
from wulin_schemas.match import MatchEvent, MatchPlayed, MatchScheduled
from wulin_schemas.problems import Refusal


class Match(msgspec.Struct, frozen=True):
    scheduled: MatchScheduled | None = None
    played: MatchPlayed | None = None


def initial() -> Match:
    return Match()


def decide(fact: MatchEvent, state: Match) -> Sequence[MatchEvent]:
    match fact:
        case MatchScheduled():
            return [] if state.scheduled else [fact]
        case MatchPlayed():
            if state.scheduled is None:
                raise unknown_match()
            return [] if state.played else [fact]


def evolve(state: Match, event: MatchEvent) -> Match:
    match event:
        case MatchScheduled():
            return Match(event)
        case MatchPlayed():
            return Match(state.scheduled, event)


def seed_of(match_id: str) -> int:
    """48 bits, so that a JavaScript number holds it exactly."""
    return int(derive_id("seed", match_id)[:12], 16)


def both_facts(state: Match) -> tuple[MatchScheduled, MatchPlayed]:
    if state.scheduled is None:
        raise unknown_match()
    if state.played is None:
        raise Refusal("not_played", "The match is still waiting. Add ?wait=30 to wait for it.", 409)
    return state.scheduled, state.played


def unknown_match() -> Refusal:
    return Refusal("unknown_match", "No match has this id.", 404)
