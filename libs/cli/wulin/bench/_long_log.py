"""A data folder whose log holds a long ladder, made in seconds and not in hours.

A few matches are really played. Their records are then stored over and over, under new ids and
between other fighters, so the log has the size and shape of a real one. It would fail an audit.
"""

import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from wulin.bench._offline_ladder import Fact, OfflineLadder
from wulin.bench._system import running, without_fsync
from wulin_arena.diagnose import diagnose
from wulin_arena.maps import DEFAULT_MAP
from wulin_eventlog.streams import LOG_STREAM
from wulin_runtime.link import Link
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.pool import Pool
from wulin_sandbox.version import ENGINE_VERSION, PLATFORM, SANDBOX_VERSION
from wulin_schemas.combat import Setup
from wulin_schemas.diagnosis import DIAGNOSIS, MatchDiagnosed
from wulin_schemas.envelope import Envelope, Event, Kind, store
from wulin_schemas.ids import derive_id
from wulin_schemas.match import MatchPlayed, MatchScheduled

FIGHTERS = [derive_id("fighter", number) for number in range(200)]
_HOUSE = [f"bench_{name}" for name in HOUSE_FIGHTERS]
_MODEL = HOUSE_FIGHTERS["chunyang_adept"]
_REAL_MATCHES = 32

Outcome = tuple[Setup, MatchPlayed, MatchDiagnosed]


async def write_matches(
    folder: Path, matches: int, services: Sequence[str], *, diagnosed: bool = False
) -> None:
    """The services' reactions are moved past them, as if they had handled each when it came.

    `diagnosed` stores each match's diagnosis too, as release 0.1.0 did.
    """
    if services:
        async with running(folder, services):
            pass  # they have made their consumers
    async with Pool(1) as pool:
        outcomes = [await _play(pool, seed) for seed in range(_REAL_MATCHES)]
    async with without_fsync(folder) as link:
        code_hash = await link.private.put(_MODEL.code.encode())
        facts = (f for f in _facts(code_hash, outcomes, matches) if diagnosed or f[0] != DIAGNOSIS)
        while batch := [_message(*fact) for fact in islice(facts, 1000)]:
            for message in batch[:-1]:
                await link.nats.publish(*message)
            last_subject, last_raw = batch[-1]
            await link.jetstream.publish(last_subject, last_raw, timeout=60)
        await _move_reactions_to(last_subject, link)


async def _play(pool: Pool, seed: int) -> Outcome:
    setup = Setup(seed=seed, map=DEFAULT_MAP, sect_a=_MODEL.sect, sect_b=_MODEL.sect)
    played = await pool.play(setup, _MODEL.code, _MODEL.code)
    fact = MatchPlayed(
        purpose="ladder",
        recording=played.recording,
        conduct=played.conduct,
        transcript_hashes=(None, None),
        engine=ENGINE_VERSION,
        sandbox=SANDBOX_VERSION,
        platform=PLATFORM,
    )
    return setup, fact, MatchDiagnosed(reports=diagnose(setup, played.recording))


def _facts(code_hash: str, outcomes: list[Outcome], matches: int) -> Iterator[Fact]:
    draw, ladder = random.Random(1), OfflineLadder()
    for name in [*_HOUSE, *FIGHTERS]:
        yield from ladder.enter(name, _MODEL.sect, code_hash, house=name in _HOUSE)
    chosen: dict[str, Outcome] = {}

    def play(match_id: str, _: MatchScheduled) -> MatchPlayed:
        return chosen[match_id][1]

    for kind, entity, event in ladder.for_ever(play):
        if isinstance(event, MatchScheduled):
            chosen[entity] = draw.choice(outcomes)
            event = replace(event, setup=chosen[entity][0])
        yield kind, entity, event
        if isinstance(event, MatchPlayed):
            yield DIAGNOSIS, entity, chosen.pop(entity)[2]
            if ladder.matches == matches:
                return


def _message(kind: Kind[Event], entity: str, event: Event) -> tuple[str, bytes]:
    envelope = Envelope(
        id=derive_id(entity, type(event).__name__),
        kind=kind.name,
        entity=entity,
        time=datetime.now(UTC),
        correlation=entity,
        causation=entity,
        events=[store(event)],
    )
    return kind.subject(entity), msgspec.json.encode(envelope)


async def _move_reactions_to(last_subject: str, link: Link) -> None:
    """A consumer's start cannot be changed, but its filter can, and it never goes back."""
    for consumer in await link.jetstream.consumers_info(LOG_STREAM):
        if consumer.config.durable_name:
            await link.jetstream.add_consumer(
                LOG_STREAM, consumer.config.evolve(filter_subject=last_subject)
            )
            subscription = await link.jetstream.pull_subscribe_bind(consumer.name, LOG_STREAM)
            [last] = await subscription.fetch(1, timeout=60)
            await last.ack_sync(timeout=60)
            await link.jetstream.add_consumer(LOG_STREAM, consumer.config)
