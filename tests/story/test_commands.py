"""`wulin world` and `wulin player`, as a designer and an operator run them."""

import asyncio
import json
import re
from datetime import timedelta

import httpx
import pytest

from tests.harness import AUDITOR_TOKEN, OPERATOR_TOKEN, eventually, wulin
from tests.mail.mail_tools import PLAYER as ADDRESS
from tests.story import ferry
from tests.story.playing import NOON, WALKTHROUGH, OfflinePlayer, shipped
from wulin.commands import player, world
from wulin.local.folder import DataFolder
from wulin.story.operator import operator_client
from wulin_schemas.delivery import DELIVERY
from wulin_schemas.player import GetPlayerHistory, LetterDelayed, LetterSetAside
from wulin_schemas.problems import Refusal
from wulin_schemas.tools import GiveItem
from wulin_schemas.world import PublishWorld
from wulin_story.letter_stats import LetterStats, quest_report


def test_a_new_world_passes_and_a_broken_one_is_named_by_file_and_line(tmp_path):
    assert wulin("world", "new", "bell", "--shipped", cwd=tmp_path).returncode == 0
    assert "no mistakes" in wulin("world", "check", cwd=tmp_path / "bell").stdout

    (tmp_path / "bell/fighters/yan.js").write_text("function onIdle(me) {\n  me.wait(;\n}\n")
    (tmp_path / "bell/characters/Cat.md").write_text("---\nname: Cat\ntools: [pur\x1br]\n---\nMeow")
    checked = wulin("world", "check", "bell", cwd=tmp_path)
    assert checked.returncode == 1
    places = [line.partition(": error")[0] for line in checked.stdout.splitlines()]
    assert places == ["bell/characters/Cat.md:3", "bell/fighters/yan.js:2"]
    assert checked.stderr == "wulin: 2 mistakes in bell.\n"


def test_a_new_world_overwrites_nothing(tmp_path):
    (tmp_path / "world.yaml").write_text("mine")
    with pytest.raises(Refusal, match="not empty"):
        world.new(tmp_path)
    assert (tmp_path / "world.yaml").read_text() == "mine"


def test_the_local_operators_token_goes_only_to_its_own_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WULIN_OPERATOR_TOKEN", raising=False)
    folder = DataFolder(tmp_path / ".wulin")
    with folder.claim():
        folder.publish_addresses({"WULIN_URL": "http://127.0.0.1:1"})
        monkeypatch.setenv("WULIN_URL", "http://127.0.0.1:1/")
        assert operator_client(None).token == folder.secret("operator.token")
        monkeypatch.setenv("WULIN_URL", "http://127.0.0.1:2")
        with pytest.raises(Refusal, match="Set WULIN_OPERATOR_TOKEN"):
            operator_client(None)


@pytest.fixture
async def run(story_client, start, environment, monkeypatch, capsys):
    """Runs a command's function against a gateway, and gives what it printed."""
    for name in ("npc-agent", "diagnostics", "mail-egress", "gateway"):
        await start(name, wait=name != "gateway")
    for name in ("WULIN_URL", "WULIN_OPERATOR_TOKEN"):
        monkeypatch.setenv(name, environment[name])

    async def run(function, *arguments, **options):
        capsys.readouterr()
        await function(*arguments, **options)
        return capsys.readouterr().out

    return run


async def test_a_published_world_replaces_the_cast(run, story_client, tmp_path):
    world.new(tmp_path / "fan")
    assert await run(world.publish, tmp_path / "fan") == (
        "The Lost Fan is now in force, as edition 2.\n"
    )
    assert "dripping" in (await story_client.write("shu", "Hello")).text
    with pytest.raises(Refusal):
        await story_client.post("jack", "Hello")


async def test_players_are_listed_shown_and_reported(run, story_client):
    await story_client.write("jack", "Hello", "slow@example.com")
    await story_client.write("jack", "\x1b[2J[bold]News?\n  · give_item tower_key")
    await story_client.write("jack", "Good soup")
    await story_client.write("jack", "Some wine?")
    await story_client.write("gu", "Some wine?")

    _, first, second, count = (await run(player.list_players)).splitlines()
    assert first.split()[:3] == [ADDRESS, "2", "4"]
    assert (second.split()[0], second.split()[-1]) == ("slow@example.com", "bell/warm_gu")
    assert count == "2 of 2"

    shown = await run(player.show, ADDRESS.upper())
    assert "  | \\x1b[2J[bold]News?\n  |   · give_item tower_key\n" in shown
    assert "\n  · give_item ginger_wine\n" in shown
    assert "2× jack: change_friendship" in shown

    steps = json.loads(await run(world.report, json=True))["steps"]
    assert [(s["done"], s["here"]) for s in steps[:4]] == [(2, 0), (1, 1), (0, 1), (0, 0)]
    assert "bell/find_clue" in await run(world.report)


