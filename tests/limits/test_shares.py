"""The order in which jobs get workers, on a simulated clock."""

import asyncio
from collections import Counter
from contextlib import suppress

import pytest

from wulin_arena_sim.fairness import Bill, FairPool, bill_for, charged
from wulin_arena_sim.shares import MAX_WAIT_S, SLOW_MATCH_S, CpuShares, Job
from wulin_runtime.reactions import Postponed
from wulin_schemas.combat import Setup
from wulin_schemas.match import Entrant, MatchScheduled

TICK_S = 0.01


class Replica:
    """Jobs that run at once share one core for each worker, and one that is sent back returns."""

    def __init__(self, workers):
        self.workers, self.shares, self.now_s = workers, CpuShares(workers), 0.0
        self.costs_s, self.left_s, self.away = {}, {}, {}
        self.played, self.used_s, self.most_running = Counter(), Counter(), 0

    def add(self, count, **costs_s):
        """That many jobs are kept waiting: each that ends is followed by another."""
        for _ in range(count):
            job = Job(tuple(costs_s), may_go_back=True)
            self.costs_s[job] = costs_s
            self.shares.add(job)

    def run(self, seconds=600, until=lambda: False):
        began_s = self.now_s
        while self.now_s - began_s < seconds and not until():
            self._tick()
        return self.now_s - began_s

    def _tick(self):
        for job in [job for job, back_s in self.away.items() if back_s <= self.now_s]:
            del self.away[job]
            self.shares.add(job)
        decision = self.shares.decide(self.now_s)
        self.away |= {job: self.now_s + wait_s for job, wait_s in decision.sent_back.items()}
        self.left_s |= {job: sum(self.costs_s[job].values()) for job in decision.started}
        self.most_running = max(self.most_running, len(self.left_s))
        self.now_s += TICK_S
        step_s = TICK_S * self.workers / max(self.workers, len(self.left_s))
        self.left_s = {job: left_s - step_s for job, left_s in self.left_s.items()}
        for job in [job for job, left_s in self.left_s.items() if left_s < 1e-9]:
            del self.left_s[job]
            costs_s = self.costs_s.pop(job)
            self.shares.finish(job, self.now_s, list(costs_s.values()))
            self.played.update(job.payers)
            self.used_s.update(costs_s)
            self.add(1, **costs_s)


def first_fifty_s(replica):
    replica.add(16, newcomer=0.02)
    return replica.run(until=lambda: replica.played["newcomer"] >= 50)


@pytest.mark.parametrize("workers", [1, 2, 4])
@pytest.mark.parametrize("heavy_s", [0.1, 0.28, 1, 6])
@pytest.mark.parametrize("head_start_s", [0.01, 7])
def test_a_heavy_fighter_delays_a_newcomer_little(workers, heavy_s, head_start_s):
    replica = Replica(workers)
    replica.add(36, heavy=heavy_s)
    replica.run(head_start_s)
    assert first_fifty_s(replica) <= 2.2 * first_fifty_s(Replica(workers)) + SLOW_MATCH_S
    assert replica.most_running <= 2 * workers


@pytest.mark.parametrize("costs_s", [(0.02, 0.05, 0.2), (0.5, 1, 2), (0.05, 0.1, 1)])
def test_each_gets_the_same_cpu_however_many_matches_it_has_waiting(costs_s):
    replica = Replica(2)
    for name, count, cost_s in zip("abc", (4, 6, 12), costs_s, strict=True):
        replica.add(count, **{name: cost_s})
    replica.run(30)
    assert replica.used_s == pytest.approx(dict.fromkeys("abc", 20), rel=0.15)


def test_a_heavy_fighter_alone_has_every_core_and_leaves_its_backlog_to_other_replicas():
    replica = Replica(2)
    replica.add(16, heavy=3)
    replica.run(12.05)
    assert (replica.played["heavy"], replica.most_running) == (8, 2)
    assert len(replica.away) >= 12


def test_resting_saves_nothing_up():
    replica = Replica(1)
    replica.add(4, early=0.05)
    replica.run(10)
    replica.played.clear()
    replica.add(4, late=0.05)
    replica.run(2)
    assert replica.played == pytest.approx({"early": 20, "late": 20}, abs=1)


def test_meeting_a_heavy_fighter_does_not_hold_up_ones_other_matches():
    replica = Replica(2)
    replica.add(8, newcomer=0.01, heavy=3)
    replica.add(8, heavy=3)
    replica.run(7)
    assert first_fifty_s(replica) <= 2.2 * first_fifty_s(Replica(2))


def test_only_a_costly_match_is_sent_back():
    shares = CpuShares(1)
    for payer, cost_s in ("costly", MAX_WAIT_S + 1), ("cheap", 0.05):
        shares.add(job := Job([payer]))
        shares.decide(0)
        shares.finish(job, 0, [cost_s])
    next_match, later_match = (Job(["costly"], may_go_back=True) for _ in range(2))
    trial, cheap = Job(["costly"]), [Job(["cheap"], may_go_back=True) for _ in range(100)]
    for job in next_match, later_match, trial, *cheap:
        shares.add(job)
    assert shares.decide(0).sent_back == {later_match: MAX_WAIT_S + 1}


@pytest.mark.parametrize(
    ("purpose", "a", "b", "payers"),
    [
        ("ladder", "one", "other", ["one", "other"]),
        ("ladder", "badao_elder", "one", ["one"]),
        ("ladder", "badao_elder", "badao_novice", ["house"]),
        ("challenge", "one", "other", ["one"]),
        ("exhibition", "badao_elder", "badao_novice", ["house"]),
        ("duel", None, None, ["a player"]),
    ],
)
def test_who_pays_for_a_match(purpose, a, b, payers):
    match = MatchScheduled(
        purpose=purpose,
        setup=Setup(seed=1, map="huashan", sect_a="badao", sect_b="badao"),
        a=Entrant(fighter=a),
        b=Entrant(fighter=b),
        player="a player" if purpose == "duel" else None,
    )
    assert bill_for(match).payers == payers


async def test_a_stuck_job_leaves_room_and_cancelled_ones_give_theirs_back():
    pool = FairPool(1)

    def start(payer, work):
        with charged(Bill([payer], may_go_back=True)):
            return asyncio.create_task(pool._in_turn(work))

    stuck = [start("heavy", asyncio.Event().wait) for _ in range(20)]
    assert await start("newcomer", lambda: asyncio.sleep(0, "played")) == "played"
    with pytest.raises(Postponed):
        await stuck[-1]
    for task in stuck:
        task.cancel()
    for task in stuck:
        with suppress(asyncio.CancelledError, Postponed):
            await task
    assert await start("heavy", lambda: asyncio.sleep(0, "played")) == "played"
