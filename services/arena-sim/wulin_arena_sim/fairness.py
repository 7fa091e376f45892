"""Sharing this replica's workers, so that one busy fighter holds up nobody else."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from wulin_arena_sim.shares import SLOW_MATCH_S, CpuShares, Job
from wulin_eventlog.locks import Locks
from wulin_runtime.reactions import Postponed
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.jobs import Played, Tally
from wulin_sandbox.pool import Pool, Reply
from wulin_schemas.match import MatchScheduled
from wulin_schemas.problems import Refusal

MAX_IN_LINE = 16
MATCHES_IN_LINE = 32
"""How many matches a replica takes from the queue beyond those that it plays, to choose among."""

_HOUSE = "house"
_TIMER_SLACK_S = 0.01


class Bill(NamedTuple):
    payers: Sequence[str]
    """One pays for all. Of two, each pays for its own side of a match."""
    may_go_back: bool = False


_bill: ContextVar[Bill] = ContextVar("bill")


@contextmanager
def charged(bill: Bill) -> Iterator[None]:
    """Says who pays for what a `FairPool` is given in this task, and in those that it starts."""
    token = _bill.set(bill)
    try:
        yield
    finally:
        _bill.reset(token)


def bill_for(match: MatchScheduled) -> Bill:
    """Whoever asked for a match pays for it, so nobody can use up another's share.

    On the ladder and in a tournament, that is both fighters. The house is in most of the ladder's
    matches, so it pays only when it meets itself.
    """
    if match.purpose == "ladder" or match.tournament:
        payers = [each.fighter for each in (match.a, match.b) if each.fighter not in HOUSE_FIGHTERS]
    else:
        payers = [match.a.fighter if match.purpose == "challenge" else match.player]
    return Bill([payer for payer in payers if payer] or [_HOUSE], may_go_back=True)


class FairPool(Pool):
    """Gives out workers as `CpuShares` decides. A match that is sent back raises `Postponed`."""

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._shares = CpuShares(size)
        self._calls: dict[Job, asyncio.Future[float | None]] = {}

    async def _in_turn(self, work: Callable[[], Awaitable[Reply]]) -> Reply:
        loop = asyncio.get_running_loop()
        job, costs_s, turning_slow = Job(*_bill.get(Bill([_HOUSE]))), None, None
        call = self._calls[job] = loop.create_future()
        try:
            self._shares.add(job)
            self._decide()
            if (delay_s := await call) is not None:
                raise Postponed(delay_s)
            turning_slow = loop.call_later(SLOW_MATCH_S + _TIMER_SLACK_S, self._decide)
            reply = await work()
            costs_s = _costs_s(reply, len(job.payers))
            return reply
        finally:
            if turning_slow:
                turning_slow.cancel()
            del self._calls[job]
            self._shares.finish(job, loop.time(), costs_s)
            self._decide()

    def _decide(self) -> None:
        decision = self._shares.decide(asyncio.get_running_loop().time())
        for job, delay_s in (dict.fromkeys(decision.started) | decision.sent_back).items():
            # A caller that has been cancelled gives its worker back as soon as it runs again.
            if not self._calls[job].cancelled():
                self._calls[job].set_result(delay_s)


def _costs_s(reply: object, payers: int) -> list[float] | None:
    match reply:
        case Played(conduct=conduct):
            sides_s = [side.cpu_us / 1e6 for side in conduct]
            return sides_s if payers == len(sides_s) else [sum(sides_s)]
        case Tally(cpu_s=cpu_s):
            return [cpu_s]
    return None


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
                # Apart from its matches, so that an author can fix a fighter that is slow.
                with charged(Bill([f"{self._what} of {fighter}"])):
                    yield
        finally:
            self._in_line -= Counter([fighter])
