"""The real Codex CLI, against a scripted model on loopback."""

import asyncio
import shutil

import psutil
import pytest

from tests.harness import eventually
from tests.workspace.people import Terminal
from tests.workspace.scripted_model import ScriptedModel
from wulin_sandbox.house import HOUSE_FIGHTERS

pytestmark = pytest.mark.skipif(not shutil.which("codex"), reason="codex is not on PATH")

STRONG = HOUSE_FIGHTERS["chunyang_master"].code
CONFIG = """
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "workspace-write"
analytics.enabled = false
features.plugins = false
projects."{folder}".trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "{url}"
wire_api = "responses"
"""


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model
        model.shutdown()


@pytest.fixture
def codex_env(workspace, model, tmp_path, closed_url):
    (home := tmp_path / "codex").mkdir()
    (home / "config.toml").write_text(CONFIG.format(folder=workspace.root, url=model.url))
    # Whatever else Codex would fetch meets a closed port on loopback.
    proxies = dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], closed_url)
    direct = dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1")
    return {"CODEX_HOME": str(home), "TERM": "xterm-256color"} | proxies | direct


async def test_codex_goes_through_two_rounds_to_a_better_fighter(workspace, model, codex_env):
    (workspace / "better.js").write_text(STRONG)
    model.commands = {
        "Round 1": "cat TASK.md; cp fighter.js mailbox/round-1.js",
        "Round 2": "cat replies/round-1.md; cp better.js mailbox/round-2.js",
    }
    goal = ["--goal", "beat chunyang_adept", "--rounds", "2"]
    status, output = await workspace.run(*goal, "--", "codex", env=codex_env)

    assert status == 0, output
    assert model.heard[0] == "[wulin] Round 1 of 2. Read TASK.md and do it."
    assert "# Task: beat chunyang_adept" in model.outputs[0]
    assert "Round 1: the goal is not reached" in model.outputs[1]
    assert (workspace / "goals/chunyang_adept/best.js").read_text() == STRONG
    assert [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(workspace.root)] == []


async def test_a_person_finishes_their_line_to_codex_before_the_pointer(
    workspace, model, codex_env
):
    model.commands = {"half a": "true", "replies/a.md": "true"}
    terminal = Terminal(workspace, "--", "codex", env=codex_env)
    await terminal.sees("shortcuts")
    terminal.press("\x1b[200~[wulin] half a\x1b[201~")
    workspace.drop("a.json", {"type": "status"})
    await workspace.reply("a")
    await asyncio.sleep(2)
    terminal.press("\r")
    await eventually(lambda: len(model.heard) == 2)
    assert model.heard == ["[wulin] half a", "[wulin] Read replies/a.md now."]
