"""Recording the diagnoses of matches, and explaining any match on request."""

import asyncio
from functools import reduce

import msgspec

from wulin_arena import diagnosis, match
from wulin_arena.battle_log import battle_log
from wulin_arena.diagnose import DIAGNOSIS_RULES, diagnose
from wulin_arena.review.match import findings_in, review
from wulin_arena.review.patterns import patterns
from wulin_arena.review.sample import Game, Sample
from wulin_eventlog.entities import Entities
from wulin_names.explain import explain
from wulin_names.review import explain_patterns, explain_review
from wulin_runtime.service import Service
from wulin_schemas.combat import Side
from wulin_schemas.conduct import Transcript
from wulin_schemas.diagnosis import DIAGNOSIS, BothSides, ExplainMatch, MatchDiagnosis, ReviewLosses
from wulin_schemas.envelope import Record
from wulin_schemas.match import MATCH, MatchEvent, MatchPlayed
from wulin_schemas.review import Patterns


def wire(service: Service, *, diagnose_ladder: bool = True) -> None:
    def is_recorded(event: MatchEvent) -> bool:
        return isinstance(event, MatchPlayed) and (diagnose_ladder or event.purpose != "ladder")

    diagnoser = MatchDiagnoser(service)
    service.react("diagnose", MATCH, diagnoser.on_match_event, concurrency=4, only=is_recorded)
    service.answer(ExplainMatch, diagnoser.explain_match)
    service.answer(ReviewLosses, diagnoser.review_losses)


class MatchDiagnoser:
    def __init__(self, service: Service) -> None:
        self._log = service.log
        self._private = service.private
        self._matches = Entities(service.log, MATCH, match)
        self._diagnoses = Entities(service.log, DIAGNOSIS, diagnosis)

    async def on_match_event(self, record: Record, event: MatchEvent) -> None:
        if isinstance(event, MatchPlayed):
            # Half of the match is known already, so read only the other half.
            first = await self._log.next(record.subject, after=0)
            facts = [*MATCH.events(first or record), event]
            state = reduce(match.evolve, facts, match.initial())
            await self._diagnoses.execute(record.envelope.entity, state)

    async def explain_match(self, request: ExplainMatch) -> MatchDiagnosis:
        scheduled, played = match.both_facts(await self._matches.load(request.match))
        # The reports are a fold of the match, so they are the same whether or not they are stored.
        stored = await self._diagnoses.load(request.match)
        reports = stored.reports or diagnose(scheduled.setup, played.recording)
        # A later release may have diagnosed it by rules that this one does not have.
        rules = DIAGNOSIS_RULES.get(stored.rules) if stored.reports else DIAGNOSIS_RULES.current
        reviewed = review(scheduled.setup, played.recording, rules) if rules else None
        sides: dict[str | None, Side] = {scheduled.b.fighter: "b", scheduled.a.fighter: "a"}
        you = sides.get(request.reader) if request.reader else None
        a, b = [
            await self._transcript(digest) if side == you else None
            for side, digest in zip("ab", played.transcript_hashes, strict=True)
        ]
        recording = played.recording
        return MatchDiagnosis(
            id=request.match,
            seed=scheduled.setup.seed,
            winner=recording.winner,
            reason=recording.reason,
            frames=recording.frames,
            digest=recording.digest,
            you=you,
            diagnostics=BothSides(
                a=explain(reports.a, played.conduct[0], a, request.language),
                b=explain(reports.b, played.conduct[1], b, request.language),
            ),
            battle_log=battle_log(scheduled.setup, recording),
            review=explain_review(reviewed, request.language) if reviewed else None,
        )

    async def review_losses(self, request: ReviewLosses) -> Patterns:
        sample = Sample()
        for match_id in request.matches:
            sample += Sample.of(await self._game(match_id, request.fighter))
        findings = []
        for game in sample.to_review:
            findings.append(findings_in(game))
            await asyncio.sleep(0)  # new matches are diagnosed meanwhile
        return explain_patterns(patterns(sample, findings), request.language)

    async def _game(self, match_id: str, fighter: str) -> Game:
        scheduled, played = match.both_facts(await self._matches.load(match_id))
        side: Side = "a" if scheduled.a.fighter == fighter else "b"
        opponent = scheduled.b if side == "a" else scheduled.a
        return Game(side, scheduled.setup, played.recording, opponent.fighter, match_id)

    async def _transcript(self, digest: str | None) -> Transcript | None:
        if digest is None:
            return None
        return msgspec.json.decode(await self._private.get(digest), type=Transcript)
