"""The benchmarks run and report in one shape. No test here looks at a time."""

import json
import pkgutil
import subprocess
import sys

import msgspec
import pytest

import wulin.bench
from tests.harness import wulin as run_wulin
from wulin.bench._report import Figure, Report, compare, show, take_turns
from wulin.bench.all import BENCHMARKS
from wulin.bench.all import command as run_all
from wulin_runtime.lifecycle import SERVICES


def test_all_leaves_no_benchmark_out():
    modules = {module.name for module in pkgutil.iter_modules(wulin.bench.__path__)}
    assert set(BENCHMARKS) == {name for name in modules if name[0] != "_"} - {"all"}


@pytest.mark.benchmarks
@pytest.mark.timeout(900)
def test_every_row_with_a_target_is_measured_or_named_as_skipped():
    done = run_wulin("bench", "all", "--quick", "--json")
    assert done.returncode == 0, done.stderr
    report = msgspec.json.decode(done.stdout, type=Report)
    said = " ".join([*(f"{row.work} beside {row.beside}" for row in report.rows), *report.skipped])
    for expected in (
        "connectx",
        "no rules",
        "Two workers beside two independent processes",
        "A rated match, the simplest fighters beside wulin fight",
        "matches, with a heavy fighter beside none",
        "A second arena-sim",
        "a bare ordered consumer",
        "NATS's memory for each further match",
        "reading its lines and hashing each",
        "bare nats-py",
        "eventsourcing on SQLite",
        "SDLPAL walkthrough",
        "A restart",
        "The next letter",
        "Memory of replay-store",
    ):
        assert expected in said
    assert all(row.spread == (row.ratio, row.ratio) for row in report.rows)
    figures = {figure.what: figure.value for figure in report.figures}
    assert figures["A match of the simplest fighters: stored in NATS"] > 0
    assert figures["Idle memory, gateway"] > 0


def test_each_benchmark_is_shown_before_the_next_starts(monkeypatch, capsys):
    printed_before = {}

    def run(name, flags):
        printed_before[name] = capsys.readouterr().out
        return None if name == "matches" else Report(figures=[Figure(f"of {name}", 1, "s")])

    monkeypatch.setattr("wulin.bench.all._run", run)
    with pytest.raises(SystemExit, match="True"):
        run_all()
    assert "of arena" in printed_before["matches"]
    assert printed_before["ladder"] == "Skipped: wulin bench matches: it broke\n"


async def test_each_measure_goes_first_in_turn_and_keeps_its_own_results():
    order = []

    def measure(name):
        async def run():
            order.append(name)
            return f"{name}{len(order)}"

        return run

    results = await take_turns(3, measure("a"), measure("b"))
    assert order == list("abbaab")
    assert results == [["a1", "a4", "a5"], ["b2", "b3", "b6"]]


def test_a_ratio_is_the_median_of_the_rounds_own_ratios():
    row = compare("work", "peer", "s", [10, 300, 40], [10, 100, 5])
    assert (row.ours, row.theirs, row.ratio, row.spread) == (40, 10, 3, (1, 8))


@pytest.mark.parametrize(
    ("target", "verdict"),
    [
        ({"at_least": 2}, "≥ 2× holds"),
        ({"at_least": 2.5}, "≥ 2.5× FALLS SHORT"),
        ({"at_most": 2}, "≤ 2× holds"),
        ({"at_most": 1.5}, "≤ 1.5× FALLS SHORT"),
    ],
)
def test_the_table_says_whether_a_target_holds_and_what_was_skipped(capsys, target, verdict):
    rows = [compare("work", "peer", "s", [2], [1], **target)]
    show(Report(rows=rows, figures=[Figure("size", 1234, "bytes")], skipped=["a peer"]), json=False)
    printed = capsys.readouterr().out
    assert verdict in printed and "1,234" in printed and "Skipped: a peer" in printed


def test_help_imports_no_service_and_nothing_that_reaches_nats():
    script = """
import json, sys
from wulin.main import app
try:
    app(["--help"])
except SystemExit:
    pass
print(json.dumps(sorted({name.split(".")[0] for name in sys.modules})))
"""
    imported = json.loads(subprocess.check_output([sys.executable, "-c", script]).splitlines()[-1])
    services = {service.module.split(".")[0] for service in SERVICES}
    assert "wulin" in imported and "wulin_gateway" in services
    assert not {*services, "nats", "faststream", "litestar", "litellm"} & set(imported)
