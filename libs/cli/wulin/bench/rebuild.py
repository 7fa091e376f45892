"""`wulin bench rebuild`: folding every projection again, beside only reading the log."""

import asyncio
from functools import partial
from time import perf_counter, process_time

import msgspec
from nats.aio.msg import Msg

from wulin.bench._long_log import write_matches
from wulin.bench._report import Count, Report, Rounds, compare, show, take_turns
from wulin.bench._system import System, running, scratch_folder
from wulin.options import Flag, JsonOption
from wulin_eventlog.streams import LOG_STREAM
from wulin_runtime.rebuilding import rebuild_all
from wulin_schemas.catalog import kinds
from wulin_schemas.envelope import LOG_SUBJECTS, Envelope
from wulin_schemas.problems import Refusal

_SERVICES = ["replay-store", "diagnostics"]


async def command(
    *,
    rounds: Rounds = 5,
    matches: Count = 20_000,
    diagnosed: Flag = False,
    json: JsonOption = False,
) -> None:
    """Time `wulin rebuild` beside nats-py's ordered consumer, which decodes each event once.

    Parameters
    ----------
    matches
        In the log. Each is two records.
    diagnosed
        Store each match's diagnosis as a third, as release 0.1.0 did.
    """
    with scratch_folder() as folder:
        await write_matches(folder, matches, _SERVICES, diagnosed=diagnosed)
        async with running(folder, _SERVICES) as system:
            records = await system.link.log.end()
            ours, theirs = await take_turns(
                rounds, partial(_rebuild, system), partial(_consume, system, records)
            )
    rows = [
        compare(
            "Rebuilding every projection",
            "a bare ordered consumer",
            unit,
            [records / spent[clock] for spent in ours],
            [records / spent[clock] for spent in theirs],
            at_least=0.35,
        )
        for clock, unit in enumerate(["records per second", "records per CPU second"])
    ]
    show(Report(rows=rows), json)


async def _rebuild(system: System) -> tuple[float, float]:
    """Seconds until the last projection is done, and the CPU seconds of the services and NATS."""
    began_s, cpu_before_s = perf_counter(), sum(system.cpu_s().values())
    async for progress in rebuild_all(system.link.nats):
        if progress.error:
            raise Refusal("projection_stopped", progress.error)
        if progress.done:
            spent = perf_counter() - began_s, sum(system.cpu_s().values()) - cpu_before_s
    return spent


async def _consume(system: System, records: int) -> tuple[float, float]:
    """Seconds, and the CPU seconds of this process and NATS."""
    decode_envelope = msgspec.json.Decoder(Envelope).decode
    decoders = {
        name: msgspec.json.Decoder(event).decode
        for kind in kinds().values()
        for name, event in kind.types.items()
    }
    left, done = records, asyncio.Event()

    async def decode(message: Msg) -> None:
        nonlocal left
        for stored in decode_envelope(message.data).events:
            decoders[stored.type](stored.data)
        if not (left := left - 1):
            done.set()

    began_s, cpu_before_s = perf_counter(), system.cpu_s()["nats"] + process_time()
    subscription = await system.link.jetstream.subscribe(
        f"{LOG_SUBJECTS}.>", stream=LOG_STREAM, cb=decode, ordered_consumer=True
    )
    await done.wait()
    spent = perf_counter() - began_s, system.cpu_s()["nats"] + process_time() - cpu_before_s
    await subscription.unsubscribe()
    return spent
