from importlib.resources import files

import pytest

from wulin.commands.study import new
from wulin.study.records import ResultsFolder
from wulin.study.settings import read_study
from wulin_schemas.problems import Refusal

ONE = '[[contestant]]\nname = "Li"\ncommand = "agent --fast"\n'
MODEL = '[[contestant]]\nname = "Li"\nmodel = "openai/a"\n'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "study.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_study(tmp_path / "study.toml")

    return read


def test_a_file_as_people_save_it_reads_like_a_clean_one(read):
    clean = read(f'sects = ["badao", "shaolin"]\nmaps = ["temple"]\nrounds = 2\n{ONE}')
    assert (clean.sects, clean.maps, clean.rounds) == (["badao", "shaolin"], ["temple"], 2)
    assert clean.contestants[0].command == ["agent", "--fast"]
    untidy = f'\ufeff\nSects = "Badao, shaolin,"\n\nMAPS = " Temple"\nrounds = "2"\n{ONE}'
    assert read(untidy.replace("\n", "\r\n")) == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Add a [[contestant]]"),
        (f"round = 2\n{ONE}", "Did you mean `rounds`?"),
        (f"[budget]\ntoken = 2\n{ONE}", "Did you mean `tokens`?"),
        (f"rounds = \n{ONE}", "line 1"),
        (f"rounds = 1\nRounds = 2\n{ONE}", "letter case"),
        (f'sects = "wudang"\n{ONE}', "wudang"),
        (f"maps = []\n{ONE}", "`maps` is empty"),
        (f'rated_against = "me.js"\n{ONE}', "takes house fighters"),
        (ONE + ONE.replace("Li", "LI"), "Two contestants are named"),
        (ONE.replace("Li", r"L\u001bi"), "control character"),
        (f'{ONE}model = "openai/a"', "either a `command` or a `model`"),
        (f'{ONE}api_base = "http://127.0.0.1"', "so no `api_base`"),
        (f"{MODEL}options = {{ num_retries = 9 }}", "cannot set `num_retries`"),
        (ONE.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_named(read, text, cause):
    with pytest.raises(Refusal) as refusal:
        read(text)
    assert cause in str(refusal.value)


def test_limits(read):
    for text, cause in {
        "#" * (256 << 10) + "\n": "over 256 KiB",
        "a = " + "[" * 100_000: "nested too deeply",
        "".join(ONE.replace("Li", f"Li {n}") for n in range(17)): "length <= 16",
        f"rounds = 101\n{ONE}": "<= 100",
        f"repeats = 101\n{ONE}": "<= 100",
        f"sets = 101\n{ONE}": "<= 100",
        f"[budget]\nseconds = inf\n{ONE}": "<= 86400",
        f"[budget]\nmodel_calls = 1001\n{ONE}": "<= 1000",
        f"[budget]\nmatches_per_trial = 501\n{ONE}": "<= 500",
    }.items():
        with pytest.raises(Refusal, match=cause):
            read(text)


def test_new_writes_the_example_and_overwrites_nothing(tmp_path):
    new(tmp_path)
    new(tmp_path / "second.toml")
    study = read_study(tmp_path / "second.toml")
    assert (len(study.contestants), study.rounds) == (3, 3)
    script = (files("wulin.study") / "example/scripted_agent.py").read_bytes()
    assert (tmp_path / "scripted_agent.py").read_bytes() == script
    (tmp_path / "study.toml").write_text("mine")
    with pytest.raises(Refusal, match="already exists"):
        new(tmp_path)
    assert (tmp_path / "study.toml").read_text() == "mine"


def test_results_are_kept_only_for_the_study_that_began_them(read, tmp_path):
    def claim(text, name="out"):
        with ResultsFolder(tmp_path / name, read(text)).claimed():
            pass

    study = read(MODEL)
    folder = ResultsFolder(tmp_path / "out", study)
    with folder.claimed():
        turn = folder.turn("chunyang-1", 1, study.contestants[0], "code", "")
        turn.save()
        with pytest.raises(Refusal, match="Another study is using"):
            claim(MODEL)
    claim(MODEL.replace("openai/a", "openai/b"))
    turn.end("finished")
    claim(f'rounds = 9\nrepeats = 2\n{MODEL}api_base = "http://127.0.0.1:1"')
    with pytest.raises(Refusal, match="another value of Li's `model`"):
        claim(MODEL.replace("openai/a", "openai/b"))
    with pytest.raises(Refusal, match=r"another value of `budget\.trials`"):
        claim(f"[budget]\ntrials = 1\n{MODEL}")
    with pytest.raises(Refusal, match="not a study's"):
        claim(MODEL, name=".")
    next((tmp_path / "out/turns").rglob("*.json")).write_text("{")
    with pytest.raises(Refusal, match="is damaged"):
        claim(MODEL)
