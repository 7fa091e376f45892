"""A worker process: it locks itself down, then answers jobs on its standard input and output."""

import gc
import mmap
import os
import sys

import msgspec

from wulin_names import DEFAULT_LANGUAGE, names
from wulin_sandbox import native
from wulin_sandbox.job_runner import JobRunner
from wulin_sandbox.jobs import LENGTH, Check, Play, PlayBatch, ReviewGame
from wulin_sandbox.lockdown import lock_down
from wulin_sandbox.version import QUICKJS_VERSION
from wulin_sandbox.watchdog import PAGE_BYTES, Watchdog


def main() -> None:
    if (found := native.engine_version().decode()) != QUICKJS_VERSION:
        sys.exit(f"it needs quickjs-ng {QUICKJS_VERSION}, and {found} is installed")
    page_descriptor = int(sys.argv[1])
    watchdog = Watchdog(mmap.mmap(page_descriptor, PAGE_BYTES))
    os.close(page_descriptor)
    runner = JobRunner(watchdog)
    jobs = msgspec.msgpack.Decoder(Check | Play | PlayBatch | ReviewGame)
    names(DEFAULT_LANGUAGE)  # reads its file now, while it can
    gc.freeze()
    lock_down()

    stdin, stdout = sys.stdin.buffer, sys.stdout.buffer
    while header := stdin.read(LENGTH.size):
        job = jobs.decode(stdin.read(*LENGTH.unpack(header)))
        reply = msgspec.msgpack.encode(runner.do(job))
        watchdog.finish_job()
        stdout.write(LENGTH.pack(len(reply)) + reply)
        stdout.flush()
