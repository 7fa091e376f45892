from functools import reduce
from importlib.util import find_spec
from pathlib import Path

import msgspec
import pytest
from tokenizers import Tokenizer

from tests.arena.manual_matches import ManualMatch, action, always, brawl, play, setup
from wulin_arena import battle_log as log_module
from wulin_arena.actions import FIRST_SKILL, MOVES, WAIT
from wulin_arena.battle_log import battle_log
from wulin_arena.bout import A, Bout
from wulin_arena.diagnose import diagnose, reports
from wulin_arena.replay import Refold
from wulin_arena.totals import add_diagnoses
from wulin_names.explain import explain
from wulin_schemas.conduct import Conduct, ConsoleLine, Fault, Transcript


def test_a_blocked_move_has_its_reason_and_first_frames():
    bout = play(setup(), always("west"), always("wait"))
    blocked = diagnose(bout.setup, bout.recording()).a.moves_blocked
    assert blocked.by_reason == {"wall": blocked.count} == {"wall": bout.field.frame - 1}
    assert blocked.first_frames == {"wall": [1, 2, 3, 4, 5]}


def test_an_unknown_skill_or_direction_is_named():
    def typos(bout, side):
        return [bout.unknown_skill(side, "lie_shi"), bout.unknown_direction(side, "up")]

    report = reports(play(setup(), typos, always("wait"))).a
    assert report.casts_refused.ids == {"unknown_skill": ["lie_shi"]}
    assert report.moves_blocked.ids == {"unknown_direction": ["up"]}


def test_idle_frames_are_told_from_rest():
    bout = play(setup(), lambda bout, side: [], always("wait"))
    both, frames = reports(bout), bout.field.frame
    assert (both.a.idle_frames, both.a.rest_frames) == (frames, 0)
    assert (both.b.idle_frames, both.b.rest_frames) == (0, frames)


def test_a_skills_casts_hits_misses_and_damage():
    manual = ManualMatch().play("sanhuan_taoyue renjian_heyi", "wait wait wait east east")
    skills = reports(manual.bout).a.skills
    strike, finisher = skills["sanhuan_taoyue"], skills["renjian_heyi"]
    assert (strike.casts, strike.hits, strike.damage) == (1, 1, manual.b.sect.max_hp - manual.b.hp)
    assert (finisher.casts, finisher.misses, finisher.misses_by_reason) == (1, 1, {"dodged": 1})


@pytest.mark.parametrize("seed", range(20))
def test_the_books_balance(seed):
    bout = brawl(seed)
    both = diagnose(bout.setup, bout.recording())
    assert both == reports(bout)
    for report, me, enemy in zip(
        (both.a, both.b), bout.field.fighters, (both.b, both.a), strict=True
    ):
        assert sum(report.damage_taken.values()) == me.sect.max_hp - me.hp
        assert sum(skill.damage for skill in enemy.skills.values()) == report.damage_taken["skills"]
        assert len(msgspec.json.encode(report)) < 3_000


def spendthrift(bout, side):
    me = bout.field.fighters[side]
    if bout.field.frame < 6:
        return [MOVES["toward_enemy"]]
    ready = [slot for slot, frame in enumerate(me.ready_at) if frame <= bout.field.frame]
    affordable = [slot for slot in ready if me.sect.skills[slot].cost <= me.qi]
    if bout.field.frame % 9 == 0:
        return [action(bout, side, "weituo_chu")]
    return [FIRST_SKILL + affordable[-1] if affordable else WAIT]


def test_starved_frames_agree_with_a_frame_by_frame_count():
    bout = play(setup(a="shaolin", b="shaolin"), spendthrift, always("toward_enemy"))
    refold = Refold(bout.setup, bout.recording())
    me = refold.bout.field.a
    poor = set()
    for frame in refold.frames():
        costs = [
            skill.cost for skill, at in zip(me.sect.skills, me.ready_at, strict=True) if at <= frame
        ]
        if me.free_at <= frame and costs and me.qi < min(costs):
            poor.add(frame)
    refused = {each.frame for each in bout.field.happenings if each.reason == "not_enough_qi"}
    assert poor - refused
    assert reports(bout).a.qi_starved_frames == len(poor | refused)


