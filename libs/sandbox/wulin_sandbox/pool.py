"""Worker processes that check code and play matches."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Self, TypeVar

import msgspec

from wulin_arena.rulebook import CURRENT, RULEBOOKS
from wulin_sandbox import source
from wulin_sandbox.jobs import Check, Checked, Job, Play, Played
from wulin_sandbox.process import Died, WorkerProcess
from wulin_schemas.combat import Setup
from wulin_schemas.problems import Refusal, Unavailable

Reply = TypeVar("Reply")

SEEDS = range(-(2**63), 2**64)

# A stale worker, a death for each side, the attempt that finishes, and one to spare.
_ATTEMPTS = 5


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """At most `size` workers, started when they are needed. Callers are served in order."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._closed = False
        self._turns = asyncio.Semaphore(size)
        self._workers: set[WorkerProcess] = set()
        self._idle: list[WorkerProcess] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._closed = True
        self._idle.clear()
        await asyncio.gather(*map(self._stop_worker, list(self._workers)))

    @property
    def pids(self) -> list[int]:
        return [worker.pid for worker in self._workers]

    async def check(self, code: str) -> None:
        """Raises Refusal, with the line if there is one, unless the code loads."""
        plain = source.encode(code)
        source.require_size(plain)
        if problem := (await self.run(Check(source=plain), Checked)).problem:
            raise Refusal.of(problem)

    async def play(
        self, setup: Setup, code_a: str, code_b: str, *, rules: str = CURRENT.version
    ) -> Played:
        """Whatever a fighter does, the match has a result. Raises Unavailable if we fail."""
        require_playable(setup, rules)
        sources = source.encode(code_a), source.encode(code_b)
        return await self.run(Play(setup=setup, sources=sources, rules=rules), Played)

    async def run(self, job: Job, reply_type: type[Reply]) -> Reply:
        return await self._in_turn(partial(self._attempt, job, reply_type))

    async def _in_turn(self, work: Callable[[], Awaitable[Reply]]) -> Reply:
        """Decides when a job gets a worker. A subclass may keep another order."""
        async with self._turns:
            return await work()

    async def _attempt(self, job: Job, reply_type: type[Reply]) -> Reply:
        """When a fighter ends its worker, run the job again up to the call that did it."""
        for attempt in range(_ATTEMPTS):
            worker = self._idle.pop() if self._idle and not attempt else await self._start_worker()
            try:
                reply = await worker.exchange(msgspec.msgpack.encode(job))
            except BaseException as error:
                await self._stop_worker(worker)
                if not isinstance(error, Died):
                    raise
                job = _next_attempt(job, error, worker.is_new)
            else:
                self._idle.append(worker)
                return msgspec.msgpack.decode(reply, type=reply_type)
        raise Unavailable("worker_lost", "Sandbox workers keep dying.")

    async def _start_worker(self) -> WorkerProcess:
        if self._closed:
            raise Unavailable("worker_lost", "The sandbox is shutting down.")
        worker = await WorkerProcess.start()
        self._workers.add(worker)
        return worker

    async def _stop_worker(self, worker: WorkerProcess) -> None:
        self._workers.discard(worker)
        await worker.stop()


def require_playable(setup: Setup, rules: str = CURRENT.version) -> None:
    book = RULEBOOKS[rules]
    book.map(setup.map)
    book.sect(setup.sect_a)
    book.sect(setup.sect_b)
    if setup.seed not in SEEDS:
        raise Refusal("bad_seed", "A seed must fit in 64 bits.")


def _next_attempt(job: Job, death: Died, worker_was_new: bool) -> Job:
    blame = death.blame
    # An old worker may have died while it waited, or have been damaged by an earlier fighter.
    if not worker_was_new and (death.was_idle or (blame and blame.verdict == "crash")):
        return job
    if blame is None:
        raise Unavailable("worker_lost", str(death))
    return job.after(blame)
