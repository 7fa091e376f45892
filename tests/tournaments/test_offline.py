"""`wulin tournament run`."""

import asyncio
import json
import os
import re
import sqlite3

import pytest

from wulin.tournaments import run as command
from wulin.tournaments.folder import list_folder
from wulin_sandbox.pool import Pool
from wulin_sandbox.starter import starter_code
from wulin_schemas.problems import Refusal

STARTER = starter_code("chunyang")
THROWS = "function onIdle(me) {\n  me.no.such;\n}"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    for name, code in {
        "李逍遥.js": STARTER,
        "<b>مريم.JS": starter_code("badao"),
        "throws.js": THROWS,
    }.items():
        (folder / name).write_text(code, encoding="utf-8")
    return folder


@pytest.fixture
def run(folder, tmp_path, capsys):
    """Gives what the command prints. `run.stderr` is the rest."""

    async def run(**options):
        usual = {"maps": "huashan", "sets": 1, "workers": 1, "cache": tmp_path / "cache"}
        await command.run(folder, **usual | {"json": True} | options)
        printed, run.stderr = capsys.readouterr()
        return json.loads(printed) if options.get("json", True) else printed

    return run


async def test_a_seed_gives_one_result_on_any_number_of_workers(run, tmp_path):
    result = await run(seed=7, maps="all")
    assert (result["matches"], len(result["maps"])) == (3 * 4 * 2, 4)
    standings = result["standings"]
    assert [list(row) for row in standings] == [["name", "rating", "low", "high"]] * 3
    assert standings[0]["rating"] >= standings[1]["rating"] > standings[2]["rating"]
    assert all(row["low"] < row["rating"] < row["high"] for row in standings)
    assert standings[2]["name"] == "throws.js"
    assert await run(seed=7, maps="all", workers=3, cache=tmp_path / "other") == result
    assert "played earlier" not in run.stderr


async def test_broken_entries_are_listed_and_the_rest_play(run, folder, tmp_path):
    (folder / "syntax.js").write_text("function onIdle(me) {\n  me.wait(;\n}")
    (folder / "empty.js").touch()
    (folder / "endless.js").write_text("for (;;);")
    (folder / "huge.js").write_text("/" * 200_000)
    (folder / "sect.js").write_text(f"// sect: wudang\n{THROWS}")
    (folder / "utf16.js").write_text(STARTER, encoding="utf-16")
    (folder / "link.js").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.js")
    (folder / "windows.js").write_text(STARTER, encoding="utf-8-sig", newline="\r\n")
    (folder / "essay.docx").touch()
    (folder / "._李逍遥.js").write_bytes(b"\0\5\26\7")
    result = await run(html=tmp_path / "report.html")
    broken = {each["name"]: each for each in result["broken"]}
    assert set(broken) == {
        f"{name}.js"
        for name in ["syntax", "empty", "endless", "huge", "sect", "utf16", "link", "pipe"]
    }
    assert (broken["syntax.js"]["code"], broken["syntax.js"]["line"]) == ("syntax_error", 2)
    assert "UTF-8" in broken["utf16.js"]["error"]
    assert (len(result["standings"]), result["skipped"]) == (4, ["essay.docx"])
    assert result["entries"]["李逍遥.js"]["same_code_as"] == "windows.js"
    assert result["entries"]["<b>مريم.JS"]["sect"] == "badao"

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert len(set(re.findall(r'data-replay="(\d+)"', page))) == 6
    assert "&lt;b&gt;مريم" in page
    assert "<b>مريم" not in page
    assert str(tmp_path) not in page

    printed = await run(json=False)
    assert "syntax.js:2: broken, and did not play: SyntaxError" in printed
    assert "throws.js:2: exception in 6 of 6 matches" in printed
    assert re.search(r"^  4   0   0   0   -  throws\.js$", printed, re.MULTILINE)


async def test_it_goes_on_after_ctrl_c_and_plays_again_only_what_changed(
    run, folder, tmp_path, monkeypatch
):
    played, play = [], Pool.play

    async def play_until_the_fourth(*arguments, **options):
        result = await play(*arguments, **options)
        played.append(result)
        if len(played) == 4:
            first.cancel()  # As asyncio does on SIGINT.
        return result

    monkeypatch.setattr(Pool, "play", play_until_the_fourth)
    first = asyncio.create_task(run(sets=2))
    with pytest.raises(asyncio.CancelledError):
        await first
    assert 4 <= len(played) < 12
    resumed = await run(sets=2)
    assert "The same command goes on" in run.stderr
    assert len(played) == 12
    assert await run(sets=2, cache=tmp_path / "unbroken") == resumed

    (folder / "throws.js").write_text(f"// mended\n{STARTER}", encoding="utf-8")
    mended = await run(sets=2)
    assert "4 of 12 matches were played earlier" in run.stderr
    assert not mended["entries"]["throws.js"]["faults"]

    database = sqlite3.connect(next((tmp_path / "cache").glob("*.sqlite")), isolation_level=None)
    assert database.execute("update matches set played = x'00'").rowcount == 12
    database.close()
    assert await run(sets=2) == mended


async def test_a_report_replaces_only_a_report(run, folder):
    with pytest.raises(Refusal, match="is not a Wulin report"):
        await run(html=folder / "throws.js")
    assert (folder / "throws.js").read_text() == THROWS


def test_a_folders_names_and_its_limit(tmp_path):
    (tmp_path / "Zoe\u0308").mkdir()
    (tmp_path / "Zoe\u0308/fighter.js").touch()
    with pytest.raises(Refusal, match="add --recursive"):
        list_folder(tmp_path, recursive=False)
    assert list(list_folder(tmp_path, recursive=True).scripts) == ["Zo\u00eb/fighter.js"]
    for number in range(256):
        (tmp_path / f"{number}.js").touch()
    with pytest.raises(Refusal, match="257 entries, and the limit is 256"):
        list_folder(tmp_path, recursive=True)
