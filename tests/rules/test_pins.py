"""A version of the rules does for ever what it did when it was pinned. See docs/log.md."""

import dataclasses
import re

import msgspec
import pytest

from tests.harness import ROOT
from tests.rules.pins import digest, pinned, pins_of
from tests.rules.rule_sets import RULE_SETS
from wulin_schemas.diagnosis import MatchDiagnosed
from wulin_schemas.player import LetterOpened
from wulin_schemas.report import SkillReport

PINS = pinned()
EVERY_VERSION = [(subject, v) for subject, (versions, _) in RULE_SETS.items() for v in versions]


@pytest.mark.parametrize(("subject", "version"), EVERY_VERSION)
def test_a_version_does_what_it_did(subject, version):
    versions, scenarios = RULE_SETS[subject]
    pins = PINS.get(subject, {}).get(version)
    assert pins, "pin the new version with `python -m tests.rules.pins`"
    changed = "honest histories would be called forged: put the change in a new version"
    assert pins_of(scenarios, versions[version]) == pins, changed


def test_no_version_is_gone():
    assert {(subject, version) for subject in PINS for version in PINS[subject]} <= {*EVERY_VERSION}


def test_every_table_of_rules_has_scenarios():
    sources = (path.read_text() for path in (ROOT / "libs").rglob("*.py"))
    table = re.compile(r'= Versions(?:\[[^\]]+\])?\(\s*"([^"]+)"')
    assert {subject for source in sources for subject in table.findall(source)} == set(RULE_SETS)


@pytest.mark.parametrize(
    ("subject", "event"), [("diagnosis", MatchDiagnosed), ("story", LetterOpened)]
)
def test_the_first_release_is_not_given_a_record_that_it_would_call_forged(subject, event):
    """It ignores the `rules` mark, but says "upgrade" to an event of a later `version`."""
    first, current = (PINS[subject][v] for v in ("1", RULE_SETS[subject][0].current.version))
    assert first.items() <= current.items() or event.version > 1


def one_more(rules):
    for field in dataclasses.fields(rules):
        if type(number := getattr(rules, field.name)) is int:
            yield field.name, dataclasses.replace(rules, **{field.name: number + 1})


@pytest.mark.parametrize("subject", ["diagnosis", "story"])
def test_the_pins_notice_any_other_number(subject, monkeypatch):
    versions, scenarios = RULE_SETS[subject]
    for name, rules in one_more(versions["1"]):
        monkeypatch.setitem(versions, "1", rules)
        outcomes = scenarios(rules)
        assert any(digest(each) != PINS[subject]["1"][key] for key, each in outcomes), name


def test_the_pins_notice_a_new_field_only_once_it_is_filled():
    fuller = msgspec.defstruct(
        "SkillReport", [("crits", int, 0)], bases=(SkillReport,), kw_only=True, frozen=True
    )
    assert digest(SkillReport(casts=1)) == digest(fuller(casts=1))
    assert digest(SkillReport(casts=1)) != digest(fuller(casts=1, crits=1))
