"""A history that the first release began and a later one went on with, before both auditors."""

import asyncio
from contextlib import contextmanager
from functools import reduce

import msgspec
import pytest
from msgspec.structs import replace

from tests.audit import forging, recorded
from tests.audit.forging import data, edited
from tests.harness import wulin
from tests.rules import later
from tests.story.playing import NOON, TODAY, sealed
from wulin_arena.diagnose import DIAGNOSIS_RULES, diagnose
from wulin_arena.match import seed_of
from wulin_arena.rulebook import RULEBOOKS
from wulin_audit.lines import as_record
from wulin_audit.verification import verify
from wulin_sandbox import process
from wulin_sandbox.pool import Pool
from wulin_schemas import player as events
from wulin_schemas.diagnosis import DIAGNOSIS, MatchDiagnosed
from wulin_schemas.envelope import NeedsUpgrade, store
from wulin_schemas.fighter import FIGHTER
from wulin_schemas.ids import content_hash
from wulin_schemas.match import MATCH
from wulin_schemas.player import PLAYER
from wulin_schemas.tools import ChangeFriendship
from wulin_schemas.world import WORLD
from wulin_story import commands, player
from wulin_story.letter_stats import LetterStats
from wulin_story.rules import STORY_RULES

FIRST = recorded.History(recorded.folders()[0])
CODE = {content_hash(code.encode()): code for code in FIRST.code}
TABLES = {"match/later": RULEBOOKS, "diagnosis/later": DIAGNOSIS_RULES, "player/ann": STORY_RULES}


@contextmanager
def upgraded():
    """This process and its sandbox workers have the later rules."""
    with pytest.MonkeyPatch.context() as patch:
        for versions, rules in later.ALL:
            patch.setitem(versions, later.VERSION, rules)
        boot = process._BOOT.replace(
            "w.main()", "import tests.rules.later as l; l.install(); w.main()"
        )
        patch.setattr(process, "_BOOT", boot)
        yield


def raw(kind, entity, *decided):
    stored = [store(event) for event in decided]
    envelope = replace(FIRST.records[0].envelope, kind=kind.name, entity=entity, events=stored)
    return msgspec.json.encode(envelope)


async def a_later_match(scheduled, played):
    setup = replace(scheduled.setup, seed=seed_of("later"))
    async with Pool(1) as pool:
        code = CODE[scheduled.a.code_hash], CODE[scheduled.b.code_hash]
        again = await pool.play(setup, *code, rules=later.VERSION)
    reports = diagnose(setup, again.recording, later.DIAGNOSIS)
    return [
        raw(MATCH, "later", replace(scheduled, setup=setup)),
        raw(MATCH, "later", replace(played, recording=again.recording, conduct=again.conduct)),
        raw(DIAGNOSIS, "later", MatchDiagnosed(rules=later.VERSION, reports=reports)),
    ]


def letters(name, world, *rules_of_each):
    state = player.initial()
    for letter, rules in enumerate(rules_of_each, 1):
        spent = {"letter": letter, "tokens": 1, "day": TODAY}
        opened = events.LetterOpened(
            letter=letter, inbox_sequence=1, character="keeper", edition=1, has_script=False,
            received_at=NOON,
        )  # fmt: skip
        answer = events.AnswerRecorded(
            round=0, model="", content=sealed(), calls=(ChangeFriendship(change=10),), final=True,
            **spent,
        )  # fmt: skip
        condensed = events.MemoryCondensed(character="keeper", summary=sealed(), **spent)
        for command in (
            commands.OpenLetter(opened),
            commands.CondenseMemory(condensed),
            commands.RecordAnswer(answer, world),
            commands.WriteReply(
                answers=letter, occasion="answer", content=sealed(), thread=None, exchange=sealed()
            ),
        ):
            if decided := player.decide(command, state, rules):
                state = reduce(player.evolve, decided, state)
                yield raw(PLAYER, name, *decided)


@pytest.fixture(scope="module")
def mixed():
    edition = FIRST.find("WorldPublished")[0]
    old = [r for r in FIRST.records if FIGHTER.holds(r) or r.envelope.entity == "on-huashan"]
    facts = [fact for record in old if MATCH.holds(record) for fact in MATCH.events(record)]
    world, first = WORLD.events(edition)[0].world, STORY_RULES["1"]
    with upgraded():
        return [
            edition.raw,
            *(record.raw for record in old),
            *asyncio.run(a_later_match(*facts)),
            *letters("ann", world, first, first, later.STORY, later.STORY),
            *letters("bob", world, first),
        ]


