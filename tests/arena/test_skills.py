"""Each skill's promise, and the answers to it."""

import pytest

from tests.arena.manual_matches import ManualMatch
from wulin_arena import skills
from wulin_arena.sects import SECTS, SKILLS

SEEDS = range(40)


@pytest.mark.parametrize(
    ("sect", "skill"),
    [(sect.key, skill) for sect in SECTS.values() for skill in sect.skills],
    ids=list(SKILLS),
)
def test_a_skill_is_paid_for_and_lands_after_its_wind_up(sect, skill):
    manual = ManualMatch(sect).play(skill.key, frames=1)
    assert manual.a.qi == manual.a.sect.max_qi - skill.cost + 1
    assert manual.a.free_at == skill.windup + 1 + skill.recovery
    manual.play()
    assert [hit.frame for hit in manual.seen("a", "hit")] == [skill.windup] * bool(skill.damage)


def test_damage_varies_with_the_seed_within_its_bounds():
    base = SKILLS["renjian_heyi"].damage
    dealt = {
        ManualMatch(seed=seed).play("renjian_heyi").damage("renjian_heyi") for seed in range(400)
    }
    assert len(dealt) > 40
    assert min(dealt) == base * skills.LEAST_ROLL_PERCENT // 100
    assert max(dealt) == base * skills.MOST_ROLL_PERCENT // 100


def test_a_fair_coin_decides_who_acts_first():
    first = [
        ManualMatch(at=((7, 6), (9, 6)), seed=seed).play("east", "west", 1).points[0] == (8, 6)
        for seed in range(1000)
    ]
    assert 460 < sum(first) < 540


def test_a_strike_at_an_enemy_that_steps_away_is_left_to_the_coin_and_never_refused():
    spars = [ManualMatch(seed=seed).play("sanhuan_taoyue", "east") for seed in SEEDS]
    assert {tuple(manual.reasons("a", "miss")) for manual in spars} == {(), ("out_of_reach",)}
    assert not any(manual.seen("a", "refused") for manual in spars)


def test_a_refused_cast_costs_a_frame_and_nothing_else():
    manual = ManualMatch(at=((2, 6), (14, 6))).play("renjian_heyi", frames=1)
    assert manual.reasons("a", "refused") == ["out_of_range"]
    assert (manual.a.qi, max(manual.a.ready_at)) == (manual.a.sect.max_qi, 0)


def test_a_skill_is_ready_again_exactly_when_its_cooldown_ends():
    manual = ManualMatch().play("sanhuan_taoyue " * 5)
    assert [cast.frame for cast in manual.seen("a", "cast")] == [
        0,
        SKILLS["sanhuan_taoyue"].cooldown,
    ]
    assert set(manual.reasons("a", "refused")) == {"on_cooldown"}


def test_a_cast_needs_its_whole_cost():
    manual = ManualMatch()
    manual.a.qi = SKILLS["renjian_heyi"].cost - 1
    manual.play("renjian_heyi renjian_heyi")
    assert manual.reasons("a", "refused") == ["not_enough_qi"]
    assert [cast.frame for cast in manual.seen("a", "cast")] == [1]


@pytest.mark.parametrize("seed", range(8))
class TestAnswers:
    """These hold whichever way the coin falls."""

    def test_marked_ground_can_be_left(self, seed):
        manual = ManualMatch(seed=seed).play("renjian_heyi", "wait east east")
        assert manual.reasons("a", "miss") == ["dodged"]

    def test_but_not_when_rooted(self, seed):
        manual = ManualMatch(seed=seed).play(
            "qixing_gongrui renjian_heyi", "wait " * 4 + "east " * 4
        )
        assert manual.reasons("b", "blocked") == ["rooted"] * 4
        assert manual.damage("renjian_heyi")

    def test_unless_the_root_is_shed(self, seed):
        manual = ManualMatch(seed=seed).play(
            "qixing_gongrui renjian_heyi", "wait " * 4 + "tiyun_zong"
        )
        assert manual.reasons("a", "miss") == ["dodged"]
        assert manual.points[1] == (11, 6)

    def test_a_guard_keeps_off_statuses_and_pulls(self, seed):
        manual = ManualMatch("shaolin", at=((4, 6), (8, 6)), seed=seed)
        manual.play("qinlong_shou", "wait zuowang_wuwo")
        assert [each.status for each in manual.seen("b", "status")] == ["guarded"]
        assert manual.points[1] == (8, 6)

    def test_a_stun_breaks_a_wind_up(self, seed):
        manual = ManualMatch(b="shaolin", seed=seed).play(
            "renjian_heyi west", "wait shizi_hou", frames=6
        )
        assert manual.reasons("a", "miss") == ["interrupted"]
        assert manual.points[0] == (7, 6)
        assert manual.play("west", frames=1).points[0] == (6, 6)

    def test_so_does_a_pull(self, seed):
        manual = ManualMatch(b="shaolin", at=((4, 6), (8, 6)), seed=seed)
        manual.play("renjian_heyi", "wait qinlong_shou")
        assert manual.reasons("a", "miss") == ["interrupted"]
        assert manual.points[0] == (7, 6)

    def test_a_wall_hides_from_a_skill_that_needs_sight(self, seed):
        manual = ManualMatch(b="badao", at=((4, 6), (8, 6)), seed=seed)
        assert manual.play("qixing_gongrui", "wait daoqi_qiang").reasons("a", "miss") == [
            "lost_sight"
        ]