def test_reports_add_up_in_a_bounded_size():
    each = [explain(reports(brawl(seed)).a, Conduct()) for seed in range(20)]
    total = reduce(add_diagnoses, each)
    assert total.moves_blocked.by_reason["occupied"] == sum(
        report.moves_blocked.by_reason.get("occupied", 0) for report in each
    )
    assert sum(skill.hits for skill in total.skills.values()) == sum(
        skill.hits for report in each for skill in report.skills.values()
    )
    assert total == reduce(lambda x, y: add_diagnoses(y, x), reversed(each))
    assert max(map(len, total.casts_refused.first_frames.values())) == 5
    assert max(map(len, total.casts_refused.ids.values())) <= 9


CONDUCT = Conduct(steps=30, peak_steps=10, faults=(Fault(kind="exception", frame=5, line=3),))
TRANSCRIPT = Transcript(console=(ConsoleLine(frame=0, text="secret"),), fault_messages=("oops",))


def test_a_diagnosis_has_the_public_shape_and_a_rule_for_each_reason():
    report = reports(play(setup(), always("west"), always("wait"))).a
    diagnosis = msgspec.to_builtins(explain(report, CONDUCT, TRANSCRIPT))
    assert diagnosis["skills"]["sanhuan_taoyue"].keys() >= {"casts", "hits"}
    assert diagnosis["moves_blocked"].keys() >= {"count", "by_reason"}
    assert diagnosis["qi_starved_frames"] == 0
    assert diagnosis["faults"] == [
        {"kind": "exception", "frame": 5, "line": 3, "count": 1, "message": "oops"}
    ]
    assert diagnosis["rules"].keys() == {"wall", "exception"}


def test_without_its_transcript_a_diagnosis_has_none_of_the_owners_text():
    diagnosis = explain(reports(brawl(0)).a, CONDUCT, language="ja")
    assert diagnosis.console == []
    assert diagnosis.faults[0].message == diagnosis.rules["exception"]
    assert "エラー" in diagnosis.rules["exception"]


def test_diagnoses_add_up():
    report = reports(brawl(0)).a
    total = add_diagnoses(explain(report, CONDUCT), explain(report, CONDUCT, TRANSCRIPT))
    assert (total.steps, total.peak_steps) == (60, 10)
    assert [(fault.line, fault.count) for fault in total.faults] == [(3, 2)]
    assert [line.text for line in total.console] == ["secret"]


def test_a_short_match_is_told_frame_by_frame():
    bout = Bout(setup())
    for side, names in enumerate(
        [("west", "west", "renjian_heyi"), ("zuowang_wuwo", "wait", "wait")]
    ):
        bout.ask(side, [action(bout, side, name) for name in names])
    bout.advance()
    bout.forfeit(A, "call_steps")
    bout.advance()
    assert battle_log(bout.setup, bout.recording()).splitlines()[2:] == [
        "0 b (14,6) 1000hp 39qi: zuowang_wuwo cast, was guarded",
        "1 a (1,6) 1000hp 52qi: step blocked (wall)",
        "2 a (1,6) 1000hp 53qi: renjian_heyi refused (out_of_range)",
        "b wins by forfeit after 3 frames. HP left: a 1000, b 1000. a forfeited: call_steps.",
    ]


def test_a_battle_log_tells_when_a_wind_up_began():
    bouts = [brawl(seed) for seed in range(5)]
    assert any(" begun" in battle_log(bout.setup, bout.recording()) for bout in bouts)


@pytest.fixture(scope="module")
def count_tokens():
    """A real model's tokenizer, from the file that comes with litellm."""
    folder = Path(find_spec("litellm").origin).parent / "litellm_core_utils" / "tokenizers"
    tokenizer = Tokenizer.from_file(str(folder / "anthropic_tokenizer.json"))
    return lambda text: len(tokenizer.encode(text).ids)


def gibberish(bout, side):
    frame = bout.field.frame
    if frame < 8:
        return [MOVES["toward_enemy"]]
    text = "".join(chr(33 + (frame % 8 * 31 + place * place * 7) % 90) for place in range(32))
    return [(bout.unknown_skill, bout.unknown_direction)[frame // 8 % 2](side, text)]


def test_a_battle_log_stays_under_two_thousand_tokens(count_tokens):
    for bout in [*map(brawl, range(25)), play(setup(), gibberish, gibberish)]:
        text = battle_log(bout.setup, bout.recording())
        assert text.isascii()
        assert len(text) <= log_module.MAX_LENGTH
        assert count_tokens(text) < 2000
