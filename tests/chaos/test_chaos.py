"""A short run, and then each check against its evidence with one thing made wrong."""

import asyncio
import copy

import pytest

from tests.chaos.checks import check
from tests.chaos.faults import FAULTS, plan
from tests.chaos.proxy import Proxy, partitioned
from tests.chaos.run import EXTRAS, run
from tests.harness import free_port
from wulin_schemas.player import ReplyWritten

pytestmark = pytest.mark.timeout(1200)


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    return asyncio.run(run(tmp_path_factory.mktemp("chaos"), seed=1, faults=9, at_once=9))


def test_every_guarantee_holds(outcome):
    assert {name: found for name, found in check(*outcome).items() if found} == {}


def lose_a_letter(told, seen):
    next(iter(seen.inboxes.values())).pop()


def lose_a_result(told, seen):
    seen.events["match"][next(iter(told.digests))].pop()


def lose_a_version(told, seen):
    seen.events["fighter"][next(iter(told.versions))].pop()


def play_twice(told, seen):
    events = seen.events["match"][next(iter(told.digests))]
    events.append(events[-1])


def befriend_twice(told, seen):
    seen.friendship[next(iter(seen.friendship))] += 4


def reply_twice(told, seen):
    seen.mailed.append((*seen.mailed[0][:2], "<another@wulin.localhost>"))


def mail_backwards(told, seen):
    seen.mailed.reverse()


def answer_backwards(told, seen):
    for events in seen.events["player"].values():
        events.sort(key=lambda event: -event.number if isinstance(event, ReplyWritten) else 0)


def let_a_replica_drift(told, seen):
    seen.standings["replay-store-1"]["fighters"][0]["rating"] += 1


def leave_a_record_unsealed(told, seen):
    seen.audit["checked"]["records"] = seen.records - 1


@pytest.mark.parametrize(
    ("spoil", "broken"),
    [
        (lose_a_letter, "nothing_acknowledged_is_lost"),
        (lose_a_result, "nothing_acknowledged_is_lost"),
        (lose_a_version, "nothing_acknowledged_is_lost"),
        (play_twice, "nothing_took_effect_twice"),
        (befriend_twice, "nothing_took_effect_twice"),
        (reply_twice, "nothing_took_effect_twice"),
        (mail_backwards, "letters_were_answered_in_order"),
        (answer_backwards, "letters_were_answered_in_order"),
        (let_a_replica_drift, "every_replica_shows_the_rebuilt_standings"),
        (leave_a_record_unsealed, "the_audit_passes"),
    ],
)
def test_the_right_check_fails(outcome, spoil, broken):
    told, seen = outcome[0], copy.deepcopy(outcome[1])
    spoil(told, seen)
    assert [name for name, found in check(told, seen).items() if found] == [broken]


def test_a_seed_fixes_the_plan():
    replicas = [f"{name}-{n}" for name in ("arena-sim", "diagnostics", "gateway") for n in (0, 1)]
    assert plan(1, 9, 3, replicas) == plan(1, 9, 3, replicas) != plan(2, 9, 3, replicas)


def test_a_long_plan_has_every_fault_and_a_narrow_one_no_other():
    def kinds(**options):
        waves = plan(1, 90, 6, ["diagnostics-0", "diagnostics-1", "gateway-0"], **options)
        assert sum(map(len, waves)) == 90
        return {fault.strike.__name__ for wave in waves for fault in wave}

    assert kinds(extras=EXTRAS) == set(FAULTS)
    assert kinds(extras=EXTRAS, only=["fill_disk"]) == {"fill_disk"}
    assert "partition" not in kinds()


async def test_a_partition_holds_what_is_sent_until_it_heals():
    arrived = asyncio.Queue()

    async def take(reader, writer):
        arrived.put_nowait(await reader.read())
        writer.close()

    async with await asyncio.start_server(take, "127.0.0.1", 0) as server:
        proxy = Proxy(server.sockets[0].getsockname()[1])
        await proxy.open(port := free_port())
        with partitioned([proxy]):
            _, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(b"late")
            writer.close()
            await asyncio.sleep(0.1)
            assert arrived.empty()
        assert await arrived.get() == b"late"
        proxy.close()
