"""The house fighters, on a few seeds. `wulin_sandbox.house.balance` plays the full thousand."""

from itertools import combinations_with_replacement, cycle, product
from pathlib import Path

import pytest

from tests.arena.manual_matches import setup
from wulin_arena.diagnose import diagnose
from wulin_arena.maps import DEFAULT_MAP, MAPS
from wulin_arena.sects import SECTS
from wulin_sandbox.house import HOUSE_FIGHTERS, balance

EXAMPLES = Path(__file__).parents[2] / "examples" / "fighters"

# It keeps as far from the enemy as it can while it stays out of the mist, and off the walls.
RUNNER = """
const STEPS = {north: [0, -1], northeast: [1, -1], east: [1, 0], southeast: [1, 1],
               south: [0, 1], southwest: [-1, 1], west: [-1, 0], northwest: [-1, -1]};
let struck = false;
function onIdle(me, enemy, game) {
  const here = me.character.position, there = enemy.character.position, map = game.map;
  const [id, strike] = Object.entries(me.skills)[0];
  struck ||= !STRIKES_ONCE || enemy.character.hp < enemy.character.maxHp;
  if (!struck && chebyshev(here, there) <= strike.range) return me.cast(id);
  if (!struck) return me.move("toward_enemy");
  const worth = ([dx, dy]) => {
    const cell = {x: here.x + dx, y: here.y + dy}, out = chebyshev(cell, map.centre);
    if (["wall", "water"].includes(map.terrain[cell.y][cell.x])) return -99;
    const strayed = Math.max(0, out - Math.min(4, map.clearRadius));
    return Math.hypot(cell.x - there.x, cell.y - there.y) - 3 * strayed;
  };
  me.move(Object.keys(STEPS).sort((p, q) => worth(STEPS[q]) - worth(STEPS[p]))[0]);
}
"""


def test_the_examples_are_the_house_fighters():
    examples = {path.stem: path.read_text(encoding="utf-8") for path in EXAMPLES.glob("*.js")}
    assert examples == {name: fighter.code for name, fighter in HOUSE_FIGHTERS.items()}
    assert len(examples) == 16
    assert all(each.code.startswith(f"// sect: {each.sect}\n") for each in HOUSE_FIGHTERS.values())


@pytest.mark.parametrize("strength", ["adept", "master", "elder"])
def test_footwork_is_the_same_in_every_sect(strength):
    codes = [HOUSE_FIGHTERS[f"{sect}_{strength}"].code for sect in SECTS]
    assert len({code.split("// ---- Footwork")[1] for code in codes}) == 1


@pytest.mark.parametrize("map_key", MAPS)
async def test_adepts_and_masters_never_fault_and_are_never_refused_a_cast(pool, map_key):
    for seed, (a, b) in enumerate(product(SECTS, repeat=2)):
        played = setup(seed, map_key, a, b)
        codes = HOUSE_FIGHTERS[f"{a}_master"].code, HOUSE_FIGHTERS[f"{b}_adept"].code
        match = await pool.play(played, *codes)
        reports = diagnose(played, match.recording)
        assert [conduct.faults for conduct in match.conduct] == [(), ()]
        assert (reports.a.casts_refused.count, reports.b.casts_refused.count) == (0, 0)
        assert match.recording.reason == "knockout"


async def test_each_strength_beats_the_one_below(pool):
    rows = await balance.strength_rows(pool, 25, DEFAULT_MAP)
    assert [row for row in rows if not row.on_target] == []


async def test_the_elders_beat_the_masters(pool):
    wins, _ = await balance.elder_rows(pool, 16)
    assert sum(wins.percent.values()) / len(SECTS) >= 70, wins


async def test_elders_never_fault_and_are_never_refused_a_cast(pool):
    meetings = zip(combinations_with_replacement(SECTS, 2), cycle(MAPS))
    for seed, ((a, b), map_key) in enumerate(meetings):
        played = setup(seed, map_key, a, b)
        codes = HOUSE_FIGHTERS[f"{a}_elder"].code, HOUSE_FIGHTERS[f"{b}_elder"].code
        match = await pool.play(played, *codes)
        reports = diagnose(played, match.recording)
        assert [conduct.faults for conduct in match.conduct] == [(), ()]
        assert (reports.a.casts_refused.count, reports.b.casts_refused.count) == (0, 0)


async def test_no_sect_rules_the_others(pool):
    together, *_ = await balance.sect_rows(pool, 30, DEFAULT_MAP)
    assert together.on_target, together


async def test_neither_side_has_the_better_of_a_mirror_match(pool):
    row = await balance.mirror_row(pool, "novice", 250, DEFAULT_MAP)
    assert 46 <= sum(row.percent.values()) / len(SECTS) <= 54


def test_a_missed_target_is_marked():
    row = balance.Row("Title", dict.fromkeys(SECTS, 50.0) | {"badao": 66.0}, balance.SECT_PERCENT)
    assert (
        list(balance.markdown([row]))[-1] == "| Title | 50.0 | 66.0 | 50.0 | 50.0 | 35–65 MISSED |"
    )


@pytest.mark.parametrize("strikes_once", ["false", "true"])
async def test_running_away_loses_even_to_a_novice(pool, strikes_once):
    runner = RUNNER.replace("STRIKES_ONCE", strikes_once)
    for seed, (a, b) in enumerate(product(SECTS, repeat=2)):
        match = await pool.play(setup(seed, a=a, b=b), runner, HOUSE_FIGHTERS[f"{b}_novice"].code)
        assert match.conduct[0].faults == ()
        assert (match.recording.winner, match.recording.reason) == ("b", "knockout"), (a, b)
