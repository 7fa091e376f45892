"""`wulin new` and `wulin fight`, run as an author runs them."""

import json
import os
import pty
import re
import subprocess

import pytest

from tests.harness import ROOT, WULIN, wulin
from tests.sandbox.fighters import NOVICE, RESTER, each_call, fight
from wulin_arena.sects import SECTS
from wulin_names import names
from wulin_sandbox.starter import bot_api_reference, starter_code
from wulin_sandbox.version import ENGINE_VERSION


@pytest.fixture
def run(tmp_path):
    def run(*arguments, code=None, status=0):
        if code is not None:
            (tmp_path / "a.js").write_bytes(code if isinstance(code, bytes) else code.encode())
        done = wulin(*arguments, cwd=tmp_path, env={"COLUMNS": "200"})
        assert done.returncode == status, done.stderr
        assert (done.stdout if status else done.stderr) == ""
        return done.stderr if status else done.stdout

    return run


def test_a_new_fighter_plays_as_its_sect_and_is_never_overwritten(run, tmp_path):
    advice = run("new", "mine/blade", "--sect", "Badao")
    assert "interface Me " in (tmp_path / "mine/wulin.d.ts").read_text()
    report = run(*re.search(r"wulin (fight .*)", advice)[1].split())
    assert "mine/blade.js (a), Badao" in report

    (tmp_path / "mine/blade.js").write_text("mine")
    assert "already exists" in run("new", "mine/blade.js", status=1)
    assert (tmp_path / "mine/blade.js").read_text() == "mine"


def test_an_unknown_sect_writes_nothing(run, tmp_path):
    assert "no sect 'wudang'" in run("new", "--sect", "wudang", status=1)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("sect", SECTS)
async def test_each_starter_fights_without_a_fault(pool, sect):
    played = await fight(pool, starter_code(sect), RESTER, sect_a=sect)
    assert (played.recording.winner, played.conduct[0].faults) == ("a", ())


async def test_one_match_as_json(run, pool):
    windows = "\ufeff" + NOVICE.replace("function", "export function").replace("\n", "\r\n")
    printed = run("fight", "a.js", "chunyang_novice", "--seed", 7, "--json", code=NOVICE)
    assert run("fight", "a.js", "chunyang_novice", "--seed", 7, "--json", code=windows) == printed

    match, recording = json.loads(printed), (await fight(pool, NOVICE, seed=7)).recording
    assert (match["engine"], match["seed"]) == ({"version": ENGINE_VERSION}, 7)
    for key in ("winner", "reason", "frames", "digest"):
        assert match[key] == getattr(recording, key)
    assert match["diagnostics"]["b"]["skills"]["sanhuan_taoyue"]["hits"] > 0


def test_many_matches_as_json(run):
    arguments = ("badao_master", "shaolin_novice", "--map", "ferry", "--matches", 6, "--workers", 2)
    series = json.loads(run("fight", *arguments, "--json"))
    assert series["matches"] == series["wins"]["a"] + series["wins"]["b"] + series["draws"] == 6
    assert series["decisions"] == sum(side["decisions"] for side in series["diagnostics"].values())
    assert (series["map"], series["sect_a"], series["sect_b"]) == ("ferry", "badao", "shaolin")


def test_the_report_explains_and_keeps_a_fighters_text_as_text(run):
    body = r"console.log('[red]\x1b[2J'); me.cast('lie_shi');" + "\nthrow Error('[/]\\x07')"
    report = run("fight", "a.js", "--lang", "ja", "--log", code=each_call(body))
    japanese = names("ja")
    assert report.count("chunyang_novice (b) wins") == 1
    assert japanese.name("skill", "renjian_heyi") in report
    assert japanese.text("reason", "unknown_skill") in report
    assert "--sect-a badao" in report
    assert "a.js:2" in report
    assert r"[red]\x1b[2J" in report
    assert r"Error: [/]\x07" in report
    assert not re.search("[\x1b\x07]", report)


def test_a_terminal_is_shown_progress_and_then_the_win_rate():
    ours, theirs = pty.openpty()
    command = [*WULIN, "fight", "chunyang_master", "chunyang_novice", "--matches", "5"]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=theirs, env={"TERM": "xterm"}, timeout=120
    )
    assert b"Fighting" in os.read(ours, 65536)
    assert re.search(rb"wins \d+\.\d% \(95% interval", done.stdout)
    os.close(ours)
    os.close(theirs)


def test_a_replay_is_written_as_one_page(run, tmp_path):
    match = json.loads(run("fight", "tangmen_adept", "--html", "match.html", "--json"))
    assert match["digest"] in (tmp_path / "match.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["badao_novice", "a.js"], "\n\nfunction onIdle( {", "a.js:3: SyntaxError"),
        (["a.js", "--matches", 3], "let x", "a.js: The code defines no function onIdle"),
        (["a.js"], "async function onIdle() {}", "a.js:1: onIdle must not be async"),
        (["a.js"], " " * 9_000_000 + RESTER, "a.js: The code is too large"),
        (["a.js"], RESTER.encode("utf-16"), "a.js is not UTF-8"),
        (["a.js"], f"// sect: wudang\n{RESTER}", "no sect 'wudang'"),
        (["b.js"], None, "no such file or house fighter: b.js"),
        (["badao_novice", "--lang", "fr"], None, "no language 'fr'"),
        (["badao_novice", "--matches", 2, "--html", "x.html"], None, "leave out --matches"),
    ],
    ids=range(9),
)
def test_bad_input_gets_one_line_that_names_the_cause(run, arguments, code, message):
    [line] = run("fight", *arguments, code=code, status=1).splitlines()
    assert message in line


async def test_the_manual_has_todays_reference_and_an_example_that_works(pool):
    page = (ROOT / "docs/fighters.md").read_text(encoding="utf-8")
    assert bot_api_reference() in page
    [example] = re.findall(r"```js\n(.*?)```", page, re.DOTALL)
    played = await fight(pool, example, RESTER)
    assert (played.recording.winner, played.conduct[0].faults) == ("a", ())
