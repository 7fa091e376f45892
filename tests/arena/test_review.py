"""What a review finds in one match."""

import pytest

from tests.arena.manual_matches import ManualMatch, action, always, brawl, play, setup
from tests.harness import ROOT
from wulin_arena.diagnose import DIAGNOSIS_RULES, diagnose
from wulin_arena.review.incidents import FINDINGS
from wulin_arena.review.match import VERDICTS, review
from wulin_arena.review.moments import EXCHANGE
from wulin_arena.review.timeline import follow
from wulin_arena.review.weights import WEIGHTS_2
from wulin_arena.skills import ROOTED
from wulin_names import LANGUAGES
from wulin_names.review import explain_review, review_words

NEAR = (5, 6), (7, 6)
FAR = (5, 6), (9, 6)


def course_of_a(manual, a="", b="", frames=12):
    """As `ManualMatch.play`, where a dash asks for nothing."""
    plans = a.split(), b.split()

    def each_frame():
        for frame in range(frames):
            for side, me in enumerate(manual.field.fighters):
                if me.free_at <= frame:
                    name = plans[side].pop(0) if plans[side] else "wait"
                    manual.bout.ask(side, [] if name == "-" else [action(manual.bout, side, name)])
            yield frame
            manual.bout.step()

    return follow(manual.field, each_frame(), WEIGHTS_2, "a")[0]


def noted(manual, **plans):
    return {(each.key, each.skill) for each in course_of_a(manual, **plans).incidents}


# What is found, who fights, the enemy's plan, a plan with the fault, and a plan without it.
FAULTS = [
    ("stayed_in_mark", None, "chunyang chunyang", FAR, "renjian_heyi", "", "wait west west"),
    ("not_interrupted", "shizi_hou", "shaolin badao", None, "lie_shi", "", "wait shizi_hou"),
    (
        "not_walled_off", "daoqi_qiang", "badao chunyang", FAR, "qixing_gongrui",
        "", "wait daoqi_qiang",
    ),
    (
        "not_escaped", "yanzi_fanshen", "tangmen chunyang", FAR, "qixing_gongrui renjian_heyi",
        "", "wait wait wait wait yanzi_fanshen",
    ),
    ("not_guarded", "zuowang_wuwo", "chunyang badao", FAR, "lie_shi", "", "wait zuowang_wuwo"),
    (
        "held", None, "badao tangmen", FAR, "tianluo_diwang baoyu_lihua",
        "", "menghu_xiashan wait daoqi_qiang",
    ),
    (
        "caught_busy", None, "chunyang badao", None, "kai_shan",
        "renjian_heyi", "west west",
    ),
    ("stayed_close", None, "tangmen shaolin", None, "luohan_quan", "", "west"),
    (
        "poison_kept", "yanzi_fanshen", "tangmen tangmen", FAR, "shigu_ding",
        "", "wait wait wait yanzi_fanshen",
    ),
    (
        "cast_wasted", "zuowang_wuwo", "chunyang badao", FAR, "lie_shi",
        "zuowang_wuwo", "wait zuowang_wuwo",
    ),
    (
        "out_of_reach", None, "shaolin tangmen", FAR, "feihuang_shi",
        "", "qinlong_shou luohan_quan",
    ),
    ("skill_unused", "po_feng", "badao shaolin", None, "", "", "po_feng " * 7),
    (
        "cast_dodged", "renjian_heyi", "chunyang shaolin", FAR, "wait east east",
        "renjian_heyi", "wait",
    ),
    ("cast_dodged", "lie_shi", "badao shaolin", FAR, "east east", "lie_shi", "menghu_xiashan"),
    ("cast_missed", "lie_shi", "badao shaolin", NEAR, "east east east", "lie_shi", "po_feng"),
    (
        "cast_interrupted", "kai_shan", "badao shaolin", None, "wait shizi_hou",
        "kai_shan", "po_feng",
    ),
    (
        "cast_into_guard", "kai_shan", "badao shaolin", None, "jinzhong_zhao",
        "wait kai_shan", "wait po_feng",
    ),
    ("cast_too_far", "shizi_hou", "shaolin shaolin", FAR, "", "shizi_hou", "east east shizi_hou"),
    ("idle", None, "badao shaolin", None, "", "- - -", "wait"),
    ("cast_refused", "po_feng", "badao shaolin", FAR, "", "po_feng", "east east po_feng"),
]  # fmt: skip


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case[0])
def test_a_fault_is_found_only_where_it_was_made(case):
    key, skill, sects, at, enemy, faulty, sound = case
    for plan, expected in ((faulty, True), (sound, False)):
        manual = ManualMatch(*sects.split(), **({"at": at} if at else {}))
        assert ((key, skill) in noted(manual, a=plan, b=enemy)) == expected, plan


