"""`wulin world test`, and the states that a writer may start from."""

import itertools
import re
import shutil

import pytest

from tests.harness import ROOT
from tests.story import ferry
from tests.story.playing import NOON, read
from wulin.commands import world as world_command
from wulin.story import testing
from wulin_schemas.problems import Refusal
from wulin_story.assumed_state import assumed_state
from wulin_story.progress import holds
from wulin_story.source.conditions import read_condition
from wulin_story.source.findings import Place
from wulin_story.source.vocabulary import vocabulary_of
from wulin_story.source.walkthrough import MAX_SECRETS, MAX_STEPS, read_secrets, read_walkthrough
from wulin_story.state import Player
from wulin_worlds.folder import MAX_WALKTHROUGH_BYTES, STARTER_WORLD

FERRY = read(ferry.FILES).world
TEA = "to: shu, write: Fine tea"


@pytest.fixture
def tea(tmp_path):
    return shutil.copytree(STARTER_WORLD, tmp_path / "tea")


async def printed_by_failing(folder, capsys):
    with pytest.raises(Refusal):
        await testing.command(folder)
    return capsys.readouterr().out


async def test_a_new_copy_of_the_shipped_story_is_won_in_each_language(tmp_path, capsys):
    world_command.new(tmp_path, shipped=True)
    await testing.command(tmp_path)
    lines = capsys.readouterr().out.splitlines()
    won = [line.split()[1] for line in lines if line.endswith("ending: bell_rings)")]
    assert won == [f"win-{way}.yaml:" for way in ("by-numbers", "en", "ja", "zh-hans", "zh-hant")]
    assert lines[-1] == "Walkthroughs passed: 7. Secrets watched: 3."


@pytest.mark.parametrize(
    ("expectation", "fault"),
    [
        ("expect: [friend, has fan]", "'has fan' does not hold"),
        ("ending: poem", "the ending is none, not poem"),
        ("given: fan_returned, ending: none", "the ending is poem, not none"),
        ("says: rice", "no reply has 'rice'"),
        ("never_says: PICKED  it", "a reply has 'PICKED  it'"),
        ("told: Fine tea", "no prompt has 'Fine tea'"),
        ("never_told: lost his fan", "a prompt has 'lost his fan'"),
        ("replies_from: none", "the replies are from shu, not from none"),
        ("refused: letter_cap", "the refusals are none, not letter_cap"),
        ("calls: give_item fan, says: tea", "the refusals are condition_unmet, not none"),
        ("given: has fan and not has fan, says: tea", "No state was found"),
    ],
)
async def test_each_expectation_can_fail(tea, capsys, expectation, fault):
    (path := tea / "walkthroughs/bad.yaml").write_text(f"steps:\n- {{{TEA}, {expectation}}}\n")
    printed = await printed_by_failing(tea, capsys)
    assert printed.count("step 1:") == 1 and f"{path}:2: step 1: {fault}" in printed
    assert "ok    win.yaml" in printed


@pytest.mark.parametrize(
    ("file", "old", "new", "leak"),
    [
        ("shu", "## Knows when friend", "## Knows", "shu's prompt has 'hid the fan'"),
        ("shu", "Sit down", "Mind the RICE\njar", "shu's reply has 'rice jar'"),
        ("poet", "You lodge", "Shu hid the fan. You lodge", "poet's prompt has 'hid the fan'"),
    ],
)
async def test_a_secret_that_comes_out_too_soon_fails(tea, capsys, file, old, new, leak):
    path = tea / f"characters/{file}.md"
    path.write_text(path.read_text().replace(old, new))
    printed = await printed_by_failing(tea, capsys)
    assert f"step 1: the secret 'hidden_fan' is out too soon: {leak}" in printed

    with (tea / "walkthroughs/secrets.yaml").open("a") as secrets:
        secrets.write(f"  known_by: {file}\n")
    if "reply" in leak:
        assert leak in await printed_by_failing(tea, capsys)
    else:
        await testing.command(tea)


async def test_a_secret_is_watched_before_the_first_step_earns_it(tea, capsys):
    path = tea / "characters/shu.md"
    path.write_text(path.read_text().replace("## Knows when friend", "## Knows"))
    (tea / "walkthroughs/win.yaml").write_text(f"steps:\n- {{{TEA}, expect: friend}}\n")
    assert "shu's prompt has 'hid the fan'" in await printed_by_failing(tea, capsys)


async def test_the_manuals_examples_pass(tea, capsys):
    examples = re.findall("```yaml\n(.*?)```", (ROOT / "docs/writing.md").read_text(), re.S)
    for name, text in zip(("manual", "secrets"), examples, strict=True):
        (tea / f"walkthroughs/{name}.yaml").write_text(text)
    await testing.command(tea)
    assert "Walkthroughs passed: 2. Secrets watched: 1." in capsys.readouterr().out


