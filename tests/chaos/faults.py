"""The faults, and the plan that a seed makes of them."""

import asyncio
import os
import random
import signal
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from nats.js.errors import NotFoundError

from tests.chaos.fleet import ACK_WAIT_S, full_disk, until
from tests.chaos.proxy import partitioned, slowed
from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_runtime.permissions import SERVICES
from wulin_schemas.problems import Unavailable

# A client gives a silent connection up after 9 s, and a leader its place after about 10.
_SILENCE_NOTICED_S = 10
_DELAY_PER_S = 0.05
_CALLS_TO_FAIL = 6
_LONGEST_OUTAGE_S = 25
_STARTS_PER_S = 2
_PER_FAULT_IN_NATS = 20


async def kill(fleet, replica, seconds):
    replica.kill()
    await asyncio.sleep(seconds / 3)
    replica.start()


async def pause(fleet, replica, seconds):
    await _paused(replica.process, seconds)


async def restart(fleet, replica, seconds):
    await replica.stop()
    replica.start()


async def cut_off(fleet, replica, seconds):
    with replica.network("refusing"):
        replica.cut()
        await asyncio.sleep(seconds)


async def lose_replies(fleet, replica, seconds):
    """What it sends takes effect, and it never hears so."""
    with replica.network("losing_replies"):
        await asyncio.sleep(seconds)


async def partition(fleet, replica, seconds):
    """The shorter ones end before it notices, and the longer ones after."""
    with partitioned(replica.proxies):
        await asyncio.sleep(_SILENCE_NOTICED_S / 2 + 2 * seconds)


async def slow_link(fleet, replica, seconds):
    with slowed(replica.proxies, _DELAY_PER_S * seconds):
        await asyncio.sleep(10)


async def fill_disk(fleet, replica, seconds):
    with full_disk(replica.process.pid):
        await asyncio.sleep(4 + seconds)


async def damage_sqlite(fleet, replica, seconds):
    replica.kill()
    noise = random.Random(seconds)
    for file in replica.folder.glob("*.sqlite*"):
        with file.open("r+b") as opened:
            opened.seek(noise.randrange(max(file.stat().st_size, 1)))
            opened.write(noise.randbytes(16_384))
    replica.start()


async def delete_consumer(fleet, replica, seconds):
    """Every record that the service ever handled comes to it again."""

    async def delete():
        async with fleet.link("setup") as link:
            for reaction in SERVICES[replica.service].reactions:
                with reaching_nats(), suppress(NotFoundError):
                    await link.jetstream.delete_consumer(
                        LOG_STREAM, f"{replica.service}-{reaction}"
                    )
        return True

    await until(lambda: unless_away(delete()), "a consumer can be deleted")


async def kill_leader(fleet, leader, seconds):
    await _down([leader], seconds)


async def pause_leader(fleet, leader, seconds):
    # Long enough for an election, so that it wakes up deposed.
    await _paused(leader.process, 6 + seconds)


async def kill_follower(fleet, leader, seconds):
    await _down([_follower(fleet, leader)], seconds)


async def pause_follower(fleet, leader, seconds):
    await _paused(_follower(fleet, leader).process, seconds)


async def kill_all_nodes(fleet, leader, seconds):
    await _down(fleet.cluster.nodes, seconds)


async def isolate_leader(fleet, leader, seconds):
    """Its clients still reach it, while the other two elect a leader of their own."""
    await _apart(fleet, leader, _others(fleet, leader), seconds)


async def isolate_follower(fleet, leader, seconds):
    follower = _follower(fleet, leader)
    await _apart(fleet, follower, _others(fleet, follower), seconds)


async def part_two_nodes(fleet, leader, seconds):
    """The third still reaches both."""
    await _apart(fleet, leader, [_follower(fleet, leader)], seconds)


async def slow_routes(fleet, leader, seconds):
    with slowed(fleet.routes.all(), _DELAY_PER_S * seconds):
        await asyncio.sleep(10)


async def fill_leaders_disk(fleet, leader, seconds):
    """Then the operator makes room, and restarts the node."""
    with full_disk(leader.process.pid):
        await asyncio.sleep(4 + seconds)
    await _down([leader], 0)


async def model_errs(fleet, _, seconds):
    await _failing(fleet.model, "erring", seconds)


async def model_hangs(fleet, _, seconds):
    await _failing(fleet.model, "hanging", seconds)


async def relay_defers(fleet, _, seconds):
    await _failing(fleet.relay, "deferring", seconds)


async def relay_hangs_up(fleet, _, seconds):
    await _failing(fleet.relay, "hanging up", seconds)


async def relay_loses_answers(fleet, _, seconds):
    """It keeps the letter, and the sender never hears so."""
    await _failing(fleet.relay, "losing its answer", seconds)


IN_NATS = [kill_leader, pause_leader, kill_follower, pause_follower, kill_all_nodes]
IN_NATS += [isolate_leader, isolate_follower, part_two_nodes, slow_routes, fill_leaders_disk]
IN_REPLICAS = [kill, pause, cut_off, lose_replies, kill, restart, damage_sqlite, delete_consumer]
IN_REPLICAS += [partition, slow_link, fill_disk]
IN_MODEL = [model_errs, model_hangs]
IN_RELAY = [relay_defers, relay_hangs_up, relay_loses_answers]
FAULTS = {strike.__name__: strike for strike in IN_NATS + IN_REPLICAS + IN_MODEL + IN_RELAY}

