import re
import shutil
from importlib.resources import files
from pathlib import Path

import pytest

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
