"""Problems that only the operator can fix, and that leave a service ready.

An alarm makes `wulin status` exit 1, sets a metric and fires the alert `WulinAlarm`.
"""

import logging
import math
import time

from prometheus_client import Gauge

RAISED = Gauge("wulin_alarm", "1 while this replica has the alarm raised", ["alarm"])

logger = logging.getLogger(__name__)


class Alarms:
    """They are this replica's own, and a restart clears them."""

    def __init__(self) -> None:
        self._raised: dict[str, tuple[str, float]] = {}

    def set(self, name: str, detail: str, *, lasts_s: float = math.inf) -> None:
        """`name` is a fixed key, and `detail` says the cause and what to do, with no personal data.

        Give `lasts_s` if another replica may be the one that sees the recovery.
        """
        if self.raised().get(name) != detail:
            logger.error("alarm %s: %s", name, detail)
        self._raised[name] = detail, time.monotonic() + lasts_s
        RAISED.labels(name).set_function(lambda: name in self.raised())

    def clear(self, name: str) -> None:
        if self._raised.pop(name, None):
            logger.info("alarm %s is over", name)

    def raised(self) -> dict[str, str]:
        now = time.monotonic()
        return {name: detail for name, (detail, until) in self._raised.items() if now < until}
