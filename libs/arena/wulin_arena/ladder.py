"""The `ladder` entity, and how version 1 of its rules paired a round. `ranking/` has the later."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from wulin_arena.match import seed_of
from wulin_arena.rulebook import RULEBOOKS
from wulin_schemas.combat import Setup
from wulin_schemas.ids import derive_id
from wulin_schemas.ladder import (
    Candidate,
    Contender,
    LadderEvent,
    RegistrationClosed,
    RegistrationOpened,
    RoundOpened,
    RoundPlanned,
    SetRegistration,
)
from wulin_schemas.match import Entrant, MatchScheduled
from wulin_schemas.rules import FIRST_VERSION

T = TypeVar("T")

MATCHES_PER_ROUND = 16
NEIGHBOURS = 4


class Ladder(msgspec.Struct, frozen=True, kw_only=True):
    registration_open: bool = True
    latest: RoundOpened | None = None
    planned: RoundPlanned | None = None

    @property
    def round(self) -> int:
        return self.latest.round if self.latest else 0

    @property
    def rounds_planned(self) -> int:
        return self.planned.round if self.planned else 0


class OpenRound(msgspec.Struct, frozen=True, kw_only=True):
    """Every replica asks for the next round by its number, so only the first one gets it."""

    round: int
    salt: str
    candidates: list[Candidate]


def initial() -> Ladder:
    return Ladder()


def decide(
    command: OpenRound | RoundPlanned | SetRegistration, state: Ladder
) -> Sequence[LadderEvent]:
    match command:
        case OpenRound(round=number, salt=salt):
            pairings = _pair(command.candidates, f"{number} {salt}")
            if number != state.round + 1 or not pairings:
                return []
            return [RoundOpened(round=number, salt=salt, pairings=pairings)]
        case RoundPlanned():
            return [command] if command.round == state.rounds_planned + 1 else []
        case SetRegistration(open=wanted):
            if wanted == state.registration_open:
                return []
            return [RegistrationOpened() if wanted else RegistrationClosed()]


def evolve(state: Ladder, event: LadderEvent) -> Ladder:
    match event:
        case RoundOpened():
            return replace(state, latest=event)
        case RoundPlanned():
            return replace(state, planned=event)
        case RegistrationOpened():
            return replace(state, registration_open=True)
        case RegistrationClosed():
            return replace(state, registration_open=False)


def matches_of(opened: RoundOpened) -> dict[str, MatchScheduled]:
    """The round's matches by id."""
    matches = {}
    for slot, (a, b) in enumerate(opened.pairings):
        match_id = derive_id("ladder", opened.round, slot, opened.salt)
        map_key = draw(list(RULEBOOKS[FIRST_VERSION].maps), match_id)
        matches[match_id] = rated_match(match_id, a, b, map_key)
    return matches


def rated_match(match_id: str, a: Contender, b: Contender, map_key: str) -> MatchScheduled:
    return MatchScheduled(
        purpose="ladder",
        setup=Setup(seed=seed_of(match_id), map=map_key, sect_a=a.sect, sect_b=b.sect),
        a=Entrant(fighter=a.fighter, version=a.version, code_hash=a.code_hash),
        b=Entrant(fighter=b.fighter, version=b.version, code_hash=b.code_hash),
    )


def _pair(candidates: Sequence[Candidate], lot: str) -> list[tuple[Contender, Contender]]:
    """Each candidate meets one of its neighbours, and nobody fights twice in a round."""
    pairings: list[tuple[Contender, Contender]] = []
    busy: set[str] = set()
    for candidate in candidates:
        fighter = candidate.contender.fighter
        free = [other for other in candidate.neighbours if other.fighter not in busy]
        if free and fighter not in busy:
            opponent = draw(free, lot + fighter)
            pairings.append((candidate.contender, opponent))
            busy |= {fighter, opponent.fighter}
    return pairings[:MATCHES_PER_ROUND]


def draw(choices: Sequence[T], lot: str) -> T:
    return choices[int(derive_id("draw", lot), 16) % len(choices)]
