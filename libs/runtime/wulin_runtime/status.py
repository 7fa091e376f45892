"""How a running system is doing, as far as NATS can tell."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import msgspec

from wulin_eventlog.streams import ALL_STREAMS, LOG_STREAM, reaching_nats
from wulin_runtime.damage import HOW_TO_RECOVER, Damaged, removed_streams
from wulin_runtime.installed import SERVICES
from wulin_runtime.link import Link
from wulin_runtime.replicas import Replica, list_replicas
from wulin_runtime.storage import Stored, measure
from wulin_schemas.audit import GetScrubStatus, GetSealStatus, ScrubStatus
from wulin_schemas.problems import Refusal

_NEARLY_FULL = 0.8
_CANNOT_SEAL = ("not_sealed", "history_shortened")


class Backlog(msgspec.Struct, frozen=True):
    name: str
    lag: int
    parked: int


class LastSeal(msgspec.Struct, frozen=True):
    size: int
    time: datetime
    unsealed: int


class Status(msgspec.Struct, frozen=True, kw_only=True):
    problems: list[str]
    services: dict[str, list[Replica]]
    reactions: list[Backlog]
    streams: list[Stored]
    seal: LastSeal | None
    scrub: ScrubStatus | None = None


async def take_status(link: Link) -> Status:
    with reaching_nats():
        if removed := await removed_streams(link.jetstream):
            raise Damaged("The system is damaged.", removed)
    # A pass that has finished has raised its alarms, so ask the replicas after this.
    (seal, alarms), scrub = await asyncio.gather(_last_seal(link), _last_scrub(link))
    replicas, reactions, streams = await asyncio.gather(
        list_replicas(link.nats, SERVICES.names),
        _backlogs(link),
        asyncio.gather(*(measure(link.jetstream, stream) for stream in ALL_STREAMS)),
    )
    services = {
        name: [replica for replica in replicas if replica.service == name]
        for name in sorted(SERVICES.names)
    }
    problems = [*_problems(services, reactions, streams), *alarms]
    return Status(
        problems=problems,
        services=services,
        reactions=reactions,
        streams=streams,
        seal=seal,
        scrub=scrub,
    )


async def _backlogs(link: Link) -> list[Backlog]:
    with reaching_nats():
        consumers = await link.jetstream.consumers_info(LOG_STREAM)
    parked = Counter(f"{each.service}-{each.reaction}" for each in await link.parking.parked())
    return [
        Backlog(info.name, (info.num_pending or 0) + (info.num_ack_pending or 0), parked[info.name])
        for info in sorted(consumers, key=lambda info: info.name)
        if info.config.durable_name
    ]


async def _last_seal(link: Link) -> tuple[LastSeal | None, list[str]]:
    try:
        seal = await link.bus.ask(GetSealStatus())
    except Refusal as refusal:
        advice = f" {HOW_TO_RECOVER}" if refusal.code in _CANNOT_SEAL else ""
        return None, [f"The last seal is unknown: {refusal}{advice}"]
    alarms = (
        [f"Nothing is being sealed: {seal.alarm.detail} {HOW_TO_RECOVER}"] if seal.alarm else []
    )
    return LastSeal(seal.size, seal.time, seal.unsealed), alarms


async def _last_scrub(link: Link) -> ScrubStatus | None:
    try:
        return await link.bus.ask(GetScrubStatus())
    except Refusal:
        return None


def _problems(
    services: Mapping[str, Sequence[Replica]],
    reactions: Sequence[Backlog],
    streams: Sequence[Stored],
) -> Iterator[str]:
    for name, replicas in services.items():
        if not replicas:
            yield f"No replica of {name} answers."
        yield from (f"{name} on {r.host} is not ready: {r.unready}" for r in replicas if r.unready)
        # Replicas often raise the same alarm, and it is said once.
        yield from dict.fromkeys(f"{name}: {text}" for r in replicas for text in r.alarms.values())
    for reaction in reactions:
        if reaction.parked:
            yield f"{reaction.name} has parked {reaction.parked}; see `wulin log parked`."
    for stored in streams:
        if 0 < stored.max_bytes * _NEARLY_FULL < stored.size_bytes:
            yield f"{stored.stream} is {stored.size_bytes / stored.max_bytes:.0%} full."
    if missing := max(stored.missing_copies for stored in streams):
        yield f"NATS nodes that are away: {missing}."
