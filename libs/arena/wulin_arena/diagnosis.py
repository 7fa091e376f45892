"""The `diagnosis` entity: each match is diagnosed once."""

from collections.abc import Sequence

import msgspec

from wulin_arena.diagnose import DIAGNOSIS_RULES, diagnose
from wulin_arena.match import Match, both_facts
from wulin_schemas.diagnosis import MatchDiagnosed
from wulin_schemas.report import Reports
from wulin_schemas.rules import FIRST_VERSION


class Findings(msgspec.Struct, frozen=True):
    reports: Reports | None = None
    rules: str = FIRST_VERSION


def initial() -> Findings:
    return Findings()


def decide(match: Match, state: Findings) -> Sequence[MatchDiagnosed]:
    if state.reports:
        return []
    scheduled, played = both_facts(match)
    rules = DIAGNOSIS_RULES.current
    reports = diagnose(scheduled.setup, played.recording, rules)
    return [MatchDiagnosed(rules=rules.version, reports=reports)]


def evolve(state: Findings, event: MatchDiagnosed) -> Findings:
    return Findings(event.reports, event.rules)
