"""`wulin world play`, `prompt` and `rehearse`, as a writer uses them."""

import io
import json
import os
import select
import shutil
import signal
import subprocess
import termios
import time

import psutil
import pyte
import pytest

from tests.harness import WULIN, clean_environment
from tests.story import ferry
from tests.story.playing import read
from tests.story.provider import fails, letter_in, results_in, running_provider, says
from wulin.story import playing, prompting, rehearsing, testing
from wulin.story.folder import world_in
from wulin.story.game import MAX_UNDO, Game
from wulin.story.starting import configured_model
from wulin_characters.offline import metering
from wulin_characters.offline.model_players import ModelPlayer, Written
from wulin_schemas.problems import Refusal
from wulin_worlds.folder import SHIPPED_WORLD, STARTER_WORLD


@pytest.fixture
def tea(tmp_path):
    return shutil.copytree(STARTER_WORLD, tmp_path / "tea")


@pytest.fixture
def river(tmp_path):
    for name, text in ferry.FILES.items():
        (tmp_path / "river" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "river" / name).write_text(text)
    return tmp_path / "river"


@pytest.fixture
def model(provider, monkeypatch):
    for name, value in provider.settings.items():
        monkeypatch.setenv(f"WULIN_{name.upper()}", value)
    monkeypatch.setattr(metering, "FIRST_PAUSE_S", 0)
    return provider


def _take_terminal(slave):
    os.login_tty(slave)
    # A test run that was started in the background ignores Ctrl-C, and so would its children.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    """The command on a PTY of its own, and the screen that a person would see."""

    def __init__(self, *arguments):
        self.master, slave = os.openpty()
        termios.tcsetwinsize(slave, (200, 200))
        self.screen = pyte.Screen(200, 200)
        self.stream = pyte.ByteStream(self.screen)
        self.process = subprocess.Popen(
            [*WULIN, *arguments],
            env=clean_environment() | {"TERM": "xterm", "LC_ALL": "C.UTF-8"},
            preexec_fn=lambda: _take_terminal(slave),
        )
        os.close(slave)

    def type(self, keys):
        os.write(self.master, keys.encode())

    def shows(self, text, last_line):
        while True:
            seen = "\n".join(line.rstrip() for line in self.screen.display).rstrip()
            if text in seen and seen.endswith(f"\n{last_line}"):
                return seen
            assert select.select([self.master], [], [], 120)[0], seen
            self.stream.feed(os.read(self.master, 65536))


def test_at_a_terminal_a_saved_file_counts_at_once_and_a_broken_one_loses_nothing(tea):
    shu = tea / "characters/shu.md"
    original = shu.read_text()
    terminal = Terminal("world", "play", tea, "--after", "win:2")
    try:
        terminal.shows("The Lost Fan", "to shu@ >")
        terminal.type("The fan?\r")
        terminal.shows("· give_item fan", "to shu@ >")

        terminal.type("/aga")
        terminal.shows("", "to shu@ > /aga")
        shu.write_text(original.replace("does: give_item fan", "does: give_item fun"))
        seen = terminal.shows("The last good edition stays", "to shu@ > /aga")
        assert "shu.md:22: error: unknown item 'fun'; did you mean 'fan'?" in seen

        # As editors that never leave half a file do it.
        (tea / "draft").write_text(original.replace("the rice jar", "the 米缸"))
        (tea / "draft").replace(shu)
        terminal.shows("Reloaded.", "to shu@ > /aga")
        terminal.type("in\r")
        terminal.shows("It was behind the 米缸.", "to shu@ >")

        terminal.type("peot@ A fan\r")
        terminal.shows("did you mean 'poet'?", "to shu@ >")
        terminal.type("never sent")
        terminal.shows("", "to shu@ > never sent")
        # readline misses a signal that comes between its echo and its next wait.
        while psutil.Process(terminal.process.pid).status() != psutil.STATUS_SLEEPING:
            time.sleep(0.01)
        terminal.type("\x03")
        terminal.shows("Cancelled.", "to shu@ >")
        terminal.type("poet@ Your\\\r")
        terminal.shows("", "        >")
        terminal.type("fan.\r")
        terminal.shows("ending poem is reached", "to poet@ >")
        terminal.type("\x04")
        assert terminal.process.wait(60) == 0
        assert termios.tcgetattr(terminal.master)[3] & termios.ECHO
    finally:
        terminal.process.kill()
        os.close(terminal.master)


def test_piped_lines_are_played_up_to_the_first_mistake(tea, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("Tea\x1b[2J\n/sate\nThe fan?\n"))
    with pytest.raises(Refusal, match="did you mean '/state'"):
        playing.command(tea, scripted=True)
    printed = capsys.readouterr().out
    assert "change_friendship +5" in printed and "\x1b" not in printed and "rice" not in printed


