"""Which matches get a `MatchDiagnosed`. Every one is explained on request."""

import pytest

from tests.audit import recorded
from tests.audit.live import settled
from wulin_schemas.diagnosis import DIAGNOSIS, ExplainMatch
from wulin_schemas.ladder import LADDER
from wulin_schemas.match import MATCH, MatchScheduled


@pytest.mark.parametrize(
    ("with_released_rounds", "settings", "is_stored"),
    [
        (False, {}, False),
        (False, {"diagnose_ladder": True}, True),
        (True, {}, True),
        (True, {"diagnose_ladder": False}, False),
    ],
)
async def test_a_ladder_match_is_explained_alike_whether_or_not_its_diagnosis_is_stored(
    link, start, with_released_rounds, settings, is_stored
):
    released = recorded.first().records
    match_by_purpose = {
        event.purpose: record.envelope.entity
        for record in filter(MATCH.holds, released)
        for event in MATCH.events(record)
        if isinstance(event, MatchScheduled)
    }
    for record in released:
        is_chosen = MATCH.holds(record) and record.envelope.entity in match_by_purpose.values()
        if is_chosen or (with_released_rounds and LADDER.holds(record)):
            await link.jetstream.publish(record.subject, record.raw)
    await start("diagnostics", **settings)
    await settled(link)
    rated = match_by_purpose.pop("ladder")
    assert bool(await link.log.last(DIAGNOSIS.subject(rated))) == is_stored
    assert "challenge" in match_by_purpose
    assert all([await link.log.last(DIAGNOSIS.subject(m)) for m in match_by_purpose.values()])

    explained = await link.bus.ask(ExplainMatch(match=rated, reader=None, language="en"))
    [then] = (r for r in released if r.subject == DIAGNOSIS.subject(rated))
    [diagnosed] = DIAGNOSIS.events(then)
    assert explained.diagnostics.a.skills == diagnosed.reports.a.skills
    assert explained.diagnostics.b.damage_taken == diagnosed.reports.b.damage_taken
