import dataclasses
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from tests.arena.manual_matches import action, brawl, play, setup
from wulin_arena import rulebook
from wulin_arena.actions import MAX_ID_LENGTH, MOVES
from wulin_arena.field import MAX_FRAMES
from wulin_arena.replay import replay, verify
from wulin_schemas.combat import Recording, Replay, Setup
from wulin_schemas.problems import Refusal

RELEASED = msgspec.json.Decoder(tuple[Setup, Recording]).decode_lines(
    Path(__file__).with_name("released_recordings.jsonl").read_bytes()
)


def test_recordings_of_the_first_release_still_fold_to_their_digests():
    for played, recording in RELEASED:
        verify(played, recording)


def test_a_replay_is_folded_by_the_rules_that_it_names(monkeypatch):
    played, recording = RELEASED[0]
    later = dataclasses.replace(
        rulebook.CURRENT, version="later", stages=rulebook.CURRENT.stages[:2]
    )
    monkeypatch.setitem(rulebook.RULEBOOKS, "later", later)
    verify(played, recording)
    with pytest.raises(Refusal, match="does not fold"):
        verify(played, replace(recording, rules="later"))
    with pytest.raises(Refusal, match="does not have version 'lost'"):
        verify(played, replace(recording, rules="lost"))


@pytest.mark.parametrize("seed", range(30))
def test_any_match_replays_and_keeps_the_laws_of_the_field(seed):
    bout = brawl(seed)
    recording = msgspec.json.decode(msgspec.json.encode(bout.recording()), type=Recording)
    match = replay(bout.setup, recording)

    assert match.happenings == bout.field.happenings
    assert len(match.frames) == recording.frames + 1 <= MAX_FRAMES + 1
    assert msgspec.json.decode(msgspec.json.encode(match), type=Replay) == match
    for frame in match.frames:
        assert (frame.a.x, frame.a.y) != (frame.b.x, frame.b.y)
        for pose, sect in ((frame.a, match.a), (frame.b, match.b)):
            assert 0 <= pose.hp <= sect.max_hp
            assert 0 <= pose.qi <= sect.max_qi
            assert match.map.rows[pose.y][pose.x] != "#"
            assert (pose.x, pose.y) not in frame.walls


def test_a_replay_shows_wind_ups_statuses_and_walls_frame_by_frame():
    def plan(*names):
        names = iter(["toward_enemy"] * 4 + list(names))
        return lambda bout, side: [action(bout, side, next(names, "wait"))]

    bout = play(setup(b="badao"), plan("qixing_gongrui"), plan(*["wait"] * 3, "daoqi_qiang"))
    frames = replay(bout.setup, bout.recording()).frames
    windups = [frame.a.windup and frame.a.windup.frames_left for frame in frames[4:8]]
    assert windups == [None, 1, 0, None]
    assert frames[5].a.windup.target == (frames[5].b.x, frames[5].b.y)
    assert frames[7].b.statuses == {"rooted": 6}
    assert [number for number, frame in enumerate(frames) if frame.walls] == list(range(8, 23))
    assert frames[0].clear_radius > frames[-1].clear_radius


def with_actions(recording, change):
    return replace(recording, a=replace(recording.a, actions=change(recording.a.actions)))


TAMPERINGS = {
    "winner": lambda it: replace(it, winner="a" if it.winner == "b" else "b"),
    "reason": lambda it: replace(it, reason="stalemate"),
    "fewer frames": lambda it: replace(it, frames=it.frames - 1),
    "more frames": lambda it: replace(it, frames=10**9),
    "digest": lambda it: replace(it, digest="0" * 64),
    "an action": lambda it: with_actions(it, lambda actions: actions.replace("a", "b", 1)),
    "cut short": lambda it: with_actions(it, lambda actions: actions[:20]),
    "one more action": lambda it: with_actions(it, lambda actions: actions + "1"),
    "no action": lambda it: with_actions(it, lambda actions: "Z天!" + actions),
    "no unknown ids": lambda it: replace(it, a=replace(it.a, unknown_ids=())),
    "a forfeit": lambda it: replace(it, a=replace(it.a, forfeit="cpu")),
}


@pytest.mark.parametrize("tamper", TAMPERINGS.values(), ids=list(TAMPERINGS))
def test_a_recording_that_was_changed_is_refused(tamper):
    bout = brawl(1)
    with pytest.raises(Refusal) as refused:
        verify(bout.setup, tamper(bout.recording()))
    assert refused.value.code == "recording_mismatch"


def test_a_recording_is_refused_under_another_seed():
    bout = brawl(1)
    with pytest.raises(Refusal, match="does not fold"):
        verify(replace(bout.setup, seed=2), bout.recording())


def test_a_fighters_own_text_can_be_blanked():
    bout = brawl(1)
    recording = bout.recording()
    blank = ("?",) * len(recording.a.unknown_ids)
    match = replay(bout.setup, replace(recording, a=replace(recording.a, unknown_ids=blank)))
    assert {each.unknown_id for each in match.happenings if each.side == "a"} == {None, "?"}


def test_the_largest_match_stays_small():
    def babble(bout, side):
        if bout.field.frame < 8:
            return [MOVES["toward_enemy"]]
        return [bout.unknown_direction(side, "𠀀" * MAX_ID_LENGTH)] * 9

    bout = play(setup(), babble, babble)
    recording = bout.recording()
    assert recording.frames == MAX_FRAMES
    assert len(msgspec.json.encode(recording)) < 3_000
    assert len(msgspec.json.encode(replay(bout.setup, recording))) < 600_000
