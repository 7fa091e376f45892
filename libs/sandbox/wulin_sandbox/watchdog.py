"""Ends a worker that is stuck in one call, and tells the pool whose call it was.

Steps do not count the work inside a built-in, and nothing can interrupt it. So the kernel ends
the whole process, and the pool reads what happened from a page of memory that the two share.
"""

import mmap
import signal
import struct
from time import perf_counter, thread_time
from typing import get_args

import msgspec

from wulin_sandbox.limits import CALL_CPU_S
from wulin_schemas.conduct import Forfeit

LOADING = -1  # the frame in which a script's top level runs

_PAGE = struct.Struct("iiii")
PAGE_BYTES = _PAGE.size
_RUNNING, _MATCH, _FRAME, _VERDICT = range(4)
_IDLE, _HOST, _FIRST_SIDE = range(3)
_VERDICTS: tuple[Forfeit | None, ...] = (None, *get_args(Forfeit))

_TIMER_SLACK_S = 0.1
# Reading the CPU clock is a system call. For a span this short, the wall clock says the same.
_UNINTERRUPTED_S = 0.0002
_CRASHES = {
    signal.SIGSEGV,
    signal.SIGBUS,
    signal.SIGABRT,
    signal.SIGILL,
    signal.SIGFPE,
    signal.SIGTRAP,
}


class Blame(msgspec.Struct, frozen=True):
    """A call that ended its worker. When the match is played again, that call is not made."""

    side: int
    match: int  # its place in the job
    frame: int
    verdict: Forfeit


class Watchdog:
    """The worker's end of the page."""

    def __init__(self, page: mmap.mmap) -> None:
        self._page = memoryview(page).cast("i")
        self._wall_s = self._cpu_s = self._rearm_at_s = 0.0
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())

    def start_match(self, place: int) -> None:
        self._page[_RUNNING] = _HOST
        self._page[_MATCH] = place
        self._wall_s, self._cpu_s = perf_counter(), thread_time()
        self._arm()

    def finish_job(self) -> None:
        self._page[_RUNNING] = _IDLE

    def enter(self, side: int, frame: int) -> None:
        self._page[_FRAME] = frame
        self._page[_RUNNING] = _FIRST_SIDE + side

    def leave(self) -> float:
        """The CPU seconds of this call, with the few microseconds of rules that led up to it."""
        self._page[_RUNNING] = _HOST
        self._page[_VERDICT] = 0
        before_s, self._wall_s = self._wall_s, perf_counter()
        spent_s = self._wall_s - before_s
        if spent_s > _UNINTERRUPTED_S:
            spent_s = max(0, thread_time() - self._cpu_s)
        self._cpu_s += spent_s
        if self._cpu_s > self._rearm_at_s:
            self._arm()
        return spent_s

    def note_verdict(self, verdict: Forfeit) -> None:
        """A verdict that every machine would reach stands, even if the call never returns."""
        self._page[_VERDICT] = _VERDICTS.index(verdict)

    def _arm(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, CALL_CPU_S + _TIMER_SLACK_S)
        self._rearm_at_s = self._cpu_s + _TIMER_SLACK_S


def was_idle(page: mmap.mmap) -> bool:
    return bool(_PAGE.unpack(page)[_RUNNING] == _IDLE)


def blame(page: mmap.mmap, exit_code: int) -> Blame | None:
    """Who ended this worker; None if it was no fighter, as when it is killed from outside."""
    running, match, frame, verdict = _PAGE.unpack(page)
    if running < _FIRST_SIDE or -exit_code not in {signal.SIGPROF, *_CRASHES}:
        return None
    cause: Forfeit = "crash" if -exit_code in _CRASHES else "cpu"
    return Blame(running - _FIRST_SIDE, match, frame, _VERDICTS[verdict] or cause)
