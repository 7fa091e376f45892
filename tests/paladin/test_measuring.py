"""`wulin pal measure`, and the player that asks a model."""

import asyncio
import json
import runpy
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.harness import ROOT
from tests.paladin.scenarios import SEED, WALK
from wulin.client import Client
from wulin.pal.measuring import MAX_SEEDS, load_player, measure, parse_seeds
from wulin_pal_engine.session import Session
from wulin_schemas.playthrough import PlaythroughPage
from wulin_schemas.problems import Refusal

pytestmark = pytest.mark.usefixtures("short_tmp")


@pytest.fixture
def player_of(tmp_path):
    def player_of(name, lines):
        source = f"async def play(game):\n for line in {lines!r}:\n  await game.do(line)"
        (tmp_path / name).write_text(source, encoding="utf-8")
        return str(tmp_path / name)

    return player_of


@pytest.fixture
def provider(monkeypatch):
    """Gives its `answers` one by one, and then refuses the key. A number is an HTTP error.

    An answer that ends in "…" has reached the limit of tokens.
    """
    state = SimpleNamespace(answers=[], prompts=[], limits=[])

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.prompts.append([message["content"] for message in request["messages"]])
            state.limits.append(request.get("max_tokens"))
            answer = state.answers.pop(0) if state.answers else 401
            self.send_response(answer if isinstance(answer, int) else 200)
            body = {"error": {"message": "Wrong key." if answer == 401 else "Busy."}}
            if isinstance(answer, str):
                message = {"role": "assistant", "content": f"Hm.\n```\n{answer}\n```"}
                ended = "length" if answer.endswith("…") else "stop"
                choice = {"index": 0, "message": message, "finish_reason": ended}
                body = {"model": "stand-in", "choices": [choice]}
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        yield state
        server.shutdown()


async def test_players_are_compared(recording, player_of, capsys):
    walker, idler = player_of("walker.py", WALK), player_of("idler.py", ["dance", "look"] * 50)
    options = {"seeds": "7-8", "adventure": "jade", "engine": recording, "budget": 60}
    await measure(walker, idler, **options, json=True, replay=True)
    report = json.loads(capsys.readouterr().out)
    assert [list(each.values())[1:] for each in report["players"]] == [
        [2, 2, 5, len(WALK), 0, 0],
        [2, 0, 0, None, 0, 30],
    ]
    walked, idled = report["runs"][:2]
    assert (walked["seed"], walked["replays"], walked["milestones"]["The flower"]) == (7, True, 20)
    assert (idled["commands"], idled["questions"], idled["of"]) == (30, 30, 5)


async def test_a_replay_that_differs_is_told(recording, player_of, capsys, monkeypatch):
    play = Session.play

    async def with_a_key_lost(self, line):
        return replace(await play(self, line), inputs="")

    monkeypatch.setattr(Session, "play", with_a_key_lost)
    player = player_of("walker.py", WALK[:2])
    with pytest.raises(SystemExit, match="1"):
        await measure(player, seeds="7", adventure="jade", engine=recording, replay=True)
    printed = capsys.readouterr()
    assert "DIFFERS" in printed.out
    assert "command 1" in printed.err


async def test_runs_on_a_server_are_kept_there(
    start_proxy, start, environment, recording, player_of, provider, capsys, monkeypatch
):
    await start_proxy()
    await start("diagnostics")
    await start("gateway")
    server, walker = environment["WULIN_URL"], player_of("walker.py", WALK)
    await measure(walker, seeds="7", adventure="jade", server=server, engine=recording, replay=True)
    row = capsys.readouterr().out.splitlines()[1].split()
    assert row[1:-1] == ["7", "finished", "5/5", str(len(WALK)), "0", "0", "identical"]

    provider.answers += WALK
    arguments = ["openai/stand-in", "--budget=5", f"--seed={SEED}", f"--server={server}"]
    monkeypatch.setattr(sys, "argv", ["llm_player.py", *arguments])
    await runpy.run_path(str(ROOT / "examples/paladin/llm_player.py"))["main"]()
    assert provider.limits == [2048] * 5
    assert "山魈偷走了" in "".join(provider.prompts[-1])

    async with Client(server) as wulin:
        model, walked = (await wulin.call("GET", "/playthroughs", PlaythroughPage)).playthroughs
    assert (walked.id, walked.finished, walked.stopped) == (row[-1], True, True)
    assert (model.agent, model.commands, model.stopped) == ("openai/stand-in", 5, True)


