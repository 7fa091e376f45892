"""The faults, and the plan that a seed makes of them."""

import asyncio
import random
import signal
from contextlib import suppress
from dataclasses import dataclass

from nats.js.errors import NotFoundError

from tests.chaos.fleet import ACK_WAIT_S, until
from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_runtime.permissions import SERVICES
from wulin_schemas.problems import Unavailable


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


IN_NATS = [kill_leader, pause_leader, kill_follower, pause_follower, kill_all_nodes]
IN_REPLICAS = [kill, pause, cut_off, lose_replies, kill, restart, damage_sqlite, delete_consumer]

_ONLY_IN = {
    damage_sqlite: {"replay-store", "diagnostics"},
    delete_consumer: {name for name, needs in SERVICES.items() if needs.reactions},
}


@dataclass(frozen=True)
class Fault:
    strike: object
    replica: str | None
    after_s: float
    seconds: float

    def __str__(self):
        return f"{self.strike.__name__} {self.replica or ''}".strip()


def plan(seed, faults, at_once, replicas):
    """Waves of faults that overlap: one in NATS, and the rest in as many replicas.

    Kinds are dealt like cards, so that even a short run has most of them.
    """
    lot = random.Random(seed)
    in_nats, in_replicas = _dealt(lot, IN_NATS), _dealt(lot, IN_REPLICAS)
    # No playthrough runs without the user's engine, so its proxy has nothing to lose here.
    busy = [name for name in replicas if not name.startswith("pal-")]

    def fault(strike, replica=None):
        return Fault(strike, replica, lot.uniform(0, 2), lot.uniform(1, 2 * ACK_WAIT_S))

    waves = []
    for first in range(0, faults, at_once):
        wave = [fault(next(in_nats) if first else kill_leader)]
        while len(wave) < min(at_once, faults - first):
            strike, taken = next(in_replicas), {each.replica for each in wave}
            fit = [n for n in busy if n not in taken and n[:-2] in _ONLY_IN.get(strike, {n[:-2]})]
            if fit:
                wave.append(fault(strike, lot.choice(fit)))
        waves.append(wave)
    return waves


async def inflict(fleet, wave):
    leader = await until(lambda: unless_away(fleet.cluster.leader()), "the log has a leader")
    replicas = {replica.name: replica for replica in fleet.replicas}

    async def one(fault):
        await asyncio.sleep(fault.after_s)
        await fault.strike(fleet, replicas.get(fault.replica, leader), fault.seconds)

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


def _follower(fleet, leader):
    return next(node for node in fleet.cluster.nodes if node is not leader)


async def _paused(process, seconds):
    process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(seconds)
    process.send_signal(signal.SIGCONT)


async def _down(nodes, seconds):
    for node in nodes:
        node.kill()
    await asyncio.sleep(seconds)
    for node in nodes:
        await asyncio.to_thread(node.start)
