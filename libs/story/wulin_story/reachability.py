"""Which goals of a world some player could reach.

A goal that it calls impossible is so. One that it calls reachable may not be, since it assumes
that a duel can be won, that words are known, that friendship can be brought to any value with a
character who has been reached and can change it, and that actions take no letters or days.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from wulin_schemas.world import Condition, Term, World
from wulin_story.actions import NUMBERS, Action, Variable, actions_of, variable_of, variables_in
from wulin_story.actions import Move as Move
from wulin_story.conditions import is_extended
from wulin_story.safe_actions import supplies
from wulin_story.state_space import MAX_STATES as MAX_STATES
from wulin_story.state_space import Budget, Explored, StateSpace
from wulin_story.tools import calls_of

MAX_TRIES = 1_500_000
MAX_MOVES = 10_000
_PATIENCE = 100_000
_GROWTH = 1.3
_VERBS = {"switch": "set", "item": "give", "said": "say", "count": "add to"}

Fact = Variable
Facts = frozenset[Fact]
Causes = dict[Variable, set[Variable]]
"""For each variable, those that decide whether it can change."""


@dataclass(frozen=True)
class Outcome:
    """Goals in neither collection were reached."""

    impossible: dict[Condition, str]
    undecided: set[Condition]
    tolerated: set[Condition] = field(default_factory=set)
    """Impossible, in a world that the first release published all the same."""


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
    ever, totals = _ever_raised(world, actions), supplies(world, actions)
    impossible = {g: why for g in goals if (why := _never(g, world, ever) or _too_few(g, totals))}
    wanted = [goal for goal in goals if goal not in impossible]
    causes = _causes(actions)
    *_, variables = _layers(_asked([*wanted, *(end.when for end in world.endings)]), causes)
    whole = StateSpace(world, actions, wanted, variables).explore(Budget(MAX_TRIES), _PATIENCE)
    missed = [goal for goal in wanted if goal in whole.missed]
    tries, undecided = MAX_TRIES, set()
    for goal in missed:
        # One hard goal must leave something for the others.
        budget = Budget(share := tries // min(len(missed), 2))
        part = whole if whole.is_complete else _in_parts(world, actions, causes, goal, budget)
        tries -= share - budget.tries
        if part is None or (part.missed and not part.is_complete):
            undecided.add(goal)
        elif part.missed:
            impossible[goal] = _no_order(goal, part)
    proven = [goal for goal in missed if goal in impossible]
    return Outcome(impossible, undecided, _once_accepted(world, actions, proven))


def _once_accepted(
    world: World, actions: Sequence[Action], goals: list[Condition]
) -> set[Condition]:
    """The first release tried every order, and published a world that had too many."""
    if not goals or is_extended(world):
        return set()
    variables = _asked(goals).union(
        _asked(ending.when for ending in world.endings),
        *(action.changes | action.depends_on for action in actions),
    )
    space = StateSpace(world, actions, goals, variables, every_order=True)
    return set() if space.explore(Budget(MAX_TRIES)).is_complete else set(goals)


def _in_parts(
    world: World, actions: Sequence[Action], causes: Causes, goal: Condition, budget: Budget
) -> Explored | None:
    """The first part that misses the goal, or else the last."""
    explored = None
    for variables in _widening(world, causes, goal):
        if budget.tries < 0:
            return None
        budget.tries -= 4 * len(actions)
        explored = StateSpace(world, actions, [goal], variables).explore(budget)
        if explored.missed and explored.is_complete:
            break
    return explored


def _widening(world: World, causes: Causes, goal: Condition) -> Iterator[set[Variable]]:
    """Ever more of what the goal depends on: first no numbers, then all, then the endings too."""
    own = variables_in(goal)
    with_endings = own | _asked(ending.when for ending in world.endings)
    tried: list[set[Variable]] = []
    for wanted, left_out in ((own, NUMBERS), (own, ()), (with_endings, ())):
        *layers, last = _layers(wanted, causes, left_out)
        size = 0
        for layer in [*layers, last]:
            # A long chain would otherwise be searched once for each of its links.
            if layer not in tried and (layer is last or len(layer) >= size * _GROWTH):
                tried.append(layer)
                size = len(layer)
                yield layer


def _layers(
    wanted: set[Variable], causes: Causes, left_out: Collection[str] = ()
) -> Iterator[set[Variable]]:
    """These variables, then with their causes, then with the causes of those, and so on."""
    known = newest = {variable for variable in wanted if variable[0] not in left_out}
    yield known
    while newest := {c for v in newest for c in causes[v] - known if c[0] not in left_out}:
        yield (known := known | newest)


def _causes(actions: Iterable[Action]) -> Causes:
    causes: Causes = defaultdict(set)
    for action in actions:
        needed = action.depends_on
        for variable in action.changes:
            causes[variable] |= needed
    return causes


def _asked(conditions: Iterable[Condition]) -> set[Variable]:
    return set[Variable]().union(*map(variables_in, conditions))


def _too_few(goal: Condition, totals: Mapping[str, int]) -> str | None:
    for term in (term for term in goal if term.about == "count" and not term.negated):
        if term.at_least > totals.get(term.key, term.at_least):
            return f"'{term.key}' never passes {totals[term.key]}, even if none is spent"
    return None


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
