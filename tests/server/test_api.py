import asyncio
import runpy

import pytest

from tests.harness import OPERATOR_TOKEN, ROOT, eventually
from wulin.client import Client
from wulin_eventlog.reading import read
from wulin_gateway.usecases import arena as arena_usecases
from wulin_runtime.rates import Rate
from wulin_sandbox.limits import SOURCE_BYTES
from wulin_sandbox.version import ENGINE_VERSION
from wulin_schemas.diagnosis import DIAGNOSIS
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.problems import Refusal

BRAWLER = """function onIdle(me, enemy, game) {
  if (game.frame == 0) { console.log("a private thought"); throw new Error("a private error") }
  if (chebyshev(me.character.position, enemy.character.position) > 1) me.move("toward_enemy")
  else me.cast("sanhuan_taoyue")
}"""
OPERATOR = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}


def signed(client):
    return {"Authorization": f"Bearer {client.token}"}


async def refusal_of(call):
    with pytest.raises(Refusal) as refused:
        await call
    return refused.value.problem.status, refused.value.code


async def whole_log(link, subject=None):
    return [record async for batch in read(link.log, subject=subject) for record in batch]


async def test_code_goes_in_and_a_replay_and_a_diagnosis_come_out(me, link):
    await me.submit(BRAWLER)
    match = await me.match(await me.challenge("badao_novice"))
    replay, report = await me.replay(match.id), await me.diagnosis(match.id)

    assert (match.status, match.a.name, match.b.id) == ("played", "Li Xiaoyao", "badao_novice")
    assert replay.digest == report.digest == match.digest
    assert len(replay.frames) == match.frames + 1
    assert report.diagnostics.a.skills["sanhuan_taoyue"].casts > 0
    await eventually(lambda: link.log.last(DIAGNOSIS.subject(match.id)))
    assert await me.diagnosis(match.id) == report

    profile = await me.me()
    [version] = profile.versions
    assert (profile.code, version.wins + version.losses + version.draws) == (BRAWLER, 1)
    assert (profile.matches, profile.rank) == (0, "unranked"), "a challenge is not rated"


async def test_only_the_owner_sees_code_console_and_error_text(me, http, link, environment):
    await me.submit(BRAWLER)
    match = await me.challenge("chunyang_novice")
    own = (await me.diagnosis(match)).diagnostics.a
    assert [line.text for line in own.console] == ["a private thought"]
    assert (own.faults[0].line, "a private error" in own.faults[0].message) == (2, True)

    async with Client(environment["WULIN_URL"]) as rival:
        await rival.register("Lin Yueru")
        seen = [
            await rival.diagnosis(match),
            await rival.trial("function onIdle() {}", me.id, 1, replay=True),
            await rival.fighter(me.id),
            (await http.get(f"/matches/{match}/diagnostics")).text,
            await whole_log(link),
        ]
        assert "a private" not in repr(seen)
        assert me.token not in repr(seen)
        stolen = await http.get(f"/fighters/{me.id}/code/1", headers=signed(rival))
        assert (stolen.status_code, stolen.json()["code"]) == (403, "not_yours")


async def test_house_fighters_and_a_match_are_there_from_the_start(me):
    assert sum(fighter.house for fighter in (await me.leaderboard()).fighters) == 16
    [first] = (await me.matches()).matches
    assert (await me.match(first.id)).status == "played"


async def test_every_version_is_kept_and_a_repeat_makes_none(me):
    codes = [BRAWLER, BRAWLER, "function onIdle() {}", BRAWLER]
    assert [(await me.submit(code)).version for code in codes] == [1, 1, 2, 3]
    assert await me.past_code(2) == "function onIdle() {}"
    assert await refusal_of(me.past_code(4)) == (404, "unknown_version")


async def test_an_idempotency_key_makes_one_match(me):
    await me.submit(BRAWLER)
    ids = await asyncio.gather(*(me.challenge("badao_novice", key="once") for _ in range(5)))
    await me.submit("function onIdle() {}")
    assert {*ids, await me.challenge("badao_novice", key="once")} == {ids[0]}
    assert [match.id for match in (await me.matches(me.id)).matches] == [ids[0]]
    reused = me.challenge("badao_master", key="once")
    assert await refusal_of(reused) == (422, "idempotency_key_reused")


