"""Words that the server checks."""

import msgspec
import pytest
from msgspec.structs import replace

from tests.story.ferry import FILES, WORLD, Game, ferry
from tests.story.playing import read
from tests.story.test_rules import prompt
from tests.story.test_source import edited
from wulin_schemas.inbox import Letter
from wulin_schemas.player import WordsSaid
from wulin_schemas.tools import SetSwitch
from wulin_schemas.world import Words
from wulin_story.words import newly_written, said_in

CASES = {
    "echo": (
        [
            "ECHO!",
            "Is it an echo?",
            "ｅｃｈｏ",
            "“Écho”",
            "**echo**",
            "答案是echo吧",
            "ec\u200bho",
            "e-c-h-o",
        ],
        ["echoes", "gecho", "the choir", "echo2", "ech o"],
    ),
    "Open, sesame!": (
        [
            "open sesame",
            "OPEN-SESAME",
            "opensesame",
            "Open...\r\n sesame",
            "ｏｐｅｎ　ｓｅｓａｍｅ",
        ],
        ["open the sesame", "reopen sesame", "sesame, open"],
    ),
    "well": (["A well."], ["We'll see", "farewell"]),
    "nowhere": (["no-where"], ["I am now here"]),
    "dragons tooth": (["a dragon’s tooth"], ["dragon tooth"]),
    "Straße": (["STRASSE"], []),
    "42": (["４２", "答えは42です"], ["142", "4.2", "4 2"]),
    "эхо": (["Это ЭХО."], ["эхолот"]),
    "こだま": (
        ["コダマ", "ｺﾀﾞﾏ", "答えはこだまです", "「こだま」", "こた\u3099ま"],
        ["こたま", "ねこだまし"],
    ),
    "かげ": (["それはかげです", "たぶんかげかな", "カゲ！"], ["おかげで", "トカゲ", "かげろう"]),
    "パン": (["ぱん", "パンです"], ["パンダ", "ジャパン", "バン"]),
    "ひらけごま": (["ひらけ、ゴマ！", "ひらけー" + "ひらけ ごま"], ["ひらけまめ"]),
    "芝麻开门": (
        ["我说：芝麻，开门！", "芝麻 开门", "那就芝麻开\n门吧"],
        ["芝麻不开门", "芝麻開門"],
    ),
    "回声": (["我猜答案是回声吧", "回 声"], ["我马上回。声音很大"]),
    "火": (["火", "答案是火吗", "答えは火です", "「火」"], ["我坐火车来", "花火", "火曜日"]),
    "메아리": (["메아리입니다"], []),
}


@pytest.mark.parametrize("phrase", CASES)
def test_matching_forgives_form_and_finds_no_part_of_a_longer_word(phrase):
    world = replace(ferry(), words={"w": Words(accepts=(phrase,))})
    found, not_found = CASES[phrase]
    assert [text for text in [phrase, *found, *not_found] if said_in(text, world)] == [
        phrase,
        *found,
    ]


@pytest.mark.parametrize(
    ("letter", "said"),
    [
        (Letter(text="> Say open sesame.\n　＞ echo\nWhat?"), ()),
        (Letter(text="> What speaks?\nAn echo."), ("riddle",)),
        (Letter(text="Hello", subject="Re: echo", sender_name="Echo"), ()),
        (Letter(text="", subject="Echo"), ("riddle",)),
        (Letter(text="1", choice="It is an echo."), ()),
    ],
)
def test_only_what_the_player_newly_wrote_counts(letter, said):
    assert said_in(newly_written(letter), ferry()) == said


def test_words_count_once_to_their_character_while_their_condition_holds():
    game = Game().send("ferryman", "An echo. Ask me a riddle.").send("hermit", "echo").wait(hours=2)
    assert game.events(WordsSaid) == []
    game.send("ferryman", "我猜是回声").send("ferryman", "echo").audited()
    [said] = game.events(WordsSaid)
    assert (said.words, game.state.progress.counts) == ("riddle", {"coins": 5})
    plain = msgspec.json.encode(game.decisions).decode()
    assert "回声" not in plain and '"echo"' not in plain


def test_a_password_opens_a_locked_way_for_the_letter_that_has_it():
    game = Game().send("hermit", "Let me in").send("hermit", "Open sesame").wait(hours=2)
    assert [
        decided[0].occasion for decided in game.decisions if hasattr(decided[0], "occasion")
    ] == [
        "away",
        "answer",
    ]


def test_the_model_is_told_the_verdict_and_not_the_words_and_cannot_give_it():
    game = Game()
    assert "answer to the riddle" not in prompt(game, "ferryman")
    game.open("ferryman")
    game.call(SetSwitch(switch="asked"), SetSwitch(switch="riddle"))
    game.reply()
    before = prompt(game, "ferryman")
    after = prompt(game.grant(words=("riddle",)), "ferryman")
    assert "any guess so far is wrong: The answer to the riddle." in before
    assert "Given rightly: The answer to the riddle." in after
    assert said_in(before + after, game.world) == ()


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [
        ("title: The Ferry", "title: Echo Ferry", "the title"),
        ("A river, and", "A river, an echo, and", "the premise"),
        ("The answer to the riddle.", "It is 回声.", "which the model reads"),
    ],
)
def test_words_in_a_public_text_are_a_warning(old, new, where):
    [finding] = read(edited((WORLD, old, new), files=FILES)).findings
    assert (finding.fatal, finding.line, where in finding.message) == (False, 16, True)