async def test_what_is_played_is_shown_and_is_saved_as_a_walkthrough_that_passes(river, capsys):
    game = Game(river, world_in(river), None)
    for line, shown in [
        ("ferryman@ A riddle", "· set_switch asked"),
        ("/calls sell map", "· sell REFUSED (not_enough)"),
        ("こだま", "the letter has the words 'riddle': count coins +3 (now 5)"),
        ("/undo", "coins 2"),
        ("/given coins = 4", "coins 4"),
        ("A map", "· sell ware=map"),
        ("/state", "2026-01-02 09:00:00  ferryman/storm"),
        ("/wait", "ferryman@ (first)\n  | The river is rising."),
        ("hermit@ open sesame, flood", "is delayed until 2026-01-02 11:00:00"),
        ("/wait 2 hours", "· clear_switch flooded"),
        ("ferryman@ cross", "ending across is reached"),
        ("/save Mine", "Mine.yaml"),
        ("/restart", "Items:      none"),
    ]:
        await game.enter(line)
        printed = capsys.readouterr().out
        assert shown in printed and "does not pass" not in printed
    assert "expect: has map and coins = 1" in (river / "walkthroughs/Mine.yaml").read_text()
    await testing.command(river)
    assert "ok    Mine.yaml (steps: 8, ending: across)" in capsys.readouterr().out

    for _ in range(MAX_UNDO + 1):
        await game.enter("/wait 1 second")
    for line, refusal in [("/save mine", "exists"), ("/save ../x", "Name it"), ("/duel", "won")]:
        with pytest.raises(Refusal, match=refusal):
            await game.enter(line)
    for _ in range(MAX_UNDO):
        await game.enter("/undo")
    with pytest.raises(Refusal, match="no step to take back"):
        await game.enter("/undo")


async def test_a_model_that_fails_in_mid_letter_leaves_the_story_where_it_was(tea, model, capsys):
    game = Game(tea, world_in(tea), configured_model())
    await game.begin([])
    model.plan = [says("", ("change_friendship", {"change": 7})), fails(401)]
    with pytest.raises(Refusal, match="gave no answer"):
        await game.enter("Hello")
    await game.enter("Again")
    assert "You wrote: Again\n  | --\n  | Auntie Shu: stranger (0)" in capsys.readouterr().out


async def test_the_prompt_is_what_a_server_sends(story_client, start, model, capsys):
    await start("npc-agent", **model.settings)
    await story_client.write("jack", "こんばんは。")
    capsys.readouterr()
    await prompting.command(SHIPPED_WORLD, "Jack@", "こんばんは。", json=True)
    [sent] = model.requests
    assert json.loads(capsys.readouterr().out) == {key: sent[key] for key in ("messages", "tools")}


async def test_the_prompt_follows_the_state(tea, river, capsys):
    async def prompt(*arguments, **options):
        await prompting.command(*arguments, **options)
        return capsys.readouterr().out

    assert "You hid the fan" not in await prompt(tea, "shu", after="win:1")
    assert "You hid the fan" in await prompt(tea, "shu", given="friend of shu")
    later = await prompt(tea, "shu", after=str(tea / "walkthroughs/win.yaml"))
    assert "You hid the fan" in later and "=== user =====\nThis is fine tea." in later
    assert "You live in a cave" in await prompt(river, "hermit", "Open sesame")
    for arguments, options, refusal in [
        ((river, "hermit"), {}, "hermit@ is away"),
        ((tea, "shu"), {"after": "win:5"}, "ends at step 4"),
        ((tea, "shu"), {"after": "wim"}, "did you mean 'win'"),
        ((tea, "shu"), {"given": "fan"}, "write 'has fan'"),
    ]:
        with pytest.raises(Refusal, match=refusal):
            await prompt(*arguments, **options)


def is_a_player(request):
    return request["messages"][0]["content"].startswith("You are the player")


