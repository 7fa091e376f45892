"""Histories that are validly sealed, and false."""

import msgspec
import pytest
from msgspec.structs import replace

from tests.audit import forging, recorded
from tests.audit.forging import data, edited
from wulin_arena import actions
from wulin_arena.bout import Bout
from wulin_arena.replay import Refold
from wulin_arena.standings import Standings
from wulin_audit.rule_checks import history
from wulin_audit.rule_checks.standings import SavedBoard
from wulin_audit.statements import standings_text
from wulin_audit.verification import verify
from wulin_sandbox.version import PLATFORM, SANDBOX_VERSION
from wulin_schemas import catalog
from wulin_schemas.conduct import Conduct
from wulin_schemas.envelope import store
from wulin_schemas.match import MATCH

HISTORY = recorded.first()
RAWS = HISTORY.raws
HERE = {"sandbox": SANDBOX_VERSION, "platform": PLATFORM}
SCHEDULED, PLAYED = (r for r in HISTORY.records if r.subject == MATCH.subject("on-temple"))
RATED = next(r for r in HISTORY.find("MatchScheduled") if b'"ladder"' in r.raw)


def judge(raws, code=HISTORY.code, standings=None, **options):
    return verify([forging.resealed(raws, code, standings)], forging.KEY, **options)


def found(findings):
    return [(finding.code, finding.position) for finding in findings.listed]


def setting(event_type, *path, to):
    def edit(envelope):
        place = data(envelope, event_type)
        for key in path[:-1]:
            place = place[key]
        place[path[-1]] = to(place[path[-1]]) if callable(to) else to

    return edit


def first(event_type):
    return HISTORY.find(event_type)[0]


def test_the_true_history_passes_and_says_what_was_checked():
    report = verify([HISTORY.export], HISTORY.key)
    checked = report.checked
    assert (report.verdict, report.never_played.count, checked.standings) == ("whole", 0, 1)
    assert checked.matches == checked.diagnoses == len(HISTORY.find("MatchPlayed"))
    assert checked.tool_calls >= 7
    assert HISTORY.find("PlayerErased")


@pytest.mark.parametrize(
    ("code", "record", "edit"),
    [
        (
            "recording_mismatch",
            PLAYED,
            setting("MatchPlayed", "recording", "winner", to=lambda w: "b" if w == "a" else "a"),
        ),
        (
            "recording_mismatch",
            PLAYED,
            setting("MatchPlayed", "recording", "a", "actions", to=lambda a: a[1:]),
        ),
        ("recording_mismatch", PLAYED, setting("MatchPlayed", "conduct", 0, "forfeit", to="cpu")),
        ("not_scheduled", PLAYED, setting("MatchPlayed", "purpose", to="ladder")),
        ("unfoldable", PLAYED, setting("MatchPlayed", "recording", to=7)),
        ("chosen_seed", SCHEDULED, setting("MatchScheduled", "setup", "seed", to=7)),
        ("not_paired", SCHEDULED, setting("MatchScheduled", "purpose", to="ladder")),
        ("not_paired", RATED, setting("MatchScheduled", "purpose", to="challenge")),
        ("not_paired", RATED, setting("MatchScheduled", "a", "fighter", to="somebody")),
        ("wrong_entrant", SCHEDULED, setting("MatchScheduled", "b", "code_hash", to="0" * 64)),
        ("bad_round", first("RoundOpened"), setting("RoundOpened", "round", to=5)),
        ("bad_fighter", first("CodeSubmitted"), setting("CodeSubmitted", "code_version", to=9)),
        (
            "wrong_diagnosis",
            first("MatchDiagnosed"),
            setting("MatchDiagnosed", "reports", "a", "damage_dealt", to=12345),
        ),
        ("bad_edition", first("WorldPublished"), setting("WorldPublished", "edition", to=2)),
        ("not_allowed", first("FriendshipChanged"), setting("FriendshipChanged", "change", to=50)),
        ("not_allowed", first("ItemGiven"), setting("ItemGiven", "item", to="sword")),
    ],
)
def test_a_false_record_is_named(code, record, edit):
    report = judge(edited(RAWS, record, edit))
    assert (report.verdict, found(report.forged)[0]) == ("forged", (code, record.sequence))


@pytest.mark.parametrize(
    ("code", "record"),
    [
        ("scheduled_twice", SCHEDULED),
        ("played_twice", PLAYED),
        ("bad_fighter", first("FighterRegistered")),
    ],
)
def test_nothing_happens_twice(code, record):
    assert found(judge([*RAWS, record.raw]).forged) == [(code, len(RAWS) + 1)]


def test_a_duel_is_won_only_by_winning_its_match():
    settled = first("DuelSettled")

    def lose(envelope):
        assert data(envelope, "DuelSettled")["outcome"] == "won"
        data(envelope, "DuelSettled").update(outcome="lost", switch=None)

    assert found(judge(edited(RAWS, settled, lose)).forged) == [("wrong_duel", settled.sequence)]


def test_matches_that_were_never_played_are_listed_and_fail_nothing():
    report = judge(RAWS[: RATED.sequence])
    assert report.verdict == "whole"
    assert ("scheduled", RATED.sequence) in found(report.never_played)
    assert ("paired", first("RoundOpened").sequence) in found(report.never_played)


