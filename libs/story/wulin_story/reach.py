"""Which goals of a world some player could reach.

The search is exact for items and switches. It grants that a duel can be won, and that friendship
can be brought to any value with a character who has been reached and can change it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, assert_never

from wulin_schemas.tools import ChangeFriendship, Duel, GiveItem, SetSwitch, TakeItem, Tool
from wulin_schemas.world import Character, Condition, Term, World
from wulin_story.progress import FRIENDSHIP_LIMIT
from wulin_story.tools import permits_for, tool_of

MAX_STATES = 5_000

# What is true of a player: ("switch", key), ("item", key), or ("stage", character) once
# friendship with that character can move.
Fact = tuple[str, str]
Facts = frozenset[Fact]


class Move(NamedTuple):
    character: str
    when: Condition
    calls: tuple[Tool, ...]


@dataclass(frozen=True)
class Outcome:
    """Goals in neither collection were reached."""

    impossible: dict[Condition, str]
    undecided: set[Condition]


def tool_moves(world: World) -> list[Move]:
    return [
        Move(key, permit.when, (tool_of(permit),))
        for key, character in world.characters.items()
        for permit in character.permits
    ]


def scripted_moves(world: World) -> list[Move]:
    return [
        Move(key, line.when, line.calls)
        for key, character in world.characters.items()
        for line in character.lines
        if line.calls
    ]


def search(world: World, moves: Sequence[Move], goals: Iterable[Condition]) -> Outcome:
    ever = _ever_true(world, moves)
    impossible = {goal: why for goal in goals if (why := _never(goal, ever))}
    wanted = {goal for goal in goals if goal not in impossible}
    seen: set[Facts] = {frozenset()}
    pending = list(seen)
    visited = 0
    while pending and wanted:
        if (visited := visited + 1) > MAX_STATES:
            return Outcome(impossible, wanted)
        facts = pending.pop()
        wanted = {goal for goal in wanted if not _can_hold(goal, world, facts)}
        if not _is_over(world, facts):
            after = (_play(move, world, facts) for move in moves)
            fresh = dict.fromkeys(new for new in after if new is not None and new not in seen)
            seen.update(fresh)
            pending += sorted(fresh, key=len)
    why = "no order of letters makes all of its condition true before the story ends"
    return Outcome(impossible | dict.fromkeys(wanted, why), set())


def _ever_true(world: World, moves: Sequence[Move]) -> Facts:
    """All that could be had if nothing were lost or in the way: quick, and never too little."""
    facts: set[Fact] = set()
    before = -1
    while len(facts) != before:
        before = len(facts)
        for move in moves:
            character = world.characters[move.character]
            if _never(character.reachable_when + move.when, facts):
                continue
            facts.add(("stage", move.character))
            for call in move.calls:
                permits = permits_for(call, character.permits)
                if not isinstance(call, TakeItem) and not all(
                    _never(p.when, facts) for p in permits
                ):
                    facts.add(_fact_changed(call, move.character, character))
    return frozenset(facts)


def _never(condition: Condition, facts: Facts | set[Fact]) -> str | None:
    for term in condition:
        if term.about != "stage" and not term.negated and (term.about, term.key) not in facts:
            verb = "set" if term.about == "switch" else "give"
            return f"nobody ever gets to {verb} '{term.key}'"
    return None


def _play(move: Move, world: World, facts: Facts) -> Facts | None:
    character = world.characters[move.character]
    if not _can_hold(character.reachable_when + move.when, world, facts):
        return None
    for call in move.calls:
        if not any(_can_hold(p.when, world, facts) for p in permits_for(call, character.permits)):
            return None
        fact = _fact_changed(call, move.character, character)
        if isinstance(call, TakeItem):
            if fact not in facts:
                return None
            facts -= {fact}
        elif fact in facts and isinstance(call, SetSwitch | GiveItem):
            return None
        else:
            facts |= {fact}
    return facts


def _fact_changed(call: Tool, key: str, character: Character) -> Fact:
    match call:
        case ChangeFriendship():
            return "stage", key
        case SetSwitch():
            return "switch", call.switch
        case GiveItem() | TakeItem():
            return "item", call.item
        case Duel():
            assert character.duel is not None
            return "switch", character.duel.victory_sets
        case _:
            assert_never(call)


def _can_hold(condition: Condition, world: World, facts: Facts) -> bool:
    return all(
        _stages_agree(term, condition, world, facts)
        if term.about == "stage"
        else ((term.about, term.key) in facts) != term.negated
        for term in condition
    )


def _stages_agree(term: Term, condition: Condition, world: World, facts: Facts) -> bool:
    """Whether one friendship meets every term about this term's character."""
    span = FRIENDSHIP_LIMIT if ("stage", term.character) in facts else 0
    same = [other for other in condition if other.character == term.character]
    lowest = max([-span, *(world.stages[other.key] for other in same if not other.negated)])
    highest = min([span, *(world.stages[other.key] - 1 for other in same if other.negated)])
    return lowest <= highest


def _is_over(world: World, facts: Facts) -> bool:
    """An ending that asks for a stage can be put off, so it does not stop the search."""
    return any(
        _can_hold(ending.when, world, facts) and all(t.about != "stage" for t in ending.when)
        for ending in world.endings
    )
