"""The queue, the view, and the ways in which a match ends."""

import msgspec
import pytest

from tests.arena.manual_matches import ManualMatch, action, always, play, setup
from wulin_arena import actions
from wulin_arena.actions import FIRST_SKILL, MOVES, QUEUE_LIMIT, WAIT
from wulin_arena.bout import A, B, Bout
from wulin_arena.field import MAX_FRAMES
from wulin_arena.geometry import cell_at
from wulin_arena.match_info import match_info
from wulin_arena.replay import verify
from wulin_arena.sects import SECTS
from wulin_schemas.problems import Refusal


def result(bout):
    recording = bout.recording()
    return recording.winner, recording.reason, recording.frames


@pytest.mark.parametrize(
    ("bad", "code", "hint"),
    [({"a": "wudang"}, "unknown_sect", "chunyang"), ({"map": "moon"}, "unknown_map", "huashan")],
)
def test_an_unknown_sect_or_map_is_refused_with_the_choices(bad, code, hint):
    with pytest.raises(Refusal, match=hint) as refused:
        Bout(setup(**bad))
    assert refused.value.code == code


def test_a_fighter_is_asked_only_when_its_queue_is_empty_and_it_is_free():
    calls = []

    def three_at_a_time(bout, side):
        calls.append(bout.field.frame)
        return [WAIT] * 3

    play(setup(), three_at_a_time, always("wait"))
    assert calls[:3] == [0, 3, 6]

    manual = ManualMatch()
    manual.bout.ask(A, [action(manual.bout, A, "renjian_heyi")])
    manual.bout.ask(B, [WAIT] * QUEUE_LIMIT)
    assert manual.bout.advance() == (A,)
    assert manual.field.frame == manual.a.free_at > 1


def test_the_queue_stops_at_its_limit_and_says_so():
    bout = Bout(setup())
    bout.ask(A, [WAIT] * 10_000)
    bout.ask(B, [WAIT] * QUEUE_LIMIT)
    assert bout.advance() == (A, B)
    assert bout.field.frame == QUEUE_LIMIT
    assert [(each.side, each.reason) for each in bout.field.happenings] == [("a", "queue_full")]


PAST_THE_SKILLS = FIRST_SKILL + len(SECTS["chunyang"].skills)


@pytest.mark.parametrize("number", [-1, PAST_THE_SKILLS, actions.QUEUE_FULL, 24, 255, 10**9])
def test_a_number_that_is_no_action_queues_nothing(number):
    bout = Bout(setup())
    with pytest.raises(ValueError, match="not an action"):
        bout.ask(A, [WAIT, number])
    assert not bout.field.a.actions


def test_unknown_ids_are_bounded_and_printable():
    bout = Bout(setup())
    for text in ["\x1b[2J\n\ud800\u202e天", "x" * 10_000, *map(str, range(1000))]:
        bout.unknown_skill(A, text)
    kept = bout.field.a.unknown_ids
    assert kept[:2] == ["?[2J???天", "x" * actions.MAX_ID_LENGTH]
    assert kept[actions.MAX_UNKNOWN_IDS :] == ["…"]


def test_the_view_shows_a_wind_up_and_its_mark():
    manual = ManualMatch().play("renjian_heyi", frames=1)
    assert manual.bout.view(B)[:2] == (1, cell_at(8, 6))
    assert manual.bout.timers(B)[-3:] == [2, 4, cell_at(8, 6)]


def test_nothing_that_a_fighter_sees_at_the_start_depends_on_the_seed():
    one, other = Bout(setup(seed=1)), Bout(setup(seed=2))
    assert (one.view(A), one.timers(A)) == (other.view(A), other.timers(A))
    assert b"seed" not in msgspec.json.encode(match_info("huashan", "chunyang", "badao"))


def test_the_first_blow_ends_it():
    winners = set()
    for seed in range(12):
        manual = ManualMatch(seed=seed)
        manual.a.hp = manual.b.hp = 1
        manual.play("sanhuan_taoyue", "sanhuan_taoyue", frames=1)
        assert (manual.field.ending, manual.a.hp + manual.b.hp) == ("knockout", 1)
        winners.add(manual.field.winner)
    assert winners == {"a", "b"}


def test_two_that_never_move_fall_to_the_mist_together():
    assert result(play(setup(), always("wait"), always("wait")))[:2] == (None, "double_knockout")


def test_the_mist_takes_a_runner_before_one_that_stands_still():
    bout = play(setup(), always("away_from_enemy"), always("wait"))
    assert result(bout)[:2] == ("b", "knockout")


def test_two_that_wait_in_the_clearing_draw_at_the_last_frame():
    bout = play(setup(), always("toward_enemy"), always("toward_enemy"))
    assert result(bout) == (None, "stalemate", MAX_FRAMES)


def test_the_decision_goes_to_damage_dealt_and_not_to_hp():
    manual = ManualMatch("tangmen", "shaolin").play("feihuang_shi", frames=MAX_FRAMES)
    assert manual.a.hp < manual.b.hp
    assert result(manual.bout) == ("a", "decision", MAX_FRAMES)


@pytest.mark.parametrize("frame", [0, 3])
@pytest.mark.parametrize(("quitters", "winner"), [([A], "b"), ([B], "a"), ([A, B], None)])
def test_a_forfeit_ends_the_match_at_once(frame, quitters, winner):
    digests = set()
    for kind in ("call_steps", "cpu"):
        bout = Bout(setup())
        while bout.field.frame < frame:
            for side in bout.advance():
                bout.ask(side, [MOVES["toward_enemy"]] * frame)
            bout.advance()
        for side in quitters:
            bout.forfeit(side, kind)
        assert bout.advance() == ()
        assert result(bout) == (winner, "forfeit", frame)
        verify(setup(), bout.recording())
        digests.add(bout.recording().digest)
    assert len(digests) == 1
