"""A world's own tools, counts, and clearing a switch."""

import msgspec
import pytest

from tests.story.ferry import Game, ferry
from tests.story.playing import shipped
from tests.story.test_rules import prompt
from wulin_characters.chat import tool_schema
from wulin_schemas.player import SpokenCall, SwitchCleared, ToolUsed
from wulin_schemas.problems import Refusal
from wulin_schemas.tools import ClearSwitch, UnreadableCall, UseTool
from wulin_story.model_text import read_text
from wulin_story.tools import offered_tools, read_calls, speak

MAP, CROSS = UseTool(name="sell", arguments={"ware": "map"}), UseTool(name="cross")


def buns(amount):
    return UseTool(name="sell_buns", arguments={"amount": amount})


def at_the_ferry(character="ferryman", **gift):
    game = Game().grant(**gift)
    game.open(character)
    return game


def test_a_tool_does_all_of_its_effects_with_its_arguments():
    game = at_the_ferry(counts={"coins": 8})
    assert [type(verdict) for verdict in game.call(MAP, buns(2))] == [ToolUsed, ToolUsed]
    progress = game.state.progress
    assert (progress.items, progress.counts) == (("map",), {"coins": 1, "buns": 2})
    assert progress.friendship == {"ferryman": 4}


@pytest.mark.parametrize(
    ("gift", "calls", "reason"),
    [
        ({}, [MAP], "not_enough"),
        ({"counts": {"coins": 9}, "items": ("map",)}, [MAP], "already_held"),
        ({"counts": {"coins": 9}}, [buns(3)], "condition_unmet"),
        ({"items": ("map",), "switches": ("flooded",)}, [CROSS], "condition_unmet"),
        ({"counts": {"coins": 9}}, [buns(1)] * 3, "letter_cap"),
        ({}, [buns(-1)], "out_of_range"),
        ({}, [UseTool(name="sell", arguments={"ware": "map", "note": "x"})], "out_of_range"),
        ({}, [UseTool(name="set_switch")], "not_allowed"),
        ({"switches": ("flooded",)}, [ClearSwitch(switch="flooded")], "not_allowed"),
    ],
)
def test_a_refused_tool_does_nothing(gift, calls, reason):
    game = at_the_ferry(**gift)
    game.call(*calls[:-1])
    before = game.state.progress
    [refused] = game.call(calls[-1])
    assert (refused.reason, game.state.progress) == (reason, before)


def test_a_switch_is_cleared_once():
    game = at_the_ferry("hermit", switches=("flooded",), words=("password",))
    cleared, again = game.call(*[ClearSwitch(switch="flooded")] * 2)
    assert (type(cleared), again.reason) == (SwitchCleared, "not_set")
    assert game.state.progress.switches == ()


def test_a_count_stops_at_its_max():
    game = Game().grant(counts={"coins": 19}, switches=("asked",)).send("ferryman", "echo")
    assert game.state.progress.counts == {"coins": 20}
    with pytest.raises(Refusal, match="ends at 20"):
        game.grant(counts={"coins": 21})


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("sell_buns", '{"amount": "2", "for": "ann@example.com"}', buns(2)),
        ("cross", "", CROSS),
        ("sell", speak(MAP).arguments, MAP),
        ("sell_buns", '{"amount": 6}', "out_of_range"),
        ("sell_buns", '{"amount": true}', "malformed_arguments"),
        ("sell_buns", "{}", "malformed_arguments"),
        ("sell", '{"ware": "ann@example.com"}', "out_of_range"),
        ("use_tool", '{"name": "ann@example.com"}', "unknown_tool"),
    ],
)
def test_no_text_of_a_model_is_logged_plain(name, arguments, expected):
    [call] = read_calls([SpokenCall(name=name, arguments=arguments)], ferry())
    assert (call.reason if isinstance(call, UnreadableCall) else call) == expected
    assert b"example" not in msgspec.json.encode(call)


def test_a_world_of_version_1_has_no_clear_switch():
    spoken = speak(ClearSwitch(switch="beat_yan"))
    assert read_calls([spoken], shipped()) == (UnreadableCall(meant=None, reason="unknown_tool"),)


def test_a_model_is_offered_a_tool_only_while_its_condition_holds():
    def offered(game):
        schemas = (tool_schema(tool)["function"] for tool in offered_tools(game.standing))
        return {schema["name"]: schema for schema in schemas}

    tools = offered(at_the_ferry())
    assert list(tools) == ["set_switch", "sell", "sell_buns"]
    assert tools["sell_buns"]["description"] == "Sell buns at two coins each."
    assert tools["sell_buns"]["parameters"]["properties"] == {
        "amount": {"description": "How many.", "type": "integer", "minimum": 1, "maximum": 5}
    }
    assert tools["sell"]["parameters"]["properties"] == {
        "ware": {"type": "string", "enum": ["lamp", "map"]}
    }
    assert "secret channel" in offered(at_the_ferry(items=("map",)))["cross"]["description"]


def test_the_prompt_has_named_counts_and_what_the_player_can_pay_for():
    told = prompt(Game(), "ferryman")
    assert "copper coins (2)" in told and "suspicion" not in told
    assert "- sell_buns" in told and "- sell\n" not in told


@pytest.mark.parametrize(
    "written",
    [
        '<tool_call>{"name": "sell_buns", "arguments": {"amount": 2}}</tool_call>',
        '{"name": "sell_buns", "parameters": {"amount": 2}}',
        "sell_buns(amount=2)",
    ],
)
def test_a_call_that_a_provider_left_in_the_text_is_found(written):
    said = read_text(f"I sell good buns.\n{written}", offered_tools(at_the_ferry().standing))
    assert (said.text, read_calls(said.calls, ferry())) == ("I sell good buns.", (buns(2),))
