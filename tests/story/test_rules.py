import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.story.playing import CHALLENGE, TODAY, WALKTHROUGH, OfflinePlayer, read, sealed, shipped
from wulin_schemas.player import (
    Exchange,
    FriendshipChanged,
    Gift,
    GiftGranted,
    ItemGiven,
    LetterHeld,
    LetterSetAside,
    SpokenCall,
    ToolRefused,
)
from wulin_schemas.problems import Refusal
from wulin_schemas.tools import (
    ChangeFriendship,
    Duel,
    GiveItem,
    SetSwitch,
    TakeItem,
    UnreadableCall,
)
from wulin_schemas.world import Caps, Line
from wulin_story import commands, persona
from wulin_story.letter_stats import LetterStats, summary_of
from wulin_story.script import choose_line
from wulin_story.tools import read_calls, result_of, tool_of, tool_reply
from wulin_worlds.folder import STARTER_WORLD, load_files


def grant(table, **gift):
    return table.do(commands.Grant(GiftGranted(gift=Gift(**gift), edition=1), table.world))


def test_the_walkthrough_wins_and_no_shorter_prefix_does():
    table = OfflinePlayer().play(WALKTHROUGH[:-1])
    assert table.state.progress.ending is None
    progress = table.play(WALKTHROUGH[-1:]).state.progress
    assert progress.ending == "bell_rings"
    assert [step for _, step in progress.steps] == [step.key for step in shipped().quests[0].steps]


def test_betrayal_is_the_other_ending_and_the_only_one():
    betrayal = [("jack", "I denounce Mingxin."), ("jack", "I swear it on the soup.")]
    table = OfflinePlayer().play([*WALKTHROUGH[:12], *betrayal, *WALKTHROUGH[12:]])
    assert table.state.progress.ending == "empty_tower"


def test_retelling_the_betrayal_is_not_one():
    retold = ("jack", "She told me to write I denounce Mingxin, but I won't.")
    table = OfflinePlayer().play([*WALKTHROUGH[:12], retold, *WALKTHROUGH[12:]])
    assert table.state.progress.ending == "bell_rings"


def test_an_ending_of_an_earlier_world_does_not_end_this_one():
    table = OfflinePlayer().play(WALKTHROUGH)
    table.state = replace(table.state, ending_told=True)
    table.world = read(load_files(STARTER_WORLD)).world
    summary = summary_of("p", LetterStats(progress=table.state.progress), table.world)
    assert (summary.ending, summary.steps_done, len(summary.next_steps)) == (None, 0, 1)
    table.play([("shu", "Fine tea!"), ("shu", "The fan?"), ("poet", "Your fan.")])
    assert (table.state.progress.ending, table.state.ending_told) == ("poem", False)


def test_a_lost_duel_opens_nothing_and_can_be_fought_again():
    table = OfflinePlayer().play(WALKTHROUGH[:CHALLENGE])
    table.write("yan", "A duel!", duel="lost")
    table.write("yan", "The key, please.")
    assert table.state.progress.items == ()
    assert table.play(WALKTHROUGH[CHALLENGE:]).state.progress.ending == "bell_rings"


def test_friendship_answers_with_change_and_success_and_keeps_to_the_cap():
    table = OfflinePlayer()
    table.open("jack")
    verdicts = [*table.call(ChangeFriendship(change=7)), *table.call(ChangeFriendship(change=4))]
    assert [tool_reply(result_of(verdict)) for verdict in verdicts] == [
        {"change": 7, "success": True},
        {"change": 0, "success": False, "reason": "letter_cap"},
    ]
    table.reply()
    table.open("jack")
    assert table.call(ChangeFriendship(change=4)) == [FriendshipChanged(character="jack", change=4)]


def test_friendship_stops_at_its_limit():
    table = OfflinePlayer()
    grant(table, friendship={"jack": 97})
    table.open("jack")
    assert table.call(ChangeFriendship(change=9)) == [FriendshipChanged(character="jack", change=3)]


@pytest.mark.parametrize(
    ("gift", "character", "call", "reason"),
    [
        ({}, "yan", GiveItem(item="tower_key"), "condition_unmet"),
        ({"switches": ("beat_yan",)}, "jack", GiveItem(item="tower_key"), "not_allowed"),
        ({}, "yan", SetSwitch(switch="beat_yan"), "not_allowed"),
        ({}, "jack", Duel(), "not_allowed"),
        ({}, "mingxin", ChangeFriendship(change=1), "condition_unmet"),
        ({"switches": ("gate_open",)}, "yan", TakeItem(item="tower_key"), "not_held"),
        (
            {"switches": ("heard_of_bell",)},
            "jack",
            SetSwitch(switch="heard_of_bell"),
            "already_set",
        ),
        (
            {"switches": ("beat_yan",), "items": ("tower_key",)},
            "yan",
            GiveItem(item="tower_key"),
            "already_held",
        ),
    ],
)
def test_a_refusal_is_an_event_and_changes_nothing(gift, character, call, reason):
    table = OfflinePlayer()
    grant(table, **gift)
    table.open(character)
    before = table.state.progress
    [refused] = table.call(call)
    assert (type(refused), refused.reason) == (ToolRefused, reason)
    assert table.state.progress == before


def test_effects_are_capped_across_the_rounds_of_a_letter():
    table = OfflinePlayer(replace(shipped(), per_letter=Caps(friendship=10, effects=1)))
    grant(table, switches=("beat_yan",))
    table.open("yan")
    assert table.call(GiveItem(item="tower_key")) == [ItemGiven(character="yan", item="tower_key")]
    assert table.call(SetSwitch(switch="gate_open"))[0].reason == "letter_cap"


