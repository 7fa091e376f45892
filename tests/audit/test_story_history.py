"""An auditor with no keys replays a world's tools, checked words and timers."""

from datetime import UTC, datetime, timedelta

from tests.audit import forging
from tests.audit.live import export, public_key, records
from tests.audit.test_rule_checks import found, setting
from tests.story.every_event import cross_the_river
from wulin_audit.verification import verify
from wulin_schemas.player import PLAYER


def an_hour_early(envelope):
    envelope["time"] = (datetime.now(UTC) - timedelta(hours=1)).isoformat()


FORGERIES = [
    ("ToolUsed", setting("ToolUsed", "changes", 0, "by", to=-1)),
    ("WordsSaid", setting("WordsSaid", "changes", 0, "total", to=20)),
    ("WordsSaid", setting("WordsSaid", "words", to="password")),
    ("LettersCounted", setting("LettersCounted", "letters", "ferryman", to=50)),
    ("DaysPassed", setting("DaysPassed", "days", to=10)),
    ("DaysPassed", an_hour_early),
    ("LetterDelayed", setting("LetterDelayed", "until", to="2000-01-01T00:00:00Z")),
]


async def test_a_true_game_passes_and_each_forged_record_is_named(link, start):
    for name in ("vault", "replay-store", "mail-ingress", "mail-egress"):
        await start(name, rate_limits=False, wait=name in ("vault", "replay-store"))
    await cross_the_river(link, start)
    assert verify([await export(link)], await public_key(link)).verdict == "whole"

    logged = await records(link)
    held = {(event.type, event.version) for r in logged for event in r.envelope.events}
    assert {(name, each.version) for name, each in PLAYER.types.items() if each.version > 1} <= held
    assert {"SwitchCleared", "TimersChanged", "TimerFired"} <= {name for name, _ in held}
    for event_type, edit in FORGERIES:
        record = next(r for r in logged if any(e.type == event_type for e in r.envelope.events))
        raws = forging.edited([each.raw for each in logged], record, edit)
        report = verify([forging.resealed(raws)], forging.KEY)
        assert found(report.forged)[0] == ("not_allowed", record.sequence), event_type