EXTRA_FAULTS = {
    "network": [
        partition,
        slow_link,
        isolate_leader,
        isolate_follower,
        part_two_nodes,
        slow_routes,
    ],
    "disk": [fill_disk, fill_leaders_disk],
    "model": IN_MODEL,
    "relay": IN_RELAY,
}

_PROJECTING = {"replay-store", "diagnostics", "mail-ingress", "mail-egress", "npc-agent"}
_ONLY_IN = {
    damage_sqlite: {"replay-store", "diagnostics"},
    delete_consumer: {name for name, needs in SERVICES.items() if needs.reactions},
    fill_disk: {"vault", *_PROJECTING},
}


@dataclass(frozen=True)
class Fault:
    strike: object
    replica: str | None
    after_s: float
    seconds: float

    def __str__(self):
        return f"{self.strike.__name__} {self.replica or ''}".strip()


def plan(seed, faults, at_once, replicas, extras=(), only=()):
    """Waves of faults that overlap: one each in model and relay, few in NATS, most in replicas.

    Kinds are dealt like cards, so that even a short run has most of them. A large wave is spread
    over more time, so that work gets through between its faults.
    """
    lot = random.Random(seed)
    left_out = {each for extra, its in EXTRA_FAULTS.items() if extra not in extras for each in its}
    left_out |= {strike for name, strike in FAULTS.items() if only and name not in only}
    in_replicas, *elsewhere = (
        [strike for strike in deck if strike not in left_out]
        for deck in (IN_REPLICAS, IN_NATS, IN_MODEL, IN_RELAY)
    )
    dealers = [_dealt(lot, deck) for deck in elsewhere if deck]
    if kill_leader not in left_out:
        dealers[0] = chain([kill_leader], dealers[0])
    for_replicas = _dealt(lot, in_replicas)
    busy = [name for name in replicas if "playthroughs" in extras or not name.startswith("pal-")]
    most_in_one = at_once // len(busy) + 1

    def fault(strike, replica=None):
        spread_s = at_once / _STARTS_PER_S / (1 if replica else 2)
        return Fault(strike, replica, lot.uniform(0, spread_s), lot.uniform(1, 2 * ACK_WAIT_S))

    def free(strike, wave):
        struck = [each.replica for each in wave]
        taken = {name for name in struck if struck.count(name) == most_in_one}
        return [n for n in busy if n not in taken and n[:-2] in _ONLY_IN.get(strike, {n[:-2]})]

    waves = []
    while size := min(at_once, faults - sum(map(len, waves))):
        wave = [fault(next(dealer)) for dealer in dealers[:size]]
        if elsewhere[0]:
            wave += [fault(next(dealers[0])) for _ in range(1, size // _PER_FAULT_IN_NATS)]
        while len(wave) < size and any(free(strike, wave) for strike in in_replicas):
            if fit := free(strike := next(for_replicas), wave):
                wave.append(fault(strike, lot.choice(fit)))
        waves.append(wave)
    return waves


async def inflict(fleet, wave):
    replicas = {replica.name: replica for replica in fleet.replicas}
    # Faults in one replica, or in NATS, take turns, so that each meets a running process.
    turns = defaultdict(asyncio.Lock)

    async def one(fault):
        await asyncio.sleep(fault.after_s)
        in_nats = fault.strike in IN_NATS
        async with turns["nats" if in_nats else fault.replica or fault]:
            target = await _leader(fleet) if in_nats else replicas.get(fault.replica)
            await fault.strike(fleet, target, fault.seconds)

    await asyncio.gather(*map(one, wave))


async def roll(fleet):
    """What an upgrade does: each replica in turn, while its twin carries on."""
    for number in (0, 1):
        half = [r for r in fleet.replicas if r.name.endswith(f"-{number}") and r.service != "vault"]
        await asyncio.gather(*(restart(fleet, replica, 0) for replica in half))
        await fleet.ready()


async def unless_away(call):
    try:
        return await call
    except Unavailable:
        return None


def _dealt(lot, cards):
    while True:
        yield from lot.sample(cards, len(cards))


async def _leader(fleet):
    return await until(lambda: unless_away(fleet.cluster.leader()), "the log has a leader")


def _others(fleet, node):
    return [other for other in fleet.cluster.nodes if other is not node]


def _follower(fleet, leader):
    return _others(fleet, leader)[0]


async def _apart(fleet, node, others, seconds):
    with partitioned(fleet.routes.between(node, *others)):
        await asyncio.sleep(_SILENCE_NOTICED_S + seconds)


async def _failing(outside, failure, seconds):
    """A fault in NATS can keep every call away, so it also waits until a few have met it."""
    enough = outside.failed[failure] + _CALLS_TO_FAIL
    with outside.failing(failure), suppress(TimeoutError):
        await asyncio.sleep(seconds)
        async with asyncio.timeout(_LONGEST_OUTAGE_S):
            await until(lambda: outside.failed[failure] >= enough, "calls meet the failure")


async def _paused(process, seconds):
    os.kill(process.pid, signal.SIGSTOP)
    await asyncio.sleep(seconds)
    os.kill(process.pid, signal.SIGCONT)


async def _down(nodes, seconds):
    for node in nodes:
        node.kill()
    await asyncio.sleep(seconds)
    for node in nodes:
        await asyncio.to_thread(node.start)
