import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness import ROOT
from tests.story.playing import OfflinePlayer, read, shipped
from wulin_schemas.problems import Refusal
from wulin_worlds.folder import SHIPPED_WORLD, STARTER_WORLD, load_files

JACK, YAN, WORLD = "characters/jack.md", "characters/yan.md", "world.yaml"
FILES = load_files(SHIPPED_WORLD)


def edited(*edits, files=FILES):
    files = dict(files)
    for path, old, new in edits:
        assert old in files[path]
        files[path] = files[path].replace(old, new, 1)
    return files


def line_of(text, files, path):
    return files[path][: files[path].index(text)].count("\n") + 1


def test_the_shipped_worlds_have_no_mistake_or_warning():
    assert read(FILES).findings == []
    starter = read(load_files(STARTER_WORLD))
    assert starter.findings == []
    letters = [("shu", "Fine tea!"), ("shu", "The fan?"), ("poet", "Your fan.")]
    assert OfflinePlayer(starter.world).play(letters).state.progress.ending == "poem"


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (JACK, "give_item ginger_wine when", "give_item gingr_wine when", "mean 'ginger_wine'?"),
        (JACK, "- set_switch heard_of_bell", "- set_swich heard_of_bell", "unknown tool"),
        (JACK, "## Knows when acquaintance", "## Knows when aquaintance", "mean 'acquaintance'?"),
        (JACK, "## Knows when acquaintance", "## Know when acquaintance", "unknown section"),
        (JACK, "## Knows when acquaintance", "\x1b[1m## Knows when friend", "control character"),
        (JACK, "when has cracked_shard", "when cracked_shard", "write 'has cracked_shard'"),
        (JACK, "## Says when bell_rung", "## Says when bell_rung xor sold_out", "cannot read"),
        (JACK, "does: set_switch sold_out", "does: give_item tower_key", "not among"),
        (JACK, "change_friendship -4", "change_friendship -40", "from -10 to 10"),
        (JACK, "- hears: I denounce", "- heard: I denounce", "unknown field"),
        (JACK, "about:", "abuot:", "mean 'about'?"),
        (JACK, "name: Jack", "name: Jack: the innkeeper", "not valid YAML"),
        (YAN, "fighters/yan.js", "fighters/nobody.js", "unknown fighter"),
        (YAN, "chunyang_adept", "wudang_adept", "unknown house fighter"),
        (WORLD, "done_when: beat_yan", "done_when: friend", "say whose"),
        (WORLD, "done_when: beat_yan", "done_when: friend of yen", "unknown character"),
        (WORLD, "  friend: 12", "  friend: many", "whole number"),
        (WORLD, "  sold_out: The", "  beat_yan: Again\n  sold_out: The", "already on line"),
        (WORLD, "title: The Empty Tower", "title: *tower", "aliases"),
        (WORLD, "title: The Empty Tower", "title: " + "[" * 5000, "nested deeper"),
        (WORLD, "title: The Empty Tower", "title: a\0b", "not valid YAML"),
        (WORLD, "title: The Empty Tower", "title:\xa0The Empty Tower", "no-break space"),
        (JACK, "name: Jack", "name\N{FULLWIDTH COLON}Jack", "fullwidth colon"),
        (WORLD, "  friend: 12", "\tfriend: 12", "has a tab"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(path, old, new, message):
    files = edited((path, old, new))
    reading = read(files)
    assert reading.world is None
    found = [(f.file, f.line) for f in reading.findings if message in f.message]
    assert found == [(path, line_of(old, FILES, path))]


@pytest.mark.parametrize("name", ["a fan, old and bent", "a fan, bent"])
def test_a_comma_that_cuts_text_short_is_named(name):
    world = f"title: T\npremise: P\nitems:\n  fan: {{name: {name}}}\n"
    files = {WORLD: world, JACK: "---\nname: Jack\nabout: A\n---\nYou.\n## Says\nHello.\n"}
    [found] = read(files).findings
    assert found.line == 4 and "in quotes if it contains a comma" in found.message


def test_a_mistyped_address_is_a_warning():
    [found] = read(edited((WORLD, "(yan@)", "(yann@)"))).findings
    assert (found.fatal, found.line) == (False, line_of("(yan@)", FILES, WORLD))
    assert found.message == "nobody has the address yann@; did you mean 'yan'?"


def test_every_mistake_is_reported_in_one_run():
    files = edited(
        (JACK, "## Knows when acquaintance", "## Knows when pal"),
        (YAN, "chunyang_adept", "wudang_adept"),
        (WORLD, "when: sold_out", "when: sold"),
    )
    assert [finding.file for finding in read(files).findings] == [WORLD, JACK, YAN]


@pytest.mark.parametrize("heading", ["##\xa0Knows\xa0when", "##Knows when", "    ### knows when"])
def test_a_heading_typed_loosely_still_guards_its_secret(heading):
    assert read(edited((JACK, "## Knows when", heading))).world == shipped()


def complaints(files):
    return [(f.fatal, f.message) for f in read(files).findings if f.message.startswith("ending")]


def test_an_ending_behind_a_circle_cannot_be_reached():
    files = edited((YAN, "duel when tassel_returned", "duel when gate_open"))
    assert complaints(files) == [
        (True, "ending 'bell_rings' cannot be reached: nobody ever gets to set 'bell_rung'"),
        (True, "ending 'empty_tower' cannot be reached: nobody ever gets to set 'sold_out'"),
    ]


@pytest.mark.parametrize(
    "when",
    [
        "sold_out and not gate_open",
        "sold_out and friend of gu and not acquaintance of gu",
        "has ginger_wine and has bronze_mirror and not heard_of_bell",
    ],
)
def test_an_ending_that_no_order_of_letters_meets_cannot_be_reached(when):
    [(fatal, message)] = complaints(edited((WORLD, "    when: sold_out", f"    when: {when}")))
    assert fatal
    assert "ending 'empty_tower' cannot be reached: no order" in message


def test_an_ending_that_another_always_forestalls_cannot_be_reached():
    [(_, message)] = complaints(edited((WORLD, "    when: sold_out", "    when: gate_open")))
    assert message.startswith("ending 'bell_rings' cannot be reached")


def test_a_stage_needs_someone_who_can_change_friendship():
    files = edited(
        ("characters/shu.md", "  - change_friendship\n", ""),
        ("characters/shu.md", "- does: change_friendship 5\n", ""),
        files=load_files(STARTER_WORLD),
    )
    assert [fatal for fatal, _ in complaints(files)] == [True]


def test_an_ending_that_no_scripted_line_leads_to_is_a_warning():
    files = edited((JACK, "- does: set_switch sold_out\n", ""))
    assert [fatal for fatal, _ in complaints(files)] == [False]
    assert read(files).world is not None


def test_a_large_world_that_the_first_release_published_gets_a_warning_and_no_error():
    keys = [f"s{number}" for number in range(16)]
    tools = "".join(f"  - set_switch {key}\n" for key in keys)
    files = edited(
        (WORLD, "switches:\n", "switches:\n" + "".join(f"  {key}: x\n" for key in keys)),
        (WORLD, "    when: fan_returned", "    when: s0 and not s0"),
        ("characters/shu.md", "tools:\n", f"tools:\n{tools}"),
        files=load_files(STARTER_WORLD),
    )
    [finding] = read(files).findings
    assert (finding.fatal, "cannot be reached" in finding.message) == (False, True)


def test_files_as_windows_saves_them_give_the_same_world(tmp_path):
    for name, text in FILES.items():
        path = tmp_path / name.title()
        path.parent.mkdir(exist_ok=True)
        if name.endswith(".md"):
            text = "\n" + text.replace("## Says when", "## SAYS When").replace("name:", "Name:")
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")
        if name.endswith(".png"):
            shutil.copyfile(SHIPPED_WORLD / name, path)
    (tmp_path / "Characters/._jack.md").write_bytes(b"\xff")
    (tmp_path / "README.md").write_text("My notes")
    assert read(load_files(tmp_path)).world == shipped()


def test_a_file_in_another_encoding_is_named(tmp_path):
    shutil.copytree(STARTER_WORLD, tmp_path / "w")
    (tmp_path / "w/characters/poet.md").write_bytes("---\nname: 詩人".encode("gbk"))
    with pytest.raises(Refusal, match=r"poet\.md:2: save this file as UTF-8"):
        load_files(tmp_path / "w")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"characters/stop.md": "---\nname: S\n---\nx"}, "reserved"),
        ({"characters/old man.md": "---\nname: S\n---\nx"}, "the character's address"),
        ({"characters/a.md": "---\nname: A\n---\n" + "x" * 16_001}, "longer than 16,000"),
        ({f"characters/a{n}.md": "---\nname: A\n---\nx" for n in range(29)}, "1 to 32 files"),
        ({"fighters/big.js": "x" * 256 * 1024}, "larger than 256 KiB"),
        (
            edited(
                (WORLD, "switches:\n", "switches:\n" + "".join(f"  s{n}: x\n" for n in range(201)))
            ),
            "at most 200 entries",
        ),
        (edited((WORLD, "premise: >\n", "premise: >\n  " + "x" * 4000)), "longer than 4,000"),
        (
            {f"characters/a{n}.md": "---\nname: A\n---\n" + '"' * 15_000 for n in range(14)},
            "passes 400 KiB",
        ),
    ],
)
def test_limits(more, message):
    reading = read({path: FILES[path] for path in FILES if "languages/" not in path} | more)
    assert reading.world is None
    assert any(message in finding.message for finding in reading.findings)


def test_the_manuals_examples_make_a_world():
    page = (ROOT / "docs/worlds.md").read_text()
    world, character = (
        re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("yaml", "markdown")
    )
    reading = read(load_files(STARTER_WORLD) | {WORLD: world, "characters/shu.md": character})
    assert reading.world.characters["shu"].lines[0].hears == ("fan", "扇")


@settings(max_examples=60)
@given(st.sampled_from([JACK, YAN, WORLD]), st.integers(0, 1500), st.integers(0, 30), st.data())
def test_no_damage_crashes_the_reader(path, at, length, data):
    noise = data.draw(st.text(alphabet=" \n\t:-[]{}#&!?|>'\"a1武", max_size=8))
    reading = read(FILES | {path: FILES[path][:at] + noise + FILES[path][at + length :]})
    assert (reading.world is None) == any(finding.fatal for finding in reading.findings)
