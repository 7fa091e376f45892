import asyncio
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import eventually
from tests.sandbox.fighters import NOVICE, RESTER, STUCK, each_call, fight
from wulin_sandbox import lockdown, process, watchdog
from wulin_sandbox.pool import Pool
from wulin_schemas.problems import Unavailable

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="seccomp and /proc are Linux's")


async def stuck_worker(pool, other_than=()):
    """Wait until a worker is in a fighter's call of onIdle."""

    def find():
        for worker in pool._workers:
            blame = watchdog.blame(worker._page, -signal.SIGPROF)
            if blame and blame.frame == 0 and worker.pid not in other_than:
                return worker.pid
        return None

    return await eventually(find)


async def test_workers_start_when_needed_and_end_with_the_pool():
    async with Pool(2) as pool:
        assert pool.pids == []
        await fight(pool, NOVICE)
        await fight(pool, NOVICE)
        assert len(pool.pids) == 1
        await asyncio.gather(*(fight(pool, NOVICE) for _ in range(6)))
        pids = pool.pids
    assert len(pids) == 2
    with pytest.raises(Unavailable, match="shutting down"):
        await pool.check(RESTER)
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


async def test_a_caller_that_keeps_coming_back_does_not_starve_another(pool):
    order = []

    async def caller(name):
        for _ in range(3):
            await pool.check(RESTER)
            order.append(name)

    await asyncio.gather(caller("a"), caller("b"))
    assert "".join(order) == "ababab"


async def test_a_worker_killed_while_it_waits_is_replaced_in_silence(pool):
    before = await fight(pool, NOVICE)
    os.kill(pool.pids[0], signal.SIGKILL)
    assert (await fight(pool, NOVICE)).recording == before.recording
    assert len(pool.pids) == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_a_worker_killed_in_a_match_is_an_error_to_retry_and_no_forfeit(pool, how):
    match = asyncio.create_task(fight(pool, each_call(STUCK)))
    os.kill(await stuck_worker(pool), how)
    with pytest.raises(Unavailable, match=f"signal {how.value}"):
        await match
    assert (await fight(pool, NOVICE)).recording.reason == "knockout"


async def test_a_crash_is_blamed_on_a_fighter_only_if_it_happens_in_a_new_worker(pool):
    await fight(pool, NOVICE)
    match = asyncio.create_task(fight(pool, each_call(STUCK)))
    os.kill(old := await stuck_worker(pool), signal.SIGSEGV)
    os.kill(await stuck_worker(pool, other_than=[old]), signal.SIGSEGV)
    played = await match
    assert (played.recording.winner, played.conduct[0].forfeit) == ("b", "crash")
    assert played.conduct[0].machine_dependent


async def test_a_cancelled_match_ends_its_worker(pool):
    match = asyncio.create_task(fight(pool, each_call(STUCK)))
    pid = await stuck_worker(pool)
    match.cancel()
    with pytest.raises(asyncio.CancelledError):
        await match
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
    assert (await fight(pool, NOVICE)).recording.reason == "knockout"


async def test_a_worker_that_stops_answering_is_given_up(pool, monkeypatch):
    await pool.check(RESTER)
    os.kill(pool.pids[0], signal.SIGSTOP)
    monkeypatch.setattr(process, "SILENCE_S", 0.1)
    with pytest.raises(Unavailable, match="stopped answering"):
        await pool.check(RESTER)
    assert pool.pids == []


async def test_a_worker_that_cannot_start_says_why(pool, monkeypatch):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if "-packages" not in entry])
    with pytest.raises(Unavailable, match="No module named"):
        await pool.check(RESTER)


@on_linux
async def test_a_worker_is_filtered_and_holds_nothing_of_ours(pool, monkeypatch, tmp_path):
    monkeypatch.setenv("WULIN_SECRET", "hush")
    with (tmp_path / "secret").open("w") as secret:
        os.set_inheritable(secret.fileno(), True)
        await pool.check(RESTER)
    worker = Path(f"/proc/{pool.pids[0]}")
    assert "Seccomp:\t2\n" in (worker / "status").read_text()
    assert (worker / "environ").read_bytes() == b""
    held = {os.readlink(link).split(":")[0] for link in (worker / "fd").iterdir()}  # noqa: PTH115
    assert held <= {"pipe", "socket", "/memfd"}
    assert len(list((worker / "fd").iterdir())) <= 4


ATTEMPTS = """
import os, socket, sys
from wulin_sandbox.lockdown import lock_down
attempts = {
    "read": lambda: open(sys.argv[1]),
    "create": lambda: open(sys.argv[1] + ".new", "w"),
    "remove": lambda: os.remove(sys.argv[1]),
    "socket": socket.socket,
    "unix socket": lambda: socket.socket(socket.AF_UNIX),
    "fork": lambda: os.fork() or os._exit(0),
    "run": lambda: os.execv(sys.executable, [sys.executable, "-c", ""]),
    "signal": lambda pid=os.getpid(): os.kill(pid, 0),
}
lock_down()
for name, attempt in attempts.items():
    try:
        attempt()
    except PermissionError:
        print(name)
"""


@on_linux
def test_a_locked_process_can_reach_no_file_socket_or_process(tmp_path):
    (file := tmp_path / "file").touch()
    refused = subprocess.check_output([sys.executable, "-c", ATTEMPTS, file], text=True)
    assert refused == "read\ncreate\nremove\nsocket\nunix socket\nfork\nrun\nsignal\n"
    assert list(tmp_path.iterdir()) == [file]


def run_filter(program, arch, number):
    instructions, at, loaded = list(struct.iter_unpack("HBBI", program)), 0, None
    while True:
        code, if_equal, otherwise, operand = instructions[at]
        if code == 0x06:
            return {0x7FFF0000: "allow", 0x50001: "refuse", 0x80000000: "kill"}[operand]
        if code == 0x20:
            loaded = {0: number, 4: arch}[operand]
        at += 1 + (if_equal if loaded == operand else otherwise)


@pytest.mark.parametrize(
    ("machine", "write", "openat", "socket"), [("x86_64", 1, 257, 41), ("aarch64", 64, 56, 198)]
)
def test_each_machines_filter_allows_only_its_list(machine, write, openat, socket):
    program, (_, arch) = lockdown.seccomp_program(machine), lockdown.MACHINES[machine]
    allowed = {number for number in range(600) if run_filter(program, arch, number) == "allow"}
    assert len(allowed) == len(lockdown.ALLOWED_SYSCALLS)
    assert write in allowed
    assert not {openat, socket} & allowed
    assert run_filter(program, arch, 0x40000000 | write) == "refuse"  # x32 calls
    assert run_filter(program, 0x40000003, write) == "kill"  # 32-bit x86 calls
