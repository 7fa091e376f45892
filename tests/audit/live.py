"""Writing to a running system, and reading it as an auditor does."""

from tests.foundation import purse
from tests.harness import eventually
from wulin_arena import ladder, match
from wulin_arena.ranking import rounds
from wulin_audit.exporting import Export, close_export
from wulin_audit.notes import PublicKey
from wulin_audit.seal_stream import SealStream, decode_seal
from wulin_audit.seals import Opened
from wulin_eventlog.entities import Entities
from wulin_eventlog.reading import read
from wulin_eventlog.streams import LOG_STREAM, SEALS_STREAM
from wulin_schemas import catalog
from wulin_schemas.audit import GetSealStatus
from wulin_schemas.ladder import LADDER, THE_LADDER, THE_RANKING, FindCandidates, ProposeRound
from wulin_schemas.match import MATCH
from wulin_schemas.problems import Unavailable


async def export(link, **options):
    closing = await eventually(lambda: unless_unavailable(close_export(link)))
    return b"".join([chunk async for chunk in Export(link, closing, **options).chunks()])


async def status(link):
    return await eventually(lambda: unless_unavailable(link.bus.ask(GetSealStatus())))


async def public_key(link):
    return PublicKey.parse((await status(link)).key)


async def unless_unavailable(asking):
    try:
        return await asking
    except Unavailable:
        return None


async def records(link, stream=LOG_STREAM):
    return [record async for batch in read(link.log, stream=stream) for record in batch]


async def seals(link):
    return [Opened.of(decode_seal(message.raw)) for message in await records(link, SEALS_STREAM)]


async def sealed(link, size):
    """Waits for the sealer to get there by itself."""

    async def covered():
        _, raw = await SealStream(link.log).last()
        last = raw and Opened.of(decode_seal(raw))
        return last if last and last.checkpoint.size == size else None

    return await eventually(covered)


async def events_of(link, event_type):
    logged = (catalog.kinds()[r.envelope.kind].events(r) for r in await records(link))
    return [event for events in logged for event in events if isinstance(event, event_type)]


async def is_busy(link, consumer):
    # NATS acknowledges a record a moment before it counts that record as pending.
    last = await link.log.last(consumer.config.filter_subject)
    is_behind = last and consumer.delivered.stream_seq < last.sequence
    return is_behind or consumer.num_pending or consumer.num_ack_pending


async def settled(link):
    """Until every reaction has finished with the whole log."""

    async def quiet():
        end = await link.log.end()
        consumers = await link.jetstream.consumers_info(LOG_STREAM)
        busy = [await is_busy(link, c) for c in consumers if c.config.durable_name]
        return not any(busy) and end == await link.log.end()

    await eventually(quiet)


async def write(link, count=1, coins=1):
    purses = Entities(link.log, purse.PURSE, purse)
    for _ in range(count):
        await purses.execute("mine", coins)


async def alarm(link):
    async def raised():
        return (await status(link)).alarm

    return (await eventually(raised)).code


async def rated_round(link):
    opening = ladder.OpenRound(
        round=1, salt="salt", candidates=await link.bus.ask(FindCandidates(most=32))
    )
    opened = await Entities(link.log, LADDER, ladder).execute(THE_LADDER, opening)
    for match_id, scheduled in ladder.matches_of(opened.state.latest).items():
        await Entities(link.log, MATCH, match).execute(match_id, scheduled)


async def planned_rounds(link):
    """As arena-sim would, until the ladder rests."""
    while planned := (await link.bus.ask(ProposeRound(at_s=0))).round:
        await Entities(link.log, LADDER, ladder).execute(THE_RANKING, planned)
        for match_id, scheduled in rounds.matches_of(planned).items():
            await Entities(link.log, MATCH, match).execute(match_id, scheduled)
        await settled(link)
