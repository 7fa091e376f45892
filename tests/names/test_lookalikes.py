import tomllib
from importlib.resources import files

import pytest

from wulin_names import LANGUAGES, names
from wulin_names.lookalikes import HOUSE_MARKS, passes_for_house_fighter, passes_for_house_mark
from wulin_sandbox.house import HOUSE_FIGHTERS

DISGUISES = {
    "case": "BADAO_Master",
    "I for l": "shaoIin_eIder",
    "rn for m": "tangrnen_rnaster",
    "digits": "bada0_m45t3r",
    "a bar": "shao|in_adept",
    "separators": " b.a-d a/o \u2014 \u00b7master!",
    "no separator": "badaoelder",
    "brackets and a symbol": "[badao] (master) \u2605",
    "full width": "\uff42\uff41\uff44\uff41\uff4f\uff3f\uff45\uff4c\uff44\uff45\uff52",
    "Cyrillic": "b\u0430d\u0430\u043e_m\u0430\u0455t\u0435r",
    "Greek capitals": "\u0392\u0391D\u0391\u039f_\u039c\u0391S\u03a4\u0395R",
    "Cyrillic small capitals": "\u0432adao_\u043cas\u0442er",
    "Cherokee": "\u13f4\u13aa\u13a0\u13aaO_elder",
    "small capitals": "\u0299\u1d00\u1d05\u1d00\u1d0f \u1d0d\u1d00\ua731\u1d1b\u1d07\u0280",
    "mathematical": "\U0001d41badao_\U0001d5faaster",
    "in black circles": "\U0001f151adao_master",
    "accents and strokes": "b\u00e1\u0111a\u00f8_e\u0142de\u0301r",
    "Hebrew for l": "badao_e\u05d5der",
    "invisible": "ba\u200bdao\u00ad_\u2060mas\ufe0fter\U000e0020",
    "blank letters": "badao_master\u3164\uffa0\u115f\u2800",
    "the other order": "Elder of Tangmen",
    "with the mark": "badao_master (house)",
    "two languages": "純陽 master",
    "two scripts in a word": "纯陽長老",
    "a joiner": "唐門の達人",
    "radicals": "覇\u2f11達\u2f08",
    "a long vowel for a dash": "少林\u30fc高手",
}
OTHERS = (
    *("", "master", "badao", "badao_master2", "badao_grandmaster", "my badao master"),
    *("Shaolin Monk", "Li Xiaoyao", "李逍遙", "少林", "唐門小子", "Мастер", "\u2605" * 64),
)


def test_every_house_fighter_is_known_by_its_id_and_in_every_language():
    for house in HOUSE_FIGHTERS.values():
        assert passes_for_house_fighter(house.name)
        for table in map(names, LANGUAGES):
            name = f"{table.name('sect', house.sect)} {table.name('strength', house.strength)}"
            assert passes_for_house_fighter(name), name


@pytest.mark.parametrize("name", DISGUISES.values(), ids=DISGUISES)
def test_a_disguise_is_seen_through(name):
    assert passes_for_house_fighter(name)


def test_a_name_that_reads_otherwise_is_free():
    assert [name for name in OTHERS if passes_for_house_fighter(name)] == []


def test_the_marks_are_those_that_the_pages_show():
    words = (files("wulin_viewer") / "words" / f"{language}.toml" for language in LANGUAGES)
    shown = {tomllib.loads(each.read_text("utf-8"))["stage"]["house"] for each in words}
    assert shown == set(HOUSE_MARKS)
    assert passes_for_house_mark("[H\u043eu\u200bse]") and not passes_for_house_mark("in-house")
