"""Sharing this replica's workers, so that one busy fighter holds up nobody else."""

import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from wulin_eventlog.locks import Locks
from wulin_runtime.reactions import Postponed
from wulin_schemas.problems import Refusal

MAX_IN_LINE = 16
SLOW_MATCH_S = 0.25
_STEP_BACK_S = 0.5


class Turns:
    """A fighter's requests wait for each other, and only the first of them for a worker."""

    def __init__(self, what: str, *, enforced: bool) -> None:
        self._what = what
        self._enforced = enforced
        self._locks = Locks()
        self._in_line: Counter[str] = Counter()

    @asynccontextmanager
    async def of(self, fighter: str) -> AsyncIterator[None]:
        if self._enforced and self._in_line[fighter] >= MAX_IN_LINE:
            detail = f"{MAX_IN_LINE} of your {self._what} are under way."
            raise Refusal("too_many_waiting", detail, 429, retry_after_s=2)
        self._in_line[fighter] += 1
        try:
            async with self._locks[fighter]:
                yield
        finally:
            self._in_line -= Counter([fighter])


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