def test_a_wall_throws_back_blocks_steps_and_fades():
    manual = ManualMatch("badao").play("daoqi_qiang", "wait west west", frames=3)
    assert manual.seen("a", "wall")[0].cells == tuple((8, y) for y in range(4, 9))
    assert manual.reasons("b", "blocked") == ["raised_wall"]
    manual.play(frames=SKILLS["daoqi_qiang"].wall_frames - 4).play("", "west west", frames=2)
    assert manual.reasons("b", "blocked") == ["raised_wall"] * 2
    assert manual.points[1] == (8, 6)


def test_a_wall_is_cut_short_by_the_edge_of_the_map():
    manual = ManualMatch("badao", at=((7, 1), (11, 1))).play("daoqi_qiang")
    assert manual.seen("a", "wall")[0].cells == ((8, 1), (8, 2), (8, 3))


def test_lie_shi_alone_pierces_a_raised_wall_and_hits_harder_for_it():
    at = ((6, 6), (8, 6))
    plain = ManualMatch("badao", at=at).play("wait wait lie_shi")
    walled = ManualMatch("badao", at=at).play("daoqi_qiang po_feng lie_shi")
    assert walled.reasons("a", "refused") == ["no_line_of_sight"]
    percent = SKILLS["lie_shi"].through_wall_percent
    assert walled.damage("lie_shi") == plain.damage("lie_shi") * percent // 100 > 0


def test_lie_shi_does_not_pierce_stone():
    manual = ManualMatch("badao", map="temple", at=((4, 6), (6, 6))).play("lie_shi")
    assert manual.reasons("a", "refused") == ["no_line_of_sight"]


def test_the_finisher_hits_harder_when_the_enemy_is_low():
    low = ManualMatch()
    low.b.hp = low.b.sect.max_hp * skills.FINISHER_BELOW_HP_PERCENT // 100 - 1
    plain = ManualMatch().play("renjian_heyi").damage("renjian_heyi")
    percent = SKILLS["renjian_heyi"].finisher_percent
    assert low.play("renjian_heyi").damage("renjian_heyi") == plain * percent // 100


def test_guarded_and_exposed_scale_damage():
    def pestle(a, b=""):
        return ManualMatch("shaolin", "shaolin").play(f"{a} weituo_chu", b).damage("weituo_chu")

    plain = pestle("wait wait wait")
    assert pestle("qinlong_shou") == plain * skills.EXPOSED_PERCENT // 100
    assert pestle("wait wait wait", "jinzhong_zhao") == plain * skills.GUARDED_PERCENT // 100


def test_poison_runs_its_course_and_counts_as_damage_dealt():
    manual = ManualMatch("tangmen").play("shigu_ding", frames=40)
    assert manual.b.poison_damage == SKILLS["shigu_ding"].status_frames * skills.POISON_DAMAGE
    assert manual.a.damage_dealt == manual.b.sect.max_hp - manual.b.hp


def test_a_pounce_closes_in_and_slows():
    manual = ManualMatch("badao", at=((3, 6), (8, 6))).play("menghu_xiashan", frames=2)
    assert manual.points[0] == (7, 6)
    assert manual.play("", "east " * 6, frames=6).points[1] == (11, 6)


def test_a_rooted_fighter_cannot_pounce():
    manual = ManualMatch("badao", at=((4, 6), (8, 6))).play(
        "wait " * 3 + "menghu_xiashan", "qixing_gongrui"
    )
    assert manual.reasons("a", "refused") == ["rooted"]
