"""The sandbox is real, but a gate in front of its workers decides how long a job takes."""

import asyncio

import pytest

from tests.harness import eventually
from tests.limits.owners import CODE, Owner, verdict
from wulin_arena_sim import fairness, trials
from wulin_eventlog import locks
from wulin_gateway.usecases.arena import MAX_WAITING_CHALLENGES, Arena
from wulin_sandbox.pool import Pool
from wulin_schemas.fighter import ReplaceToken, SubmitCode
from wulin_schemas.problems import Refusal
from wulin_schemas.tokens import token_hash

SLOW = f"{CODE}\n// slow"


class Gate:
    """Holds every job that has the slow code, until it is let through."""

    def __init__(self):
        self.held = 0
        self.passes = asyncio.Semaphore(1)

    def open(self):
        for _ in range(1000):
            self.passes.release()


@pytest.fixture
def gate(monkeypatch, start):
    gate, run = Gate(), Pool._attempt

    async def run_when_let(pool, job, reply_type):
        if "// slow" in repr(job):
            gate.held += 1
            await gate.passes.acquire()
            gate.held -= 1
        return await run(pool, job, reply_type)

    monkeypatch.setattr(Pool, "_attempt", run_when_let)
    yield gate
    gate.open()


@pytest.fixture
async def slow(start, gateway, gate, request):
    """A fighter whose submission used the gate's one pass, so that its matches never end."""
    await start("arena-sim", **getattr(request, "param", {}))
    await start("replay-store")
    owner = await Owner.at(await gateway())
    (await owner.submit(SLOW)).raise_for_status()
    return owner


async def test_a_burst_of_slow_challenges_is_capped_and_holds_up_nobody(slow, gate):
    answers = []
    while len(answers) < MAX_WAITING_CHALLENGES + 5:
        answers += map(verdict, await asyncio.gather(*(slow.challenge() for _ in range(9))))
    assert answers.count((202, None)) == MAX_WAITING_CHALLENGES
    assert set(answers) == {(202, None), (429, "too_many_waiting")}

    await eventually(lambda: gate.held)
    other = await Owner.at(slow.http)
    match = (await other.challenge()).json()["id"]
    assert (await slow.http.get(f"/matches/{match}?wait=60")).json()["status"] == "played"

    async def played():
        page = await slow.http.get("/matches", params={"fighter": slow.id, "limit": 100})
        return sum(match["status"] == "played" for match in page.json()["matches"])

    assert (await other.trial()).is_success
    assert (await played(), gate.held) == (0, 1)
    gate.open()
    while await played() < MAX_WAITING_CHALLENGES:
        await asyncio.sleep(0.1)


@pytest.mark.parametrize("slow", [{"max_queue": 2}], indirect=True)
async def test_a_long_queue_gets_503_until_it_is_worked_off(slow, gate):
    for _ in range(2):
        await slow.challenge()
    other = await Owner.at(slow.http)

    async def answers(expected):
        await asyncio.sleep(0.5)
        return verdict(await other.challenge()) == expected

    await eventually(lambda: answers((503, "queue_full")))
    gate.open()
    await eventually(lambda: answers((202, None)))


@pytest.mark.parametrize("act", [lambda o: o.trial(code=SLOW), lambda o: o.submit(SLOW)])
async def test_a_fighters_trials_and_submissions_wait_only_for_each_other(slow, gate, act):
    calls = [asyncio.create_task(act(slow)) for _ in range(fairness.MAX_IN_LINE + 1)]
    assert verdict(await next(asyncio.as_completed(calls))) == (429, "too_many_waiting")
    assert (await (await Owner.at(slow.http)).trial()).is_success
    assert gate.held == 1
    gate.open()
    assert sum(answer.is_success for answer in await asyncio.gather(*calls)) == len(calls) - 1


async def test_too_many_trials_in_all_get_503(slow, gate):
    owners = [await Owner.at(slow.http) for _ in range(trials.TRIALS_PER_WORKER + 1)]
    calls = [asyncio.create_task(owner.trial(code=SLOW)) for owner in owners]
    assert verdict(await next(asyncio.as_completed(calls))) == (503, "queue_full")
    gate.open()
    assert sum(answer.is_success for answer in await asyncio.gather(*calls)) == len(calls) - 1


async def test_a_trial_is_cut_short_at_its_cpu_budget(slow, monkeypatch):
    for limit in ("TRIAL_CPU_S", "TRIAL_S"):
        with monkeypatch.context() as patch:
            patch.setattr(trials, limit, 1e-9)
            assert 1 <= (await slow.trial(matches=500)).json()["matches"] < 500


async def test_a_request_that_was_held_up_cannot_undo_a_newer_one(slow, link):
    old_token = token_hash(slow.token)
    await slow.rotate()
    for straggler in (
        SubmitCode(fighter=slow.id, code=CODE, replaces=0),
        ReplaceToken(fighter=slow.id, token_hash="0" * 64, by_operator=False, replaces=old_token),
    ):
        with pytest.raises(Refusal, match=r"meanwhile|replaced"):
            await link.bus.ask(straggler)
    assert (await slow.call("GET", "/me")).json()["code"] == SLOW


async def test_submissions_at_once_each_get_a_version(slow):
    answers = await asyncio.gather(*(slow.submit(f"{CODE}\n// {n}") for n in range(5)))
    assert sorted(answer.json()["version"] for answer in answers) == [3, 4, 5, 6, 7]


async def test_work_stops_when_its_caller_hangs_up(slow, monkeypatch):
    steps = []

    async def submit(*_):
        steps.append("began")
        try:
            await asyncio.Event().wait()
        finally:
            steps.append("stopped")

    monkeypatch.setattr(Arena, "submit", submit)
    abandoned = asyncio.create_task(slow.submit(CODE))
    await eventually(lambda: steps)
    abandoned.cancel()
    await eventually(lambda: steps == ["began", "stopped"])


async def test_a_line_for_the_log_is_given_up_on(monkeypatch):
    monkeypatch.setattr(locks, "PATIENCE_S", 0.01)
    line = locks.Locks()
    async with line.soon("entity"):
        with pytest.raises(Refusal, match="wait for the log"):
            await line.soon("entity").__aenter__()
    assert not line["entity"].locked()
