"""Telling a letter's language, and a world's translations and pictures."""

import re
import shutil
from dataclasses import asdict
from string import Formatter

import pytest

from tests.story.playing import OfflinePlayer, read, shipped
from tests.story.test_source import FILES, JACK, edited, line_of
from wulin_letters.formatting import as_plain
from wulin_letters.notices import MAIL_NOTICES, asks_to_stop
from wulin_schemas.inbox import Letter
from wulin_schemas.languages import LANGUAGES
from wulin_schemas.picture import MAX_PICTURE_BYTES
from wulin_schemas.player import Progress
from wulin_schemas.problems import Refusal
from wulin_story import persona
from wulin_story.introduction import as_letter, introduction
from wulin_story.language import language_of
from wulin_story.notices import NOTICES
from wulin_story.picture import MAX_PICTURES, MAX_PICTURES_PER_LETTER, pictures_in
from wulin_story.replies import compose
from wulin_story.translation import in_language, languages_of, texts_of
from wulin_story.understanding import understood
from wulin_worlds.folder import SHIPPED_WORLD, STARTER_WORLD, load_files

JA, HANS, HANT = "ja", "zh-Hans", "zh-Hant"
JA_FILE = "languages/ja.yaml"
STARTER = load_files(STARTER_WORLD)


@pytest.mark.parametrize(
    ("text", "earlier", "language"),
    [
        ("こんにちは", "en", JA),
        ("ｻｹ", HANS, JA),
        ("決闘", HANT, JA),
        ("明日午前十時に決闘を", "", JA),
        ("Jackさん、wine をください", "en", JA),
        ("请开门", HANT, HANS),
        ("請開門", HANS, HANT),
        ("請開門", "", HANT),
        ("老板の汤很好喝", "", HANS),
        ("今天天色不好我也不想去", JA, HANS),
        ("你好", "", HANS),
        ("你好", HANT, HANT),
        ("你好", JA, HANS),
        ("酒", JA, JA),
        ("我写信到 gu@wulin.localhost 了 https://example.com/a/b", "en", HANS),
        ("What does 江湖 mean?", HANS, "en"),
        ("Thanks, 李逍遥", "en", "en"),
        ("Good evening", JA, "en"),
        ("OK", JA, JA),
        ("English", JA, "en"),
        ("日本語", HANT, JA),
        ("안녕하세요 주인장", JA, "en"),
        ("2", JA, JA),
        ("二", "en", "en"),
        ("🍶", "", ""),
    ],
)
def test_the_language_of_a_letter(text, earlier, language):
    assert understood(Letter(text=text), None, earlier).language == language


def test_the_subject_settles_only_what_the_text_and_earlier_letters_leave_open():
    assert understood(Letter(text="你好", subject="白鷺渡啞鐘")).language == HANT
    assert understood(Letter(text="2", subject="Re: Good evening"), None, JA).language == JA
    assert understood(Letter(text="Good evening", subject="鳴らずの鐘")).language == "en"


@pytest.mark.parametrize("language", [JA, HANS, HANT])
def test_every_shipped_text_and_notice_is_in_its_language(language):
    english, texts = texts_of(shipped()), shipped().translations[language]
    assert texts.keys() == english.keys()
    for path, text in texts.items():
        marks = [set(re.findall(r"[a-z]+@|pictures/\w+", each)) for each in (text, english[path])]
        assert marks[0] == marks[1]
    tables = [(asdict(t["en"]), asdict(t[language])) for t in (NOTICES, MAIL_NOTICES)]
    notices = [(en[k], own[k]) for en, own in tables for k in en if isinstance(en[k], str)]
    for original, notice in notices:
        blanks = [
            {name for _, name, *_ in Formatter().parse(t) if name} for t in (original, notice)
        ]
        assert blanks[0] == blanks[1]
    for text in [*texts.values(), *(re.sub(r"{\w+}", "", notice) for _, notice in notices)]:
        assert language_of(text, language) == language, text
        assert not re.search(r"[A-Za-z]{3} [A-Za-z]{3}", text)
    assert asks_to_stop(re.search("[「“](.+)[」”]", MAIL_NOTICES[language].stop)[1])


def test_check_names_what_a_language_lacks_and_that_text_falls_back():
    files = edited(
        (JA_FILE, "        choice: 鍵をいただけますか。\n", ""),
        (JA_FILE, "  clapper: {", "  claper: {"),
        (JACK, "- key: long_face\n", ""),
        ("languages/zh-hant.yaml", "title: 白鷺渡啞鐘\n", ""),
    )
    reading = read(files | {"languages/fr.yaml": ""})
    found = {(f.file, f.line, f.message) for f in reading.findings if not f.fatal}
    for file, near, message in (
        (JA_FILE, "      key:", "not translated: characters.yan.says.key: choice"),
        (JA_FILE, "items:", "not translated: items.clapper: name"),
        (JA_FILE, "claper", "the world has no text 'items.claper'; did you mean 'clapper'?"),
        (JACK, "## Says when has cr", "to be translated, this line needs a '- key:'"),
    ):
        assert (file, line_of(near, files, file), message) in found
    assert any(file == "languages/fr.yaml" and "not read" in text for file, _, text in found)
    assert in_language(reading.world, JA).items["clapper"].name == "the bell's clapper"
    assert in_language(reading.world, HANT).title == "白鹭渡哑钟"