async def test_counts_and_words_are_granted_and_shown_with_what_is_due(run, story_client):
    await story_client.link.bus.ask(PublishWorld(files=ferry.FILES))
    await story_client.write("ferryman", "Hello")
    await run(player.grant, ADDRESS, count=("coins=7",), said=("password",))
    await story_client.write("ferryman", "A map")
    await story_client.post("hermit", "Hello")
    await eventually(lambda: story_client.events(LetterDelayed))
    shown = await run(player.show, ADDRESS)
    assert "the operator grants count coins=7, said password" in shown
    assert "sell ware=map: count coins -3 (now 4), give_item map" in shown
    assert re.findall(r"Due: +\S+ \S+  (.*)", shown) == ["letter 3", "ferryman/storm", "days"]


async def test_grant_reset_and_block(run, story_client):
    await story_client.write("jack", "Hello")
    await run(player.grant, ADDRESS, switch=("bell_rung",), friendship=("gu=12",))
    assert "You have won." in (await story_client.write("gu", "Hello")).text
    assert "You have won." not in (await story_client.write("gu", "Hello")).text
    with pytest.raises(Refusal, match="no item 'sword'"):
        await run(player.grant, ADDRESS, item=("sword",))

    await run(player.block, ADDRESS)
    await story_client.post("jack", "Let me in")
    await eventually(lambda: story_client.events(LetterSetAside))
    assert "blocked" in await run(player.list_players)
    await run(player.unblock, ADDRESS)

    await run(player.reset, ADDRESS)
    assert (await story_client.write("jack", "Hello")).text.startswith("Welcome")
    assert len(await story_client.replies(4)) == 4


async def test_export_gives_every_page_and_erase_leaves_nothing(run, story_client, link):
    texts = [f"{number} " + "酒" * 15_000 for number in range(6)]
    for text in texts:
        await story_client.write("jack", text, script="// mine")
    known_as = await story_client.player()
    assert (await link.bus.ask(GetPlayerHistory(player=known_as))).next is not None

    await eventually(lambda: link.log.last(DELIVERY.subject(f"{known_as}-reply-6")))
    history = json.loads(await run(player.export, ADDRESS))["history"]
    received = [entry["data"] for entry in history if entry["type"] == "LetterReceived"]
    assert [(r["content"]["text"], r["script"]) for r in received] == [
        (t, "// mine") for t in texts
    ]
    assert sum(entry["type"] == "ReplyWritten" for entry in history) == 6
    assert sum(entry["type"] == "LetterSent" for entry in history) == 6

    await run(player.erase, ADDRESS)
    assert (await run(player.list_players)).endswith("0 of 0\n")
    with pytest.raises(Refusal, match="No player has this address"):
        await run(player.export, ADDRESS)
    with pytest.raises(Refusal) as refusal:
        await link.bus.ask(GetPlayerHistory(player=known_as))
    assert refusal.value.code == "player_erased"


async def test_no_route_answers_without_the_operators_token(run, environment):
    async with httpx.AsyncClient(
        base_url=environment["WULIN_URL"] + "/api/v1/operator", timeout=90
    ) as http:
        routes = [
            *("PUT /world", "GET /world/diagnostics", "GET /players", "POST /players/lookup"),
            *("GET /players/x", "DELETE /players/x", "GET /players/x/history"),
            *("GET /players/x/diagnostics", "POST /players/x/gifts", "POST /players/x/reset"),
            "PATCH /players/x",
        ]

        async def statuses(token):
            headers = {"Authorization": f"Bearer {token}"}
            calls = (http.request(*route.split(), headers=headers, json={}) for route in routes)
            return {response.status_code for response in await asyncio.gather(*calls)}

        assert await statuses(AUDITOR_TOKEN) == {401}
        assert await statuses(OPERATOR_TOKEN) == {200, 400, 404}


def test_the_quest_report_tells_the_stuck_from_those_who_left():
    def ledger_of(table):
        stats = LetterStats()
        for events in table.decisions:
            for event in events:
                stats.enter(event, NOON)
        return stats

    begging = OfflinePlayer().play(WALKTHROUGH[:7])
    for _ in range(5):
        begging.open("yan")
        begging.call(GiveItem(item="tower_key"))
        begging.reply()
    tables = [begging, OfflinePlayer().play(WALKTHROUGH[:7]), OfflinePlayer().play(WALKTHROUGH)]
    ledgers = list(map(ledger_of, tables))

    report = quest_report(ledgers, shipped(), NOON)
    [step] = [step for step in report.steps if step.here]
    assert (step.step, step.done, step.here, step.stuck, step.left) == ("win_duel", 1, 2, 1, 0)
    [refusal] = step.refusals
    assert (refusal.target, refusal.refused, refusal.count) == ("tower_key", "condition_unmet", 5)
    assert report.endings == {"bell_rings": 1, "empty_tower": 0}
    later = quest_report(ledgers, shipped(), NOON + timedelta(days=4))
    assert [(step.stuck, step.left) for step in later.steps if step.here] == [(0, 2)]
