"""What a new built-in tool needs and mypy cannot ask for. See docs/extending.md."""

from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

from tests.harness import ROOT
from tests.story.playing import NOON, shipped
from wulin.story.printing import transcript
from wulin_schemas.player import HistoryEntry, Progress, ToolRefused
from wulin_schemas.tools import ToolCall, ToolName
from wulin_story.conditions import is_extended
from wulin_story.rules import LATER_TOOLS
from wulin_story.source.findings import Place
from wulin_story.source.phrases import Vocabulary, read_call, read_permit
from wulin_story.tools import TOOLS, Standing, judge, target_field, tool_and_target

NAMES = Vocabulary(stages=["1"], items=["1"], switches=["1"], characters=["1"])


def call_of(tool):
    fields = TOOLS[tool].__struct_fields__
    assert len(fields) <= 1, "a built-in tool has at most one field"
    return read_call(" ".join([tool, *("1" for _ in fields)]), NAMES, Place([], "world.yaml"))


def phrase_of(tool):
    return f"{tool} 1" if target_field(TOOLS[tool]) else tool


def world_with(tool):
    permit = read_permit(phrase_of(tool), NAMES, Place([], "world.yaml"))
    jack = replace(shipped().characters["jack"], permits=(permit,))
    return replace(shipped(), characters={"jack": jack})


def allowed(tool):
    """A standing in which the call is allowed, and its verdict."""
    for progress in (Progress(), Progress(items=("1",), switches=("1",))):
        standing = Standing(world_with(tool), "jack", progress)
        [verdict] = judge([call_of(tool)], standing)
        if not isinstance(verdict, ToolRefused):
            return standing, verdict
    pytest.fail(f"{tool} is always refused")


def test_every_struct_is_in_the_union_and_the_list_of_names():
    structs = (each for each in ToolCall.__subclasses__() if each.__module__ == ToolCall.__module__)
    tags = {each.__struct_config__.tag for each in structs} - {"use_tool", "unreadable"}
    assert tags == set(TOOLS), "add it to `Tool`"
    assert tags == set(get_args(ToolName)), "add it to `ToolName`"


@pytest.mark.parametrize("tool", TOOLS)
def test_a_world_can_write_it(tool):
    assert isinstance(call_of(tool), TOOLS[tool])
    assert f"`{tool}`" in (ROOT / "docs/worlds.md").read_text(), "list it in docs/worlds.md"


@pytest.mark.parametrize("tool", TOOLS)
def test_its_event_is_folded(tool):
    before, verdict = allowed(tool)
    after = before.after(verdict)
    assert after.progress != before.progress or after.duelling, "fold it in `progress.advance`"


@pytest.mark.parametrize("tool", TOOLS)
def test_reports_name_it_as_a_world_writes_it(tool):
    _, verdict = allowed(tool)
    assert " ".join(filter(None, tool_and_target(verdict))) == phrase_of(tool)
    data = msgspec.to_builtins(verdict)
    [line] = transcript(
        [HistoryEntry(sequence=1, time=NOON, type=type(verdict).__name__, data=data)]
    )
    assert line.startswith(f"  · {phrase_of(tool)}")


def test_a_tool_that_the_first_release_lacks_takes_a_world_off_its_rules():
    assert "clear_switch" in LATER_TOOLS
    assert {tool for tool in TOOLS if is_extended(world_with(tool))} == LATER_TOOLS
