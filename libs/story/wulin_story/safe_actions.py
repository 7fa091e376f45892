"""Which actions never block a goal, so that a search need not try them in every order.

Most of a story only opens ways: a switch that nothing asks to be off, or a reward that is paid
once. Whatever a player can reach, they can also reach after taking such an action at once.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from wulin_schemas.world import Condition, World
from wulin_story.actions import NUMBERS, Action, Variable, variable_of
from wulin_story.conditions import opposite

Updates = tuple[tuple[Variable, int], ...]


def safe_actions(
    world: World,
    actions: Sequence[Action],
    goals: Iterable[Condition],
    variables: Collection[Variable],
) -> list[Action]:
    """As far as `variables` can tell. `actions` are all that change them."""
    # An ending that comes too soon closes every other way.
    kept_true = [*goals, *(opposite(ending.when) for ending in world.endings)]
    unwelcome = {variable for condition in kept_true for variable in _wanted_low(condition)}
    updates = [tuple(each for each in a.updates if each[0] in variables) for a in actions]
    blocked: dict[Variable, set[Updates]] = defaultdict(set)
    for action, its_updates in zip(actions, updates, strict=True):
        for variable in _blocked_by(action):
            blocked[variable].add(its_updates)
    may_be_wasted = _may_be_wasted(world, actions)

    def is_safe(own: Updates) -> bool:
        for variable, by in own:
            # It may block itself, or one that does the same: that work is then done already.
            allowed = set() if variable[0] in NUMBERS else {own}
            if by < 0 or variable in unwelcome or not blocked[variable] <= allowed:
                return False
        can_be_repeated = len(own) == 1 or not any(blocked[variable] for variable, _ in own)
        return can_be_repeated or not any(variable in may_be_wasted for variable, _ in own)

    return [action for action, own in zip(actions, updates, strict=True) if is_safe(own)]


def supplies(world: World, actions: Sequence[Action]) -> dict[str, int]:
    """The start and every gain together, for each count whose gains all come only once."""
    lowered = _lowered(actions)
    totals = {key: count.start for key, count in world.counts.items()}
    for action in actions:
        comes_once = not lowered.issuperset(_raised_strictly(action))
        for (about, key), by in action.updates:
            if about == "count" and by > 0 and key in totals:
                if comes_once:
                    totals[key] += by
                else:
                    del totals[key]
    return totals


def _may_be_wasted(world: World, actions: Sequence[Action]) -> set[Variable]:
    """What a player may lose by getting it early: to a later action, or to a count's limits."""
    totals = supplies(world, actions)
    spilled = {
        key for key, count in world.counts.items() if totals.get(key, count.max + 1) > count.max
    }
    loose = (step for action in actions for step in action.steps if not step.strict)
    return (
        {variable for variable in _lowered(actions) if variable[0] != "count"}
        | {variable for step in loose for variable, by in step.updates if by < 0}
        | {("count", key) for key in spilled}
    )


def _lowered(actions: Iterable[Action]) -> set[Variable]:
    return {variable for action in actions for variable, by in action.updates if by < 0}


def _raised_strictly(action: Action) -> Iterator[Variable]:
    """The action is refused if one of these is true already."""
    for step in action.steps:
        if step.strict:
            yield from (v for v, by in step.updates if by > 0 and v[0] not in NUMBERS)


def _blocked_by(action: Action) -> Iterator[Variable]:
    yield from _raised_strictly(action)
    for step in action.steps:
        yield from _wanted_low(step.when)


def _wanted_low(condition: Condition, *, negated: bool = False) -> Iterator[Variable]:
    """A stage is never among them: once a friendship can move, it can also fall."""
    for term in condition:
        if term.about in ("any", "all"):
            yield from _wanted_low(term.terms, negated=negated != term.negated)
        elif term.negated != negated and term.about != "stage":
            yield variable_of(term)
