"""The unattended loop: a scripted terminal program on a real PTY, against real services."""

import json

import pytest

from tests.workspace.people import Terminal, is_alive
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
