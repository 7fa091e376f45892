"""The real Codex CLI, against a scripted model on loopback."""

import shutil

import psutil
import pytest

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


async def test_codex_goes_through_two_rounds_to_a_better_fighter(workspace, tmp_path, closed_url):
    (workspace / "better.js").write_text(STRONG)
    commands = {
        "Round 1": "cat TASK.md; cp fighter.js mailbox/round-1.js",
        "Round 2": "cat replies/round-1.md; cp better.js mailbox/round-2.js",
    }
    (home := tmp_path / "codex").mkdir()
    # Whatever else Codex would fetch meets a closed port on loopback.
    env = {"CODEX_HOME": str(home), "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    env |= dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], closed_url)
    with ScriptedModel(commands) as model:
        (home / "config.toml").write_text(CONFIG.format(folder=workspace.root, url=model.url))
        goal = ["--goal", "beat chunyang_adept", "--rounds", "2"]
        status, output = await workspace.run(*goal, "--", "codex", env=env)
        model.shutdown()

    assert status == 0, output
    assert model.heard[0] == "[wulin] Round 1 of 2. Read TASK.md and do it."
    assert "# Task: beat chunyang_adept" in model.outputs[0]
    assert "Round 1: the goal is not reached" in model.outputs[1]
    assert (workspace / "goals/chunyang_adept/best.js").read_text() == STRONG
    assert [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(workspace.root)] == []
