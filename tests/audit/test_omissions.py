"""An operator who leaves a match unplayed."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.audit import forging, recorded
from wulin_audit.report import Unplayed
from wulin_audit.rule_checks.omissions import OmissionCheck
from wulin_audit.verification import verify
from wulin_schemas.match import MATCH

HISTORY = recorded.first()
START = datetime(2026, 1, 1, tzinfo=UTC)


def test_a_gap_is_a_match_that_a_later_one_has_passed_for_over_an_hour():
    check = OmissionCheck()
    check.pass_time(START)
    check.match_played(asked_at=10)
    check.match_played(asked_at=4)
    check.pass_time(START + timedelta(minutes=60))
    assert not check.is_gap(5)
    check.pass_time(START + timedelta(days=1))
    check.match_played(asked_at=20)
    assert [check.is_gap(asked_at) for asked_at in (5, 11)] == [True, False]


@pytest.mark.parametrize(("hours", "kind"), [(0, "backlog"), (2, "gaps")])
def test_the_report_names_the_fighters_of_a_match_that_was_left_out(hours, kind):
    def audit(raws):
        last = json.loads(raws[-1])
        last["time"] = (datetime.fromisoformat(last["time"]) + timedelta(hours=hours)).isoformat()
        return verify([forging.resealed([*raws[:-1], json.dumps(last).encode()])], forging.KEY)

    played = {record.envelope.entity for record in HISTORY.find("MatchPlayed")}
    asked = next(r for r in HISTORY.find("MatchScheduled") if r.envelope.entity in played)
    match = MATCH.events(asked)[0]
    left_out = asked.envelope.entity
    kept = [r.raw for r in HISTORY.records if r == asked or r.envelope.entity != left_out]
    before, after = audit(HISTORY.raws), audit(kept)
    assert getattr(after.unplayed, kind) == getattr(before.unplayed, kind) + 1
    for side in match.a, match.b:
        was, now = (
            next((r for r in report.unplayed_by_fighter if r.fighter == side.fighter), Unplayed())
            for report in (before, after)
        )
        assert getattr(now, kind) == getattr(was, kind) + 1