def judge(raws, **options):
    return verify([forging.resealed(raws, FIRST.code)], forging.KEY, **options)


def last(raws, event_type, entity):
    records = [as_record(position, each) for position, each in enumerate(raws, 1)]
    return [r for r in records if r.envelope.entity == entity and event_type.encode() in r.raw][-1]


def found(findings):
    return [(finding.code, finding.entity) for finding in findings.listed]


def test_the_later_release_finds_it_whole(mixed):
    with upgraded():
        report = judge(mixed, rerun_workers=1)
    checked = report.checked
    assert (report.verdict, report.needs_upgrade) == ("whole", False)
    assert (checked.matches_rerun, checked.diagnoses, checked.tool_calls) == (2, 2, 5)


@pytest.mark.parametrize("entity", TABLES)
def test_what_later_rules_made_is_forged_under_the_first_ones_name(mixed, entity):
    kind = b'"kind":"%s"' % entity.split("/")[0].encode()
    renamed = [r.replace(b'"rules":"later"', b'"rules":"1"') if kind in r else r for r in mixed]
    with upgraded():
        assert {finding.entity for finding in judge(renamed).forged.listed} == {entity}


def test_this_release_cannot_check_it_and_checks_the_rest(mixed):
    report = judge(mixed, rerun_workers=1)
    assert (report.verdict, report.needs_upgrade, report.forged.count) == ("unconfirmed", True, 0)
    assert found(report.unconfirmed) == [
        ("unknown_rules", "match/later"),
        ("unknown_rules", "player/ann"),
    ]
    assert (report.checked.matches_rerun, report.checked.tool_calls) == (1, 3)


@pytest.mark.parametrize("entity", TABLES)
def test_one_unknown_version_is_enough_and_hides_no_forgery(mixed, entity, monkeypatch):
    def flatter(envelope):
        data(envelope, "FriendshipChanged")["change"] = 50

    with upgraded(), monkeypatch.context() as patch:
        patch.delitem(TABLES[entity], later.VERSION)
        honest = judge(mixed)
        forged = judge(edited(mixed, last(mixed, "FriendshipChanged", "bob"), flatter))
    assert (honest.verdict, found(honest.unconfirmed)) == (
        "unconfirmed",
        [("unknown_rules", entity)],
    )
    assert (forged.verdict, found(forged.forged)[0]) == ("forged", ("not_allowed", "player/bob"))


@pytest.mark.parametrize(
    ("event_type", "entity", "new_shape"),
    [
        ("MatchPlayed", "later", lambda event: event["recording"].update(reason="ring_out")),
        ("MatchDiagnosed", "later", lambda event: event["reports"]["a"].pop("idle_frames")),
        ("LetterOpened", "ann", lambda event: event.update(character=["keeper", "monk"])),
    ],
)
def test_only_unknown_rules_excuse_an_unreadable_event(mixed, event_type, entity, new_shape):
    record = last(mixed, event_type, entity)
    raws = edited(mixed, record, lambda envelope: new_shape(data(envelope, event_type)))
    report = judge(raws)
    assert (report.verdict, report.needs_upgrade) == ("unconfirmed", True)
    with upgraded():
        [first, *_] = judge(raws).forged.listed
    assert (first.code, first.position) == ("unfoldable", record.sequence)


def test_the_command_says_to_upgrade(mixed, tmp_path):
    (tmp_path / "export").write_bytes(forging.resealed(mixed))
    done = wulin("audit", "verify", tmp_path / "export", "--key", forging.KEY)
    assert done.returncode == 3
    assert "cannot check what a later release wrote; upgrade" in done.stdout.splitlines()[-1]
    assert "version 'later' of the arena rules" in done.stdout
    assert "forged" not in done.stdout.lower()
    assert "whole" not in done.stdout.lower()


def test_no_fold_of_the_story_takes_unknown_rules_for_its_own():
    event = events.ProgressReset(rules=later.VERSION)
    with pytest.raises(NeedsUpgrade):
        player.evolve(player.initial(), event)
    with pytest.raises(NeedsUpgrade):
        LetterStats().enter(event, NOON)
