"""Delays, first letters, nudges and days, on the pure rules."""

import random
from datetime import timedelta

import pytest
from msgspec.structs import replace

from tests.story.ferry import FERRYMAN, FILES, HERMIT, Game, ferry, first_fault
from tests.story.playing import NOON, WALKTHROUGH, OfflinePlayer, read
from tests.story.test_source import edited
from wulin_schemas import player as events
from wulin_schemas.envelope import store
from wulin_story import commands, scheduling
from wulin_story.letter_stats import LetterStats, conversation_report
from wulin_story.rules import STORY_RULES


def with_a_map():
    game = Game().send("ferryman", "A riddle?").send("ferryman", "An echo!")
    return game.send("ferryman", "The map, please.")


def unasked(game):
    return [letter for letter in game.mail if isinstance(letter[2], str)]


def test_a_slow_character_answers_in_order_and_holds_up_nobody_else():
    game = Game().send("hermit", "Open, sesame!").wait(minutes=30).send("ferryman", "Hello")
    assert game.state.progress.said == ()
    # A friend is answered at once, but not before the letter that is still waiting.
    game.grant(friendship={"hermit": 5}).send("hermit", "Hello").wait(hours=3)
    game.send("hermit", "Hello").audited()
    assert game.mail == [
        (0.5, "ferryman", 2),
        (2, "hermit", 1),
        (2, "hermit", 3),
        (3.5, "hermit", 4),
    ]
    assert game.state.progress.said == ("password",)

    stats = LetterStats()
    for time, decided in game.timed:
        for event in decided:
            stats.enter(event, time)
    report = conversation_report("p", stats, game.world)
    assert report.summary.letters == 4
    assert [c.longest_delay_s for c in report.conversations] == [0, 0]


def test_past_the_limit_delayed_letters_wait_in_the_inbox_and_none_is_lost():
    game = Game()
    for _ in range(25):
        game.send("hermit", "Hello")
    assert len(game.state.delayed) == STORY_RULES["2"].max_delayed == 20
    assert game.wait(hours=2).audited().mail == [(2, "hermit", n) for n in range(1, 26)]


def test_a_character_writes_first_once_and_its_effects_happen_then():
    game = with_a_map().wait(hours=23)
    assert "flooded" not in game.state.progress.switches
    assert "flooded" in game.wait(hours=1).state.progress.switches
    game.send("hermit", "Open sesame. Stop the flood!").wait(days=2).audited()
    assert "flooded" not in game.state.progress.switches
    assert unasked(game) == [(0, "hermit", "first"), (24, "ferryman", "first")]


def test_a_first_letter_with_no_wait_comes_before_the_next_answer():
    game = Game().post("ferryman", "A riddle?").post("ferryman", "echo").post("ferryman", "Hello")
    assert [answers for _, _, answers in game.be_down(hours=1).run().mail] == [1, 2, "first", 3]


def test_a_timer_is_cancelled_when_its_condition_fails():
    game = with_a_map().wait(hours=5).send("ferryman", "Let us cross.").wait(days=30).audited()
    assert unasked(game) == [(0, "hermit", "first")]
    assert game.state.progress.ending == "across"


def test_one_nudge_for_a_silence_and_each_nudge_once():
    game = Game().send("ferryman", "Hello").send("ferryman", "Hello").wait(days=2)
    game.send("ferryman", "Hello").wait(days=7)
    assert unasked(game) == [(5 * 24, "ferryman", "nudge")]

    endless = Game(replace(ferry(), endings=()))
    for _ in range(3):
        endless.send("ferryman", "Hello").send("ferryman", "Hello").wait(days=20)
    assert [hours / 24 for hours, _, _ in unasked(endless.audited())] == [3, 25]


def test_a_player_who_is_waiting_for_an_answer_is_not_nudged():
    slow = read(edited((HERMIT, "2 hours", "4 days"), files=FILES)).world
    game = Game(slow).send("ferryman", "Hello").send("hermit", "Hello").wait(days=8)
    assert unasked(game) == [(7 * 24, "ferryman", "nudge")]


@pytest.mark.parametrize(("hours", "crosses"), [(23, True), (25, False)])
def test_after_downtime_letters_and_timers_keep_the_order_of_their_times(hours, crosses):
    game = with_a_map().be_down(hours=hours).post("ferryman", "Let us cross.").be_down(days=30)
    assert game.run().audited().state.progress.ending == ("across" if crosses else "winter")


def test_a_letter_that_came_during_downtime_spares_the_nudge():
    game = Game().send("ferryman", "Hello").be_down(days=4).send("ferryman", "Hello")
    assert unasked(game) == []


def test_a_day_ends_the_story_with_no_letter():
    game = Game().send("ferryman", "Hello").wait(days=10, seconds=-1)
    assert game.state.progress.ending is None
    assert game.wait(seconds=1).audited().state.progress.ending == "winter"
    assert scheduling.next_due(game.state) is None


