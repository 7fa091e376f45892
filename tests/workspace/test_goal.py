"""The unattended loop: a scripted terminal program on a real PTY, against real services."""

import json

import pytest

from tests.workspace.people import Terminal, is_alive
from wulin_arena.maps import DEFAULT_MAP, MAPS
from wulin_sandbox.house import HOUSE_FIGHTERS

GOAL = ["--goal", "Beat chunyang_novice"]
BEST = "goals/chunyang_novice/best.js"
STRONG = HOUSE_FIGHTERS["chunyang_master"].code
WEAK = "function onIdle(me) { me.move('toward_enemy'); }"


@pytest.fixture(autouse=True)
def scripts(workspace):
    for name, code in {
        "strong": STRONG,
        "weak": WEAK,
        "broken": "function onIdle() { ) (}",
    }.items():
        (workspace / f"{name}.js").write_text(code)


async def test_two_rounds_from_the_task_to_an_improved_fighter(workspace):
    agent = workspace.scripted("weak.js", "strong.js")
    status, output = await workspace.run(*GOAL, "--rounds", "5", *agent)
    assert status == 0, output
    assert workspace.lines("heard.txt") == [
        "[wulin] Round 1 of 5. Read TASK.md and do it.",
        "[wulin] The last script won 0%. Round 2 of 5. Read TASK.md and do it.",
    ]
    assert "Round 1 of 5: 0%" in output and "The goal is reached." in output
    assert (workspace / BEST).read_text() == STRONG
    assert "Damage dealt: 0" in (workspace / "replies/round-1.md").read_text()
    first, second = (workspace.answer(f"round-{n}")["result"] for n in (1, 2))
    assert (first["reached"], second["reached"]) == (False, True)
    assert first["trials"]["chunyang_novice"]["seed"] != second["trials"]["chunyang_novice"]["seed"]
    assert not is_alive(*workspace.lines("pids.txt"))

    workspace.drop("worse.js", WEAK)
    assert (await workspace.run(*GOAL, "--rounds", "1"))[0] == 3
    assert (workspace / BEST).read_text() == STRONG


async def test_winning_on_one_map_or_from_one_side_does_not_reach_the_goal(workspace):
    sheet = MAPS[DEFAULT_MAP].sheet
    walls = sum(sheet.legend[symbol] == "wall" for symbol in "".join(sheet.rows))
    fights_only_if = {
        "map": f"game.map.terrain.flat().filter(cell => cell == 'wall').length == {walls}",
        "side": "me.character.position.x < enemy.character.position.x",
    }
    for name, condition in fights_only_if.items():
        code = f"""{STRONG.replace("function onIdle(", "function fight(")}
            let fights;
            function onIdle(me, enemy, game) {{
              if (fights ??= {condition}) fight(me, enemy, game);
            }}"""
        workspace.drop(f"{name}.js", code)
    # A round as release 0.1.0 saved it.
    rate = {"a": 0.99, "low": 0.95, "high": 1}
    earlier = {"key": "k", "script": "old.js", "reply": "r", "win_rate": rate, "reached": True}
    (workspace / "goals/chunyang_novice").mkdir(parents=True)
    (workspace / "goals/chunyang_novice/rounds.json").write_text(json.dumps([earlier]))
    status, output = await workspace.run(*GOAL, "--rounds", "2")
    assert status == 3 and "old.js (best), on one map" in output, output
    for name in fights_only_if:
        result = workspace.answer(name)["result"]
        wins = {row["map"]: row["draft"]["wins"] for row in result["table"]}
        assert wins.keys() == {*MAPS, None} and 0 < wins[DEFAULT_MAP] <= wins[None] <= 52
        assert result["trials"]["chunyang_novice"]["diagnostics"]["b"]["damage_dealt"] > 0


async def test_a_dead_agent_is_restarted_a_silent_one_nudged_and_the_limit_kept(workspace):
    agent = workspace.scripted("die", *["ignore"] * 3, "broken.js", "weak.js", "strong.js")
    status, output = await workspace.run(*GOAL, "--rounds", "2", "--patience", "3", *agent)
    assert status == 3, output
    assert "The agent exited with status 9. Starting it again." in output
    assert "The agent stayed silent. Starting it again." in output
    assert "No script has come for round 1" in workspace.lines("heard.txt")[2]
    assert "The last script was refused. Round 2 of 2" in workspace.lines("heard.txt")[-1]
    assert "| 1 | refused |" in output and "Round 1 of 2: refused (syntax_error)" in output
    rounds = json.loads((workspace / "goals/chunyang_novice/rounds.json").read_text())
    assert [each["note"] for each in rounds] == ["syntax_error", ""]
    assert (workspace / BEST).read_text() == WEAK


async def test_an_agent_that_only_ever_dies_is_given_up_on(workspace):
    status, output = await workspace.run(*GOAL, "--", "sh", "-c", "echo $$ >> pids.txt; exit 4")
    assert (status, len(workspace.lines("pids.txt"))) == (1, 3)
    assert "exited with status 4, and 3 starts in a row gave no script" in output


async def test_an_agent_that_the_person_quits_is_not_restarted(workspace):
    terminal = Terminal(workspace, *GOAL, *workspace.scripted())
    await workspace.heard(1)
    terminal.press("\x03")
    assert await terminal.status() == 3
    assert len(workspace.lines("pids.txt")) == 1


async def test_a_goal_that_names_no_house_fighter_lists_them(workspace):
    status, output = await workspace.run("--goal", "beat everyone")
    assert (status, "shaolin_master" in output) == (1, True)