async def test_matches_are_paged_and_filtered(me):
    await me.submit(BRAWLER)
    early = await me.challenge("badao_master")
    await me.submit("function onIdle() {}")
    lost = [(await me.match(await me.challenge("badao_novice"))).id for _ in range(3)][::-1]
    first = await me.matches(me.id, version=2, result="loss", limit=2)
    second = await me.matches(me.id, version=2, result="loss", limit=2, before=first.next)
    assert ([m.id for m in first.matches + second.matches], second.next) == (lost, None)
    assert [m.id for m in (await me.matches(me.id, version=1)).matches] == [early]
    assert (await me.matches(me.id, version=2, result="win")).matches == []


async def test_a_trial_writes_nothing(me, link):
    before = await whole_log(link, FIGHTER.subject())
    trial = await me.trial(BRAWLER, "chunyang_novice", 5, seed=3, replay=True)
    assert trial.wins.a + trial.wins.b + trial.draws == trial.matches == 5
    assert trial.replay.seed == 3
    assert await whole_log(link, FIGHTER.subject()) == before
    assert (await me.matches(me.id)).matches == []


async def test_bad_input_names_its_cause_and_writes_nothing(me, http, link):
    before = await whole_log(link, FIGHTER.subject())
    code = f"/fighters/{me.id}/code"
    cases = [
        ("PUT", code, {"code": "\nfunction onIdle( {"}, 422, "syntax_error", "SyntaxError"),
        ("PUT", code, {"code": "let x = 1"}, 422, "missing_on_idle", "onIdle"),
        ("PUT", code, {"code": "async function onIdle() {}"}, 422, "async_on_idle", "async"),
        ("PUT", code, {"code": " " * (SOURCE_BYTES + 1)}, 422, "code_too_large", "limit"),
        ("PUT", code, {"code": " " * 2_000_000}, 413, "body_too_large", "900000"),
        ("PUT", code, {"cod": ""}, 400, "invalid_request", "cod"),
        ("PUT", code, b'{"code": ', 400, "malformed_json", "truncated"),
        ("PUT", code, b"[" * 100_000, 400, "malformed_json", "nested"),
        ("PUT", code, b"", 400, "invalid_request", "empty"),
        ("PUT", code, BRAWLER.encode(), 400, "malformed_json", "text/javascript"),
        ("PUT", code, {"code": f"// sect: Badao\r\n{BRAWLER}"}, 422, "wrong_sect", "as badao"),
        ("PUT", "/fighters/badao_novice/code", {"code": BRAWLER}, 403, "not_yours", me.id),
        ("POST", "/fighters", {"name": "A", "sect": "wudang"}, 422, "unknown_sect", "chunyang"),
        ("POST", "/fighters", {"name": " "}, 422, "bad_name", "1 to 64"),
        ("POST", "/fighters", {"name": "\x1b[2J"}, 422, "bad_name", "U+001B"),
        ("POST", "/fighters", {"name": "A", "agent": " House"}, 422, "bad_agent", "house"),
        ("POST", "/fighters", {"name": 7}, 400, "invalid_request", "name"),
        ("POST", "/matches", {"opponent": "badao_novice"}, 409, "no_code", "Li Xiaoyao"),
        ("POST", "/trials", {"code": BRAWLER, "opponent": "*"}, 404, "unknown_fighter", "id"),
        ("GET", "/matches/nothing?wait=30", None, 404, "unknown_match", "id"),
        ("GET", "/matches?result=win", None, 400, "invalid_request", "fighter"),
        ("GET", "/matches?limit=many", None, 400, "invalid_request", "limit"),
        ("GET", "/nowhere", None, 404, "not_found", "/api/v1"),
    ]
    for method, path, body, status, key, cause in cases:
        sent = {"content": body} if isinstance(body, bytes) else {"json": body}
        response = await http.request(method, path, headers=signed(me), **sent)
        problem = response.json()
        assert (response.status_code, problem["code"]) == (status, key), problem
        assert cause in problem["detail"], problem
        assert response.headers["content-type"] == "application/problem+json"
        assert problem["engine"]["version"] == response.headers["wulin-engine-version"]
    assert await whole_log(link, FIGHTER.subject()) == before


