"""Every recorded history must be read the same way for good. See docs/log.md."""

from typing import Annotated, Literal

import msgspec
import pytest

from tests.audit import recorded
from tests.audit.compatibility import breaks
from wulin_arena.ranking.board import Board
from wulin_audit.exploring import RULES
from wulin_audit.verification import verify
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas import catalog
from wulin_schemas.envelope import Event, Kind, StoredEvent, UnknownEvent

RECORD_ANOTHER = "record another history with `pytest tests/audit/record_history.py`"


@pytest.fixture(scope="module", params=recorded.folders(), ids=lambda folder: folder.name)
def history(request):
    return recorded.History(request.param)


def within(then, now):
    """`now`, less the fields that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: within(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [within(this, that) for this, that in zip(then, now, strict=True)]
    return now


def test_the_latest_history_holds_every_event_type_in_its_present_version():
    envelopes = [record.envelope for record in recorded.latest().records]
    held = {(e.kind, event.type, event.version) for e in envelopes for event in e.events}
    kinds = catalog.kinds().values()
    known = {(k.name, name, event.version) for k in kinds for name, event in k.types.items()}
    assert known - held == set(), RECORD_ANOTHER


def test_every_kind_of_entity_can_be_shown():
    assert RULES.keys() == catalog.kinds().keys()


def test_it_still_verifies(history):
    report = verify([history.export], history.key)
    assert (report.verdict, report.forged.listed, report.checked.standings) == ("whole", [], 1)
    assert history.digests() == history.pinned("expected")["digests"]
    assert report.checked.matches == len(history.digests())


def test_it_folds_to_the_same_states_and_standings(history):
    expected, standings = history.pinned("expected"), Board()
    for record in history.records:
        standings.apply(record)
    assert within(expected["states"], history.states()) == expected["states"]
    board = recorded.plain(standings.fighters())
    assert within(expected["leaderboard"], board) == expected["leaderboard"]


def test_no_event_has_changed_its_shape_without_a_new_version(history):
    assert list(breaks(history.pinned("shapes"), recorded.shapes())) == []


def test_an_earlier_release_can_read_each_event_whose_version_it_knows(history):
    """Or its auditor would call an honest record forged. What it has never seen, it ignores."""
    harms = breaks(recorded.shapes(), history.pinned("shapes"))
    assert [harm for harm in harms if not harm.endswith(" is gone")] == []


def test_nothing_plays_differently_without_a_new_engine_version():
    history = recorded.latest()
    expected = history.pinned("expected")
    assert expected["engine"] == ENGINE_VERSION, RECORD_ANOTHER
    assert expected["fingerprint"] == recorded.engine_fingerprint(), "engine.version must change"
    report = verify([history.export], history.key, rerun_workers=2)
    assert (report.verdict, report.checked.matches_rerun) == ("whole", len(expected["digests"]))


def shapes_of(*fields, version=1):
    struct = msgspec.defstruct("Gift", fields, kw_only=True)
    [schema], definitions = msgspec.json.schema_components([struct], ref_template="{name}")
    return {"events": {"Gift": {"version": version, **schema}}, "definitions": definitions}


COINS, METAL = ("coins", list[int]), ("metal", Literal["gold", "tin"] | None, None)


@pytest.mark.parametrize(
    ("fields", "harm"),
    [
        ([COINS, METAL, ("note", str, "")], None),
        (
            [("coins", list[int] | None), ("metal", Literal["gold", "tin", "jade"] | None, None)],
            None,
        ),
        ([COINS, METAL, ("note", str)], "Gift.note is new and has no default"),
        ([COINS], "Gift.metal is gone"),
        ([("coins", list[str]), METAL], "Gift.coins[] has another type"),
        (
            [("coins", list[Annotated[int, msgspec.Meta(le=9)]]), METAL],
            "Gift.coins[] has tighter bounds",
        ),
        ([COINS, ("metal", Literal["gold"] | None, None)], "Gift.metal has lost a value"),
        ([COINS, (*METAL[:2], "tin")], "Gift.metal has another default"),
    ],
)
def test_the_shape_check_tells_harmless_changes_from_harmful_ones(fields, harm):
    assert list(breaks(shapes_of(COINS, METAL), shapes_of(*fields))) == ([harm] if harm else [])
    assert list(breaks(shapes_of(COINS, METAL), shapes_of(*fields, version=2))) == []


class TollPaid(Event, frozen=True, kw_only=True):
    version = 3
    coppers: int
    gate: str

    @classmethod
    def upcast(cls, version, data):
        if version == 1:
            return {"coppers": data["taels"] * 1000}
        return data | {"gate": "north"}


class TollWaived(Event, frozen=True):
    version = 2


TOLL = Kind("toll", TollPaid | TollWaived, writer="gate")


@pytest.mark.parametrize(
    ("version", "data"),
    [(1, b'{"taels":2}'), (2, b'{"coppers":2000}'), (3, b'{"coppers":2000,"gate":"north"}')],
)
def test_an_old_event_is_upcast_one_version_at_a_time(version, data):
    stored = StoredEvent("TollPaid", version, msgspec.Raw(data))
    assert TOLL.read(stored) == TollPaid(coppers=2000, gate="north")


@pytest.mark.parametrize(
    ("name", "version"), [("TollPaid", 4), ("TollWaived", 1), ("TollRaised", 1)]
)
def test_an_event_that_is_newer_or_has_no_upcaster_is_unknown(name, version):
    with pytest.raises(UnknownEvent, match=f"{name} version {version}"):
        TOLL.read(StoredEvent(name, version, msgspec.Raw(b"{}")))
