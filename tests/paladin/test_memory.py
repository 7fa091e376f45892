"""Milestones, the journal, the known scenes and the standings, with no engine."""

from datetime import UTC, datetime

import pytest

from wulin_paladin import checkpoints, game_file, scoring, standings, withholding
from wulin_paladin.commands import parse
from wulin_paladin.memory import journal, recalling
from wulin_paladin.memory.known_scenes import KnownScenes, SceneLink
from wulin_paladin.memory.remembering import Memory, first_came_to
from wulin_schemas.paladin import DialogLine, JournalEntry, Progress, Reply, Sighting
from wulin_schemas.playthrough import (
    BattleFought,
    CommandPlayed,
    GameInfo,
    ItemGained,
    PlaythroughSummary,
    Walk,
)
from wulin_schemas.problems import Refusal
from wulin_text.paladin import reply_lines

FILE = """
title = "Nosa 👩‍🔬"

[[milestone]]
name = { en = "The grove", ZH-hant = "竹林" }
scene = 2

[[milestone]]
name = "The ogre"
battle = 1

[[milestone]]
name = "The jade"
item = "Old  Jade"
ending = true
"""


def test_a_milestones_file_reads_alike_as_notepad_saves_it():
    info = game_file.read(FILE.encode())
    assert game_file.read(FILE.replace("\n", "\r\n").encode("utf-8-sig")) == info
    assert info.title == {"en": "Nosa 👩‍🔬"}
    assert info.milestones[0].name == {"en": "The grove", "zh-Hant": "竹林"}
    goals = [(each.goal, each.ending) for each in info.milestones]
    assert goals == [("scene:2", False), ("battle:1", False), ("item:old jade", True)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILE.replace("battle = 1", "").encode(), "'The ogre' needs one of"),
        (FILE.replace("battle = 1", "scene = 2").encode(), "Two milestones have the goal"),
        (FILE.replace("battle", "batle").encode(), "batle"),
        (FILE.replace("ZH-hant", "fr").encode(), "'fr' is not one of"),
        (FILE.replace("The ogre", r"\u001b[2J").encode(), "one line of text"),
        (FILE.encode("utf-16"), "UTF-8"),
        (b"#" * (game_file.MAX_BYTES + 1), "128 KiB"),
        (b"[[milestone]]\nname = 'a'\n" * 201, "200"),
        (b"title = " + b"[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_milestones_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        game_file.read(content)


def test_the_score_counts_milestones_or_else_scenes_items_and_victories():
    played = CommandPlayed(
        **dict.fromkeys(["command", "reason", "detail", "digest", "situation"], ""),
        number=1,
        status="done",
        clock_ms=0,
        scene=3,
        walked=(Walk(2, 0, 0, "n"),),
        gained=(ItemGained(65, "OLD jade"),),
        battles=(BattleFought(1, "fled"), BattleFought(4, "won")),
    )
    assert scoring.points(game_file.read(FILE.encode()), played) == ["scene:2", "item:old jade"]
    assert scoring.points(GameInfo(), played) == ["scene:2", "scene:3", "item:65", "battle:4"]


def said(number, *texts, event=1):
    dialog = tuple(DialogLine(seq=n, speaker="村長", text=text) for n, text in enumerate(texts, 1))
    return JournalEntry(number=number, scene=1, event=event, dialog=dialog)


def test_a_search_crosses_line_breaks_and_gives_a_repeat_once():
    entries = [
        said(1, "山魈偷走了古", "玉。"),
        said(2, "Find the", "jade."),
        said(3, "Find the", "jade."),
    ]

    def found(words):
        return [entry.number for entry in journal.search(entries, words)]

    assert (found("古玉"), found("ＪＡＤＥ find"), found("村長")) == ([1], [3], [3, 1])
    assert found("thejade") == found("jade 古玉") == []


def test_a_long_speech_is_cut_around_the_word():
    shown = journal.excerpt(said(1, *(f"line {n}." for n in range(30))), "20.")
    assert ([line.seq for line in shown.dialog], shown.more_lines) == (list(range(19, 25)), 24)


def test_the_journal_is_paged_and_never_crowds_out_the_latest_notes():
    memory = Memory()
    memory.note("the key is under the mat", 0, 1)
    memory.entries += [said(n, f"gossip {n}") for n in range(1, 21)]

    def ask(line):
        return recalling.answer(memory, GameInfo(), parse(line))

    assert [entry.number for entry in ask("journal").journal] == [*range(20, 12, -1), 0]
    assert ask("journal gossip").detail.endswith("For more: journal gossip page 2")
    assert [entry.number for entry in ask("journal gossip page 3").journal] == [4, 3, 2, 1]
    assert ask("scene 2").reason == "unknown_scene"


def test_a_scene_is_recalled_with_its_caption_and_the_way_back():
    door = Sighting(id=5, kind="exit", at=(1, 2))
    known_scenes = KnownScenes(
        scenes={1: {}, 2: {5: door}}, joins={5: SceneLink(5, 2, 1, presumed=True)}
    )
    shown = (DialogLine(seq=1, text="採石場"),)
    arrival = JournalEntry(number=1, scene=2, dialog=shown, facts=(first_came_to(2),))
    reply = recalling.answer(Memory(known_scenes, [arrival]), GameInfo(), parse("scene 2"))
    assert list(reply_lines(reply)) == [
        "scene 2 (採石場); untried events: 1",
        "  event 5: exit at 1 2 likely back to scene 1 (untried)",
    ]


def test_a_full_score_is_not_mistaken_for_the_ending():
    def told(**progress):
        return next(reply_lines(Reply(status="done", reason="", progress=Progress(**progress))))

    assert told(score=8, of=8) == "score 8 of 8; the ending is still to come"
    assert told(score=8, of=8, finished=True) == "score 8 of 8; the game is finished"
    assert told(score=7, of=8) == "score 7 of 8"


def test_a_way_that_was_walked_is_preferred_to_one_across_an_unknown_part():
    # Scene 2 is entered by event 12 and left by 24, but nobody has walked from one to the other.
    joins = [
        SceneLink(12, 1, 2),
        SceneLink(24, 2, 4),
        SceneLink(13, 1, 3),
        SceneLink(35, 3, 5),
        SceneLink(54, 5, 4),
    ]
    known_scenes = KnownScenes(
        joins={join.event: join for join in joins}, walked_between={35: -13, 54: -35}
    )

    def ways(start, goal, used=()):
        return [join.event for join in known_scenes.ways(start, goal, set(used), {})]

    assert (ways(1, 4), ways(1, 4, used=[35]), ways(4, 1)) == ([13, 12], [12], [])
    known_scenes.walked_between[24] = -12
    assert ways(1, 4) == [12, 13]


def test_a_checkpoint_stores_a_full_page_of_the_journal_once():
    memory = Memory(entries=[said(n, f"line {n}") for n in range(450)])
    moment = checkpoints.Moment("digest", b"tables", {1: b"save"}, memory, ())
    earlier = checkpoints.pack(moment)
    assert checkpoints.unpack(earlier) == moment
    memory.note("one more", 450, 1)
    assert len(checkpoints.pack(moment).keys() - earlier.keys()) == 2  # the head and the last page
    earlier.popitem()
    with pytest.raises(checkpoints.Unreadable):
        checkpoints.unpack(earlier)


def test_agents_rank_by_score_and_giving_up_early_does_not_pay():
    def run(agent, score, commands, last_point, finished=False):
        summary = PlaythroughSummary(
            id=f"{agent}-{score}",
            agent=agent,
            seed=0,
            data_hash="",
            started=datetime.now(UTC),
            score=score,
            commands=commands,
            finished=finished,
        )
        return standings.Run(summary, [last_point, commands if finished else None], last_point)

    ranked = standings.rank(
        [
            run("quitter", 1, commands=20, last_point=20),
            run("stubborn", 1, commands=900, last_point=10),
            run("uneven", 1, commands=50, last_point=30),
            run("uneven", 2, commands=70, last_point=40, finished=True),
        ]
    )
    assert [each.agent for each in ranked] == ["uneven", "stubborn", "quitter"]
    assert (ranked[0].score, ranked[0].commands, ranked[0].best) == (1.5, 60, "uneven-2")
    assert [(each.runs, each.commands) for each in ranked[0].milestones] == [(2, 35), (1, 70)]


def test_a_withheld_command_keeps_only_our_own_words():
    assert withholding.command("USE 止血草 Old Jade on 3") == "use … on 3"
