"""The rules that bind a character's tools, whoever or whatever calls them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, assert_never, cast, get_args

import msgspec

from wulin_schemas.player import (
    DuelAgreed,
    FriendshipChanged,
    ItemGiven,
    ItemTaken,
    Progress,
    SpokenCall,
    SwitchCleared,
    SwitchSet,
    ToolRefused,
    ToolUsed,
    Verdict,
)
from wulin_schemas.tools import (
    AnyTool,
    Call,
    ChangeFriendship,
    ClearSwitch,
    Duel,
    GiveItem,
    RefusalReason,
    SetSwitch,
    TakeItem,
    Tool,
    ToolCall,
    UnreadableCall,
    UseTool,
)
from wulin_schemas.world import Permit, World
from wulin_story import world_tools
from wulin_story.conditions import is_extended
from wulin_story.effects import Outcome, outcome_of
from wulin_story.progress import advance, holds
from wulin_story.rules import LATER_TOOLS, STORY_RULES, StoryRules
from wulin_story.state import Result

MAX_CALLS = 8
TOOLS: dict[str, type[Tool]] = {tool.__struct_config__.tag: tool for tool in get_args(Tool)}


@dataclass(frozen=True)
class Standing:
    """Everything that a call is judged by. `so_far` is what this letter's calls did."""

    world: World
    character: str
    progress: Progress
    so_far: tuple[Result, ...] = ()
    duelling: bool = False
    rules: StoryRules = STORY_RULES.current

    def after(self, verdict: Verdict) -> "Standing":
        progress, so_far = advance(self.progress, verdict), (*self.so_far, result_of(verdict))
        duelling = self.duelling or isinstance(verdict, DuelAgreed)
        return Standing(self.world, self.character, progress, so_far, duelling, self.rules)


def judge(calls: Iterable[Call], standing: Standing, match: str = "") -> Iterator[Verdict]:
    """One verdict for each call, each judged after the ones before it. A duel becomes `match`."""
    for call in calls:
        verdict: Verdict
        if isinstance(call, UnreadableCall):
            verdict = ToolRefused(
                character=standing.character, tool=call.meant, target=None, reason=call.reason
            )
        elif reason := objection(call, standing):
            verdict = ToolRefused(
                character=standing.character,
                tool=name_of(call),
                target=target_of(call),
                reason=reason,
            )
        else:
            verdict = _effect(call, standing, match)
        yield verdict
        standing = standing.after(verdict)


def objection(call: AnyTool, standing: Standing) -> RefusalReason | None:
    world, progress = standing.world, standing.progress
    character = world.characters[standing.character]
    permits = permits_for(call, character.permits)
    if not permits:
        return "not_allowed"
    if not any(holds(character.reachable_when + p.when, world, progress) for p in permits):
        return "condition_unmet"
    match call:
        case ChangeFriendship():
            return "letter_cap" if _passes_cap(call.change, standing) else None
        case UseTool() if reason := _objection_to_use(call, standing):
            return reason
        case ClearSwitch() if call.switch not in progress.switches:
            return "not_set"
        case SetSwitch() if call.switch in progress.switches:
            return "already_set"
        case GiveItem() if call.item in progress.items:
            return "already_held"
        case TakeItem() if call.item not in progress.items:
            return "not_held"
        case Duel() if standing.duelling:
            return "duel_under_way"
    effects = sum(r.tool != "change_friendship" and not r.refused for r in standing.so_far)
    return "letter_cap" if effects >= world.per_letter.effects else None


def _passes_cap(friendship: int, standing: Standing) -> bool:
    so_far = sum(result.change for result in standing.so_far)
    return abs(so_far + friendship) > standing.world.per_letter.friendship


def _objection_to_use(call: UseTool, standing: Standing) -> RefusalReason | None:
    tool = standing.world.tools[call.name]
    if not world_tools.takes(tool, call.arguments):
        return "out_of_range"
    if not holds(world_tools.bound(tool.when, call.arguments), standing.world, standing.progress):
        return "condition_unmet"
    outcome = _outcome_of_use(call, standing)
    friendship = sum(change.by for change in outcome.changes if change.about == "friendship")
    return outcome.shortfall or ("letter_cap" if _passes_cap(friendship, standing) else None)


def _outcome_of_use(call: UseTool, standing: Standing) -> Outcome:
    world = standing.world
    effects = world_tools.effects_of(world.tools[call.name], call.arguments)
    return outcome_of(effects, standing.character, world, standing.progress, standing.rules)


def _effect(call: AnyTool, standing: Standing, match: str) -> Verdict:
    character = standing.character
    match call:
        case ChangeFriendship():
            before = standing.progress.friendship_with(character)
            limit = standing.rules.friendship_limit
            after = max(-limit, min(limit, before + call.change))
            return FriendshipChanged(character=character, change=after - before)
        case SetSwitch():
            return SwitchSet(character=character, switch=call.switch)
        case ClearSwitch():
            return SwitchCleared(character=character, switch=call.switch)
        case UseTool():
            changes = _outcome_of_use(call, standing).changes
            return ToolUsed(
                character=character, tool=call.name, arguments=call.arguments, changes=changes
            )
        case GiveItem():
            return ItemGiven(character=character, item=call.item)
        case TakeItem():
            return ItemTaken(character=character, item=call.item)
        case Duel():
            return DuelAgreed(character=character, match=match)
        case _:
            assert_never(call)