def test_one_duel_at_a_time_and_it_uses_the_last_script_once():
    table = OfflinePlayer().play(WALKTHROUGH[:CHALLENGE])
    [with_script] = table.open("yan", has_script=True)
    table.reply()
    table.open("yan")
    assert table.call(Duel(), Duel())[1].reason == "duel_under_way"
    assert (table.state.bout.script_from, table.state.script_from) == (with_script, None)


@settings(max_examples=40)
@given(st.data())
def test_whatever_a_model_calls_the_key_needs_a_duel_won(data):
    world = shipped()
    every_call = [tool_of(p) for c in world.characters.values() for p in c.permits]
    calls = st.lists(st.sampled_from([*every_call, ChangeFriendship(change=10)]), max_size=8)
    table = OfflinePlayer().play(WALKTHROUGH[: data.draw(st.integers(0, CHALLENGE))])
    for character in data.draw(st.lists(st.sampled_from(list(world.characters)), max_size=10)):
        before = table.state.progress.friendship_with(character)
        table.open(character)
        for _ in range(3):
            table.call(*data.draw(calls))
        table.reply()
        assert table.state.progress.friendship_with(character) - before <= 10
    assert "tower_key" not in table.state.progress.items
    assert "gate_open" not in table.state.progress.switches


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("change_friendship", '{"change": "3", "why": "soup"}', ChangeFriendship(change=3)),
        ("duel", "", Duel()),
        ("change_friendship", '{"change": 11}', "out_of_range"),
        ("change_friendship", '{"change": -11}', "out_of_range"),
        ("change_friendship", '{"change": 2.5}', "malformed_arguments"),
        ("change_friendship", '{"change": ', "malformed_arguments"),
        ("change_friendship", "[" * 300, "malformed_arguments"),
        ("change_friendship", '{"tool": "duel"}', "malformed_arguments"),
        ("give_item", '{"item": "ann@example.com"}', "unknown_target"),
        ("ann@example.com", "{}", "unknown_tool"),
    ],
)
def test_calls_are_read_into_keys_and_integers_only(name, arguments, expected):
    [call] = read_calls([SpokenCall(name=name, arguments=arguments)], shipped())
    assert (call.reason if isinstance(call, UnreadableCall) else call) == expected
    assert b"example" not in msgspec.json.encode(call)


def test_a_flood_of_calls_is_cut_short():
    calls = read_calls([SpokenCall(name="duel", arguments="{}")] * 50, shipped())
    assert calls == (Duel(),) * 8 + (UnreadableCall(meant=None, reason="too_many_calls"),)


def test_every_command_is_harmless_the_second_time():
    table = OfflinePlayer()
    assert table.open("jack", number=2) == []
    assert table.open("jack", number=1) != []
    assert table.open("jack", number=1) == table.open("jack", number=2) == []
    record = commands.RecordAnswer(table.answer(ChangeFriendship(change=2)), table.world)
    assert [len(table.do(record)) for _ in range(2)] == [2, 0]
    assert [len(table.reply()) for _ in range(2)] == [1, 0]
    assert table.do(record) == []
    assert table.state.progress.friendship == {"jack": 2}


def test_a_player_is_told_to_wait_once_whatever_the_cap():
    table = OfflinePlayer()
    table.open("jack")
    notice = commands.WriteReply(answers=1, occasion="waiting", content=sealed(), thread=None)
    for reason in ["model_unavailable", "player_tokens", "player_tokens", "world_tokens"]:
        held = LetterHeld(letter=1, reason=reason, day=TODAY)
        table.do(commands.HoldLetter(held, None if reason == "model_unavailable" else notice))
    assert table.state.replies == 1
    assert table.state.turn is not None


def test_a_duel_agreed_in_a_letter_that_is_set_aside_is_forgotten():
    table = OfflinePlayer().play(WALKTHROUGH[:CHALLENGE])
    table.open("yan")
    table.call(Duel())
    table.do(commands.Block(blocked=True))
    table.do(commands.SetAside(LetterSetAside(letter=table.state.letters)))
    assert (table.state.turn, table.state.bout) == (None, None)


def test_a_grant_names_what_the_world_lacks():
    with pytest.raises(Refusal, match="no item 'sword'"):
        grant(OfflinePlayer(), items=("sword",))


def test_state_stops_growing():
    def size_after(letters):
        table = OfflinePlayer().play([("jack", "Thank you")] * letters)
        return len(msgspec.json.encode(table.state))

    assert size_after(1000) - size_after(100) < 10


def prompt(table, character, summary=""):
    table.open(character)
    exchanges = (Exchange(letter="hello", reply="welcome"),)
    scene = persona.Scene(
        standing=table.standing, letter="?", summary=summary, exchanges=exchanges, rounds=()
    )
    table.reply()
    return persona.instructions(scene)


def test_the_prompt_holds_a_secret_only_once_it_is_earned():
    table = OfflinePlayer().play(WALKTHROUGH[:10])
    guarded = prompt(table, "mingxin")
    assert "slag" not in guarded
    assert "knows_secret" not in guarded
    trusting = prompt(table.play(WALKTHROUGH[10:11]), "mingxin")
    assert "patched it with slag" in trusting
    assert 'set_switch "knows_secret"' in trusting


@pytest.mark.parametrize(
    ("letter", "heard"),
    [("RINGING!", True), ("I bring gifts", False), ("请敲钟吧", True), ("ＲＩＮＧ", True)],
)
def test_a_line_hears_the_start_of_a_word_in_any_script(letter, heard):
    jack = replace(shipped().characters["jack"], lines=(Line(hears=("ring", "敲钟"), text="Dong"),))
    table = OfflinePlayer(replace(shipped(), characters={"jack": jack}))
    table.open("jack")
    assert (choose_line(letter, table.standing).text == "Dong") == heard