@pytest.mark.parametrize("how", ["stop", "block"])
def test_nobody_writes_to_a_stopped_or_blocked_player_until_that_is_lifted(how):
    def silence(on):
        if how == "stop":
            game.stopped = on
        else:
            game.do(commands.Block(on))
        game.run()

    game = with_a_map().wait(hours=1)
    silence(True)
    assert list(game.wait(days=6).state.timers) == ["days"]
    silence(False)
    assert unasked(game.wait(days=1).audited())[1:] == [(7 * 24 + 1, "ferryman", "first")]


def test_a_reset_ends_the_timers_and_a_delayed_letter_is_still_answered():
    game = with_a_map().send("hermit", "Hello")
    game.do(commands.Reset())
    assert list(scheduling.due_times(game.run().state)) == ["letter 4"]
    assert game.wait(days=2).audited().mail[-1] == (2, "hermit", 4)
    assert game.state.progress.letters == {"hermit": 1}


def test_a_new_edition_drops_a_timer_and_repeats_no_letter_that_it_rewords():
    game = with_a_map()
    game.world = read(
        edited(
            (FERRYMAN, "## Writes storm when has map", "## Writes gale when has lamp"),
            (HERMIT, "when said riddle\n\nI heard that.", "when coins >= 1\n\nOther words."),
            files=FILES,
        )
    ).world
    assert unasked(game.wait(days=2)) == [(0, "hermit", "first")]


def test_a_replica_with_an_older_edition_sets_no_timer():
    game = Game()
    game.edition = 2
    game.send("ferryman", "Hello")
    assert game.do(commands.SetTimers(game.world, 1, NOON, stopped=True)) == []
    assert game.do(commands.SetTimers(game.world, 2, NOON, stopped=True)) != []


def test_letters_under_an_older_world_count_and_its_records_stay_of_version_1():
    game = Game()
    game.world = OfflinePlayer().world
    for character, text in WALKTHROUGH[:3]:
        game.send(character, text)
    old = [store(event) for decided in game.decisions for event in decided]
    assert {(each.version, b'"rules":"1"' in bytes(each.data)) for each in old} == {(1, True)}
    game.world = ferry()
    assert game.send("ferryman", "Hello").state.progress.letters == {"jack": 3, "ferryman": 1}
    assert store(game.events(events.LetterOpened)[-1]).version == 2


def test_any_game_passes_the_audit():
    texts = ["A riddle?", "echo", "map", "cross", "open sesame", "flood", "Hello"]
    for seed in range(12):
        rng, game = random.Random(seed), Game()
        for _ in range(25):
            match rng.randrange(12):
                case 0:
                    game.stopped = not game.stopped
                case 1:
                    game.do(rng.choice([commands.Reset(), *map(commands.Block, (0, 0, 1))]))
                case 2 | 3:
                    game.run().wait(hours=rng.choice([1, 20, 80]))
                case 4:
                    game.be_down(hours=rng.choice([1, 20, 80]))
                case _:
                    game.post(rng.choice(["ferryman", "ferryman", "hermit"]), rng.choice(texts))
        game.run().wait(days=1).audited()
        for character in game.world.characters:
            answered = [n for _, who, n in game.mail if who == character and isinstance(n, int)]
            assert answered == sorted(set(answered))
        opened = sorted(event.letter for event in game.events(events.LetterOpened))
        assert opened == list(range(1, len(game.inbox) + 1))


def forged(kind, change):
    """A game with the last record that holds such an event changed."""
    game = with_a_map().send("hermit", "Hello").wait(days=10).send("ferryman", "Hello")
    at = max(n for n, (_, each) in enumerate(game.timed) if any(map(kind, each)))
    return first_fault(
        game.world, [*game.timed[:at], *change(*game.timed[at]), *game.timed[at + 1 :]]
    )


def is_a(kind, **fields):
    return lambda e: isinstance(e, kind) and all(getattr(e, k) == v for k, v in fields.items())


def first_changed(**fields):
    return lambda time, each: [(time, [replace(each[0], **fields), *each[1:]])]


STORM = is_a(events.TimerFired, timer="ferryman/storm")
RICH = (events.Change(about="count", key="coins", by=9, total=11),)


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (STORM, lambda time, each: [(time - timedelta(hours=1), each)]),
        (STORM, lambda time, each: [(time, each)] * 2),
        (STORM, lambda time, each: [(time, each[-1:])]),
        (STORM, first_changed(changes=RICH)),
        (is_a(events.LetterDelayed), first_changed(until=NOON)),
        (is_a(events.LetterDelayed), lambda time, each: []),
        (is_a(events.LetterOpened, letter=4), lambda time, each: [(NOON, each)]),
        (is_a(events.DaysPassed), lambda time, each: []),
        (is_a(events.TimersChanged), first_changed(started={"ferryman/storm": NOON})),
        (is_a(events.WordsSaid), lambda t, e: [(t, [*e[:-1], replace(e[-1], changes=RICH)])]),
        (is_a(events.ToolUsed), lambda t, e: [(t, [e[0], replace(e[1], changes=RICH)])]),
        (is_a(events.LetterOpened, letter=5), lambda t, e: [(t, [replace(e[0], rules="1")])]),
    ],
)
def test_the_auditor_catches_what_the_world_did_not_allow(kind, change):
    assert forged(kind, lambda time, each: [(time, each)]) is None
    assert forged(kind, change) is not None
