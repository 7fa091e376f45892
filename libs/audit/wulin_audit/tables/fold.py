"""Records in, rows out. It keeps the fighters and the matches not yet played, and no history."""

from collections.abc import Iterator
from datetime import datetime

from wulin_arena.review.match import review
from wulin_arena.standings import Standing, after_fighter_event, after_rated_match, result_for
from wulin_audit.tables.rows import FindingRow, MatchRow, RatingRow, Row, TournamentRow
from wulin_schemas.combat import Side
from wulin_schemas.envelope import FIRST_VERSION, Record
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.ladder import LADDER, RoundPlanned
from wulin_schemas.match import MATCH, Entrant, MatchPlayed, MatchScheduled
from wulin_schemas.tournament import TOURNAMENT, TournamentFinished


class TableFold:
    def __init__(self, *, with_findings: bool) -> None:
        """Findings are not in the log. Each match is replayed for them, which is slow."""
        self._with_findings = with_findings
        self._fighters: dict[str, Standing] = {}
        self._waiting: dict[str, MatchScheduled] = {}
        self._rounds_publish_ratings = False

    def rows(self, record: Record) -> Iterator[Row]:
        if MATCH.holds(record):
            for fact in MATCH.events(record):
                if isinstance(fact, MatchScheduled):
                    self._waiting[record.envelope.entity] = fact
                else:
                    yield from self._played(record.envelope.entity, record.envelope.time, fact)
        elif FIGHTER.holds(record):
            id = record.envelope.entity
            for event in FIGHTER.events(record):
                self._fighters[id] = after_fighter_event(self._fighter(id), event)
        elif LADDER.holds(record):
            for step in LADDER.events(record):
                if isinstance(step, RoundPlanned):
                    self._rounds_publish_ratings = True
                    yield from self._published_ratings(record.envelope.time, step)
        elif TOURNAMENT.holds(record):
            for stage in TOURNAMENT.events(record):
                if isinstance(stage, TournamentFinished):
                    yield from self._places(record.envelope.entity, record.envelope.time, stage)

    def _fighter(self, id: str | None) -> Standing:
        return self._fighters.get(id or "") or Standing(id=id or "")

    def _played(self, id: str, time: datetime, played: MatchPlayed) -> Iterator[Row]:
        scheduled = self._waiting.pop(id)
        a, b = self._fighter(scheduled.a.fighter), self._fighter(scheduled.b.fighter)
        setup, recording, conduct = scheduled.setup, played.recording, played.conduct
        yield MatchRow(
            match=id,
            time=time,
            purpose="tournament" if scheduled.tournament else scheduled.purpose,
            tournament=scheduled.tournament,
            rules=recording.rules,
            map=setup.map,
            seed=setup.seed,
            winner=recording.winner or "draw",
            reason=recording.reason,
            frames=recording.frames,
            a_fighter=scheduled.a.fighter,
            a_name=scheduled.a.name or a.name,
            a_agent=a.agent,
            a_version=scheduled.a.version,
            a_sect=setup.sect_a,
            a_faults=sum(fault.count for fault in conduct[0].faults),
            a_forfeit=conduct[0].forfeit,
            b_fighter=scheduled.b.fighter,
            b_name=scheduled.b.name or b.name,
            b_agent=b.agent,
            b_version=scheduled.b.version,
            b_sect=setup.sect_b,
            b_faults=sum(fault.count for fault in conduct[1].faults),
            b_forfeit=conduct[1].forfeit,
            digest=recording.digest,
        )
        if scheduled.purpose == "ladder" and not self._rounds_publish_ratings:
            for standing in after_rated_match(a, b, scheduled, played):
                self._fighters[standing.id] = standing
                yield _first_rules_rating(time, standing)
        if self._with_findings:
            yield from _findings(id, scheduled, played)

    def _published_ratings(self, time: datetime, planned: RoundPlanned) -> Iterator[RatingRow]:
        for rating in planned.plan.ratings:
            fighter = self._fighter(rating.fighter)
            yield RatingRow(
                time=time,
                rules=planned.rules,
                fighter=rating.fighter,
                name=fighter.name,
                agent=fighter.agent,
                version=rating.version,
                status=rating.status,
                rating=rating.rating,
                low=rating.low,
                high=rating.high,
                matches=rating.played,
            )

    def _places(self, id: str, time: datetime, end: TournamentFinished) -> Iterator[TournamentRow]:
        for place, (placing, entry) in enumerate(zip(end.standings, end.entries, strict=True), 1):
            fighter = self._fighter(entry.fighter)
            yield TournamentRow(
                tournament=id,
                title=end.name,
                time=time,
                place=place,
                fighter=entry.fighter,
                name=fighter.name,
                agent=fighter.agent,
                version=entry.version,
                sect=entry.sect,
                rating=placing.rating,
                low=placing.low,
                high=placing.high,
                wins=placing.wins,
                draws=placing.draws,
                losses=placing.losses,
            )


def _first_rules_rating(time: datetime, standing: Standing) -> RatingRow:
    """Version 1 of the ladder's rules moved both ratings after each match."""
    return RatingRow(
        time=time,
        rules=FIRST_VERSION,
        fighter=standing.id,
        name=standing.name,
        agent=standing.agent,
        version=standing.version,
        status=standing.status,
        rating=standing.rating,
        low=None,
        high=None,
        matches=standing.placed,
    )


def _findings(id: str, scheduled: MatchScheduled, played: MatchPlayed) -> Iterator[FindingRow]:
    reviewed = review(scheduled.setup, played.recording)
    entrants: dict[Side, Entrant] = {"a": scheduled.a, "b": scheduled.b}
    for (side, entrant), own in zip(entrants.items(), (reviewed.a, reviewed.b), strict=True):
        for rank, finding in enumerate(own.findings, 1):
            yield FindingRow(
                match=id,
                rules=reviewed.rules,
                side=side,
                fighter=entrant.fighter,
                version=entrant.version,
                result=result_for(side, played.recording.winner),
                rank=rank,
                finding=finding.key,
                skill=finding.skill,
                source=next(iter(finding.sources), None),
                cost=finding.cost,
                times=finding.times,
                frame=finding.frame,
            )
