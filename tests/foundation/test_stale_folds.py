"""A saved fold is never served by code that would fold otherwise."""

import asyncio
import importlib
import sys
from functools import partial

import pytest

from tests.foundation.purse import NEWER_PURSE, PURSE, CoinsMoved
from wulin_eventlog import fold_identity as identities
from wulin_eventlog.causes import Cause
from wulin_eventlog.entities import SNAPSHOT_EVERY, Entities
from wulin_eventlog.fold_identity import fold_identity
from wulin_eventlog.projections import Projection, Projector

# Each coin counts once. Every file below has a "1" that, changed to "2", makes it count twice.
RELEASE = {
    "bank/__init__.py": "",
    "bank/rules.py": """
import pathlib
import json, bank_rates
from bank_schemas import MOVES
from .parts.fees import FEE

WEIGHT = json.loads(pathlib.Path(__file__).with_name("weight.json").read_text())
folded = []

def initial() -> int:
    return 0

def evolve(state, event):
    from bank_late import LATE
    folded.append(event)
    return state + 1 * event.coins * event.worth * WEIGHT * FEE * LATE * bank_rates.RATE

def apply(db, records):
    events = (event for record in records for event in MOVES.events(record))
    db.executemany("INSERT INTO moves VALUES (?)", [[evolve(0, event)] for event in events])
""",
    "bank/weight.json": "1",
    "bank/parts/fees.py": "FEE = 1",
    "bank_late.py": "LATE = 1",
    "bank_rates.py": "from bank_mint import RATE",
    "bank_mint/__init__.py": "RATE = 1",
    "bank_schemas.py": """
from wulin_schemas.envelope import Event, Kind

class CoinsMoved(Event, frozen=True):
    coins: int
    worth: int = 1

MOVES = Kind("purse", CoinsMoved, writer="bank")
""",
}
COINS = SNAPSHOT_EVERY + 8


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Imports a release, from a folder of its own, as a process would that starts after that."""
    monkeypatch.setattr(identities, "_STARTED_NS", 2**63)

    def forget():
        for name in [name for name in sys.modules if name.startswith("bank")]:
            del sys.modules[name]

    def install(folder, changed=None):
        for name, text in RELEASE.items():
            (file := tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text.replace("1", "2") if name == changed else text)
        forget()
        monkeypatch.syspath_prepend(tmp_path / folder)
        importlib.import_module("bank_late")
        return importlib.import_module("bank.rules")

    yield install
    forget()


async def test_no_change_needs_remembering(link, install, tmp_path):
    async def by_entity(rules):
        return await Entities(link.log, rules.MOVES, rules).load("p")

    async def by_projection(rules):
        tables = "CREATE TABLE moves (coins)"
        projection = Projection(name="moves", tables=tables, apply=rules.apply, kinds=[rules.MOVES])
        projector = Projector(link.log, projection, tmp_path / "data")
        running = asyncio.create_task(projector.run())
        async with projector.current() as db:
            total = db.execute("SELECT sum(coins) FROM moves").fetchone()[0]
        running.cancel()
        await asyncio.wait([running])
        return total

    for after in range(COINS):
        await link.log.append(PURSE, "p", [CoinsMoved(coins=1)], after=after, cause=Cause.fresh())
    changes = [name for name, text in RELEASE.items() if "1" in text]
    assert len(changes) == 6
    for fold in by_entity, by_projection:
        for number, changed in enumerate(changes):
            assert await fold(install("old")) == COINS
            assert await fold(install(f"new-{number}", changed)) == 2 * COINS, changed
        assert await fold(install("old")) == COINS
        same = install("old-elsewhere")
        assert await fold(same) == COINS
        assert len(same.folded) < 8, "the same code uses what was saved"


def test_values_bound_to_a_function_and_its_kinds_are_part_of_it():
    def weighted(weight):
        return lambda db, records: weight

    def apply(db, records, weight=1):
        pass

    class Scales:
        def __init__(self, weight):
            self.weight = weight

        def __call__(self, db, records):
            pass

    def folds():
        return [
            (weighted(1),),
            (weighted({"a": 2}),),
            (partial(apply, weight=2),),
            (partial(apply, weight=3),),
            *((Scales(weight),) for weight in (1, 2)),
            *((Scales(weight).__call__,) for weight in (1, 2)),
            (apply,),
            (apply, PURSE),
            (apply, NEWER_PURSE),
        ]

    first, again = ([fold_identity(*parts) for parts in folds()] for _ in range(2))
    assert first == again
    assert len(set(first)) == len(first)


def test_another_version_of_a_library_is_another_fold(install, tmp_path):
    rules, seen = install("old"), set()
    (record := tmp_path / "old/skill-1.dist-info/RECORD").parent.mkdir()
    for listing in "skill.py,sha256=a", "skill.py,sha256=bb":
        record.write_text(listing)
        identities._installed.cache_clear()
        seen.add(fold_identity(rules))
    identities._installed.cache_clear()
    assert len(seen) == 2


def test_code_that_was_replaced_under_a_running_process_does_not_pass_for_the_new_code(
    install, tmp_path, monkeypatch
):
    of_new_code = fold_identity(install("new", changed="bank/parts/fees.py"))
    running = install("old")
    fees = tmp_path / "old/bank/parts/fees.py"
    fees.write_text("FEE = 2")
    monkeypatch.setattr(identities, "_STARTED_NS", fees.stat().st_ctime_ns - 1)
    assert fold_identity(running) != of_new_code


def test_code_with_no_source_never_uses_a_saved_fold():
    apply = eval("lambda db, records: None", {})
    assert fold_identity(apply) != fold_identity(apply)
