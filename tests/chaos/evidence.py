"""What the system holds once it has come to rest."""

import asyncio
import json
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field

from tests.audit.live import is_busy
from tests.chaos import timers, tournaments
from tests.chaos.faults import unless_away
from tests.chaos.fleet import until
from tests.harness import WULIN
from wulin_eventlog.reading import read
from wulin_eventlog.streams import LOG_STREAM, reaching_nats
from wulin_runtime.permissions import SERVICES
from wulin_runtime.vault import Vault
from wulin_schemas.audit import GetSealStatus
from wulin_schemas.diagnosis import DIAGNOSIS
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.inbox import INBOX, LetterReceived, Thread
from wulin_schemas.match import MATCH
from wulin_schemas.player import PLAYER, GetPlayer
from wulin_schemas.playthrough import PLAYTHROUGH
from wulin_schemas.tournament import TOURNAMENT

_KINDS = {
    kind.name: kind for kind in (FIGHTER, MATCH, DIAGNOSIS, INBOX, PLAYER, TOURNAMENT, PLAYTHROUGH)
}
_NO_PROGRESS_S = 90


@dataclass
class Evidence:
    records: int = 0
    events: dict = field(default_factory=lambda: {kind: defaultdict(list) for kind in _KINDS})
    """Kind, entity: its events in log order."""
    players: dict = field(default_factory=dict)
    """Address, or `fighter:ID`: the player's id."""
    inboxes: dict = field(default_factory=dict)
    """Address: the Message-IDs of its letters in the log."""
    friendship: dict = field(default_factory=dict)
    mailed: list = field(default_factory=list)
    """(To, In-Reply-To, Message-ID) as the relay got them."""
    standings: dict = field(default_factory=dict)
    audit: dict = field(default_factory=dict)
    parked: list = field(default_factory=list)
    violations: list = field(default_factory=list)


async def gather_evidence(fleet, clients, say):
    seen = Evidence()
    await _stop_the_ladder(fleet)
    async with fleet.link() as link:
        await _wait_for_deadlines(fleet, link, clients.told)
        await until(lambda: unless_away(_is_at_rest(link)), "every reaction has caught up")
        say("the system is at rest")
        await _read_log(link, seen)
        await _open_letters(link, clients.told, seen)
        seen.parked = await link.parking.parked()
        seen.mailed = _mailed(fleet)
        seen.standings = await _standings_of_each(fleet, clients)
        status = await until(lambda: unless_away(link.bus.ask(GetSealStatus())), "seals answer")
    say("auditing")
    seen.audit = await asyncio.to_thread(_audit, fleet, status.key, seen.standings["rebuilt"])
    seen.violations = fleet.cluster.violations()
    return seen


async def _stop_the_ladder(fleet):
    """Standings can be compared only while they stand still."""
    fleet.settings["ladder"] = "false"
    await asyncio.gather(*(replica.stop() for replica in fleet.of("arena-sim")))
    for replica in fleet.of("arena-sim"):
        replica.start()
    (await fleet.add("replay-store")).start()
    await fleet.ready()


async def _wait_for_deadlines(fleet, link, told):
    """No consumer shows that a timer or a tournament is due. What never comes is for the checks."""
    waiting, since = None, time.monotonic()
    while (told.tournaments or told.sleepers) and time.monotonic() - since < _NO_PROGRESS_S:
        seen = Evidence(mailed=_mailed(fleet))
        await unless_away(_read_log(link, seen, subject=TOURNAMENT.subject()))
        if not (left := [*tournaments.unfinished(told, seen), *timers.unfinished(told, seen)]):
            return
        if (left, seen.records) != waiting:
            waiting, since = (left, seen.records), time.monotonic()
        await asyncio.sleep(2)


def _mailed(fleet):
    return [(m["To"], m["In-Reply-To"], m["Message-ID"]) for m in fleet.relay.letters]


async def _is_at_rest(link):
    before = await link.log.end()
    durables = [f"{name}-{each}" for name, needs in SERVICES.items() for each in needs.reactions]
    with reaching_nats():
        consumers = {c.name: c for c in await link.jetstream.consumers_info(LOG_STREAM)}
    for durable in set(durables) - {"arena-sim-place"}:
        info = consumers.get(durable)
        if info is None or await is_busy(link, info):
            return False
    return before == await link.log.end()


async def _read_log(link, seen, **only):
    async for batch in read(link.log, **only):
        seen.records += len(batch)
        for record in batch:
            if kind := _KINDS.get(record.envelope.kind):
                seen.events[kind.name][record.envelope.entity] += kind.events(record)


async def _open_letters(link, told, seen):
    vault = Vault(link.bus)
    for address in [
        *told.letters,
        *told.sleepers,
        *(f"fighter:{fighter}" for fighter in told.posted),
    ]:
        if identity := await vault.find(address):
            seen.players[address] = identity.player
    for address in told.letters.keys() & seen.players.keys():
        player = seen.players[address]
        letters = [e for e in seen.events["inbox"][player] if isinstance(e, LetterReceived)]
        threads = [await vault.decrypt(letter.thread, Thread) for letter in letters]
        seen.inboxes[address] = [thread.message_id for thread in threads]
        if letters:
            view = await link.bus.ask(GetPlayer(player=player))
            seen.friendship[address] = view.progress.friendship_with("jack")
    for address in seen.players.keys() & told.sleepers:
        view = await link.bus.ask(GetPlayer(player=seen.players[address]))
        seen.friendship[address] = view.progress.friendship_with("watchman")


async def _standings_of_each(fleet, clients):
    """Any replica may answer a request, so the others are cut off while one is asked."""
    *old, rebuilt = stores = fleet.of("replay-store")
    standings = {}
    for number, store in enumerate(stores):
        await store.ready()
        with ExitStack() as isolation:
            for other in set(stores) - {store}:
                isolation.enter_context(other.network("refusing"))
                other.cut()
                await until(lambda other=other: _is_unready(other), f"{other.name} is cut off")
            gateway = fleet.of("gateway")[number % 2]
            board = await clients.call("GET", "/leaderboard", gateway=gateway)
            profiles = [
                await clients.call("GET", f"/fighters/{f['id']}") for f in board["fighters"]
            ]
        standings[store.name if store in old else "rebuilt"] = board | {"profiles": profiles}
    await rebuilt.ready()
    return standings


async def _is_unready(replica):
    return not await replica.is_ready()


def _audit(fleet, key, standings):
    export, board = fleet.folder / "export.jsonl", fleet.folder / "leaderboard.json"
    board.write_text(json.dumps({k: v for k, v in standings.items() if k != "profiles"}))
    done = _run_audit(fleet, "export", export, "--with-code")
    # The rest needs only the file, and is quicker with the machine to itself.
    fleet.kill()
    if done.stdout:
        options = "--key", key, "--leaderboard", board, "--rerun", "--json"
        done = _run_audit(fleet, "verify", export, *options)
    if not done.stdout:
        return {"verdict": f"not run: {done.stderr.decode().strip()}"}
    return json.loads(done.stdout)


def _run_audit(fleet, *arguments):
    command, variables = [*WULIN, "audit", *arguments], fleet.cluster.environment("operator")
    return subprocess.run(command, env=variables, capture_output=True)
