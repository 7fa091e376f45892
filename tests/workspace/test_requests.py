"""Files dropped by hand, against real services."""

import asyncio
import json
import re
import stat

import pytest

from tests.harness import eventually, free_port, wulin
from tests.sandbox.fighters import RESTER
from tests.workspace.people import Workspace
from wulin_arena_sim import trials
from wulin_sandbox.house import HOUSE_FIGHTERS

SUBMIT = {"type": "submit", "file": "fighter.js"}
CHALLENGE = {"type": "challenge", "opponent": "chunyang_novice"}


async def test_init_then_a_script_dropped_by_hand_gets_its_reply(
    arena, environment, tmp_path, monkeypatch
):
    monkeypatch.setattr(trials, "TRIAL_CPU_S", 1e-9)  # A few matches against each are enough.
    workspace = Workspace(tmp_path / "new")
    init = ["workspace", "init", workspace.root, "--server", environment["WULIN_URL"]]
    assert (await asyncio.to_thread(wulin, *init, "--sect", "badao")).returncode == 0
    assert stat.S_IMODE((workspace / ".wulin/fighter.json").stat().st_mode) == 0o600
    assert "onIdle" in (workspace / "guide.md").read_text()
    assert "`badao` sect" in (workspace / "AGENTS.md").read_text()

    workspace.drop("first.js", (workspace / "fighter.js").read_text())
    assert await workspace.run("--once") == (0, "first.js: answered in replies/first.md\n")
    assert list(workspace.answer("first")["result"]["trials"]) == list(HOUSE_FIGHTERS)
    assert "| shaolin_master |" in (workspace / "replies/first.md").read_text()


async def test_init_again_keeps_the_fighter_and_the_persons_own_words(workspace):
    identity = (workspace / ".wulin/fighter.json").read_text()
    notes = "Be brief.\n\n" + (workspace / "AGENTS.md").read_text()
    (workspace / "AGENTS.md").write_text(notes + "stale")
    (workspace / "fighter.js").write_text("mine")
    assert (
        "Kept fighter"
        in (await asyncio.to_thread(wulin, "workspace", "init", workspace.root)).stdout
    )
    kept = [(workspace / n).read_text() for n in (".wulin/fighter.json", "AGENTS.md", "fighter.js")]
    assert kept == [identity, notes, "mine"]


@pytest.mark.usefixtures("story")
async def test_every_request_that_agents_md_shows_works(workspace, paladin):
    examples = re.findall(r'`(\{"type".*?\})`', (workspace / "AGENTS.md").read_text())
    workspace.start()
    for example in examples:
        if (kind := json.loads(example)["type"]) in ("rematch", "diagnosis"):
            example = example.replace("MATCH", workspace.answer("challenge")["result"]["id"])
        workspace.drop(f"{kind}.json", example)
        assert (await workspace.reply(kind))["ok"], workspace.answer(kind)
    assert len(examples) == 10
    assert re.search("## Why .* lost", (workspace / "replies/diagnosis.md").read_text())
    workspace.drop("losses.json", {"type": "diagnosis"})
    assert (await workspace.reply("losses"))["result"]["rules"] == "2"
    assert "| shaolin_master |" in (workspace / "replies/gauntlet.md").read_text()
    assert "They never part" in (workspace / "replies/rematch.md").read_text()
    assert (await workspace.client.me()).code == (workspace / "fighter.js").read_text()
    assert "## Battle log" in (workspace / "replies/challenge.md").read_text()
    [letter] = workspace.answer("letter")["result"]["replies"]
    assert f"> {letter['text'].splitlines()[0]}" in (workspace / "replies/letters.md").read_text()
    assert "can: " in (workspace / "replies/pal.md").read_text()


async def test_a_gauntlets_baseline_is_a_file_of_the_folder(workspace):
    (workspace / "old.js").write_text(RESTER)
    order = {"type": "gauntlet", "file": "fighter.js", "vs": "novices", "seed": 1}
    workspace.drop("a.json", order | {"baseline": "old.js"})
    workspace.drop("b.json", order | {"baseline": "../old.js"})
    workspace.drop("c.json", order | {"baseline": "old.js", "baseline_code": RESTER})
    assert (await workspace.run("--once"))[0] == 0
    assert "Better than the baseline" in (workspace / "replies/a.md").read_text()
    assert "../old.js" in workspace.answer("b")["error"]["detail"]
    assert workspace.answer("c")["error"]["code"] == "two_baselines"


async def test_the_servers_refusal_is_the_reply(workspace):
    workspace.drop("a.js", "function onIdle(me) {\n  me.wait(;)\n}")
    workspace.drop("b.json", {"type": "trial", "file": "fighter.js", "opponent": "nobody"})
    assert (await workspace.run("--once"))[0] == 0
    assert "`syntax_error` (line 2)" in (workspace / "replies/a.md").read_text()
    assert workspace.answer("b")["error"]["status"] == 404


async def test_what_cannot_reach_the_server_waits_for_it(workspace, start):
    url = f"http://127.0.0.1:{(port := free_port())}"
    workspace.drop("a.json", SUBMIT)
    status, output = await workspace.run("--once", "--server", url)
    assert (status, "Left for the next run: a.json" in output) == (1, True)

    process = workspace.start("--server", url)
    await asyncio.to_thread(lambda: next(line for line in process.stdout if "waiting" in line))
    assert not (workspace / "replies/a.json").exists()
    await start("gateway", http_port=port)
    assert (await workspace.reply("a"))["result"]["version"] == 1


async def test_killed_between_the_effect_and_the_reply_it_plays_one_match(workspace, arena, start):
    await arena["diagnostics"].stop()
    workspace.drop("a.json", SUBMIT)
    workspace.drop("b.json", CHALLENGE)
    process = workspace.start()

    async def matches():
        return (await workspace.client.matches(workspace.fighter)).matches

    [match] = await eventually(matches)
    process.kill()
    process.wait()
    assert not (workspace / "replies/b.json").exists()
    await start("diagnostics")
    assert (await workspace.run("--once"))[0] == 0
    assert workspace.answer("b")["result"]["id"] == match.id
    assert [each.id for each in await matches()] == [match.id]
