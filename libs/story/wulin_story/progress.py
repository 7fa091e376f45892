"""How far one player has come, and whether that meets a condition."""

from collections.abc import Iterator, Sequence
from functools import reduce

from msgspec.structs import replace

from wulin_schemas.player import (
    Change,
    DaysPassed,
    DuelSettled,
    EndingReached,
    FriendshipChanged,
    GiftGranted,
    ItemGiven,
    ItemTaken,
    LettersCounted,
    PlayerEvent,
    Progress,
    ProgressReset,
    StepCompleted,
    SwitchCleared,
    SwitchSet,
    TimerFired,
    ToolUsed,
    WordsSaid,
)
from wulin_schemas.world import Condition, Ending, Quest, Step, Term, World
from wulin_story.rules import STORY_RULES

FRIENDSHIP_LIMIT = STORY_RULES.current.friendship_limit


def holds(condition: Condition, world: World, progress: Progress) -> bool:
    return all(_is_so(term, world, progress) != term.negated for term in condition)


def _is_so(term: Term, world: World, progress: Progress) -> bool:
    match term.about:
        case "switch":
            return term.key in progress.switches
        case "item":
            return term.key in progress.items
        case "stage":
            return progress.friendship_with(term.character) >= world.stages[term.key]
        case "said":
            return term.key in progress.said
        case "count":
            return count_of(term.key, world, progress) >= term.at_least
        case "letters" if term.character:
            return progress.letters.get(term.character, 0) >= term.at_least
        case "letters":
            return sum(progress.letters.values()) >= term.at_least
        case "days":
            return progress.days >= term.at_least
        case "any":
            return any(holds((each,), world, progress) for each in term.terms)
        case "all":
            return holds(term.terms, world, progress)
        case "argument":
            raise ValueError(f"the argument '{term.key}' was given no value")


def count_of(key: str, world: World, progress: Progress) -> int:
    count = world.counts[key]
    # An earlier edition may have allowed more.
    return min(progress.counts.get(key, count.start), count.max)


def named_counts(world: World, progress: Progress) -> list[tuple[str, int]]:
    """Those that the player and the characters are shown."""
    counts = world.counts.items()
    return [(count.name, count_of(key, world, progress)) for key, count in counts if count.name]


def stage_with(character: str, world: World, progress: Progress) -> str:
    """The highest stage reached, or the lowest one if the player has fallen below them all."""
    friendship = progress.friendship_with(character)
    ladder = sorted(world.stages, key=world.stages.__getitem__)
    reached = [stage for stage in ladder if world.stages[stage] <= friendship]
    return reached[-1] if reached else ladder[0]


def open_steps(world: World, progress: Progress) -> Iterator[tuple[Quest, Step]]:
    for quest in world.quests:
        for step in quest.steps:
            if (quest.key, step.key) not in progress.steps:
                yield quest, step


def next_steps(world: World, progress: Progress) -> list[tuple[Quest, Step]]:
    """The first open step of each quest that has begun."""
    first: dict[str, tuple[Quest, Step]] = {}
    for quest, step in open_steps(world, progress):
        if holds(quest.begins_when, world, progress):
            first.setdefault(quest.key, (quest, step))
    return list(first.values())


def ending_in(world: World, progress: Progress) -> Ending | None:
    """One that was reached in an earlier edition counts only if this one has it too."""
    return next((ending for ending in world.endings if ending.key == progress.ending), None)


def steps_done_in(world: World, progress: Progress) -> int:
    return sum((q.key, step.key) in progress.steps for q in world.quests for step in q.steps)


def milestones(world: World, progress: Progress) -> Iterator[StepCompleted | EndingReached]:
    """What has just come true. A step stays done even if its condition later fails."""
    for quest, step in open_steps(world, progress):
        if holds(step.done_when, world, progress):
            yield StepCompleted(quest=quest.key, step=step.key)
    due = [ending for ending in world.endings if holds(ending.when, world, progress)]
    if due and ending_in(world, progress) is None:
        yield EndingReached(ending=due[0].key)


def with_milestones(
    decided: Sequence[PlayerEvent], world: World, before: Progress
) -> list[PlayerEvent]:
    return [*decided, *milestones(world, reduce(advance, decided, before))]


def advance(progress: Progress, event: PlayerEvent) -> Progress:
    match event:
        case FriendshipChanged(character=character):
            total = progress.friendship_with(character) + event.change
            return replace(progress, friendship=progress.friendship | {character: total})
        case SwitchSet(switch=switch) | DuelSettled(switch=str(switch)):
            return replace(progress, switches=_with(progress.switches, switch))
        case ItemGiven():
            return replace(progress, items=_with(progress.items, event.item))
        case ItemTaken():
            return replace(progress, items=_without(progress.items, event.item))
        case SwitchCleared():
            return replace(progress, switches=_without(progress.switches, event.switch))
        case ToolUsed() | TimerFired():
            return reduce(changed, event.changes, progress)
        case WordsSaid():
            progress = replace(progress, said=_with(progress.said, event.words))
            return reduce(changed, event.changes, progress)
        case LettersCounted():
            return replace(progress, letters=event.letters)
        case DaysPassed():
            return replace(progress, days=event.days)
        case StepCompleted():
            return replace(progress, steps=(*progress.steps, (event.quest, event.step)))
        case EndingReached():
            return replace(progress, ending=event.ending)
        case GiftGranted(gift=gift):
            return replace(
                progress,
                friendship=progress.friendship | gift.friendship,
                switches=_with(progress.switches, *gift.switches),
                items=_with(progress.items, *gift.items),
                counts=progress.counts | (gift.counts or {}),
                said=_with(progress.said, *(gift.words or ())),
            )
        case ProgressReset():
            return Progress()
    return progress


def changed(progress: Progress, change: Change) -> Progress:
    edit = _with if change.total else _without
    match change.about:
        case "switch":
            return replace(progress, switches=edit(progress.switches, change.key))
        case "item":
            return replace(progress, items=edit(progress.items, change.key))
        case "count":
            return replace(progress, counts=progress.counts | {change.key: change.total})
        case "friendship":
            return replace(progress, friendship=progress.friendship | {change.key: change.total})


def _without(keys: tuple[str, ...], *fewer: str) -> tuple[str, ...]:
    return tuple(key for key in keys if key not in fewer)


def _with(keys: tuple[str, ...], *more: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(keys + more))
