"""The rules that bind a character's tools, whoever or whatever calls them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import assert_never, cast, get_args

import msgspec

from wulin_schemas.player import (
    DuelAgreed,
    FriendshipChanged,
    ItemGiven,
    ItemTaken,
    Progress,
    SpokenCall,
    SwitchSet,
    ToolRefused,
    Verdict,
)
from wulin_schemas.tools import (
    Call,
    ChangeFriendship,
    Duel,
    GiveItem,
    RefusalReason,
    SetSwitch,
    TakeItem,
    Tool,
    ToolName,
    UnreadableCall,
)
from wulin_schemas.world import Permit, World
from wulin_story.progress import advance, holds
from wulin_story.rules import STORY_RULES, StoryRules
from wulin_story.state import Result

MAX_CALLS = 8
TOOLS: dict[str, type[Tool]] = {tool.__struct_config__.tag: tool for tool in get_args(Tool)}
_TOOL_BY_EFFECT: dict[type[Verdict], ToolName] = {
    SwitchSet: "set_switch",
    ItemGiven: "give_item",
    ItemTaken: "take_item",
    DuelAgreed: "duel",
}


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


def objection(call: Tool, standing: Standing) -> RefusalReason | None:
    world, progress = standing.world, standing.progress
    character = world.characters[standing.character]
    permits = permits_for(call, character.permits)
    if not permits:
        return "not_allowed"
    if not any(holds(character.reachable_when + p.when, world, progress) for p in permits):
        return "condition_unmet"
    match call:
        case ChangeFriendship():
            so_far = sum(result.change for result in standing.so_far)
            return "letter_cap" if abs(so_far + call.change) > world.per_letter.friendship else None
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


def _effect(call: Tool, standing: Standing, match: str) -> Verdict:
    character = standing.character
    match call:
        case ChangeFriendship():
            before = standing.progress.friendship_with(character)
            limit = standing.rules.friendship_limit
            after = max(-limit, min(limit, before + call.change))
            return FriendshipChanged(character=character, change=after - before)
        case SetSwitch():
            return SwitchSet(character=character, switch=call.switch)
        case GiveItem():
            return ItemGiven(character=character, item=call.item)
        case TakeItem():
            return ItemTaken(character=character, item=call.item)
        case Duel():
            return DuelAgreed(character=character, match=match)
        case _:
            assert_never(call)


def result_of(verdict: Verdict) -> Result:
    match verdict:
        case ToolRefused():
            return Result(tool=verdict.tool, refused=verdict.reason)
        case FriendshipChanged():
            return Result(tool="change_friendship", change=verdict.change)
    return Result(tool=_TOOL_BY_EFFECT[type(verdict)])


def tool_reply(result: Result) -> dict[str, object]:
    """What the model is told about its call."""
    change = {"change": result.change} if result.tool == "change_friendship" else {}
    reason = {"reason": result.refused} if result.refused else {}
    return {**change, "success": result.refused is None, **reason}


def read_calls(spoken: Sequence[SpokenCall], world: World) -> tuple[Call, ...]:
    """Commands that name nothing but the world's own keys, so that they can be logged plain."""
    calls = tuple(_read_call(call, world) for call in spoken[:MAX_CALLS])
    if len(spoken) > MAX_CALLS:
        return (*calls, UnreadableCall(meant=None, reason="too_many_calls"))
    return calls


def _read_call(spoken: SpokenCall, world: World) -> Call:
    if spoken.name not in TOOLS:
        return UnreadableCall(meant=None, reason="unknown_tool")
    meant = cast(ToolName, spoken.name)
    arguments = spoken.arguments.strip() or "{}"
    try:
        # Not strict: models often quote their numbers.
        call: Tool = msgspec.json.decode(arguments, type=TOOLS[meant], strict=False)
    except msgspec.DecodeError as error:
        bounded = str(error).startswith(("Expected `int` >=", "Expected `int` <="))
        return UnreadableCall(
            meant=meant, reason="out_of_range" if bounded else "malformed_arguments"
        )
    target = target_of(call)
    if target is not None and target not in world.items and target not in world.switches:
        return UnreadableCall(meant=meant, reason="unknown_target")
    return call


def speak(call: Tool) -> SpokenCall:
    arguments = msgspec.json.encode(msgspec.structs.asdict(call)).decode()
    return SpokenCall(name=name_of(call), arguments=arguments)


def name_of(call: Tool) -> ToolName:
    return cast(ToolName, call.__struct_config__.tag)


def target_of(call: Tool) -> str | None:
    match call:
        case SetSwitch():
            return call.switch
        case GiveItem() | TakeItem():
            return call.item
    return None


def permits_for(call: Tool, permits: Iterable[Permit]) -> list[Permit]:
    return [p for p in permits if (p.tool, p.target) == (name_of(call), target_of(call))]


def tool_of(permit: Permit) -> Tool:
    """The call that this permit is for. For friendship, it is one that changes nothing."""
    tool = TOOLS[permit.tool]
    return msgspec.convert(dict.fromkeys(tool.__struct_fields__, permit.target or 0), tool)
