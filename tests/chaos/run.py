"""One run: load, perhaps an upgrade, waves of faults, a rolling restart, and the checks."""

import asyncio
import statistics
import time
from collections import Counter

from tests.chaos.checks import check
from tests.chaos.clients import WORKLOADS, Clients
from tests.chaos.evidence import gather_evidence
from tests.chaos.faults import EXTRA_FAULTS, inflict, plan, roll
from tests.chaos.fleet import PATIENCE_S, running_fleet, until
from tests.chaos.upgrade import upgrade

EXTRAS = (*EXTRA_FAULTS, *WORKLOADS)
"""The parts that are too dear for `make test`."""


async def run(
    folder, seed, faults, *, at_once=5, rolling=False, removed=(), extras=(), only=(), release=None
):
    """What the clients were told, and the evidence. Raises `Stuck` if the system stays down."""
    began = time.monotonic()

    def say(text):
        print(f"{time.monotonic() - began:5.0f} s  {text}", flush=True)

    async with running_fleet(folder, removed, extras, release) as fleet:
        say(f"{len(fleet.replicas)} processes are ready on three NATS nodes")
        clients, recoveries_s = Clients(fleet, seed, extras), []
        names = [replica.name for replica in fleet.replicas]
        waves = plan(seed, faults, at_once, names, extras, only)
        clients.start()
        try:
            if release:
                await _upgrade_under_load(fleet, clients, say)
            # The first release has no tournaments or timers, and needs another engine.
            clients.start_extras()
            await _recovered(fleet, clients)
            for wave in waves:
                say(", ".join(map(str, wave)))
                await inflict(fleet, wave)
                recoveries_s.append(await _recovered(fleet, clients))
            if rolling:
                before = clients.told.answers.copy()
                await roll(fleet)
                say(f"during a rolling restart: {_tally(clients.told.answers - before)}")
            await asyncio.wait_for(clients.finish(), PATIENCE_S)
        finally:
            clients.abandon()
        say("gathering the evidence")
        seen = await gather_evidence(fleet, clients, say)
    say("done")
    _summarise(fleet, waves, recoveries_s, clients.told, seen)
    return clients.told, seen


def report(told, seen):
    """Print each check, and say whether they all hold."""
    findings = check(told, seen)
    for name, found in findings.items():
        print(f"{f'FAILED ({len(found)})' if found else 'ok':12} {name.replace('_', ' ')}")
        for finding in found[:5]:
            print(f"{'':14} {finding}")
    return not any(findings.values())


async def _upgrade_under_load(fleet, clients, say):
    everyone = clients.opponents
    # The first release has no elders.
    clients.opponents = [name for name in everyone if not name.endswith("_elder")]
    await _recovered(fleet, clients)
    before = clients.told.answers.copy()
    await upgrade(fleet, say)
    say(f"during the upgrade: {_tally(clients.told.answers - before)}")
    clients.opponents = everyone


async def _recovered(fleet, clients):
    """Seconds until every replica is ready, a client has a new result, and a reply is mailed."""
    began = time.monotonic()

    def progress():
        return (*clients.progress(), len(fleet.relay.letters))

    before = progress()
    await fleet.ready()
    await until(
        lambda: all(now > then for now, then in zip(progress(), before, strict=True)),
        "a match is played, and a letter is taken and answered",
    )
    return time.monotonic() - began


def _summarise(fleet, waves, recoveries_s, told, seen):
    kinds = Counter(fault.strike.__name__ for wave in waves for fault in wave)
    print(f"\nFaults     {kinds.total()}: {_tally(kinds)}")
    if recoveries_s:
        median_s, longest_s = statistics.median(recoveries_s), max(recoveries_s)
        print(f"Recovery   median {median_s:.0f} s, longest {longest_s:.0f} s")
    for name, outside in (("Model", fleet.model), ("Relay", fleet.relay)):
        if outside.failed:
            print(f"{name}      calls that met it {_tally(outside.failed)}")
    print(f"Answers    {_tally(told.answers)}")
    acknowledged = {
        "submissions": told.versions,
        "challenges": told.challenges,
        "letters by SMTP": told.letters,
        "letters by the API": told.posted,
    }
    totals = {name: sum(map(len, lists.values())) for name, lists in acknowledged.items()}
    extra = {
        "tournaments": len(told.tournaments),
        "letters that start timers": len(told.sleepers),
        "playthroughs": len(told.playthroughs),
        "commands": sum(map(len, told.playthroughs.values())),
        "notes": told.notes.total(),
    }
    totals |= {name: total for name, total in extra.items() if total}
    print(f"Accepted   {_tally(totals)}")
    print(f"The log    {seen.records} records, {len(seen.events['match'])} matches")
    copies = len(seen.mailed) - len(set(seen.mailed))
    print(f"Mailed     {len(seen.mailed)} replies, {copies} of them copies under one Message-ID\n")


def _tally(counts):
    return ", ".join(f"{name}: {times}" for name, times in sorted(counts.items()))
