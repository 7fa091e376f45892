from functools import reduce

import pytest

from tests.sandbox.fighters import NOVICE, RESTER, STUCK, each_call, fight, setup_of
from wulin_arena.diagnose import diagnose
from wulin_arena.totals import add_diagnoses
from wulin_names import names
from wulin_names.explain import explain
from wulin_sandbox.limits import SERIES_MATCHES
from wulin_sandbox.pool import Pool
from wulin_sandbox.series import play_series, win_rate
from wulin_schemas.problems import Refusal

CHATTY = NOVICE.replace(
    "game) {",
    "game) { if (Math.random() < 0.005) { console.log('hm'); throw Error(Math.random()) }",
)


async def test_a_series_is_the_sum_of_its_seeds_however_many_workers_play(pool):
    seeds = range(7, 47)
    matches = [await fight(pool, CHATTY, seed=seed) for seed in seeds]
    diagnoses = [
        explain(diagnose(setup_of(seed), each.recording).a, each.conduct[0], each.transcripts[0])
        for seed, each in zip(seeds, matches, strict=True)
    ]
    winners = [each.recording.winner for each in matches]
    steps = []
    series = await play_series(pool, setup_of(7), CHATTY, NOVICE, matches=40, progress=steps.append)

    assert (series.wins.a, series.wins.b, series.draws) == tuple(
        map(winners.count, ("a", "b", None))
    )
    assert series.decisions == sum(side.decisions for each in matches for side in each.conduct)
    assert series.diagnostics.a == reduce(add_diagnoses, diagnoses)
    assert series.diagnostics.a.faults
    assert sum(steps) == series.matches == 40
    async with Pool(3) as three:
        assert await play_series(three, setup_of(7), CHATTY, NOVICE, matches=40) == series


async def test_one_seed_that_ends_its_worker_costs_only_that_match(pool):
    draw = await fight(pool, f"console.log(Math.random());{RESTER}", seed=3)
    lucky = draw.transcripts[0].console[0].text
    code = f"if (Math.random() === {lucky}) {STUCK};\n{NOVICE}"
    series = await play_series(pool, setup_of(0), code, RESTER, matches=10)
    assert (series.wins.a, series.wins.b) == (9, 1)
    assert [(fault.kind, fault.count) for fault in series.diagnostics.a.faults] == [("cpu", 1)]


async def test_an_opponents_text_can_be_kept_out(pool):
    code = each_call("console.log('private'); throw Error('private')")
    series = await play_series(
        pool, setup_of(), code, code, matches=2, with_transcripts=(True, False), language="ja"
    )
    assert "private" in repr(series.diagnostics.a)
    assert "private" not in repr(series.diagnostics.b)
    assert series.diagnostics.a.rules == {"exception": names("ja").text("reason", "exception")}


async def test_no_match_begins_past_the_cpu_budget(pool):
    series = await play_series(pool, setup_of(), NOVICE, NOVICE, matches=500, cpu_budget_s=1e-9)
    assert series.matches == 1


@pytest.mark.parametrize("matches", [0, -1, SERIES_MATCHES + 1])
async def test_a_count_out_of_range_is_refused(pool, matches):
    with pytest.raises(Refusal, match="from 1 to"):
        await play_series(pool, setup_of(), NOVICE, NOVICE, matches=matches)


@pytest.mark.parametrize(
    ("wins", "matches", "low", "high"),
    [(50, 100, 0.4038, 0.5962), (0, 10, 0, 0.2775), (10, 10, 0.7225, 1), (81, 263, 0.2553, 0.3662)],
)
def test_the_interval_is_wilsons(wins, matches, low, high):
    rate = win_rate(wins, matches)
    assert (rate.low, rate.high) == (low, high)
