"""Commands, dialog, diagnosis, the entity and the demo's files."""

from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.harness import wulin
from wulin.pal.engine_setup import check_goals
from wulin_pal_engine.installation import DATA_FILES, Installation
from wulin_paladin import commands, diagnosis, liveness, playthrough, wire
from wulin_paladin.commands import Apply, GoTo, Question, Trade, parse
from wulin_paladin.demo import pack, story
from wulin_paladin.demo.vocabulary import SIMPLIFIED
from wulin_paladin.dialog import Transcript, clean
from wulin_paladin.outcomes import Halt
from wulin_paladin.playthrough import Claim, RecordCommand, Start, Stop
from wulin_schemas.playthrough import CommandPlayed, Loop, NoteWritten, PlaythroughStarted, Stall
from wulin_schemas.problems import Refusal


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("GOTO -3, 4", GoTo((-3, 4))),
        ("  use  Iron Key ON 3 ", Apply("use", "Iron Key", "3")),
        ("buy　止血草　２", Trade("buy", "止血草", 2)),
        ("buy 2", Trade("buy", "2", 1)),
        ("magic 流火", Apply("cast", "流火", None)),
        ("dialog 12", Question("dialog", 12)),
    ],
)
def test_commands_as_people_type_them(line, command):
    assert parse(line) == command


@pytest.mark.parametrize("line", ["goto", "save 6", "wait 0", "buy x 100", "key jump", "look up"])
def test_a_bad_command_is_refused(line):
    with pytest.raises(Halt) as halt:
        parse(line)
    assert halt.value.outcome.reason == "bad_command"


@given(st.sampled_from([form.usage.split()[0] for form in commands.FORMS]), st.text(max_size=30))
def test_any_line_is_a_command_or_is_refused_with_a_reason(verb, rest):
    try:
        assert isinstance(parse(f"{verb} {rest}"), commands.Line)
    except Halt as halt:
        assert halt.outcome.reason == "bad_command"


def test_markup_is_removed():
    assert clean("$05-去-'吧'@！@\"(\\(好\\))\x1b~40 unseen") == "去吧！(好)"


def test_a_first_line_that_ends_in_a_colon_does_not_replace_the_speaker():
    transcript = Transcript()
    for text, row in [("甲：", 0), ("聽好：", 0), ("一", 0), ("二", 1), ("乙：", 0), ("三", 0)]:
        transcript.hear(wire.Line(text, row, centred=False))
    said = [(line.seq, line.speaker, line.text) for line in transcript.lines]
    assert said == [(1, "甲", "聽好：一"), (2, "甲", "二"), (3, "乙", "三")]


def test_a_speaker_lasts_through_pages_and_pauses_and_no_further():
    transcript = Transcript()
    said = [("甲：", 0), ("一~20", 0), ("二", 0), ("他說：", 1), ("三", 4), ("四", 0), ("$02", 1)]
    for text, row in said:
        transcript.hear(wire.Line(text, row, centred=False))
    assert [(line.seq, line.speaker, line.text) for line in transcript.lines] == [
        *[(1, "甲", "一"), (2, "甲", "二"), (3, "甲", "他說："), (4, "甲", "三"), (5, None, "四")]
    ]


@pytest.mark.parametrize(
    ("status", "verdict"),
    [
        ((False, 0, 40, 0), "waiting"),
        ((True, 9000, 40, 0), "busy"),
        ((True, 9000, 5000, 1), "stuck"),
    ],
)
def test_an_engine_is_stuck_only_when_its_loop_stops(status, verdict):
    assert liveness.judge(wire.Status(*status)).verdict == verdict


def test_loops_need_three_rounds():
    marks = [diagnosis.Mark(letter, 1, False) for letter in "xababab" + "cdcd" + "eeee"]
    expected = [Loop(first=2, last=7, period=2), Loop(first=12, last=15, period=1)]
    assert list(diagnosis.loops(marks)) == expected


def test_a_stall_is_thirty_commands_with_nothing_new():
    marks = [diagnosis.Mark("", 2, new) for new in [*[False] * 29, True, *[False] * 30]]
    assert list(diagnosis.stalls(marks)) == [Stall(first=31, last=60, scene=2)]


