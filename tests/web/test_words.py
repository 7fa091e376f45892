import re
import shutil
from importlib.resources import files
from itertools import chain
from pathlib import Path

import pytest

from wulin_gateway.pages.fighter_names import fighter_name
from wulin_gateway.pages.rendering import page_lexicon
from wulin_names import IncompleteNames
from wulin_viewer.words import read_words

VIEWER = Path(files("wulin_viewer"))
PAGES = Path(files("wulin_gateway.pages"))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('play = "再生"\n', "", "ja.toml: controls.play is missing"),
        ('play = "再生"', 'play = ""', "controls.play is missing"),
        ('play = "再生"', 'play = "再生"\nrewind = "巻き戻し"', "controls.rewind is unknown"),
        ("{name}の勝ち", "{who}の勝ち", "stage.wins does not have the same blanks"),
    ],
)
def test_a_translation_that_differs_from_english_is_refused(tmp_path, old, new, complaint):
    folder = shutil.copytree(VIEWER / "words", tmp_path / "words")
    japanese = folder / "ja.toml"
    japanese.write_text(japanese.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(IncompleteNames, match=complaint):
        read_words(folder)


def test_every_sentence_that_a_script_or_template_names_exists():
    sources = [*VIEWER.glob("static/*.js"), *PAGES.glob("static/*.js"), *PAGES.glob("templates/*")]
    asking = re.compile(r"""\b(?:say|t)\(["'](\w+\.\w+)["'][,)]""")
    named = {key for source in sources for key in asking.findall(source.read_text("utf-8"))}
    assert len(named) > 100
    assert named - page_lexicon("en").words.keys() == set()


def test_every_outcome_of_a_paladin_command_has_its_words():
    sources = [Path(files(each)).rglob("*.py") for each in ("wulin_paladin", "wulin_pal_engine")]
    text = "".join(source.read_text("utf-8") for source in chain(*sources))
    reasons = {
        *re.findall(r'\b(?:refused|interrupted|Outcome|EngineLost)\(\s*"(\w+)"', text),
        *re.findall(r'\breason="(\w+)"', text),
        *(f"no_such_{what}" for what in re.findall(r'\bfind\("(\w+)"', text)),
    }
    assert len(reasons) > 40
    assert {f"pal_reason.{each}" for each in reasons} - page_lexicon("en").words.keys() == set()


def test_a_house_fighter_that_the_operator_renamed_keeps_that_name():
    assert fighter_name("badao_elder", "badao_elder", "ja") == "覇刀の長老"
    assert fighter_name("badao_elder", "Old Liu", "ja") == "Old Liu"
    assert fighter_name("a-namesake", "badao_elder", "ja") == "badao_elder"
