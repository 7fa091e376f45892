"""Each fighter's record, and its rating under version 1 of the ladder's rules, in log order."""

import msgspec
from msgspec.structs import replace

from wulin_arena.ratings import UNRANKED, Skill, after_match, rank_of, rating_of, reopened
from wulin_schemas.combat import Side
from wulin_schemas.conduct import Conduct
from wulin_schemas.envelope import Record
from wulin_schemas.fighter import (
    FIGHTER,
    CodeSubmitted,
    FighterBanned,
    FighterEvent,
    FighterPardoned,
    FighterRegistered,
    FighterRenamed,
    TokenReplaced,
)
from wulin_schemas.ladder import Contender
from wulin_schemas.match import MATCH, Entrant, MatchPlayed, MatchScheduled
from wulin_schemas.views import FighterView, LadderStatus, Result

PLACEMENT_MATCHES = 50
FAULTY_MATCHES_BEFORE_REST = 3


class Standing(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    name: str = ""
    sect: str = ""
    agent: str | None = None
    house: bool = False
    banned: bool = False
    version: int = 0
    code_hash: str | None = None
    skill: Skill = Skill()
    wins: int = 0
    losses: int = 0
    draws: int = 0
    placed: int = 0
    """Rated matches played with this version."""
    faulty_streak: int = 0

    @property
    def matches(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def rating(self) -> int:
        return rating_of(self.skill)

    @property
    def status(self) -> LadderStatus:
        if self.banned:
            return "banned"
        if self.code_hash is None:
            return "no_code"
        if self.faulty_streak >= FAULTY_MATCHES_BEFORE_REST:
            return "resting"
        return "placing" if self.placed < PLACEMENT_MATCHES else "settled"

    @property
    def score(self) -> int:
        """The board's order, highest first and then by id. The unranked come last."""
        return self.rating if self.matches else -1

    @property
    def contender(self) -> Contender:
        assert self.code_hash
        return Contender(
            fighter=self.id, version=self.version, sect=self.sect, code_hash=self.code_hash
        )

    def view(self, place: int | None) -> FighterView:
        return FighterView(
            id=self.id,
            name=self.name,
            sect=self.sect,
            agent=self.agent,
            house=self.house,
            version=self.version,
            status=self.status,
            rating=self.rating,
            rank=rank_of(self.rating) if self.matches else UNRANKED,
            place=place,
            matches=self.matches,
            wins=self.wins,
            losses=self.losses,
            draws=self.draws,
        )


def after_fighter_event(standing: Standing, event: FighterEvent) -> Standing:
    match event:
        case FighterRegistered(name=name, sect=sect, agent=agent, token_hash=token_hash):
            return replace(standing, name=name, sect=sect, agent=agent, house=token_hash is None)
        case CodeSubmitted(code_version=version, code_hash=code_hash):
            fresh = replace(standing, skill=reopened(standing.skill), placed=0, faulty_streak=0)
            return replace(fresh, version=version, code_hash=code_hash)
        case FighterRenamed(name=name):
            return replace(standing, name=name)
        case FighterBanned() | FighterPardoned():
            return replace(standing, banned=isinstance(event, FighterBanned))
        case TokenReplaced():
            return standing


def after_rated_match(
    a: Standing, b: Standing, scheduled: MatchScheduled, played: MatchPlayed
) -> tuple[Standing, Standing]:
    winner = played.recording.winner
    skill_a, skill_b = after_match(a.skill, b.skill, winner)
    return (
        _count(a, skill_a, result_for("a", winner), scheduled.a, played.conduct[0]),
        _count(b, skill_b, result_for("b", winner), scheduled.b, played.conduct[1]),
    )


def result_for(side: Side, winner: Side | None) -> Result:
    return "draw" if winner is None else "win" if winner == side else "loss"


def _count(
    standing: Standing, skill: Skill, result: Result, entrant: Entrant, conduct: Conduct
) -> Standing:
    current = entrant.version == standing.version
    streak = standing.faulty_streak + 1 if result != "win" and only_faulted(conduct) else 0
    return replace(
        standing,
        skill=skill,
        wins=standing.wins + (result == "win"),
        losses=standing.losses + (result == "loss"),
        draws=standing.draws + (result == "draw"),
        placed=standing.placed + current,
        faulty_streak=streak if current else standing.faulty_streak,
    )


def only_faulted(conduct: Conduct) -> bool:
    faults = sum(fault.count for fault in conduct.faults)
    return conduct.forfeit is not None or faults >= conduct.decisions > 0


class Standings:
    """The whole fold in memory, for whoever has the records and no database."""

    def __init__(self) -> None:
        self.fighters: dict[str, Standing] = {}
        self._waiting: dict[str, MatchScheduled] = {}

    def apply(self, record: Record) -> None:
        if FIGHTER.holds(record):
            fighter = record.envelope.entity
            for event in FIGHTER.events(record):
                standing = self.fighters.get(fighter) or Standing(id=fighter)
                self.fighters[fighter] = after_fighter_event(standing, event)
        elif MATCH.holds(record):
            for fact in MATCH.events(record):
                if fact.purpose == "ladder":
                    self._apply_rated(record.envelope.entity, fact)

    def board(self) -> list[FighterView]:
        listed = (standing for standing in self.fighters.values() if not standing.banned)
        ordered = sorted(listed, key=lambda standing: (-standing.score, standing.id))
        return [standing.view(place) for place, standing in enumerate(ordered, 1)]

    def _apply_rated(self, match_id: str, fact: MatchScheduled | MatchPlayed) -> None:
        if isinstance(fact, MatchScheduled):
            self._waiting[match_id] = fact
            return
        scheduled = self._waiting.pop(match_id)
        a, b = (self.fighters[entrant.fighter or ""] for entrant in (scheduled.a, scheduled.b))
        self.fighters[a.id], self.fighters[b.id] = after_rated_match(a, b, scheduled, fact)
