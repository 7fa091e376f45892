"""Which job gets a worker next, so that everybody who is waiting gets the same CPU time.

This is start-time fair queueing. A match cannot be interrupted, so that alone would leave a quick
match waiting for seconds behind a slow one. Slow jobs therefore run on a second set of workers,
and the operating system shares the cores between the two sets.
"""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

SLOW_MATCH_S = 0.3
MAX_WAIT_S = 2
"""A costly match that would wait longer here goes back to the queue that all replicas share."""

# A match that costs less is played sooner than it is sent round the queue a few times.
_COSTLY_S = 0.1
_FIRST_GUESS_S = 0.02
_LEAST_COST_S = 0.001
_REMEMBERED_PAYERS = 4096


@dataclass(eq=False, frozen=True)
class Job:
    payers: Sequence[str]
    may_go_back: bool = False


@dataclass
class Decision:
    started: list[Job] = field(default_factory=list)
    sent_back: dict[Job, float] = field(default_factory=dict)
    """With the seconds that each would have waited."""


@dataclass
class _Account:
    used_s: float = 0
    cost_s: float = _FIRST_GUESS_S
    """What it is expected to pay for its next job."""


@dataclass(frozen=True)
class _Run:
    began_s: float
    prepaid_s: dict[str, float]


class CpuShares:
    """It has no clock and starts nothing: call `decide` after each change, and as jobs age."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._accounts: OrderedDict[str, _Account] = OrderedDict()
        self._waiting: list[Job] = []
        self._running: dict[Job, _Run] = {}
        self._slow: set[Job] = set()
        # Nobody counts as having used less than this, so resting saves nothing up.
        self._floor_s = 0.0

    def add(self, job: Job) -> None:
        self._waiting.append(job)

    def finish(self, job: Job, now_s: float, costs_s: Sequence[float] | None = None) -> None:
        """With no cost for each payer, as when a job was given up, its time on a worker counts."""
        if job in self._waiting:
            self._waiting.remove(job)
        elif run := self._running.pop(job, None):
            held_s = now_s - run.began_s
            self._slow.discard(job)
            for payer, cost_s in zip(job.payers, costs_s or self._split(job, held_s), strict=True):
                account = self._account(payer)
                account.used_s += cost_s - run.prepaid_s[payer]
                if costs_s:
                    # One cheap match among costly ones must not make a fighter look cheap.
                    account.cost_s = max(cost_s, (cost_s + account.cost_s) / 2, _LEAST_COST_S)

    def decide(self, now_s: float) -> Decision:
        for job, run in self._running.items():
            if now_s - run.began_s >= SLOW_MATCH_S:
                self._slow.add(job)
        decision = Decision()
        ahead_s = {True: 0.0, False: 0.0}  # of the jobs that stay in line: slow, and quick
        for used_s, cost_s, job in sorted(self._line(now_s), key=lambda each: each[0]):
            slow = cost_s >= SLOW_MATCH_S
            wait_s = ahead_s[slow] / self._workers
            if self._has_room(slow):
                self._start(job, now_s, used_s, slow)
                decision.started.append(job)
            elif job.may_go_back and cost_s >= _COSTLY_S and wait_s > MAX_WAIT_S:
                self._waiting.remove(job)
                decision.sent_back[job] = wait_s
            else:
                ahead_s[slow] += cost_s
        return decision

    def _line(self, now_s: float) -> Iterator[tuple[float, float, Job]]:
        """For each waiting job: what its payers will have used by its turn, and its cost."""
        payers = {payer for job in (*self._running, *self._waiting) for payer in job.payers}
        used_s = {payer: self._account(payer).used_s for payer in payers}
        cost_s = {payer: self._account(payer).cost_s for payer in payers}
        for job, run in self._running.items():
            parts_s = self._split(job, now_s - run.began_s)
            for payer, part_s in zip(job.payers, parts_s, strict=True):
                used_s[payer] += max(0, part_s - run.prepaid_s[payer])
                cost_s[payer] = max(part_s, cost_s[payer])
        for job in self._waiting:
            for payer in job.payers:
                used_s[payer] = max(used_s[payer], self._floor_s)
            yield max(map(used_s.__getitem__, job.payers)), sum(cost_s[p] for p in job.payers), job
            for payer in job.payers:
                used_s[payer] += cost_s[payer]

    def _has_room(self, slow: bool) -> bool:
        """A slow job needs a quick worker to be free too, or it would pass those before it."""
        running, running_slow = len(self._running), len(self._slow)
        if slow and running_slow >= self._workers:
            return False
        return running - running_slow < self._workers and running < 2 * self._workers

    def _start(self, job: Job, now_s: float, used_s: float, slow: bool) -> None:
        accounts = {payer: self._account(payer) for payer in job.payers}
        for account in accounts.values():
            account.used_s = max(account.used_s, self._floor_s) + account.cost_s
        self._floor_s = max(self._floor_s, used_s)
        self._waiting.remove(job)
        self._running[job] = _Run(now_s, {payer: each.cost_s for payer, each in accounts.items()})
        if slow:
            self._slow.add(job)

    def _split(self, job: Job, spent_s: float) -> list[float]:
        """In proportion to what each payer usually costs."""
        usual_s = [self._account(payer).cost_s for payer in job.payers]
        return [spent_s * each / sum(usual_s) for each in usual_s]

    def _account(self, payer: str) -> _Account:
        if payer not in self._accounts:
            self._accounts[payer] = _Account()
            if len(self._accounts) > _REMEMBERED_PAYERS:
                self._accounts.popitem(last=False)
        self._accounts.move_to_end(payer)
        return self._accounts[payer]