def test_an_untranslated_world_works_and_says_which_languages_it_speaks():
    world = read(STARTER).world
    reply = compose("Sit.", "shu", in_language(world, JA), Progress(), ending=False, scripted=True)
    assert reply.status.endswith("この物語に日本語版はありません。対応言語：English。")
    chinese = re.sub(
        r"premise: >\n.*\n.*", "premise: 山路上的茶馆，下着雨。", STARTER["world.yaml"]
    )
    assert languages_of(read(STARTER | {"world.yaml": chinese}).world) == [HANS]
    assert languages_of(read(STARTER | {"world.yaml": f"language: JA\n{chinese}"}).world) == [JA]


def test_a_model_is_told_the_language_and_the_names_in_it():
    table = OfflinePlayer(in_language(shipped(), HANT))
    table.open("gu")
    scene = persona.Scene(standing=table.standing, letter="2", summary="", exchanges=(), rounds=())
    told = persona.instructions(scene)
    assert "You are 顧老爹" in told
    assert "Write in Traditional Chinese (繁體中文)" in told
    assert "Jack is 老傑克." in told
    assert "明心" not in told


def test_the_premise_speaks_to_the_player_and_a_model_is_told_so():
    table = OfflinePlayer(shipped())
    table.open("gu")
    scene = persona.Scene(standing=table.standing, letter="Hi", summary="", exchanges=(), rounds=())
    premise = introduction(shipped(), "en", "inn.example").premise
    assert "You are a wandering fighter" in premise
    assert f'"you" is the player, and not your part:\n{premise}' in persona.instructions(scene)


def test_a_misnamed_translation_is_not_passed_over_in_silence(tmp_path):
    folder = shutil.copytree(STARTER_WORLD, tmp_path / "world")
    (folder / "languages").mkdir()
    (folder / "languages/ja.yml").write_text("title: 扇")
    [finding] = read(load_files(folder)).findings
    assert (finding.file, "ja.yaml" in finding.message) == ("languages/ja.yml", True)


def test_a_picture_is_found_after_an_unfinished_one_with_very_many_spaces():
    text = "![](" + " " * 50_000 + '![A map]( pictures/Sea chart.png "Old" )'
    assert pictures_in(text) == ["pictures/sea chart.png"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_introduction_tells_only_what_is_public(language):
    story = introduction(shipped(), language, "inn.example")
    assert [contact.key for contact in story.contacts] == ["jack", "gu", "yan"]
    told = as_letter(story, lambda name: f"{name}@inn.example").text
    public = re.compile(r"title|premise|characters\.(jack|gu|yan)\.(name|about)")
    for path, text in texts_of(in_language(shipped(), language)).items():
        if public.fullmatch(path):
            assert text in told
        elif path.endswith((".text", ".hint", ".away", "mingxin.name")):
            assert text not in told
    assert story.pictures.keys() == {"pictures/fog.png"}
    assert "*" not in as_plain(told)


def test_a_letter_shows_only_pictures_that_the_player_has_earned():
    shown = "".join(f"![Map {n}](pictures/{n}.png)" for n in range(MAX_PICTURES_PER_LETTER + 1))
    files = edited(("characters/shu.md", "who asks.", f"who asks. {shown}"), files=STARTER)
    world = read(files | {f"pictures/{n}.png": "0" * 64 for n in range(9)}).world

    def pictures(friendship):
        progress = Progress(friendship={"shu": friendship})
        return compose(shown, "shu", world, progress, ending=False, scripted=False).pictures

    assert (len(pictures(0)), len(pictures(5))) == (0, MAX_PICTURES_PER_LETTER)


def test_pictures_and_their_limits(tmp_path):
    def messages(files):
        return " ".join(finding.message for finding in read(files).findings)

    assert "describe the picture" in messages(
        edited((JACK, "Cloud Rest Tower in the fog, across the river", ""))
    )
    assert "did you mean 'pictures/fog.png'" in messages(edited((JACK, "fog.png", "fgo.png")))
    many = {f"pictures/{n}.png": "0" * 64 for n in range(MAX_PICTURES + 1)}
    assert "at most 100 pictures" in messages(STARTER | many)

    folder = shutil.copytree(SHIPPED_WORLD, tmp_path / "world")
    (folder / "pictures/sketch.png").write_text("Not shown, so the designer's own.")
    fog = (folder / "pictures/fog.png").rename(folder / "pictures/Fog.PNG")
    japanese = folder / JA_FILE
    japanese.write_text(japanese.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_files(folder) == FILES
    for content, cause in (b"<svg/>", "not a PNG"), (bytes(MAX_PICTURE_BYTES + 1), "350 KiB"):
        fog.write_bytes(content)
        with pytest.raises(Refusal, match=f"Fog.PNG is .*{cause}"):
            load_files(folder)