async def test_a_test_that_could_not_fail_is_refused(tea, capsys):
    (tea / "walkthroughs/win.yaml").write_text(f"steps:\n- {{{TEA}}}\n")
    assert "win.yaml:1: error: this checks nothing" in await printed_by_failing(tea, capsys)
    (tea / "walkthroughs/secrets.yaml").write_text("jar: {words: rice jra, until: has fan}")
    assert "none of the words of 'jar'" in await printed_by_failing(tea, capsys)
    (tea / "walkthroughs/secrets.yaml").write_text("jar: {words: rice jar, until: not has fan}")
    assert "holds from the start" in await printed_by_failing(tea, capsys)
    shutil.rmtree(tea / "walkthroughs")
    with pytest.raises(Refusal, match="has no walkthrough"):
        await testing.command(tea)


async def test_time_words_and_coins_from_a_file_as_windows_saves_it(tmp_path, capsys):
    walkthrough = """Steps:
  - {to: Ferryman@, write: "A riddle, please."}
  - {to: ferryman, write: ＥＣＨＯ!, expect: coins = 5, replies_from: [ferryman, hermit]}
  - {to: ferryman, write: A map., calls: sell map, expect: has map and coins = 2}
  - {wait: 23 hours, replies_from: none}
  - {wait: 1 hour, expect: flooded, says: The river is rising.}
  - {to: hermit, write: Open sesame! The flood!, wait: 119 minutes, replies_from: []}
  - {wait: 1 minute, replies_from: hermit, expect: not flooded}
  - {given: days = 9, ending: none}
  - {wait: 1 day, ending: winter}
"""
    for name, text in (ferry.FILES | {"Walkthroughs/Late.YML": walkthrough}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    await testing.command(tmp_path)
    printed = capsys.readouterr().out
    assert "ok    Late.YML (steps: 9, ending: winter)" in printed
    assert "No walkthrough reaches: across." in printed


@pytest.mark.parametrize(
    ("step", "mistake"),
    [
        ("{to: hremit, write: a, says: b}", "did you mean 'hermit'?"),
        ("{to: hermit, says: b}", "needs both 'to' and 'write'"),
        ("{says: b}", "a step needs"),
        ("{wait: soon, says: b}", "expected a time"),
        ("{wait: 1 day, sayz: b}", "did you mean 'says'?"),
        ("wait: 1 day\n  says: #1", "'says' is empty"),
        ("{wait: 1 day, never_says: []}", "'never_says' is empty"),
        ("{wait: 1 day, expect: map}", "write 'has map'"),
        ("{wait: 1 day, ending: acros}", "did you mean 'across'?"),
        ("{wait: 1 day, refused: unmet}", "unknown reason"),
        ("{to: hermit, write: a, duel: drawn, says: b}", "unknown outcome"),
        ("{to: hermit, write: a, calls: sell, says: b}", "write it as 'sell WARE'"),
        ("{to: hermit, write: Hello, friend, says: b}", "put text in quotes"),
        ("{to: hermit, write: A shadow?, says: b}", "put text in quotes"),
    ],
)
def test_a_mistake_is_named_with_its_line(step, mistake):
    place = Place([], "w.yaml")
    read_walkthrough(f"steps:\n- {step}\n", FERRY, place)
    [finding] = place.findings
    assert mistake in finding.message and finding.line == 2 + step.count("\n")


async def test_limits(tea, capsys):
    place = Place([], "w.yaml")
    read_walkthrough("steps:\n" + "- {wait: 1 day, says: a}\n" * (MAX_STEPS + 1), FERRY, place)
    secrets = (f"s{n}: {{words: a, until: asked}}\n" for n in range(MAX_SECRETS + 1))
    read_secrets("".join(secrets), FERRY, place)
    assert [finding.line for finding in place.findings] == [MAX_STEPS + 2, MAX_SECRETS + 1]
    (tea / "walkthroughs/win.yaml").write_text("#" * (MAX_WALKTHROUGH_BYTES + 1))
    assert "larger than 256 KiB" in await printed_by_failing(tea, capsys)


def test_from_any_state_a_condition_is_made_to_hold():
    texts = [
        "has map and asked and said riddle and friend of hermit",
        "not (has map or asked or said riddle or friend of hermit)",
        "coins = 7 and buns > 1 and days = 3",
        "coins != 7 and days < 2",
        "letters to hermit = 2 and letters = 5",
        "letters < 1",
        "(has lamp or flooded) and not has lamp",
    ]
    place = Place([], "")
    conditions = [read_condition(text, vocabulary_of(FERRY), place) for text in texts]
    assert not place.findings
    for first, second in itertools.permutations(conditions, 2):
        state = assumed_state(second, FERRY, assumed_state(first, FERRY, Player(), NOON), NOON)
        assert holds(second, FERRY, state.progress)
    assert assumed_state(conditions[2], FERRY, Player(), NOON).progress.counts == {
        "coins": 7,
        "buns": 2,
    }