@pytest.mark.parametrize("newer", [{"type": "MatchAnnulled"}, {"version": 99}])
def test_an_unknown_event_is_never_skipped(newer):
    report = judge(edited(RAWS, PLAYED, lambda envelope: envelope["events"][0].update(newer)))
    assert (report.verdict, report.forged.count) == ("unconfirmed", 0)
    assert found(report.unconfirmed) == [("unknown_event", PLAYED.sequence)]


def test_rules_from_a_later_release_leave_a_match_unconfirmed():
    report = judge(edited(RAWS, PLAYED, setting("MatchPlayed", "recording", "rules", to="later")))
    assert (report.verdict, found(report.unconfirmed)) == (
        "unconfirmed",
        [("unknown_rules", PLAYED.sequence)],
    )


def board_after(count):
    standings = Standings()
    for record in HISTORY.records[:count]:
        standings.apply(record)
    return standings.board()


@pytest.mark.parametrize(("bonus", "verdict"), [(0, "whole"), (1, "forged")])
def test_the_standings_must_follow_from_the_matches(bonus, verdict):
    def flattered(board):
        return [replace(board[0], rating=board[0].rating + bonus), *board[1:]]

    text = standings_text(forging.checkpoint(RAWS), flattered(board_after(len(RAWS))))
    assert judge(RAWS, standings=forging.signed(text)).verdict == verdict
    halfway = [r for r in HISTORY.find("MatchPlayed") if b'"ladder"' in r.raw][2].sequence
    assert (
        judge(RAWS, saved_board=SavedBoard(flattered(board_after(halfway))[:5])).verdict == verdict
    )


def with_made_up_match(forfeit=None, true_for_frames=0, **claims):
    """The log up to one match, which is replaced by another that folds perfectly well."""
    [scheduled], [played] = MATCH.events(SCHEDULED), MATCH.events(PLAYED)
    bout = Bout(scheduled.setup)
    if true_for_frames:
        refold = Refold(scheduled.setup, played.recording)
        next(frame for frame in refold.frames() if frame == true_for_frames)
        bout = refold.bout
    while not true_for_frames and bout.field.frame < 30:
        for side in bout.advance():
            bout.ask(side, [actions.WAIT])
    if forfeit:
        bout.forfeit(1, forfeit)
    while idle := bout.advance():
        for side in idle:
            bout.ask(side, [actions.WAIT])
    conduct = (Conduct(), Conduct(forfeit=forfeit))
    made_up = replace(played, recording=bout.recording(), conduct=conduct, **(HERE | claims))
    fighters = [
        r.raw for r in HISTORY.records[: SCHEDULED.sequence] if r.envelope.kind == "fighter"
    ]
    raw = msgspec.json.encode(replace(PLAYED.envelope, events=[store(made_up)]))
    return [*fighters, SCHEDULED.raw, raw]


def test_only_running_the_code_catches_a_made_up_match():
    raws = with_made_up_match()
    assert judge(raws).verdict == "whole"
    report = judge(raws, rerun_workers=1)
    assert (report.verdict, found(report.forged)) == ("forged", [("forged_match", len(raws))])


@pytest.mark.parametrize("elsewhere", [{"sandbox": "0+other"}, {"platform": "plan9-mips"}])
def test_one_that_differs_under_another_sandbox_is_unconfirmed(elsewhere):
    raws = with_made_up_match(**elsewhere)
    report = judge(raws, rerun_workers=1)
    assert (report.verdict, found(report.unconfirmed)) == (
        "unconfirmed",
        [("other_sandbox", len(raws))],
    )


def test_a_watchdog_forfeit_that_runs_well_is_listed():
    raws = with_made_up_match("cpu", true_for_frames=20)
    report = judge(raws, rerun_workers=1)
    assert (report.verdict, found(report.doubtful_forfeits)) == (
        "unconfirmed",
        [("doubtful_forfeit", len(raws))],
    )


@pytest.mark.parametrize(("forfeit", "true_for_frames"), [("cpu", 0), ("call_steps", 20)])
def test_a_forfeit_is_no_cover_for_a_forgery(forfeit, true_for_frames):
    assert judge(with_made_up_match(forfeit, true_for_frames), rerun_workers=1).verdict == "forged"


def test_a_duel_with_a_players_own_script_is_unconfirmed():
    raws = with_made_up_match()
    script = {"name": "A wanderer", "script": {"player": "p", "ciphertext": ""}}
    raws[-2] = edited(RAWS, SCHEDULED, setting("MatchScheduled", "a", to=script))[
        SCHEDULED.sequence - 1
    ]
    assert found(judge(raws, rerun_workers=1).unconfirmed) == [("private_script", len(raws))]


def test_findings_are_all_counted_and_the_first_thousand_listed():
    forged = judge([b"junk"] * 1500).forged
    assert (forged.count, len(forged.listed)) == (1500, 1000)


def test_without_the_code_every_match_is_unconfirmed():
    report = judge(RAWS, code=(), rerun_workers=1)
    assert (report.verdict, report.checked.matches_rerun) == ("unconfirmed", 0)
    assert [f.code for f in report.unconfirmed.listed] == ["no_code"] * report.checked.matches


def test_every_kind_that_can_name_its_rules_has_a_table_of_them():
    marked = msgspec.Raw(b'{"rules":"9","recording":{"rules":"9"}}')
    kinds = catalog.kinds().values()
    naming = {k.name for k in kinds for e in k.types.values() if e.rules_named(marked) != "1"}
    assert naming == set(history._RULES)
