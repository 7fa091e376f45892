"""Tries every order of a world's actions, looking at some of its variables.

A variable that is not looked at may have any value at any time. So every real game is among those
tried, and a goal that none of them reaches is out of reach.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import gcd
from typing import NamedTuple

from wulin_schemas.world import Condition, Term, World
from wulin_story.actions import NUMBERS, Action, Variable, variable_of
from wulin_story.conditions import opposite, terms_in
from wulin_story.progress import FRIENDSHIP_LIMIT
from wulin_story.safe_actions import safe_actions

MAX_STATES = 5_000
_TRIES_PER_COMPILED_ACTION = 60
_LARGEST_AMOUNTS_KEPT_EXACT = 20
_ENDLESS = 2**62

Numbers = tuple[int, ...]
State = tuple[int, Numbers]
"""One bit for each variable that is true or false, and the value of each number."""
Test = Callable[[int, Numbers], bool]
Update = Callable[[int, Numbers], Sequence[State]]


@dataclass
class Budget:
    """Shared by several searches, so that together they are quick whatever the world."""

    tries: int


@dataclass(frozen=True)
class Explored:
    missed: set[Condition]
    is_complete: bool
    highest: dict[Variable, int]
    """Of each count that was followed exactly."""


class _Node(NamedTuple):
    """Once an ending holds, only the rest of the same record can follow."""

    state: State
    is_over: bool = False
    group: str | None = None
    effects_left: int = 0


class _Compiled(NamedTuple):
    may_begin: Test
    steps: list[Update]
    group: str | None
    cost: int


class StateSpace:
    def __init__(
        self,
        world: World,
        actions: Iterable[Action],
        goals: Collection[Condition],
        variables: Collection[Variable],
        *,
        every_order: bool = False,
    ) -> None:
        self._world = world
        actions = [action for action in actions if not action.changes.isdisjoint(variables)]
        ordered = sorted(variables)
        self._bits = {v: 1 << n for n, v in enumerate(v for v in ordered if v[0] not in NUMBERS)}
        self._places = {v: n for n, v in enumerate(v for v in ordered if v[0] in NUMBERS)}
        self._marks: dict[Variable, set[int]] = defaultdict(set)
        self._amounts: dict[Variable, list[int]] = defaultdict(list)
        steps = [step for action in actions for step in action.steps]
        for condition in (*goals, *(e.when for e in world.endings), *(step.when for step in steps)):
            for term in terms_in(condition):
                self._marks[variable_of(term)].add(term.at_least)
        for variable, by in (update for step in steps for update in step.updates):
            self._amounts[variable].append(abs(by))
        self._scales = {v: self._scale(v) for v in self._places if v[0] == "count"}
        self._goals = {goal: self._test(goal) for goal in goals}
        # An ending that asks for a stage can be put off, so it does not stop the search.
        self._not_yet = [self._test(opposite(e.when), stages=False) for e in world.endings]
        compiled = {action: self._compiled(action) for action in actions}
        safe = [] if every_order else safe_actions(world, actions, goals, variables)
        self._actions = list(compiled.values())
        self._safe = [compiled[action] for action in safe]

    def explore(self, budget: Budget, patience: int = _ENDLESS) -> Explored:
        """It also gives up after `patience` tries that reach no further goal."""
        budget.tries -= len(self._actions) * _TRIES_PER_COMPILED_ACTION
        counts = self._world.counts
        start = tuple(counts[key].start if about == "count" else 0 for about, key in self._places)
        seen = {_Node((0, start))}
        pending, wanted = deque(seen), dict(enumerate(self._goals.values()))
        last_found_at = budget.tries
        for visited in range(MAX_STATES):
            if not pending or not wanted or budget.tries < max(0, last_found_at - patience):
                break
            # Mostly deep, as stories are. But a near goal must not wait behind an endless way.
            node = pending.pop() if visited % 4 else pending.popleft()
            missed = {n: test for n, test in wanted.items() if not test(*node.state)}
            if len(missed) < len(wanted):
                wanted, last_found_at = missed, budget.tries
            after = list(self._after(node))
            fresh = dict.fromkeys(each for each in after if each not in seen)
            budget.tries -= len(self._actions) + len(wanted) + 4 * len(after) + 10
            seen.update(fresh)
            pending += sorted(fresh, key=lambda each: each.state[0].bit_count())
        highest = {v: max(node.state[1][self._places[v]] for node in seen) for v in self._scales}
        exact = {v: value for v, value in highest.items() if value <= self._scales[v][0]}
        goals = {goal for n, goal in enumerate(self._goals) if n in wanted}
        return Explored(goals, not pending, exact)

    def _after(self, node: _Node) -> Iterator[_Node]:
        bits, numbers = node.state
        left = node.effects_left if node.is_over else self._world.per_letter.effects
        if node.is_over and node.group is None:
            return
        if self._goes_on(node.state) and (better := self._improved(node.state)) != node.state:
            yield _Node(better)
            return
        for action in self._actions:
            if node.is_over and (action.group != node.group or action.cost > left):
                continue
            if action.may_begin(bits, numbers):
                for state in _results(action, node.state):
                    if self._goes_on(state):
                        yield _Node(state)
                    else:
                        yield _Node(state, True, action.group, left - action.cost)

    def _goes_on(self, state: State) -> bool:
        return all(not_yet(*state) for not_yet in self._not_yet)

    def _improved(self, state: State) -> State:
        for action in self._safe:
            if action.may_begin(*state):
                state = max(_results(action, state), default=state)
        return state

    def _compiled(self, action: Action) -> _Compiled:
        first: Condition = ()
        steps: list[Update] = []
        for step in action.steps:
            if not steps:
                first += step.when
            elif step.when:
                steps.append(_only_if(self._test(step.when)))
            for variable, by in step.updates:
                if variable in self._bits:
                    steps.append(_flip(self._bits[variable], by > 0, step.strict))
                elif variable in self._scales:
                    steps.append(self._add(variable, by, step.strict))
                elif variable in self._places:
                    steps.append(_next_mark(self._places[variable], self._marks[variable]))
        return _Compiled(self._test(first), steps, action.group, action.cost)

    def _scale(self, variable: Variable) -> tuple[int, int]:
        """The highest value that is followed exactly, and a number that divides every value."""
        count, amounts = self._world.counts[variable[1]], self._amounts[variable]
        moved = min(sum(amounts), _LARGEST_AMOUNTS_KEPT_EXACT * max(amounts, default=0))
        exact = count.start + max(self._marks[variable], default=0) + moved
        unit = gcd(count.start, count.max, *amounts)
        return min(count.max, -(-exact // unit) * unit), unit

    def _add(self, variable: Variable, by: int, strict: bool) -> Update:
        place, (exact, unit) = self._places[variable], self._scales[variable]
        # One value stands for all that are above the exact ones.
        top = min(exact + unit, self._world.counts[variable[1]].max)

        def add(bits: int, numbers: Numbers) -> list[State]:
            total = numbers[place] + by
            if total < 0 and strict:
                return []
            lowest = max(0, min(top, total))
            highest = top if numbers[place] > exact else lowest
            return [(bits, _put(numbers, place, n)) for n in range(lowest, highest + 1, unit)]

        return add

    def _test(self, condition: Condition, *, stages: bool = True) -> Test:
        """Whether the condition may hold."""
        need = forbid = 0
        ranges: dict[Variable, tuple[int, int]] = {}
        choices: list[list[Test]] = []
        for term in _conjuncts(condition):
            variable = variable_of(term)
            if term.about in ("any", "all"):
                options = (opposite((each,)) if term.negated else (each,) for each in term.terms)
                choices.append([self._test(option, stages=stages) for option in options])
            elif term.about == "stage" or term.about in NUMBERS:
                ranges[variable] = self._narrowed(ranges.get(variable), term)
            elif term.negated:
                forbid |= self._bits.get(variable, 0)
            else:
                need |= self._bits.get(variable, 0)
        for variable, (low, high) in ranges.items():
            if low > high:
                return lambda bits, numbers: False
            if variable[0] == "stage" and stages and not low <= 0 <= high:
                need |= self._bits.get(variable, 0)
        bounds = [(self._places[v], *ranges[v]) for v in ranges if v in self._places]
        if not bounds and not choices:
            return lambda bits, numbers: bits & need == need and not bits & forbid
        return lambda bits, numbers: (
            bits & need == need
            and not bits & forbid
            and all(low <= numbers[place] <= high for place, low, high in bounds)
            and all(any(test(bits, numbers) for test in options) for options in choices)
        )

    def _narrowed(self, known: tuple[int, int] | None, term: Term) -> tuple[int, int]:
        if term.about == "stage":
            low, high = known or (-FRIENDSHIP_LIMIT, FRIENDSHIP_LIMIT)
            mark = self._world.stages[term.key]
        else:
            low, high = known or (0, _ENDLESS)
            mark = term.at_least
        return (low, min(high, mark - 1)) if term.negated else (max(low, mark), high)


def _conjuncts(condition: Condition) -> Iterator[Term]:
    for term in condition:
        if term.about == "all" and not term.negated:
            yield from _conjuncts(term.terms)
        elif term.about == "any" and term.negated:
            for each in term.terms:
                yield from _conjuncts(opposite((each,)))
        else:
            yield term


def _results(action: _Compiled, state: State) -> Iterable[State]:
    states: Iterable[State] = (state,)
    for step in action.steps:
        states = {new: None for state in states for new in step(*state)}
    return states


def _only_if(test: Test) -> Update:
    return lambda bits, numbers: [(bits, numbers)] if test(bits, numbers) else []


def _flip(bit: int, on: bool, strict: bool) -> Update:
    def flip(bits: int, numbers: Numbers) -> list[State]:
        after = bits | bit if on else bits & ~bit
        return [] if strict and after == bits else [(after, numbers)]

    return flip


def _next_mark(place: int, marks: Collection[int]) -> Update:
    """Letters and days only grow, so only the values that a condition names matter."""

    def go_on(bits: int, numbers: Numbers) -> list[State]:
        later = [mark for mark in marks if mark > numbers[place]]
        return [(bits, _put(numbers, place, min(later)))] if later else []

    return go_on


def _put(numbers: Numbers, place: int, value: int) -> Numbers:
    return (*numbers[:place], value, *numbers[place + 1 :])
