"""Puts a player in a state that a writer wants to try. No server does this."""

from datetime import datetime, timedelta
from functools import reduce

from msgspec.structs import replace

from wulin_schemas.player import Change, Progress
from wulin_schemas.problems import Refusal
from wulin_schemas.world import Condition, Term, World
from wulin_story.conditions import opposite
from wulin_story.progress import FRIENDSHIP_LIMIT, advance, changed, holds, milestones
from wulin_story.state import Player


def assumed_state(condition: Condition, world: World, state: Player, now: datetime) -> Player:
    """With as little changed as makes the condition hold. An `or` takes the first way that can."""
    progress = _made_true(condition, world, state.progress)
    if not holds(condition, world, progress):
        detail = (
            "No state was found for this condition: its terms contradict each other or a limit."
        )
        raise Refusal("impossible_state", detail)
    if progress.days != state.progress.days:
        state = replace(state, began_at=now - timedelta(days=progress.days))
    if progress.letters != state.progress.letters:
        state = replace(state, letters_to=progress.letters)
    return replace(state, progress=reduce(advance, list(milestones(world, progress)), progress))


def _made_true(condition: Condition, world: World, progress: Progress) -> Progress:
    """A term that leaves a choice comes last, when the others have narrowed it."""
    for term in sorted(condition, key=lambda term: bool(term.terms)):
        if holds((term,), world, progress):
            continue
        if not term.terms:
            progress = _with_term(term, world, progress)
            continue
        parts = [opposite((part,)) if term.negated else (part,) for part in term.terms]
        if (term.about == "all") != term.negated:
            parts = [tuple(each for part in parts for each in part)]
        plain = tuple(each for each in condition if not each.terms)
        tried = (_made_true(part, world, progress) for part in parts)
        progress = next((each for each in tried if holds((*plain, term), world, each)), progress)
    return progress


def _with_term(term: Term, world: World, progress: Progress) -> Progress:
    number = max(term.at_least - term.negated, 0)
    match term.about:
        case "switch" | "item":
            number = int(not term.negated)
            return changed(progress, Change(about=term.about, key=term.key, by=0, total=number))
        case "stage":
            number = max(world.stages[term.key] - term.negated, -FRIENDSHIP_LIMIT)
            return replace(progress, friendship=progress.friendship | {term.character: number})
        case "said":
            others = tuple(key for key in progress.said if key != term.key)
            return replace(progress, said=others if term.negated else (*others, term.key))
        case "count":
            return replace(progress, counts=progress.counts | {term.key: number})
        case "days":
            return replace(progress, days=number)
        case "letters" if term.character:
            return replace(progress, letters=progress.letters | {term.character: number})
        case "letters":
            first = next(iter(world.characters))
            kept = {} if term.negated else progress.letters
            to_others = sum(count for key, count in kept.items() if key != first)
            return replace(progress, letters=kept | {first: number - to_others})
    raise ValueError(f"a state has no {term.about}")
