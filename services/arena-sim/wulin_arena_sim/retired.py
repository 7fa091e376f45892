"""What a release offered and arena-sim no longer uses. It is kept for other people's programs."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from wulin_arena_sim.shares import SLOW_MATCH_S
from wulin_runtime.reactions import Postponed

_STEP_BACK_S = 0.5


class Shares:
    """A challenger whose slow matches fill the workers lets the matches behind its own go by."""

    def __init__(self, workers: int, *, enforced: bool) -> None:
        self._workers = workers
        self._enforced = enforced
        self._began: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def of(self, challenger: str | None) -> Iterator[None]:
        if challenger is None or not self._enforced:
            yield
            return
        now, began = time.monotonic(), self._began[challenger]
        if len(began) >= self._workers and now - began[0] > SLOW_MATCH_S:
            raise Postponed(_STEP_BACK_S)
        began.append(now)
        try:
            yield
        finally:
            began.remove(now)
            if not began:
                del self._began[challenger]
