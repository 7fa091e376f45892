"""Gauntlets and rematches with real fighters."""

import json
import shlex
from dataclasses import replace

import pytest

from tests.harness import wulin
from tests.sandbox.fighters import NOVICE, RESTER, each_call, setup_of
from wulin.fighting.entrants import MOST_OPPONENTS, opponents
from wulin_arena.rulebook import RULEBOOKS
from wulin_sandbox.entrants import Entrant
from wulin_sandbox.gauntlet import Plan, play_gauntlet, play_rounds
from wulin_sandbox.house import HOUSE_FIGHTERS, STRENGTHS
from wulin_sandbox.limits import SERIES_MATCHES
from wulin_sandbox.pool import Pool
from wulin_sandbox.rematch import play_rematch
from wulin_sandbox.series import play_series
from wulin_schemas import match
from wulin_schemas.problems import Refusal
from wulin_schemas.trial import RunRematch
from wulin_text import gauntlet as words

QUITTER = each_call("if (game.frame == 2) for (;;); me.wait();")
PLAN = Plan(
    draft=Entrant("new", "chunyang", NOVICE),
    opponents=[Entrant("rester", "badao", RESTER), Entrant("novice", "chunyang", NOVICE)],
    maps=["huashan", "ferry"],
    sides=("a", "b"),
    matches=9,
    seed=40,
)


def labels(*names):
    return [each.label for each in opponents(names, None)]


def test_opponents_are_tiers_house_names_files_and_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rivals").mkdir()
    for name in ("b.JS", "a.mjs", ".hidden.js", "wulin.d.ts"):
        (tmp_path / "rivals" / name).write_text(f"\ufeff// sect: badao\r\n{RESTER}")
    for strength in STRENGTHS:
        tier = [name for name in HOUSE_FIGHTERS if name.endswith(strength)]
        assert labels(f"{strength}s") == labels(strength.upper()) == tier
    assert sorted(labels("house", "elders")) == sorted(HOUSE_FIGHTERS)
    assert labels("rivals/", "./rivals/b.JS") == ["rivals/a.mjs", "rivals/b.JS"]
    assert labels("Badao-Elder, rivals/b.JS,") == ["badao_elder", "rivals/b.JS"]
    assert {each.sect for each in opponents(["rivals"], None)} == {"badao"}


def test_opponents_that_cannot_be_had_are_refused(tmp_path):
    for names, code, cause in [
        (["champions"], "unknown_fighter", "masters"),
        ([","], "no_fighters", "no opponent"),
        ([str(tmp_path)], "no_fighters", "no .js file"),
        (map(str, range(MOST_OPPONENTS + 1)), "too_many_opponents", "at most"),
    ]:
        with pytest.raises(Refusal, match=cause) as refused:
            labels(*names)
        assert refused.value.code == code


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"matches": 0}, "bad_match_count"),
        ({"matches": SERIES_MATCHES + 1}, "bad_match_count"),
        ({"margin": float("nan")}, "bad_margin"),
        ({"seed": 2**64 - 2}, "bad_seed"),
    ],
)
async def test_a_plan_out_of_range_is_refused(pool, change, code):
    with pytest.raises(Refusal) as refused:
        await play_gauntlet(pool, replace(PLAN, **change))
    assert refused.value.code == code


async def test_whole_rounds_add_up_whatever_the_number_of_workers(pool):
    told = []
    gauntlet = await play_gauntlet(pool, PLAN, progress=told.append)
    async with Pool(pool.size + 1) as other:
        assert await play_gauntlet(other, PLAN) == gauntlet
    assert (sum(told), gauntlet.draft.matches, gauntlet.stopped) == (16, 16, "matches")
    cells = [row.draft for row in gauntlet.table if row.opponent and row.map]
    assert [cell.matches for cell in cells] == [4] * 4
    assert sum(cell.wins for cell in cells) == gauntlet.draft.wins
    assert (cells[0].wins, cells[0].score) == (4, 100)


async def test_the_baseline_plays_the_drafts_seeds(pool):
    plan = replace(PLAN, baseline=replace(PLAN.draft, label="old"), matches=1)
    [pairs] = [each async for each in play_rounds(pool, plan)]
    assert [draft.setup.seed for draft, _ in pairs] == [*range(40, 48)]
    assert all(draft.recording == baseline.recording for draft, baseline in pairs)


async def test_one_game_under_many_seeds_counts_once(pool):
    plan = replace(PLAN, opponents=[Entrant("quitter", "badao", QUITTER)], sides=("a",), matches=8)
    gauntlet = await play_gauntlet(pool, replace(plan, maps=["ferry"]))
    assert (gauntlet.draft.wins, gauntlet.draft.distinct, gauntlet.draft.low) == (8, 1, 20.65)
    assert "Distinct matches: 1." in " ".join(words.details(gauntlet))

    series = await play_series(pool, setup_of(), NOVICE, QUITTER, matches=8)
    assert (series.distinct.games, series.distinct.low) == (1, 0.2065)
    assert "Distinct games: 1 of 8" in words.repeats(series)[0]


@pytest.mark.parametrize("rules", RULEBOOKS)
async def test_a_rematch_is_played_under_the_rules_of_its_match(pool, rules):
    original = (await pool.play(setup_of(), NOVICE, NOVICE, rules=rules)).recording
    a, b = match.Entrant(fighter="me"), match.Entrant(fighter="rival")
    scheduled = match.MatchScheduled(purpose="ladder", setup=setup_of(), a=a, b=b)
    request = RunRematch(fighter="me", code=NOVICE, match="m", replay=True, language="en")
    rematch = await play_rematch(pool, request, "a", scheduled, original, NOVICE)
    assert (rematch.replay.rules, rematch.rematch.digest) == (rules, original.digest)


def test_the_exit_status_is_the_verdict_and_a_regression_can_be_played_again(tmp_path):
    (tmp_path / "my draft.js").write_text(RESTER)

    def fight(*arguments):
        return wulin("fight", *arguments, "--workers", 1, cwd=tmp_path)

    against = "--vs", "chunyang_novice", "--both-sides", "--baseline"
    worse = fight("my draft.js", *against, "chunyang_adept")
    assert (worse.returncode, worse.stderr) == (3, "")
    assert worse.stdout.startswith("Worse than the baseline: -")
    example = next(line for line in worse.stdout.splitlines() if "wulin fight" in line)
    assert json.loads(fight(*shlex.split(example)[2:], "--json").stdout)["winner"] == "b"

    itself = "chunyang_adept", *against, "chunyang_adept"
    assert fight(*itself, "--margin", 90).returncode == 4
    assert fight(*itself, "--matches", 2).returncode == 5