async def test_a_file_may_be_sent_as_it_was_saved(me, http):
    saved = b"\xef\xbb\xbfexport " + BRAWLER.replace("\n", "\r\n").encode()
    headers = signed(me) | {"Content-Type": "text/javascript"}
    response = await http.put(f"/fighters/{me.id}/code", content=saved, headers=headers)
    assert response.json()["version"] == 1
    empty = await http.put(f"/fighters/{me.id}/code", content=b"", headers=headers)
    assert empty.json()["code"] == "missing_on_idle"
    plain, kept = [await me.trial(c, "badao_novice", 2, seed=1) for c in (BRAWLER, saved.decode())]
    assert (kept.wins, kept.decisions) == (plain.wins, plain.decisions)


async def test_a_rotated_token_stops_working_at_once(me, http):
    old = signed(me)
    await me.rotate_token()
    assert (await me.me()).id == me.id
    for headers, key in (old, "bad_token"), ({}, "no_token"), (OPERATOR, "bad_token"):
        response = await http.get("/me", headers=headers)
        assert (response.status_code, response.json()["code"]) == (401, key)


async def test_the_operator_renames_bans_replaces_tokens_and_closes_registration(me, http, link):
    await me.submit(BRAWLER)
    match, path = await me.challenge("badao_novice"), f"/operator/fighters/{me.id}"
    assert (await http.patch(path, json={"banned": True}, headers=signed(me))).status_code == 401

    await http.patch(path, json={"name": "Nameless", "banned": True}, headers=OPERATOR)
    assert (await me.match(match)).a.name == "Nameless"
    assert await refusal_of(me.submit(BRAWLER)) == (403, "banned")
    assert me.id not in [fighter.id for fighter in (await me.leaderboard()).fighters]

    await http.patch(path, json={"banned": False}, headers=OPERATOR)
    replaced = (await http.post(f"{path}/token", headers=OPERATOR)).json()["token"]
    assert await refusal_of(me.me()) == (401, "bad_token")
    me.token = replaced
    assert (await me.me()).status == "placing"

    await http.put("/operator/registration", json={"open": False}, headers=OPERATOR)
    assert await refusal_of(me.register("Too Late")) == (403, "registration_closed")
    records = await whole_log(link, FIGHTER.subject(me.id))
    types = [event.type for record in records for event in record.envelope.events]
    assert types[2:] == ["FighterRenamed", "FighterBanned", "FighterPardoned", "TokenReplaced"]


async def test_going_too_fast_gets_429_with_retry_after(me, http, monkeypatch):
    monkeypatch.setattr(arena_usecases, "SUBMISSIONS", Rate("submissions", 1, window_s=86400))
    await me.submit(BRAWLER)
    response = await http.put(f"/fighters/{me.id}/code", json={"code": ""}, headers=signed(me))
    assert (response.status_code, response.json()["code"]) == (429, "rate_limited")
    assert int(response.headers["retry-after"]) > 0


async def test_head_works_wherever_get_does(arena, http):
    head, whole = await http.head("/rules"), await http.get("/rules")
    assert (head.status_code, head.content) == (200, b"")
    assert head.headers["content-length"] == whole.headers["content-length"]


async def test_a_missing_service_is_a_503(arena, http, environment):
    ready = f"{environment['WULIN_URL']}/readyz"
    assert (await http.get(ready)).status_code == 200
    await arena["replay-store"].stop()
    for response in await asyncio.gather(http.get("/leaderboard"), http.get(ready)):
        assert (response.status_code, "retry-after" in response.headers) == (503, True)


async def test_the_address_alone_leads_to_everything(me, http):
    index = (await http.get("")).json()
    assert index["engine"] == {"version": ENGINE_VERSION}
    links = index["links"]
    rules = (await http.get(links["rules"], params={"lang": "zh-Hans"})).json()
    assert rules["names"]["sect"]["chunyang"]["name"].startswith("纯阳")
    await me.submit((await http.get(links["starter"])).text)
    assert (await me.match(await me.challenge(rules["house_fighters"][0]))).status == "played"
    paths = (await http.get(links["openapi"])).json()["paths"]
    assert {"/api/v1/trials", "/api/v1/matches/{match}/replay"} < set(paths)


async def test_the_example_client_runs(arena, environment, capsys):
    await runpy.run_path(str(ROOT / "examples/client.py"))["main"](environment["WULIN_URL"])
    assert "of 20 trial matches" in capsys.readouterr().out
