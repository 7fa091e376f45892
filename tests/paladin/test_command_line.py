"""`wulin pal`, as its users run it."""

import asyncio
import json

import pytest

from tests.harness import ROOT, wulin
from tests.paladin.scenarios import SEED, WALK

EXAMPLES = ROOT / "examples" / "paladin"


@pytest.fixture
async def pal(start_proxy, start, environment, recording, demo):
    await start_proxy()
    await start("diagnostics")
    await start("gateway")

    async def pal(*arguments, **options):
        return await asyncio.to_thread(wulin, "pal", *arguments, env=pal.env, **options)

    pal.env = {"WULIN_URL": environment["WULIN_URL"], "COLUMNS": "200"}
    pal.env |= {"WULIN_SDLPAL": str(recording), "WULIN_PAL_DATA": str(demo)}
    return pal


async def test_a_whole_sitting(pal, tmp_path):
    started = await pal("new", "--agent", "[red]me", "--seed", SEED)
    pal.env["WULIN_PAL_TOKEN"] = started.stdout.strip()
    refused = await pal("do", "goto event 3")
    assert (refused.returncode, "refused (wrong_mode)" in refused.stdout) == (2, True)

    # As Notepad saves it.
    text = (EXAMPLES / "walkthrough.txt").read_text(encoding="utf-8")
    (script := tmp_path / "walk.txt").write_text(text, encoding="utf-8-sig", newline="\r\n")
    played = await pal("play", script)
    assert (played.returncode, "全劇終" in played.stdout) == (0, True)
    piped = await pal("play", "--json", input="inventory\n\nhelp\n")
    assert [json.loads(line)["reason"] for line in piped.stdout.splitlines()] == ["answered"] * 2

    looks = [["replay"], ["compare", "jade=item:古玉"], ["report"], ["transcript"], ["stop"]]
    replay, table, report, transcript, _ = await asyncio.gather(*(pal(*each) for each in looks))
    assert f"all {len(WALK) + 1} commands" in replay.stdout
    row = table.stdout.splitlines()[1].split()
    assert row[:1] + row[2:] == [
        "[red]me",
        "1",
        str(len(WALK)),
        "(1)",
        str(len(WALK) + 1),
        "0",
        "0",
        "1",
    ]
    assert "wrong_mode" in report.stdout
    assert "青禾：竹溪的水一夜之間乾了。" in transcript.stdout
    assert {"stopped", "finished"} <= set((await pal("list")).stdout.split())
