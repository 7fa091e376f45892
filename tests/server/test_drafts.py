"""Gauntlets and rematches on a server, through its API and the command line."""

import asyncio
import json

import msgspec
import pytest

from tests.harness import OPERATOR_TOKEN, wulin
from tests.sandbox.fighters import NOVICE, RESTER, each_call
from wulin.client import Client
from wulin_arena_sim import trials
from wulin_gateway.usecases import drafts
from wulin_runtime.rates import Rate
from wulin_sandbox.house import HOUSE_FIGHTERS
from wulin_schemas.api import MAX_GAUNTLET_MATCHES, MAX_GAUNTLET_OPPONENTS
from wulin_schemas.problems import Refusal
from wulin_schemas.rematch import Action

ADEPT = HOUSE_FIGHTERS["chunyang_adept"].code


def talking(word):
    body = f"console.log('{word}'); if (game.frame == 2) throw Error('{word}');"
    return NOVICE.replace("game) {", f"game) {{ {body}")


async def refusal_of(call):
    with pytest.raises(Refusal) as refused:
        await call
    return refused.value.problem


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    """How much a gauntlet plays must not depend on the machine."""
    monkeypatch.setattr(trials, "GAUNTLET_S", float("inf"))


@pytest.fixture
async def rival(me):
    async with Client(me.server) as client:
        client.id = (await client.register("Zhao Ling'er")).id
        await client.submit(talking("a secret"))
        yield client


async def test_a_gauntlet_is_the_one_that_the_command_line_plays(me, rival, tmp_path):
    await me.submit(RESTER)
    (tmp_path / "new.js").write_text(ADEPT)
    (tmp_path / "old.js").write_text(RESTER)
    flags = ["--vs", "novices", "--map", "ferry,temple", "--both-sides", "--baseline", "old.js"]
    done = await asyncio.to_thread(wulin, "fight", "new.js", *flags, "--json", cwd=tmp_path)
    offline = json.loads(done.stdout)
    del offline["engine"]
    assert offline["comparison"]["verdict"] == "better"
    for baseline in ({"baseline": RESTER}, {"baseline_version": 1}):
        served = await me.gauntlet(ADEPT, vs="Novices", map=["ferry", "temple"], seed=1, **baseline)
        assert json.loads(msgspec.json.encode(served)) == offline

    gauntlet = await me.gauntlet(talking("mine"), vs=[rival.id, rival.id], matches=1)
    assert (gauntlet.opponents, gauntlet.draft.matches) == ([rival.id], 8)
    assert gauntlet.diagnostics.faults[0].message == "Error: mine"
    assert "secret" not in repr(gauntlet)


async def test_a_gauntlets_limits_and_refusals(me, monkeypatch):
    many = ",".join(map(str, range(MAX_GAUNTLET_OPPONENTS + 1)))
    for options, status, code, words in [
        ({"vs": ["masters", "nobody"]}, 404, "unknown_fighter", "'nobody'"),
        ({"vs": many}, 422, "too_many_opponents", "at most"),
        ({"vs": []}, 400, "invalid_request", "vs"),
        ({"map": "moon"}, 422, "unknown_map", "moon"),
        ({"sect": "wudang"}, 422, "unknown_sect", "wudang"),
        ({"margin": 0}, 400, "invalid_request", "margin"),
        ({"matches": MAX_GAUNTLET_MATCHES + 1}, 400, "invalid_request", "matches"),
        ({"baseline": "\n{{"}, 422, "syntax_error", "The baseline, line 2"),
        ({"baseline": NOVICE, "baseline_version": 1}, 422, "two_baselines", "not both"),
        ({"baseline_version": 1}, 404, "unknown_version", "version"),
    ]:
        problem = await refusal_of(me.gauntlet(NOVICE, **options))
        assert (problem.status, problem.code, problem.line) == (status, code, None)
        assert words in problem.detail
    assert (await refusal_of(me.gauntlet("\n\n{{"))).line == 3

    monkeypatch.setattr(trials, "GAUNTLET_S", 0)
    short = await me.gauntlet(NOVICE, vs="badao_novice", map="ferry", both_sides=False)
    assert (short.stopped, short.draft.matches) == ("time", 1)
    assert (await refusal_of(me.gauntlet(NOVICE))).code == "too_slow"

    monkeypatch.setattr(drafts, "GAUNTLETS", Rate("gauntlets", most=0, window_s=60))
    assert (await refusal_of(me.gauntlet(NOVICE))).code == "rate_limited"


async def test_a_rematch_has_the_same_conditions_and_keeps_the_opponents_secrets(
    me, rival, http, tmp_path
):
    await me.submit(NOVICE)
    match = await rival.challenge(me.id, map="temple")
    recorded = await me.match(match)
    await rival.submit(RESTER)

    same = await me.rematch(match, talking("mine").replace("throw", "void"), replay=True)
    assert (same.you, same.map, same.opponent, same.opponent_version) == (
        "b",
        "temple",
        rival.id,
        1,
    )
    assert same.rematch == same.original and same.rematch.digest == recorded.digest
    assert same.parting is None
    assert same.diagnostics.b.console[0].text == "mine"
    assert same.diagnostics.a.faults and "secret" not in repr(same)

    hesitant = NOVICE.replace("game) {", "game) { if (game.frame == 3) return me.wait();")
    parting = (await me.rematch(match, hesitant)).parting
    assert (parting.frame, parting.side, parting.rematch) == (3, "b", Action("wait"))
    assert parting.field == same.replay.frames[3]

    async def rematch(code, *flags):
        (tmp_path / "draft.js").write_text(code)
        env = {"WULIN_URL": me.server, "WULIN_TOKEN": me.token, "COLUMNS": "200"}
        arguments = "rematch", f"{me.server}/matches/{match}?lang=ja", "draft.js", *flags
        return await asyncio.to_thread(wulin, *arguments, env=env, cwd=tmp_path)

    done = await rematch(hesitant, "--html", "again.html")
    assert "part in frame 3: the draft rested, where the original moved" in done.stdout
    assert "secret" not in done.stdout + (tmp_path / "again.html").read_text()
    assert "draft.js:2: SyntaxError" in (await rematch("\n{{")).stderr

    async with Client(me.server) as stranger:
        assert (await refusal_of(stranger.rematch(match, NOVICE))).status == 401
        await stranger.register("Lin Yueru")
        assert (await refusal_of(stranger.rematch(match, NOVICE))).code == "not_yours"
    assert (await refusal_of(me.rematch("nothing", NOVICE))).code == "unknown_match"
    other_sect = f"// sect: badao\n{each_call('')}"
    assert (await refusal_of(me.rematch(match, other_sect))).code == "wrong_sect"
    operator = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}
    await http.patch(f"/operator/fighters/{rival.id}", json={"banned": True}, headers=operator)
    assert (await refusal_of(me.rematch(match, NOVICE))).code == "banned"
