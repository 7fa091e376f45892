"""A writer is upgraded before its readers, and replicas of both releases then run together."""

from types import SimpleNamespace
from typing import Literal

import msgspec
import pytest
from msgspec.structs import replace

from tests.arena.manual_matches import setup
from tests.audit.live import settled
from tests.foundation import purse
from tests.harness import eventually
from wulin_eventlog.causes import Cause
from wulin_eventlog.entities import Entities
from wulin_eventlog.projections import Projection
from wulin_eventlog.streams import LOG_STREAM
from wulin_runtime.parking import MAX_TRIES
from wulin_schemas.envelope import Event, Kind
from wulin_schemas.match import MATCH, Entrant, MatchScheduled
from wulin_schemas.problems import Unavailable
from wulin_schemas.requests import Request
from wulin_schemas.rules import RuledEvent, Versions


class CoinsMoved(Event, frozen=True):
    version = 2
    coppers: int

    @classmethod
    def upcast(cls, version, data):
        return {"coppers": data["coins"] * 100}


class TaxPaid(RuledEvent, frozen=True, kw_only=True):
    metal: Literal["copper"] = "copper"


class Count(Request[int], frozen=True):
    service = "bank"


class Release:
    """A service with a reaction and a projection, and the events and tax rules that it knows."""

    def __init__(self, events, *versions):
        self.kind = Kind("purse", events, writer="bank")
        self.rules = Versions("tax", *(SimpleNamespace(version=each) for each in versions))
        self.reacted, self.folded = [], []

    def understood(self, event):
        self.rules.require(getattr(event, "rules", "1"))
        return event

    async def wire(self, service):
        async def react(record, event):
            self.reacted.append(self.understood(event))

        def apply(db, records):
            self.folded += [self.understood(e) for r in records for e in self.kind.events(r)]

        self.reaction = service.react("count", self.kind, react)
        self.projector = service.project(
            Projection(name="all", tables="CREATE TABLE t (x)", apply=apply)
        )
        service.answer(Count, self.projector.query(lambda db, request: len(self.folded)))


LaterTax = msgspec.defstruct(
    "TaxPaid", [("metal", str, "copper")], bases=(RuledEvent,), kw_only=True
)


@pytest.mark.parametrize(
    ("later", "cause"),
    [
        (CoinsMoved(7), "CoinsMoved version 2"),
        (LaterTax(rules="2"), "version '2' of the tax rules"),
        (LaterTax(rules="2", metal="jade"), "cannot read a TaxPaid of version '2'"),
    ],
)
async def test_what_a_later_release_wrote_waits_for_it(link, start, tmp_path, later, cause):
    old, new = Release(purse.CoinsMoved | TaxPaid, "1"), Release(CoinsMoved | LaterTax, "1", "2")
    service = await start("bank", old.wire, data_dir=tmp_path / "bank", retry_s=0.002)
    await link.log.append(new.kind, "a", [TaxPaid()], after=0, cause=Cause.fresh())
    assert await link.bus.ask(Count()) == 1
    await link.log.append(new.kind, "b", [later], after=0, cause=Cause.fresh())

    async def tried_often():
        info = await link.jetstream.consumer_info(LOG_STREAM, old.reaction.durable)
        return info.delivered.consumer_seq > 2 * MAX_TRIES

    await eventually(tried_often)
    assert await link.parking.parked() == []
    assert cause in (await eventually(service.alarms.raised))["needs_upgrade"]
    with pytest.raises(Unavailable, match=cause):
        await link.bus.ask(Count())
    assert old.folded == old.reacted == [TaxPaid()]

    await start("bank", new.wire)
    assert await eventually(lambda: new.reacted) == [later]


async def test_a_skipped_type_is_gone_for_that_reaction_but_not_for_a_fold(link, start, tmp_path):
    old, new = Release(TaxPaid, "1"), Release(TaxPaid | purse.PurseEnchanted, "1")
    service = await start("bank", old.wire, data_dir=tmp_path / "bank")
    await link.log.append(new.kind, "a", [purse.PurseEnchanted()], after=0, cause=Cause.fresh())
    assert "PurseEnchanted" in await eventually(lambda: old.projector.stopped_by)
    await settled(link)

    await service.stop()
    await start("bank", new.wire, data_dir=tmp_path / "bank")
    assert (new.folded, new.reacted) == ([purse.PurseEnchanted()], [])


async def test_a_request_about_a_later_releases_entity_may_be_asked_again(link, start):
    async def wire(service):
        service.answer(Count, lambda _: Entities(service.log, purse.PURSE, purse).load("a"))

    await start("bank", wire)
    await link.log.append(purse.PURSE, "a", [CoinsMoved(7)], after=0, cause=Cause.fresh())
    with pytest.raises(Unavailable, match="upgrade"):
        await link.bus.ask(Count())


@pytest.mark.parametrize("news", [{"map": "moon"}, {"sect_b": "emei"}])
async def test_a_match_on_a_later_rulebook_waits_for_it(link, start, news):
    service = await start("arena-sim")
    duellist = Entrant(name="A wanderer", code_hash=await link.private.put(b"function onIdle() {}"))
    scheduled = MatchScheduled(
        purpose="duel", setup=replace(setup(), **news), a=duellist, b=duellist
    )
    await link.log.append(MATCH, "m", [scheduled], after=0, cause=Cause.fresh())
    assert next(iter(news.values())) in (await eventually(service.alarms.raised))["needs_upgrade"]
