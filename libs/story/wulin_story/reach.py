"""Which goals of a world some player could reach.

A goal that it calls impossible is so. The other way round it is generous: it grants that a duel can
be won, that words are known, that friendship can be brought to any value with a character who has
been reached and can change it, and that deeds take no letters or days to speak of.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from wulin_schemas.world import Condition, Term, World
from wulin_story.actions import Action, Variable, actions_of, variable_of, variables_in
from wulin_story.actions import Move as Move
from wulin_story.conditions import is_extended
from wulin_story.state_space import MAX_STATES as MAX_STATES
from wulin_story.state_space import NUMBERS, Budget, Explored, StateSpace
from wulin_story.tools import calls_of

MAX_TRIES = 1_500_000
MAX_MOVES = 10_000
_VERBS = {"switch": "set", "item": "give", "said": "say", "count": "add to"}

Fact = Variable
Facts = frozenset[Fact]


@dataclass(frozen=True)
class Outcome:
    """Goals in neither collection were reached."""

    impossible: dict[Condition, str]
    undecided: set[Condition]


def tool_moves(world: World) -> list[Move]:
    """At most one more than a search takes."""
    moves = (
        Move(key, permit.when, (call,))
        for key, character in world.characters.items()
        for permit in character.permits
        for call in calls_of(permit, world)
    )
    return [move for move, _ in zip(moves, range(MAX_MOVES + 1), strict=False)]


def scripted_moves(world: World) -> list[Move]:
    return [
        Move(key, line.when, line.calls, alone=True)
        for key, character in world.characters.items()
        for line in character.lines
        if line.calls
    ]


def search(world: World, moves: Sequence[Move], goals: Iterable[Condition]) -> Outcome:
    """If the whole world is too large, each goal is tried with only what it depends on."""
    goals = list(dict.fromkeys(goals))
    if len(moves) > MAX_MOVES:
        return Outcome({}, set(goals))
    actions = actions_of(world, moves)
    ever = _ever_raised(world, actions)
    impossible = {goal: why for goal in goals if (why := _never(goal, world, ever))}
    wanted = [goal for goal in goals if goal not in impossible]
    asked = map(variables_in, [*wanted, *(ending.when for ending in world.endings)])
    variables = set[Variable]().union(*asked, *(action.depends_on for action in actions))
    whole = StateSpace(world, actions, wanted, variables).explore(Budget(MAX_TRIES))
    if whole.is_complete:
        return Outcome(impossible | {goal: _no_order(goal, whole) for goal in whole.missed}, set())
    # A world that the first release published with a warning is not refused now.
    if not is_extended(world):
        return Outcome(impossible, whole.missed)
    budget, undecided = Budget(MAX_TRIES), set()
    for goal in (goal for goal in wanted if goal in whole.missed):
        part = _explore_parts(world, actions, goal, budget)
        if part is None or (part.missed and not part.is_complete):
            undecided.add(goal)
        elif part.missed:
            impossible[goal] = _no_order(goal, part)
    return Outcome(impossible, undecided)


def _explore_parts(
    world: World, actions: Sequence[Action], goal: Condition, budget: Budget
) -> Explored | None:
    """The first that misses the goal, or else the last."""
    explored = None
    for variables in _widening(world, actions, goal, budget):
        if budget.tries < 0:
            return None
        explored = StateSpace(world, actions, [goal], variables).explore(budget)
        if explored.missed and explored.is_complete:
            break
    return explored


def _widening(
    world: World, actions: Sequence[Action], goal: Condition, budget: Budget
) -> Iterator[set[Variable]]:
    """Ever more of what the goal depends on: first no numbers, then all, then the endings too."""
    own = variables_in(goal)
    with_endings = own.union(*(variables_in(ending.when) for ending in world.endings))
    known: set[Variable] = set()
    for wanted, left_out in ((own, NUMBERS), (own, ()), (with_endings, ())):
        while True:
            budget.tries -= 10 * len(actions)
            causes = (a.depends_on for a in actions if not a.changes.isdisjoint(known))
            wider = {v for v in known.union(wanted, *causes) if v[0] not in left_out}
            if wider == known:
                break
            yield (known := wider)
    if not known:
        yield known


def _no_order(goal: Condition, explored: Explored) -> str:
    for term in goal:
        highest = explored.highest.get(variable_of(term))
        if highest is not None and highest < term.at_least and not term.negated:
            return f"'{term.key}' never passes {highest} before the story ends"
    return "no order of letters makes all of its condition true before the story ends"


def _ever_raised(world: World, actions: Sequence[Action]) -> set[Variable]:
    """All that could be had if nothing were lost or in the way: quick, and never too little."""
    raised: set[Variable] = set()
    while True:
        before, blocked = len(raised), []
        for action in actions:
            for step in action.steps:
                lacks = step.strict and any(
                    by < 0 and variable[0] != "count" and variable not in raised
                    for variable, by in step.updates
                )
                if lacks or _never(step.when, world, raised):
                    blocked.append(action)
                    break
                raised.update(variable for variable, by in step.updates if by > 0)
        if len(raised) == before:
            return raised
        actions = blocked


def _never(condition: Condition, world: World, raised: Collection[Variable]) -> str | None:
    return next(filter(None, (_never_so(term, world, raised) for term in condition)), None)


def _never_so(term: Term, world: World, raised: Collection[Variable]) -> str | None:
    if term.negated:
        return None
    if term.about == "all":
        return _never(term.terms, world, raised)
    if term.about == "any":
        reasons = dict.fromkeys(_never_so(each, world, raised) for each in term.terms)
        return None if None in reasons else ", and ".join(filter(None, reasons)) or "it never holds"
    if term.about == "count" and world.counts[term.key].start >= term.at_least:
        return None
    if term.about in _VERBS and variable_of(term) not in raised:
        return f"nobody ever gets to {_VERBS[term.about]} '{term.key}'"
    return None
