"""All that can change a player's progress, in one form that a search can try."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, assert_never

from wulin_schemas import tools
from wulin_schemas.world import Condition, Effect, Term, World
from wulin_story import world_tools
from wulin_story.conditions import any_of, terms_in, terms_of
from wulin_story.tools import permits_for

_DAY_S = 86_400
OPENING = "@opening"
NUMBERS = ("count", "letters", "days")

Variable = tuple[str, str]
"""What a term is about, and its key or character. `stage` is whether that friendship can move."""


class Move(NamedTuple):
    """A model may make several in one answer. A scripted line is an answer `alone`."""

    character: str
    when: Condition
    calls: tuple[tools.AnyTool, ...]
    alone: bool = False


class Step(NamedTuple):
    """A `strict` step cannot be taken if one of its updates cannot be done whole."""

    when: Condition
    updates: tuple[tuple[Variable, int], ...] = ()
    strict: bool = False


class Action(NamedTuple):
    """Actions of one `group` may share a record, and endings are looked for only after a record.

    `cost` is how many of a letter's effects it uses up.
    """

    steps: tuple[Step, ...]
    group: str | None = None
    cost: int = 0

    @property
    def updates(self) -> list[tuple[Variable, int]]:
        return [update for step in self.steps for update in step.updates]

    @property
    def changes(self) -> set[Variable]:
        return {variable for variable, _ in self.updates}

    @property
    def depends_on(self) -> set[Variable]:
        asked = (variables_in(step.when) for step in self.steps)
        strict = (update for step in self.steps if step.strict for update in step.updates)
        # Adding to a count is never refused.
        needed = {variable for variable, by in strict if by < 0 or variable[0] != "count"}
        return needed.union(*asked)


def variable_of(term: Term) -> Variable:
    return term.about, term.character or term.key


def variables_in(condition: Condition) -> set[Variable]:
    return {variable_of(term) for term in terms_in(condition) if term.about not in ("any", "all")}


def actions_of(world: World, moves: Iterable[Move]) -> list[Action]:
    """The moves, and what the server does whoever plays the characters."""
    clocks = dict.fromkeys(
        variable_of(term) for term in terms_of(world) if term.about in ("letters", "days")
    )
    passing = (
        Action((Step((), ((clock, 1),)),), OPENING if clock[0] == "letters" else None)
        for clock in clocks
    )
    return [
        *passing,
        *(_of_move(move, world, clocks) for move in moves),
        *_duels(world),
        *_words(world, clocks),
        *_first_letters(world, clocks),
    ]


def _of_move(move: Move, world: World, clocks: Iterable[Variable]) -> Action:
    character = world.characters[move.character]
    steps = [Step(_written_to(move.character, clocks) + character.reachable_when + move.when)]
    for call in move.calls:
        permitted = any_of(*(permit.when for permit in permits_for(call, character.permits)))
        steps += [Step(permitted), *_of_call(call, move.character, world)]
    cost = sum(not isinstance(call, tools.ChangeFriendship) for call in move.calls)
    return Action(tuple(steps), None if move.alone else move.character, cost)


def _of_call(call: tools.AnyTool, character: str, world: World) -> list[Step]:
    match call:
        case tools.ChangeFriendship():
            return [Step((), ((("stage", character), 1),))]
        case tools.Duel():
            return [Step((), ((("duel", character), 1),))]
        case tools.SetSwitch() | tools.ClearSwitch():
            by = 1 if isinstance(call, tools.SetSwitch) else -1
            return [Step((), ((("switch", call.switch), by),), strict=True)]
        case tools.GiveItem() | tools.TakeItem():
            by = 1 if isinstance(call, tools.GiveItem) else -1
            return [Step((), ((("item", call.item), by),), strict=True)]
        case tools.UseTool():
            tool = world.tools[call.name]
            effects = world_tools.effects_of(tool, call.arguments)
            when = world_tools.bound(tool.when, call.arguments)
            return [Step(when), *_of_effects(effects, character, strict=True)]
        case _:
            assert_never(call)


def _of_effects(effects: Iterable[Effect], character: str, *, strict: bool) -> Iterator[Step]:
    for effect in (effect for effect in effects if effect.by):
        if effect.about == "friendship":
            yield Step((), ((("stage", character), 1),))
        else:
            yield Step((), (((effect.about, effect.key), effect.by),), strict)


def _duels(world: World) -> Iterator[Action]:
    """Other things may happen between a challenge and its victory."""
    for key, character in world.characters.items():
        if character.duel:
            fought = Step((), ((("duel", key), -1),), strict=True)
            yield Action((fought, Step((), ((("switch", character.duel.victory_sets), 1),))))


def _words(world: World, clocks: Iterable[Variable]) -> Iterator[Action]:
    for key, words in world.words.items():
        for character in words.to or world.characters:
            when = _written_to(character, clocks) + words.when
            said = Step(when, ((("said", key), 1),), strict=True)
            yield Action((said, *_of_effects(words.effects, character, strict=False)), OPENING)


def _first_letters(world: World, clocks: Iterable[Variable]) -> Iterator[Action]:
    for key, character in world.characters.items():
        for name, letter in character.first_letters.items():
            when = letter.when
            if ("days", "") in clocks:
                when += (Term(about="days", at_least=letter.after_s // _DAY_S),)
            if letter.effects:
                written = Step(when, ((("written", f"{key}/{name}"), 1),), strict=True)
                yield Action((written, *_of_effects(letter.effects, key, strict=False)))


def _written_to(character: str, clocks: Iterable[Variable]) -> Condition:
    return tuple(
        Term(about="letters", character=who, at_least=1)
        for about, who in clocks
        if about == "letters" and who in ("", character)
    )
