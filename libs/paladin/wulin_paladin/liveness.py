"""Telling an engine that is at work from one that hangs."""

from wulin_paladin.wire import Status
from wulin_schemas.paladin import Liveness

STUCK_AFTER_MS = 5000
DEAD = Liveness(verdict="dead", busy_ms=0, frame_ms=0, keys_queued=0)


def judge(status: Status) -> Liveness:
    working = status.busy or status.keys_queued > 0
    return Liveness(
        verdict="stuck" if status.frame_ms >= STUCK_AFTER_MS else "busy" if working else "waiting",
        busy_ms=status.busy_ms,
        frame_ms=status.frame_ms,
        keys_queued=status.keys_queued,
    )
