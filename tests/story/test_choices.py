"""Numbered choices: which are offered, and how a letter picks one."""

import re

import pytest

from tests.story.playing import WALKTHROUGH, OfflinePlayer, read, shipped
from tests.story.test_source import FILES, edited
from wulin_schemas.delivery import Reply
from wulin_schemas.inbox import Letter
from wulin_schemas.languages import LANGUAGES
from wulin_schemas.player import Progress
from wulin_story.replies import compose
from wulin_story.script import MAX_CHOICES, choices, choose_line
from wulin_story.tools import Standing
from wulin_story.translation import in_language
from wulin_story.understanding import picked, understood
from wulin_story.words import newly_written, said_in
from wulin_worlds.folder import STARTER_WORLD, load_files

OFFERED = ("Ask for wine.", "Praise the soup.", *(f"Wait {n} days." for n in range(10)))
STARTER = load_files(STARTER_WORLD)
SHU = "characters/shu.md"


@pytest.mark.parametrize(
    "text",
    [
        *[
            "2",
            "２",
            "二",
            "2.",
            "②",
            "(2)",
            "#2",
            "2、",
            "２番でお願いします。",
            "我选2",
            "第二个",
        ],
        *["Option 2, please", "2. praise the soup", "\n2\n\nThanks,\nLi"],
    ],
)
def test_ways_to_pick_the_second(text):
    assert picked(text, OFFERED) == "Praise the soup."


@pytest.mark.parametrize(
    "text",
    [
        "0",
        "13",
        "200",
        "2 jars of wine",
        "二人で行く",
        "1 or 2",
        "2.5",
        "十十",
        "",
        "2\n" + "word " * 20,
    ],
)
def test_letters_that_pick_nothing(text):
    assert picked(text, OFFERED) == ""


def test_past_nine():
    assert picked("十二", OFFERED) == picked("12", OFFERED) == OFFERED[11]


@pytest.mark.parametrize("language", LANGUAGES)
def test_all_along_the_story_each_choice_leads_to_its_own_line_and_none_tells_a_secret(language):
    table, world = OfflinePlayer(), in_language(shipped(), language)
    for step in WALKTHROUGH:
        for key in world.characters:
            standing = Standing(world, key, table.state.progress)
            lines = [choose_line(choice, standing) for choice in choices(standing, "")]
            assert tuple(line.choice for line in lines) == choices(standing, "")
            allowed = "knows_secret" in table.state.progress.switches and key == "jack"
            assert ("denounce" in [line.key for line in lines]) == allowed
            assert "oath" not in [line.key for line in lines]
        table.write(*step)


def test_a_choice_that_is_no_longer_open_sets_off_no_other_line():
    standing = Standing(shipped(), "gu", Progress(switches=("wine_delivered",)))
    assert choose_line("How do you find your way across in the fog?", standing).key == "river"
    files = edited(("characters/gu.md", "Where is the clapper?", "Is the clapper in the boat?"))
    standing = Standing(read(files).world, "gu", standing.progress)
    assert choose_line("The bell is mended. Is the clapper in the boat?", standing).calls == ()


def test_a_line_with_no_choice_is_offered_only_by_a_keyword_that_is_in_sight():
    own = {path: text for path, text in FILES.items() if not path.startswith("languages/")}
    world = read({p: re.sub(r"- (choice|key): .*\n", "", text) for p, text in own.items()}).world
    progress = Progress(switches=("heard_of_bell", "knows_secret"))
    standing = Standing(world, "jack", progress)
    assert choices(standing, choose_line("?", standing).text) == ("wine", "soup")


def test_limits():
    lines = "".join(f"## Says\n- hears: w{n}x\n- choice: Say {n}\nNo.\n" for n in range(30))
    world = read(edited((SHU, "## Says", f"{lines}## Says"), files=STARTER)).world
    assert len(choices(Standing(world, "shu", Progress()), "")) == MAX_CHOICES
    for old, new, message in (
        ("This is fine tea.", "x" * 201, "longer than 200"),
        ("key: tea", "key: fan", "two lines have the key 'fan'"),
    ):
        assert message in read(edited((SHU, old, new), files=STARTER)).findings[0].message


def riddling():
    tables = "counts:\n  coins: {name: coins, start: 2}\nwords:\n  riddle: {accepts: [echo, '1']}\n"
    lines = "## Says\n- key: a\n- hears: echo\n- choice: I know it.\nYes.\n"
    lines += "## Says\n- key: b\n- hears: guess\n- choice: Is it the Echo?\nYes.\n"
    lines += "## Writes storm when said riddle\nRain.\n"
    japanese = "counts: {coins: {name: 銅銭}}\ncharacters: {shu: {writes: {storm: {text: 雨。}}}}"
    files = edited((SHU, "## Says", f"{lines}## Says"), files=STARTER)
    return read(files | {"world.yaml": files["world.yaml"] + tables, "languages/ja.yaml": japanese})


def test_no_choice_gives_away_a_checked_word_and_a_pick_is_no_guess():
    world = riddling().world
    assert choices(Standing(world, "shu", Progress()), "echo") == ("This is fine tea.",)
    listed = Reply(sender_name="Shu", text="", choices=("This is fine tea.",))
    for text, answered, said in (
        ("1", listed, ()),
        ("1", None, ("riddle",)),
        ("1\necho", listed, ("riddle",)),
    ):
        assert said_in(newly_written(understood(Letter(text=text), answered)), world) == said


def test_counts_and_first_letters_are_translated():
    world = in_language(riddling().world, "ja")
    assert world.characters["shu"].first_letters["storm"].text == "雨。"
    reply = compose("", "shu", world, Progress(), ending=False, scripted=True)
    assert reply.status.startswith("Auntie Shu：他人（0）。銅銭：2。")
