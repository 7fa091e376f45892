"""A writer is upgraded before its readers, and they are then upgraded after all."""

from tests.foundation import purse
from tests.harness import eventually
from wulin_eventlog.causes import Cause
from wulin_eventlog.projections import Projection
from wulin_schemas.envelope import Event, Kind
from wulin_schemas.requests import RetryParked


class CoinsMoved(Event, frozen=True):
    version = 2
    coppers: int

    @classmethod
    def upcast(cls, version, data):
        return {"coppers": data["coins"] * 100}


LATER = Kind("purse", CoinsMoved | purse.PurseEnchanted, writer="bank")


class Reader:
    """A service with a reaction and a projection, of a release that knows `kind`."""

    def __init__(self, kind):
        self.kind, self.reacted, self.folded = kind, [], []

    async def wire(self, service):
        async def react(record, event):
            self.reacted.append(event)

        def apply(db, records):
            self.folded += [event for record in records for event in self.kind.events(record)]

        service.react("count", self.kind, react)
        self.projector = service.project(
            Projection(name="all", tables="CREATE TABLE t (x)", apply=apply)
        )


async def test_folds_and_parked_records_recover_but_a_skipped_event_does_not(link, start, tmp_path):
    old, new = Reader(purse.PURSE), Reader(LATER)
    service = await start("bank", old.wire, data_dir=tmp_path / "bank", retry_s=0.01)
    await link.log.append(LATER, "a", [purse.CoinsMoved(1)], after=0, cause=Cause.fresh())
    await eventually(lambda: old.folded and old.reacted)
    for entity, event in ("b", purse.PurseEnchanted()), ("c", CoinsMoved(7)):
        await link.log.append(LATER, entity, [event], after=0, cause=Cause.fresh())
    [parked] = await eventually(link.parking.parked)
    assert (parked.sequence, "CoinsMoved version 2" in parked.error) == (3, True)
    assert "PurseEnchanted" in await eventually(lambda: old.projector.stopped_by)
    assert old.folded == old.reacted == [purse.CoinsMoved(1)]

    await service.stop()
    await start("bank", new.wire, data_dir=tmp_path / "bank")
    await link.bus.ask(RetryParked(reaction="count", sequence=3), "bank")
    assert new.folded == [purse.PurseEnchanted(), CoinsMoved(7)]
    assert new.reacted == [CoinsMoved(7)]