def tool_and_target(verdict: Verdict) -> tuple[str | None, str | None]:
    """The call that led to a verdict, as reports name it."""
    match verdict:
        case FriendshipChanged():
            return "change_friendship", None
        case SwitchSet():
            return "set_switch", verdict.switch
        case SwitchCleared():
            return "clear_switch", verdict.switch
        case ToolUsed():
            return verdict.tool, None
        case ItemGiven():
            return "give_item", verdict.item
        case ItemTaken():
            return "take_item", verdict.item
        case DuelAgreed():
            return "duel", None
        case ToolRefused():
            return verdict.tool, verdict.target
        case _:
            assert_never(verdict)


def result_of(verdict: Verdict) -> Result:
    match verdict:
        case ToolRefused():
            return Result(tool=verdict.tool, refused=verdict.reason)
        case FriendshipChanged():
            return Result(tool="change_friendship", change=verdict.change)
        case ToolUsed():
            friendship = (change.by for change in verdict.changes if change.about == "friendship")
            return Result(tool=verdict.tool, change=sum(friendship))
    tool, _ = tool_and_target(verdict)
    return Result(tool=tool)


def tool_reply(result: Result) -> dict[str, object]:
    """What the model is told about its call."""
    change = {"change": result.change} if result.tool == "change_friendship" else {}
    reason = {"reason": result.refused} if result.refused else {}
    return {**change, "success": result.refused is None, **reason}


def offered_tools(standing: Standing) -> list[type[ToolCall]]:
    """The description of a world's tool may tell a secret, so it waits for its conditions."""
    world, progress = standing.world, standing.progress
    called = {result.tool for result in standing.so_far if not result.refused}
    names = (
        permit.tool
        for permit in world.characters[standing.character].permits
        if permit.tool in TOOLS
        or permit.tool in called
        or (
            holds(permit.when, world, progress)
            and world_tools.is_open(world.tools[permit.tool], world, progress)
        )
    )
    return [_struct_named(name, world) for name in dict.fromkeys(names)]


def _struct_named(name: str, world: World) -> type[ToolCall]:
    return TOOLS[name] if name in TOOLS else world_tools.struct_of(name, world.tools[name])


def read_calls(spoken: Sequence[SpokenCall], world: World) -> tuple[Call, ...]:
    """Commands that name nothing but the world's own keys, so that they can be logged plain."""
    calls = tuple(_read_call(call, world) for call in spoken[:MAX_CALLS])
    if len(spoken) > MAX_CALLS:
        return (*calls, UnreadableCall(meant=None, reason="too_many_calls"))
    return calls


def _read_call(spoken: SpokenCall, world: World) -> Call:
    meant = spoken.name
    is_built_in = meant in TOOLS and (meant not in LATER_TOOLS or is_extended(world))
    if not is_built_in and meant not in world.tools:
        return UnreadableCall(meant=None, reason="unknown_tool")
    arguments = spoken.arguments.strip() or "{}"
    try:
        # Not strict: models often quote their numbers.
        struct = msgspec.json.decode(arguments, type=_struct_named(meant, world), strict=False)
    except msgspec.DecodeError as error:
        bounded = str(error).startswith(("Expected `int` >=", "Expected `int` <=", "Invalid enum"))
        return UnreadableCall(
            meant=meant, reason="out_of_range" if bounded else "malformed_arguments"
        )
    if meant in world.tools:
        return UseTool(name=meant, arguments=msgspec.structs.asdict(struct))
    call = cast(Tool, struct)
    target = target_of(call)
    if target is not None and target not in world.items and target not in world.switches:
        return UnreadableCall(meant=meant, reason="unknown_target")
    return call


def speak(call: AnyTool) -> SpokenCall:
    arguments = call.arguments if isinstance(call, UseTool) else msgspec.structs.asdict(call)
    return SpokenCall(name=name_of(call), arguments=msgspec.json.encode(arguments).decode())


def name_of(call: AnyTool) -> str:
    return call.name if isinstance(call, UseTool) else str(call.__struct_config__.tag)


def target_field(tool: type[AnyTool]) -> Literal["item", "switch"] | None:
    """A tool with a field of either name is permitted for one item or switch at a time."""
    fields = tool.__struct_fields__
    return "item" if "item" in fields else "switch" if "switch" in fields else None


def target_of(call: AnyTool) -> str | None:
    field = target_field(type(call))
    return getattr(call, field) if field else None


def permits_for(call: AnyTool, permits: Iterable[Permit]) -> list[Permit]:
    if isinstance(call, UseTool) and call.name in TOOLS:
        return []
    return [p for p in permits if (p.tool, p.target) == (name_of(call), target_of(call))]


def calls_of(permit: Permit, world: World) -> Iterator[AnyTool]:
    """Every call that this permit is for."""
    if permit.tool in TOOLS:
        yield tool_of(permit)
    else:
        for arguments in world_tools.every_arguments(world.tools[permit.tool]):
            yield UseTool(name=permit.tool, arguments=arguments)


def tool_of(permit: Permit) -> Tool:
    """The call of a built-in tool's permit. For friendship, it is one that changes nothing."""
    tool = TOOLS[permit.tool]
    return msgspec.convert(dict.fromkeys(tool.__struct_fields__, permit.target or 0), tool)
