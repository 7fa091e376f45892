"""The agent's guide: it is whole in each language, and every example in it runs."""

import asyncio
import json
import re
import shutil
from itertools import product

import httpx
import pytest
import quickjs

from tests.harness import clean_environment, eventually
from wulin_arena.field import Field
from wulin_arena.geometry import POINTS
from wulin_arena.maps import MAPS
from wulin_arena.sects import DEFAULT_SECT, SECTS, SKILLS
from wulin_arena_sim import fighters
from wulin_gateway.guide import UnknownPlaceholder, agent_guide, fill, filling
from wulin_names import LANGUAGES, names
from wulin_names.nouns import REASONS
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_sandbox.pool import Pool
from wulin_sandbox.series import play_series
from wulin_schemas.combat import Setup

GUIDE = agent_guide("en", "http://wulin.localhost")
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(guide, language):
    return [code for kind, code in BLOCK.findall(guide) if kind == language]


def test_it_has_no_example_of_a_kind_that_is_not_run():
    assert {kind for kind, _ in BLOCK.findall(GUIDE)} == {"sh", "js", "text"}
    assert len(examples(GUIDE, "js")) == 2


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_has_every_skill_and_reason_by_key_and_in_the_language(language):
    guide = agent_guide(language, "http://wulin.localhost")
    assert "{{" not in guide
    for kind, key in (*product(["skill"], SKILLS), *product(["reason"], REASONS)):
        assert f"| `{key}` | {names(language).name(kind, key)} |" in guide
        assert names(language).text(kind, key) in guide
    assert examples(guide, "js") == examples(GUIDE, "js")


@pytest.mark.parametrize("placeholder", ["{{skill:fireball}}", "{{spell:lie_shi}}", "{{lie_shi}}"])
def test_an_unknown_placeholder_is_refused(placeholder):
    with pytest.raises(UnknownPlaceholder, match=re.escape(placeholder)):
        fill(f"Cast {placeholder}.", "en", "")


async def test_an_unknown_placeholder_stops_the_gateway_from_starting(start, monkeypatch):
    monkeypatch.setattr(filling, "_template", lambda name: "{{skill:fireball}}")
    with pytest.raises(UnknownPlaceholder):
        await start("gateway")


@pytest.mark.skipif(not shutil.which("curl"), reason="the examples use curl")
async def test_its_commands_lead_from_llms_txt_to_a_ranked_fighter(
    start, environment, tmp_path, monkeypatch
):
    # Rating the whole house would take most of the time.
    house = ("chunyang_novice", "badao_novice", "chunyang_adept", "chunyang_master", "badao_master")
    monkeypatch.setattr(fighters, "HOUSE_FIGHTERS", {name: HOUSE_FIGHTERS[name] for name in house})
    for name in ("replay-store", "diagnostics", "gateway"):
        await start(name)
    await start("arena-sim", ladder=True)
    async with httpx.AsyncClient(base_url=environment["WULIN_URL"], timeout=90) as http:
        address = re.search(r"\((\S+agent\.md)\)", (await http.get("/llms.txt")).text)[1]
        guide = (await http.get(address, params={"lang": "ja"})).text
        assert names("ja").name("skill", "lie_shi") in guide

        script = "\n".join(examples(guide, "sh"))
        shell = await asyncio.create_subprocess_exec(
            *("bash", "-eo", "pipefail", "-c", script),
            cwd=tmp_path,
            env=clean_environment() | {"no_proxy": "*"},
            stdout=asyncio.subprocess.PIPE,
        )
        output = (await shell.communicate())[0].decode()
        assert shell.returncode == 0, output
        assert '"win_rate"' in output
        assert '"you":"a"' in output
        assert '"comparison":{"verdict"' in output and '"parting":null' in output

        fighter = json.loads((tmp_path / "fighter.json").read_text())["id"]

        async def is_ranked():
            await asyncio.sleep(0.5)  # The rate limits are on.
            return (await http.get(f"/api/v1/fighters/{fighter}")).json()["rank"] != "unranked"

        await eventually(is_ranked, 200)
        assert "<polyline" in (await http.get("/fighters/badao_master")).text
        assert "my-model" in (await http.get("/leaderboard")).text.partition('id="agents"')[2]


async def test_its_fighters_play_cleanly_and_the_fuller_one_wins():
    least, fuller = examples(GUIDE, "js")
    wins = 0
    async with Pool(1) as pool:
        for sect, ground in product(SECTS, MAPS):
            setup = Setup(seed=1, map=ground, sect_a=sect, sect_b=DEFAULT_SECT)
            series = await play_series(pool, setup, fuller, least, matches=2)
            a, b = series.diagnostics.a, series.diagnostics.b
            assert a.faults == b.faults == []
            assert a.casts_refused.count == b.casts_refused.count == 0
            assert "wall" not in a.moves_blocked.by_reason
            wins += series.wins.a
    assert wins > len(SECTS) * len(MAPS)


def test_its_rule_of_sight_is_the_engines():
    ground = MAPS["bamboo_grove"]
    field = Field(1, ground, SECTS[DEFAULT_SECT], SECTS[DEFAULT_SECT])
    terrain = [[ground.sheet.legend[symbol] for symbol in row] for row in ground.rows]
    pairs = list(product((*ground.starts, ground.centre), ground.terrain))
    points = [[dict(zip("xy", POINTS[cell], strict=True)) for cell in pair] for pair in pairs]
    seen = quickjs.Context().eval(
        f"""{examples(GUIDE, "js")[1]}
        const chebyshev = (p, q) => Math.max(Math.abs(p.x - q.x), Math.abs(p.y - q.y));
        const map = {json.dumps({"terrain": terrain, "walls": []})};
        JSON.stringify({json.dumps(points)}.map(([p, q]) => inSight(map, p, q)));"""
    )
    assert json.loads(seen) == [not field.terrain_hides(*pair) for pair in pairs]