def test_a_skill_counts_as_unused_or_unaffordable_once_a_whole_cooldown_has_passed():
    def heavy_blow(qi, frames):
        manual = ManualMatch("shaolin", "shaolin")
        manual.a.qi, manual.b.status_until[ROOTED] = qi, 100
        return {key for key, skill in noted(manual, frames=frames) if skill == "weituo_chu"}

    assert heavy_blow(qi=100, frames=30) == set()
    assert heavy_blow(qi=100, frames=40) == {"skill_unused"}
    assert heavy_blow(qi=0, frames=40) == {"skill_unused"}
    assert heavy_blow(qi=-100, frames=40) == {"qi_short"}  # never enough in that time


@pytest.mark.parametrize(
    ("key", "ground", "at", "plan"),
    [
        ("in_water", "ferry", ((5, 3), (5, 7)), "east east east"),
        ("out_of_sight", "bamboo_grove", ((7, 1), (11, 1)), "wait wait south south west west"),
        ("move_blocked", "ferry", ((1, 1), (5, 1)), "north north"),
    ],
)
def test_the_terrain_costs_only_a_fighter_that_walks_into_it(key, ground, at, plan):
    for own, expected in ((plan, True), ("", False)):
        manual = ManualMatch("tangmen", "tangmen", at, ground)
        assert ((key, None) in noted(manual, a=own, b="feihuang_shi")) == expected


def test_poison_is_put_down_to_the_guard_that_would_have_kept_it_off():
    manual = ManualMatch("chunyang", "tangmen", FAR)
    found = {each.key: each for each in course_of_a(manual, b="shigu_ding", frames=25).findings()}
    assert "poison_kept" not in found
    assert found["not_guarded"].cost == pytest.approx(manual.a.poison_damage + 6, abs=6)


def test_a_loss_that_could_no_longer_be_helped_counts_for_less():
    def forced(plan):
        course = course_of_a(
            ManualMatch("shaolin", "tangmen", ((4, 6), (9, 6))), plan, "feihuang_shi", 4
        )
        return [each.forced for each in course.incidents if each.key == "out_of_reach"]

    assert forced("wait wait east east") == [True, True]
    assert forced("") == [False, False]


def incidents(key, manual, **plans):
    return [each for each in course_of_a(manual, **plans).incidents if each.key == key]


def test_waiting_behind_a_raised_wall_is_no_choice():
    found = incidents("out_of_reach", ManualMatch("shaolin", "badao"), b="daoqi_qiang")
    assert found and all(each.forced for each in found)


def test_a_broken_cast_is_a_fault_only_if_the_answer_was_seen_to_be_ready():
    for qi, forced in ((50, False), (19, True)):
        manual = ManualMatch("badao", "shaolin")
        manual.b.qi = qi
        (broken,) = incidents("cast_interrupted", manual, a="kai_shan", b="wait shizi_hou")
        assert broken.forced == forced


def test_a_miss_is_a_fault_only_if_the_risk_was_not_worth_the_qi():
    manual = ManualMatch("badao", "shaolin", NEAR)
    (poor,) = incidents("cast_missed", manual, a="lie_shi", b="east east east")
    manual = ManualMatch("tangmen", "shaolin", FAR)
    (good,) = incidents("cast_missed", manual, a="feihuang_shi", b="east east")
    assert (poor.forced, good.forced) == (False, True)


def test_a_cast_from_too_far_is_counted_once():
    assert noted(ManualMatch("shaolin", "shaolin", FAR), a="shizi_hou") == {
        ("cast_too_far", "shizi_hou")
    }


