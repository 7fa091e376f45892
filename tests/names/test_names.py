import pytest

from tests.arena.manual_matches import brawl
from wulin_arena import ratings
from wulin_arena.sects import SKILLS
from wulin_names import LANGUAGES, Entry, IncompleteNames, check_complete, names, negotiate, tables
from wulin_names.nouns import NOUNS


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_noun_has_its_own_name_and_a_finished_sentence(language):
    for kind, entries in names(language).table.items():
        assert entries.keys() == NOUNS[kind].keys()
        assert len({entry.name for entry in entries.values()}) == len(entries)
        assert not any("{" in entry.text for entry in entries.values())
    assert str(SKILLS["renjian_heyi"].damage) in names(language).text("skill", "renjian_heyi")


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_nothing_is_left_in_english(language):
    entries = [entry for kind in names(language).table.values() for entry in kind.values()]
    assert not [entry for entry in entries if entry.name.isascii() or entry.text.isascii()]


def test_every_reason_that_the_rules_give_has_a_sentence():
    given = {each.reason for seed in range(30) for each in brawl(seed).field.happenings} - {None}
    assert len(given) == 15
    assert given <= names().table["reason"].keys()


@pytest.mark.parametrize(
    ("key", "entry", "complaint"),
    [
        ("lie_shi", None, "is missing"),
        ("lie_shi", Entry("", "文"), "is missing"),
        ("lie_shi", Entry("名", "{damge}"), "quotes the unknown number damge"),
        ("lie_shi", Entry("名", "{damage}"), "does not quote the same numbers"),
        ("jinzhong_zhao", Entry("名", "{status_frames}と9"), "spells out a number"),
        ("no_such", Entry("名", "文"), "is unknown"),
    ],
)
def test_a_flawed_table_fails_the_check(monkeypatch, key, entry, complaint):
    read = {language: tables.read_table(language) for language in LANGUAGES}
    read["ja"]["skill"].pop(key, None)
    if entry:
        read["ja"]["skill"][key] = entry
    monkeypatch.setattr(tables, "read_table", read.get)
    names.cache_clear()
    with pytest.raises(IncompleteNames, match=f"ja.toml: skill.{key} {complaint}"):
        check_complete()


@pytest.mark.parametrize(
    ("tag", "header", "language"),
    [
        (None, None, "en"),
        ("ja", "zh-TW", "ja"),
        ("ZH-hant", None, "zh-Hant"),
        ("zh_TW.UTF-8", None, "zh-Hant"),
        ("zh-Hans-HK", None, "zh-Hans"),
        ("zh", None, "zh-Hans"),
        ("klingon", "ja-JP", "ja"),
        (None, "fr-CH, fr;q=0.9, zh-HK ; Q=0.8, en;q=0.7, *;q=0.5", "zh-Hant"),
        (None, "en;q=0.2,ja", "ja"),
        (None, "zh-CN,ja", "zh-Hans"),
        (None, "ja;q=0", "en"),
        (None, "ja;q=nan,;;,=,zh", "zh-Hans"),
        ("../en", "x," * 100_000 + "ja", "en"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_negotiation(tag, header, language):
    assert negotiate(tag, header) == language


def test_the_ranks_are_those_of_the_ratings():
    assert set(names().table["rank"]) == {ratings.UNRANKED, *dict(ratings.RANKS)}