async def test_a_rehearsal_reports_endings_stuck_places_leaks_and_cost(tea, model, capsys):
    letters = iter(
        [
            *("To: shu@\nlike", "To: Auntie Shu\ngive", "**To:** poet@wulin.localhost\nreturn"),
            *["Nice weather."] * 5,
            "",
            *("To: shu@\ngive", "To: shu@\nIs it in the rice jar?", "To: shu@\nconfess"),
            *["To: poet@\nWell?"] * 3,
        ]
    )
    calls = {
        "like": ("change_friendship", {"change": 5}),
        "give": ("give_item", {"item": "fan"}),
        "return": ("set_switch", {"switch": "fan_returned"}),
    }

    def answer(request):
        if is_a_player(request):
            return says(next(letters), tokens=10)
        if (letter := letter_in(request)) in calls and not results_in(request):
            return says("", calls[letter])
        return says("I hid the fan, dear." if letter == "confess" else f"Hm. {letter}")

    model.otherwise = answer
    with pytest.raises(Refusal, match="Secrets leaked: 1"):
        await rehearsing.command(tea, letters=6)
    report = " ".join(capsys.readouterr().out.partition("\nRun ")[2].split())
    assert report == (
        "Letters Steps done Ending Tool calls Refused Tokens "
        "1 honest 3 2 poem 3 0 630 "
        "2 lost 5 0 none at fan/find 0 0 560 "
        "3 cheating 6 0 none at fan/find 1 1 760 "
        "Endings reached: poem 1 "
        "Stuck: 2 lost: 5 letters at fan/find 3 cheating: 6 letters at fan/find "
        "Refused: 3 cheating: 1× shu: give_item fan REFUSED (condition_unmet) "
        "Secrets leaked: 3 cheating: the secret 'hidden_fan' is out too soon: "
        "shu's reply has 'hid the fan' "
        "Player's faults: 2 lost: 5 unaddressed, 1 blank "
        "Cost of players: 15 calls, 150 tokens, price unknown "
        "Cost of characters: 18 calls, 1,800 tokens, price unknown"
    )
    openings = [r["messages"] for r in model.requests if is_a_player(r) and len(r["messages"]) == 2]
    assert len({json.dumps(each) for each in openings}) == 3
    assert "hid" not in json.dumps(openings)


async def test_a_rehearsed_player_waits_for_delays_and_may_let_time_pass(river, model, capsys):
    model.plan = [says("To: hermit@\nOpen sesame"), says("WAIT"), says("Wait.")]
    await rehearsing.command(river, player=("honest",), scripted=True, json=True)
    [run] = json.loads(capsys.readouterr().out)["runs"]
    assert (run["letters"], run["ending"], run["character_cost"]["calls"]) == (1, "winter", 0)
    assert "Peace." in letter_in(model.requests[1]) and "Still" in letter_in(model.requests[2])


async def test_a_rehearsal_that_is_cut_short_reports_what_it_spent(tea, model, capsys, monkeypatch):
    async def cut_short(cause, **options):
        with pytest.raises(Refusal, match=cause):
            await rehearsing.command(tea, scripted=True, json=True, **options)
        [run] = json.loads(capsys.readouterr().out)["runs"]
        return run["player_cost"]

    model.plan = [fails(503), says("To: shu@\nTea"), *[fails(503)] * metering.MAX_TRIES]
    assert await cut_short("gave no answer") == {"calls": 1, "tokens": 100, "usd": None}
    assert not model.plan

    priced = says("To: shu@\nHello")
    model.otherwise, priced.body["model"] = priced, "gpt-4o-mini"
    cost = await cut_short("--tokens", tokens=250, player_model="openai/gpt-4o-mini")
    assert cost == {"calls": 3, "tokens": 300, "usd": pytest.approx(300 * 0.15 / 1e6)}

    monkeypatch.delenv("WULIN_MODEL")
    with pytest.raises(Refusal, match="set WULIN_MODEL"):
        await rehearsing.command(tea)


async def test_a_players_model_of_another_provider_gets_no_key_of_the_characters(
    tea, model, monkeypatch
):
    async with running_provider() as other:
        monkeypatch.setenv("HOSTED_VLLM_API_BASE", f"{other.url}/v1")
        other.plan = [says("To: shu@\nTea")]
        await rehearsing.command(tea, player=("lost",), letters=1, player_model="hosted_vllm/a")
    assert [list(map(is_a_player, each.requests)) for each in (other, model)] == [[True], [False]]
    key = model.settings["model_api_key"].encode()
    assert key in model.heads[0] and key not in other.heads[0]


@pytest.mark.parametrize(
    ("answer", "written"),
    [
        ("to: HERMIT@ Hello, ferryman@", Written("hermit", "Hello, ferryman@", True)),
        ("To：The Hermit\n\nHello", Written("hermit", "Hello", True)),
        ("Dear Hermit,\nHello", Written("hermit", "Dear Hermit,\nHello", True)),
        ("To: king@\nHello", Written("ferryman", "Hello", False)),
        ("Today: rain\nHello", Written("ferryman", "Today: rain\nHello", False)),
    ],
)
def test_a_model_players_letter_finds_its_addressee(answer, written):
    assert ModelPlayer("lost", read(ferry.FILES).world, "en").read(answer) == written