async def test_a_model_goes_on_from_the_journal_in_a_bounded_context(recording, provider, capsys):
    from wulin.pal.model_player import MAX_TURNS_CHARS

    idling = ["note The jade is in the cave.", *["help"] * 20]
    provider.answers += [*WALK[:6], *idling, *WALK[6:], "look"]
    await measure("openai/stand-in", seeds="7", adventure="jade", engine=recording, json=True)
    [run] = json.loads(capsys.readouterr().out)["runs"]
    assert (run["finished"], provider.answers) == (True, ["look"])
    assert max(sum(map(len, turns)) for _, *turns in provider.prompts) <= MAX_TURNS_CHARS
    system, *turns = provider.prompts[6 + len(idling)]
    for memory in ("The jade is in the cave.", "山魈偷走了"):
        assert memory in system
        assert memory not in "".join(turns)


async def test_an_answer_has_a_limit_and_is_not_played_if_cut_off(recording, provider, capsys):
    provider.answers += ["choose…", WALK[0], "done"]
    options = {"seeds": "7", "adventure": "jade", "engine": recording, "json": True}
    await measure("openai/stand-in", answer_tokens=50, **options)
    [run] = json.loads(capsys.readouterr().out)["runs"]
    assert (run["commands"], run["refusals"], provider.limits) == (1, 0, [50] * 3)
    warned = ["cut off at 50 tokens" in prompt[-1] for prompt in provider.prompts]
    assert warned == [False, True, False]


async def test_a_busy_provider_is_asked_again_and_a_failing_one_ends_the_run(
    recording, provider, capsys, monkeypatch
):
    monkeypatch.setattr("wulin.pal.model_player.RETRY_PAUSES_S", (0, 0))
    provider.answers += [WALK[0], 429, 503, WALK[1]]
    with pytest.raises(SystemExit, match="1"):
        await measure("openai/stand-in", seeds="7", adventure="jade", engine=recording, json=True)
    [run] = json.loads(capsys.readouterr().out)["runs"]
    assert (run["commands"], len(provider.prompts)) == (2, 5)
    assert "Wrong key" in run["error"]


@pytest.mark.parametrize(
    "answer", ["Hm.\r\ninteract 3\r\n\r\n", "**Command:** `interact 3`", "> interact 3"]
)
def test_the_command_is_the_last_line_without_its_decoration(answer):
    from wulin.pal.model_player import last_line

    assert last_line(answer) == "interact 3"


async def test_a_bug_in_one_player_spares_the_others(recording, player_of, capsys):
    broken, sound = player_of("broken.py", [None]), player_of("sound.py", WALK[:1])
    with pytest.raises(SystemExit, match="1"):
        await measure(broken, sound, seeds="7", adventure="jade", engine=recording, json=True)
    printed = capsys.readouterr()
    first, second = json.loads(printed.out)["runs"]
    assert (first["error"][:9], second["error"], second["commands"]) == ("TypeError", None, 1)
    assert 'broken.py", line 3' in printed.err


async def test_an_interruption_keeps_the_runs_that_ended(recording, player_of, tmp_path, capsys):
    stopper = tmp_path / "stopper.py"
    stopper.write_text("import asyncio\nasync def play(game): raise asyncio.CancelledError")
    players = player_of("sound.py", WALK[:1]), str(stopper)
    with pytest.raises(asyncio.CancelledError):
        await measure(*players, seeds="7", adventure="jade", engine=recording, json=True)
    assert [run["commands"] for run in json.loads(capsys.readouterr().out)["runs"]] == [1]


def test_seeds_are_numbers_and_ranges():
    assert parse_seeds("3, 1 - 4,9") == [3, 1, 2, 4, 9]


@pytest.mark.parametrize("text", ["", "5-1", "-3", "a", "1,,2", "2147483648", f"0-{MAX_SEEDS}"])
def test_bad_seeds_are_refused(text):
    with pytest.raises(Refusal, match="seed"):
        parse_seeds(text)


def test_a_bad_player_is_refused(tmp_path):
    (tmp_path / "sync.py").write_text("def play(game): pass")
    with pytest.raises(Refusal, match="async def play"):
        load_player(str(tmp_path / "sync.py"))
    (tmp_path / "wide.py").write_text("async def play(game): pass", encoding="utf-16")
    with pytest.raises(Refusal, match="UTF-8"):
        load_player(str(tmp_path / "wide.py"))
    with pytest.raises(Refusal, match="PROVIDER/MODEL"):
        load_player("explore")