def test_a_guard_is_missed_only_once_in_its_cooldown():
    manual = ManualMatch("shaolin", "badao", FAR)
    manual.b.qi = 100
    found = incidents("not_guarded", manual, b=("lie_shi " + "wait " * 19) * 4, frames=80)
    assert [each.frame for each in found] == [1, 73]  # not the cuts of frames 24 and 48


def test_an_unused_hold_is_blamed_and_not_the_blow_that_needed_it():
    manual = ManualMatch("chunyang", "shaolin", FAR)
    manual.a.qi = 100
    (unused,) = incidents("skill_unused", manual, frames=40)
    assert (unused.skill, unused.cost) == ("qixing_gongrui", 30 + 140)


def test_an_unused_skill_costs_nothing_if_the_qi_bought_more_elsewhere():
    def unused(plan):
        manual = ManualMatch("badao", "shaolin", NEAR)
        manual.a.qi = 30
        return ("skill_unused", "lie_shi") in noted(manual, a=plan, frames=34)

    assert unused("") and not unused("kai_shan")


@pytest.fixture(scope="module")
def brawls():
    return [(bout.setup, bout.recording()) for bout in map(brawl, range(16))]


def test_a_review_agrees_with_the_match(brawls):
    for match in brawls:
        found, reports, recording = review(*match), diagnose(*match), match[1]
        assert found.loser == {"a": "b", "b": "a", None: None}[recording.winner]
        for side, report in ((found.a, reports.a), (found.b, reports.b)):
            assert sum(side.damage_by_source.values()) == sum(report.damage_taken.values())
            assert sum(side.damage_by_distance.values()) == report.damage_taken["skills"]
            costs = [each.cost for each in side.findings]
            assert costs == sorted(costs, reverse=True)
            assert all(0 <= each.frame < recording.frames for each in side.findings)
        assert 1 <= len(found.moments) <= 3
        for moment in found.moments:
            assert 0 <= moment.frame <= moment.last_frame < recording.frames
            assert moment.hp_lost > moment.enemy_hp_lost and found.loser in (moment.side, None)


def test_a_forfeit_is_the_verdict_and_the_moment():
    def quits(bout, side):
        if bout.field.frame == 7:
            bout.forfeit(side, "steps")
        return [action(bout, side, "wait")]

    bout = play(setup(), quits, always("wait"))
    found = explain_review(review(bout.setup, bout.recording()))
    assert (found.loser, found.verdict.key) == ("a", "forfeit")
    assert [(each.key, each.frame) for each in found.moments] == [("forfeit", 7)]


def test_two_who_wait_draw_in_the_mist():
    bout = play(setup(), always("wait"), always("wait"))
    found = review(bout.setup, bout.recording())
    assert (found.loser, found.verdict.key) == (None, "draw")
    assert found.a.findings[0].key == "in_mist" and found.a.frames["in_mist"] == 200


def test_a_match_that_version_1_diagnosed_has_the_same_reports_and_a_review(brawls):
    first, second = DIAGNOSIS_RULES["1"], DIAGNOSIS_RULES["2"]
    assert diagnose(*brawls[0], first) == diagnose(*brawls[0], second)
    assert review(*brawls[0], first) == review(*brawls[0], second)


def test_the_manual_names_every_key():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert [key for key in (*FINDINGS, *VERDICTS, EXCHANGE) if f"`{key}`" not in page] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_key_has_a_sentence_and_only_the_text_depends_on_the_language(brawls, language):
    words = review_words()[language]
    assert {key for key in words if key.startswith(("cause.", "verdict."))} == {
        *(f"cause.{key}" for key in (*FINDINGS, EXCHANGE)),
        *(f"verdict.{key}" for key in VERDICTS),
    }
    for match in brawls[:6]:
        bare = review(*match)
        told = explain_review(bare, language)
        assert [each.key for each in told.a.findings] == [each.key for each in bare.a.findings]
        parts = told.verdict, told.a, told.b, *told.moments, *told.a.findings, *told.b.findings
        assert all(part.text and "_" not in part.text and "{" not in part.text for part in parts)
