"""A game's `sdlpal.cfg`, and the translation that it names."""

import shutil

import pytest

from tests.paladin.scenarios import SEED, WALK
from wulin_pal_engine import configuration
from wulin_pal_engine.installation import Installation
from wulin_pal_engine.session import open_session
from wulin_paladin.demo import story
from wulin_schemas.problems import Refusal

NAMES = {
    story.HERO: "Qing He",
    story.HERB: "Healing Herb",
    story.STAFF: "Green Bamboo Staff",
    story.FLINT: "Flint",
    story.FLAME: "Falling Fire",
}
WORDS = "".join(f"{id}={name}\n" for id, name in {7: "New story", **NAMES}.items())
ENGLISH = f"""\
[BEGIN WORDS]
{WORDS}[END WORDS]
[BEGIN DESCRIPTIONS]
{story.HERB:x}=Stops bleeding*HP+50
[END DESCRIPTIONS]
[BEGIN MESSAGE] 0
Qing He:
The creek ran dry.
[CLEAR MESSAGE]
I\\'ll ask the elder.
[END MESSAGE] 2
"""
SETTING = b"MessageFileName=en.txt\n"


@pytest.fixture
def game(demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "game")
    (folder / "sdlpal.cfg").write_bytes(SETTING)
    (folder / "en.txt").write_text(ENGLISH)
    return folder


async def test_a_translated_game_is_played_in_its_own_words(real_engine, game):
    async with open_session(Installation.at(real_engine, game), SEED) as session:
        title = (await session.do("look")).observation.menu
        assert title.options[0].name == "New story"
        for line in WALK:
            for id, name in NAMES.items():
                line = line.replace(story.NAMES[id], name)
            assert (await session.do(line)).status == "done", line
            if line == "buy Healing Herb":
                herb = (await session.do("inventory")).inventory[0]
                assert (herb.name, herb.description) == ("Healing Herb", "Stops bleeding HP+50")
        said = [(line.speaker, line.text) for line in session.game.transcript.lines]
    assert said[:2] == [("Qing He", "The creek ran dry."), ("Qing He", "I'll ask the elder.")]
    # What the file leaves out is said as it was.
    assert said[-1][1] == "全劇終"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("SDLPAL.CFG", SETTING),
        ("sdlpal.cfg", b'MessageFileName="en.txt"'),
        ("sdlpal.cfg", b"\xef\xbb\xbf messagefilename = EN.TXT \r\n\r\n"),
        ("sdlpal.cfg", b"MessageFileName=.\\en.txt\r#MessageFileName=fr.txt"),
        ("sdlpal.cfg", "# 訊息檔\n".encode("big5") + SETTING + b"GamePath=C:\\PAL\nFontFileName="),
        ("en.txt", b"\xef\xbb\xbf" + ENGLISH.replace("\n", " \r\n").encode() + b"\r\n"),
    ],
)
def test_files_as_people_save_them_give_the_same_game(recording, game, name, content):
    clean = Installation.at(recording, game)
    (game / name.lower()).unlink()
    (game / name).write_bytes(content)
    found = Installation.at(recording, game)
    assert (found.data_hash, found.messages.strip()) == (clean.data_hash, clean.messages.strip())


def test_the_games_files_may_be_in_another_folder(recording, game):
    (game.parent / "sdlpal.cfg").write_bytes(b"GamePath=GAME/\n" + SETTING)
    assert Installation.at(recording, game.parent) == Installation.at(recording, game)


def test_only_what_a_watcher_sees_and_hears_reaches_the_engine(recording, game):
    (game / "sdlpal.cfg").write_text("SavePath=/\nLogFileName=log\nWindowWidth=960\n")
    assert Installation.at(recording, game).window_settings == ("windowwidth=960",)


def test_a_playthrough_keeps_the_words_that_it_began_with(recording, game, demo):
    plain, translated = Installation.at(recording, demo), Installation.at(recording, game)
    assert translated.as_recorded(plain.data_hash).messages is None
    assert "Healing Herb" in translated.as_recorded(translated.data_hash).messages
    with pytest.raises(Refusal, match="has game data"):
        plain.as_recorded(translated.data_hash)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("sdlpal.cfg", b"MessageFileName=fr.txt", "'fr.txt', which is not there"),
        ("sdlpal.cfg", SETTING.decode().encode("utf-16"), "save it as UTF-8"),
        ("en.txt", "7=新的故事".encode("big5"), "not UTF-8 at byte 2"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(recording, game, name, content, cause):
    (game / name).write_bytes(content)
    with pytest.raises(Refusal, match=f"{name}.*{cause}"):
        Installation.at(recording, game)


def test_each_file_has_a_limit(recording, game):
    for name, limit_bytes in [
        ("en.txt", configuration.MAX_TRANSLATION_BYTES),
        ("sdlpal.cfg", configuration.MAX_CONFIGURATION_BYTES),
    ]:
        with (game / name).open("ab") as file:
            file.truncate(limit_bytes + 1)
        with pytest.raises(Refusal, match=f"{name} is larger than {limit_bytes:,} bytes"):
            Installation.at(recording, game)
