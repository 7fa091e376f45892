"""Why a fighter lost, as a server and the command line tell it."""

import asyncio
import json
import shlex

from tests.harness import wulin
from tests.sandbox.fighters import RESTER

IDLER = "function onIdle() {}"


async def test_a_match_and_a_versions_losses_are_reviewed(me, http):
    assert (await me.review()).losses == 0
    await me.submit(IDLER)
    lost = await me.challenge("badao_novice")
    review = (await me.diagnosis(lost)).review
    assert (review.rules, review.loser, review.a.findings[0].key) == ("2", "a", "idle")
    japanese = (await http.get(f"/matches/{lost}/diagnostics?lang=ja")).json()["review"]
    assert "行動" in japanese["verdict"]["text"] and japanese["moments"][0]["key"] == "idle"
    assert '"verdict":{"key":"outfought"' in (await http.get(f"{me.server}/matches/{lost}")).text

    first = (await me.review()).patterns[0]
    assert (first.key, first.example.opponent) == ("idle", "badao_novice")
    assert first.example.replay == f"/matches/{lost}#frame={review.a.findings[0].frame}"
    await me.submit(RESTER)
    assert ((await me.review()).losses, (await me.review(version=1)).losses) == (0, 1)
    assert (await http.get("/fighters/nobody/review")).status_code == 404


async def test_a_trials_pattern_leads_to_its_replay_online_and_offline(me, http, tmp_path):
    trial = await me.trial(RESTER, "badao_novice", 4, seed=5)
    example = trial.review.patterns[0].example
    path, fragment = example.replay.split("#")
    assert fragment == f"frame={example.frame}"
    page = await http.get(me.server + path)
    assert (await http.get(me.server + path[:-9])).status_code == 404

    async def run(*words):
        return (await asyncio.to_thread(wulin, *words, cwd=tmp_path)).stdout

    (tmp_path / "my draft.js").write_text(RESTER)
    told = await run("fight", "my draft.js", "badao_novice", "--matches=4", "--seed=5")
    assert trial.review.patterns[0].text in " ".join(told.split())
    command = next(line for line in told.splitlines() if "--frame" in line)
    again = json.loads(await run(*shlex.split(command)[1:], "--json"))
    verdict = json.dumps(again["review"]["verdict"]["text"], ensure_ascii=False)
    assert again["digest"] in page.text and verdict in page.text
    assert f'"frame":{example.frame}}}</script>' in (tmp_path / "lost.html").read_text()