def test_only_the_latest_holder_records_and_only_until_the_stop():
    hashes = dict.fromkeys(["token_hash", "data_hash", "engine_hash", "digest"], "")
    start = PlaythroughStarted(seed=1, agent="", protocol=1, **hashes)
    texts = dict.fromkeys(["command", "reason", "detail", "digest", "situation"], "")
    first = CommandPlayed(number=1, status="done", clock_ms=0, **texts)

    def after(*commands, state=playthrough.initial()):  # noqa: B008
        for command in commands:
            state = reduce(playthrough.evolve, playthrough.decide(command, state), state)
        return state

    def refusal(command, state):
        with pytest.raises(Refusal) as caught:
            playthrough.decide(command, state)
        return caught.value.code

    taken = after(Start(start, "a"), Claim("b"))
    assert playthrough.decide(Start(start, "c"), taken) == []
    assert refusal(RecordCommand(first, "a"), taken) == "fenced"
    assert playthrough.decide(RecordCommand(first, "b"), taken) == [first]
    assert refusal(RecordCommand(first, "b"), replace(taken, commands=1)) == "fenced"
    assert refusal(Claim("a"), after(Stop(), state=taken)) == "playthrough_stopped"
    assert refusal(Stop(), after()) == "unknown_playthrough"
    full = replace(taken, commands=playthrough.MAX_COMMANDS)
    one_more = replace(first, number=full.commands + 1)
    assert refusal(RecordCommand(one_more, "b"), full) == "playthrough_full"
    note = playthrough.RecordNote(NoteWritten(note_hash=""), "b")
    assert refusal(note, replace(taken, notes=playthrough.MAX_NOTES)) == "journal_full"
    assert refusal(RecordCommand(first, "b"), replace(taken, finished=True)) == "finished"

    numbers = range(1, playthrough.REMEMBERED_KEYS + 2)
    keyed = [replace(first, number=n, idempotency_hash=f"{n}") for n in numbers]
    long = after(*(RecordCommand(played, "b") for played in keyed), state=taken)
    forgotten, remembered = (replace(played, number=long.commands + 1) for played in keyed[:2])
    assert refusal(RecordCommand(remembered, "b"), long) == "command_superseded"
    for played in (forgotten, replace(remembered, command="another")):
        assert playthrough.decide(RecordCommand(played, "b"), long) == [played]


def test_the_gbk_pack_is_in_simplified_characters_with_the_same_names():
    files = pack.build("gbk")
    assert sorted(files) == sorted(DATA_FILES)
    # GB 2312, the core of GBK, has no traditional forms.
    assert "村长" in (files["m.msg"] + files["word.dat"]).decode("gb2312")
    assert all(name.translate(SIMPLIFIED) == name for name in story.NAMES.values())


def test_the_demo_never_overwrites_another_game(tmp_path):
    (tmp_path / "SSS.MKF").write_bytes(b"the real thing")
    result = wulin("pal", "demo", tmp_path)
    assert (result.returncode, "SSS.MKF exists" in result.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["SSS.MKF"]


def test_data_in_capitals_is_the_same_data(demo, recording, tmp_path):
    for name in DATA_FILES:
        (tmp_path / name.upper()).write_bytes((demo / name).read_bytes())
    assert (
        Installation.at(recording, tmp_path).data_hash == Installation.at(recording, demo).data_hash
    )


def test_the_doctor_names_both_faults(tmp_path):
    result = wulin("pal", "doctor", "--engine", "/bin/sh", "--game", tmp_path)
    assert result.returncode == 1
    assert "was not linked with the bridge" in result.stdout
    assert "lacks abc.mkf" in result.stdout


def test_the_doctor_names_the_goals_that_the_game_lacks(recording, demo):
    there = ["scene:3", "battle:0", "battle:1", "item:古玉", f"item:{story.HERB}"]
    lacking = ["scene:4", "battle:2", "item:古王", "item:9999"]
    with pytest.raises(Refusal, match=f"does not have: {', '.join(lacking)}[.]"):
        check_goals(Installation.at(recording, demo), there + lacking)


def test_a_missing_game_is_not_blamed_on_the_engine(recording):
    with pytest.raises(Refusal, match="No game's folder is named"):
        Installation.at(recording, None)
