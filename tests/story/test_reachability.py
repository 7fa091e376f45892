"""The search for endings, against playing every game of small random worlds."""

import random
from functools import reduce
from itertools import combinations

import pytest
from msgspec.structs import replace

from tests.story.ferry import FERRYMAN, FILES, HERMIT, WORLD
from tests.story.playing import read
from tests.story.test_source import edited
from wulin.bench._large_world import large_world
from wulin.bench.worlds import UNWINNABLE, WINNABLE
from wulin_schemas import world as parts
from wulin_schemas.player import LetterOpened, Progress, ToolRefused
from wulin_schemas.tools import ChangeFriendship
from wulin_schemas.world import Effect, Term
from wulin_story import commands, player, reachability, state_space
from wulin_story.actions import actions_of
from wulin_story.conditions import opposite
from wulin_story.effects import outcome_of
from wulin_story.progress import advance, changed, holds, milestones
from wulin_story.rules import STORY_RULES
from wulin_story.state import Player
from wulin_story.tools import Standing, calls_of, judge

SWITCHES, CAST, MOST = ("a", "b", "c"), ("x", "y"), 2


def random_world(rng, generous):
    """A `generous` one has what the search only grants: friendship, clocks, a large count."""
    top = 14 if generous else rng.choice([4, 7])
    clock, negations = rng.choice(["days", "letters"]), rng.choice([0.05, 0.25])
    signs = rng.choice([[1, 1, -1], [1] * 5 + [-1]])

    def term(depth):
        if depth and rng.random() < 0.35:
            about = rng.choice(["any", "any", "all"])
            chosen = Term(about=about, terms=(term(depth - 1), term(depth - 1)))
        else:
            simple = [Term(about="switch", key=key) for key in SWITCHES]
            simple += [Term(about="item", key="i"), Term(about="said", key="w")]
            simple += [Term(about="count", key="n", at_least=rng.randint(1, 4))] * 2
            granted = [
                Term(about="stage", key="friend", character="x"),
                Term(about=clock, at_least=rng.randint(1, MOST)),
            ]
            chosen = rng.choice(simple + granted * generous)
        return replace(chosen, negated=rng.random() < negations)

    def when(*sizes):
        return tuple(term(2) for _ in range(rng.choice(sizes or (0, 0, 1, 1, 2))))

    def effects():
        keys = [("switch", key) for key in SWITCHES] + [
            ("item", "i"),
            ("count", "n"),
            ("count", "n"),
        ]
        return tuple(
            Effect(about=about, key=key, by=rng.choice(signs) * rng.randint(1, 1 + (key == "n")))
            for about, key in rng.sample(keys, rng.randint(1, 2))
        )

    tools = {
        name: parts.WorldTool(description="", when=when(), effects=effects()) for name in "pqr"
    }
    permits = [(tool, key) for tool in ("set_switch", "clear_switch") for key in SWITCHES]
    permits += [("give_item", "i"), ("take_item", "i"), *((name, None) for name in tools)]

    def character(key):
        chosen = rng.sample(permits, 4) + [("change_friendship", None)] * (generous and key == "x")
        letter = parts.FirstLetter(when=when(), effects=effects(), text="")
        return parts.Character(
            name=key,
            persona="",
            reachable_when=when(0, 1) if key == "y" else (),
            permits=tuple(parts.Permit(tool=t, target=target, when=when()) for t, target in chosen),
            first_letters={"f": letter} if key == "y" else {},
        )

    return parts.World(
        title="",
        premise="",
        stages={"friend": 1},
        per_letter=parts.Caps(friendship=1, effects=rng.randint(1, 2)),
        items={"i": parts.Item(name="")},
        switches=dict.fromkeys(SWITCHES, ""),
        counts={"n": parts.Count(start=rng.randint(0, 2), max=top)},
        words={"w": parts.Words(accepts=("w",), to=("y",), when=when(), effects=effects())},
        tools=tools,
        characters={key: character(key) for key in CAST},
        quests=(),
        endings=tuple(
            parts.Ending(key=key, title="", when=when(2, 3), text="") for key in ("e", "f", "g")
        ),
    )


def endings_of_every_game(world):
    """By the rules themselves. Letters and days stop at `MOST`, which no condition can tell."""
    rules, asked = STORY_RULES["2"], repr(world)
    found, seen, pending = set(), set(), []

    def come_to(progress, written, turn, *, after_a_record=True):
        if after_a_record and (ending := next(milestones(world, progress), None)):
            found.add(ending.ending)
            return
        letters = min(sum(progress.letters.values()), MOST)
        sets = map(frozenset, (progress.switches, progress.items, progress.said))
        numbers = progress.counts.get("n"), progress.friendship_with("x"), progress.days, letters
        if (key := (*sets, *numbers, written, turn)) not in seen:
            seen.add(key)
            pending.append((progress, written, turn))

    def answers(standing):
        yield standing
        for permit in world.characters[standing.character].permits:
            for call in calls_of(permit, world):
                if isinstance(call, ChangeFriendship):
                    if any(result.change for result in standing.so_far):
                        continue
                    call = ChangeFriendship(
                        change=-1 if standing.progress.friendship_with("x") else 1
                    )
                if not isinstance(verdict := next(judge([call], standing)), ToolRefused):
                    yield from answers(standing.after(verdict))

    come_to(Progress(), False, None, after_a_record=False)
    while pending:
        progress, written, turn = pending.pop()
        if turn:
            for standing in answers(Standing(world, turn, progress)):
                come_to(standing.progress, written, None)
            continue
        for key in CAST:
            for said in (words for size in (0, 1) for words in combinations("w", size)):
                opened = LetterOpened(
                    letter=1, inbox_sequence=1, character=key, edition=1, has_script=False,
                    received_at=None,
                )  # fmt: skip
                state = Player(progress=progress, letters_to=progress.letters)
                decided = player.decide(commands.OpenLetter(opened, world, said=said), state, rules)
                after = reduce(advance, decided, progress)
                if after.ending:
                    found.add(after.ending)
                else:
                    is_in = holds(world.characters[key].reachable_when, world, after)
                    come_to(after, written, key if is_in else None, after_a_record=False)
        letter = world.characters["y"].first_letters["f"]
        if not written and holds(letter.when, world, progress):
            changes = outcome_of(letter.effects, "y", world, progress, rules).changes
            come_to(reduce(changed, changes, progress), True, None)
        if progress.days < MOST and "'days'" in asked:
            come_to(replace(progress, days=progress.days + 1), written, None)
    return found


def verdicts(world):
    goals, none_earlier = {}, ()
    for ending in world.endings:
        goals[ending.key] = ending.when + none_earlier
        none_earlier += opposite(ending.when)
    outcome = reachability.search(world, reachability.tool_moves(world), goals.values())
    impossible = {key for key, goal in goals.items() if goal in outcome.impossible}
    return impossible, {key for key, goal in goals.items() if goal in outcome.undecided}


def compare(seeds, generous, patch):
    """How many endings are out of reach, and how many of those each way of searching finds."""
    out_of_reach = found_whole = found_in_parts = 0
    for seed in seeds:
        world = random_world(random.Random(seed), generous)
        truth = {ending.key for ending in world.endings} - endings_of_every_game(world)
        whole, undecided = verdicts(world)
        with patch.context() as small:
            small.setattr(state_space, "MAX_STATES", 12)
            in_parts, _ = verdicts(world)
        assert in_parts <= truth and whole <= truth and not undecided, seed
        assert generous or whole == truth, seed
        out_of_reach += len(truth)
        found_whole += len(whole)
        found_in_parts += len(in_parts)
    return out_of_reach, found_whole, found_in_parts


def test_it_is_exact_for_switches_items_counts_words_and_timers(monkeypatch):
    out_of_reach, _, in_parts = compare(range(25), False, monkeypatch)
    assert 15 < in_parts < out_of_reach < 65


def test_with_friendship_and_clocks_it_calls_no_reachable_ending_impossible(monkeypatch):
    out_of_reach, found, _ = compare(range(3), True, monkeypatch)
    assert found > 0.8 * out_of_reach > 0


def reached(world, goals, every_order):
    actions = actions_of(world, reachability.tool_moves(world))
    variables = {("said", "w"), ("item", "i"), *(("switch", key) for key in SWITCHES)}
    variables = variables.union(*(action.changes for action in actions), [("count", "n")])
    space = state_space.StateSpace(world, actions, goals, variables, every_order=every_order)
    explored = space.explore(state_space.Budget(reachability.MAX_TRIES))
    assert explored.is_complete or not explored.missed
    return set(goals) - explored.missed


def compare_orders(seeds):
    for seed in seeds:
        world = random_world(random.Random(seed), generous=False)
        goals = [ending.when for ending in world.endings]
        world = replace(world, endings=world.endings[: seed % 2])
        for goal in goals:
            assert reached(world, [goal], False) == reached(world, [goal], True), seed


def test_taking_harmless_actions_first_loses_no_goal():
    compare_orders(range(130))


@pytest.mark.parametrize(
    ("coins", "words", "price", "when"),
    [
        ("{start: 5, max: 5}", ["add 5 coins"], "subtract 5 coins", "has a and has b"),
        ("{}", ["add 5 coins", "subtract 5 coins"], "subtract 5 coins", "said w1 and has a"),
        ("{}", ["give_item key", "give_item key"], "take_item key", "has a and has b"),
    ],
)
def test_a_gift_that_would_be_wasted_if_it_came_early_is_not_harmless(coins, words, price, when):
    listed = (f"w{n}: {{accepts: p{n}, does: {does}}}" for n, does in enumerate(words))
    world = f"""title: T
premise: P
counts: {{coins: {coins}}}
items: {{a: {{name: A}}, b: {{name: B}}, key: {{name: K}}}}
words: {{{", ".join(listed)}}}
tools: {{sell: {{description: D, arguments: {{it: [a, b]}}, does: [{price}, give_item it]}}}}
endings: {{won: {{title: T, when: {when}, text: T}}}}
"""
    assert read({WORLD: world, HERMIT: "---\nname: H\ntools: [sell]\n---\nYou sell."}).world


@pytest.mark.parametrize("ending", [WINNABLE, *UNWINNABLE.values()])
def test_quests_in_any_order_are_decided(ending):
    findings = read(large_world(8, ending)).findings
    assert [(f.fatal, f.message[:30]) for f in findings] == (
        [] if ending == WINNABLE else [(True, "ending 'won' cannot be reached")]
    )


def complaints(*edits):
    return [(f.fatal, f.message) for f in read(edited(*edits, files=FILES)).findings]


ACROSS = "when: crossed and days < 10"


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ([(WORLD, "add 3 coins", "add 1 buns")], "no order"),
        ([(WORLD, ACROSS, "when: has map and has lamp")], "no order"),
        ([(WORLD, ACROSS, "when: coins >= 6")], "'coins' never passes 5"),
        (
            [(WORLD, ACROSS, "when: suspicion > 0 or has lamp and suspicion > 1")],
            "add to 'suspicion'",
        ),
        ([(WORLD, "when: asked", "when: crossed")], "no order"),
        ([(WORLD, ACROSS, "when: flooded and days < 1")], "no order"),
        ([(WORLD, ACROSS, "when: said riddle and letters to ferryman = 0")], "no order"),
        ([(WORLD, "and not flooded", "and days >= 10")], "no order"),
        (
            [
                (WORLD, ACROSS, "when: crossed and said password and not flooded and coins > 99"),
                (WORLD, ", max: 20", ""),
                (HERMIT, "clear_switch flooded\n---", "clear_switch flooded when crossed\n---"),
            ],
            "never passes",
        ),
    ],
)
def test_an_ending_that_cannot_be_reached_is_an_error(edits, reason):
    [(fatal, message)] = complaints(*edits)
    assert fatal and message.startswith("ending 'across' cannot be reached") and reason in message


def test_an_ending_that_an_earlier_one_always_hides_is_an_error():
    [(_, message)] = complaints((WORLD, "days >= 10 or letters > 99", "crossed and days < 3"))
    assert message.startswith("ending 'winter' cannot be reached")


def busy_town(when):
    """Far too many states to try: 30 switches that go on and off, and coins without end."""
    keys = [f"s{number}" for number in range(30)]
    toggles = "".join(f"  - {verb}_switch {key}\n" for key in keys for verb in ("set", "clear"))
    return complaints(
        (WORLD, "switches:\n", "switches:\n" + "".join(f"  {key}: x\n" for key in keys)),
        (WORLD, "tools:\n", "tools:\n  pay: {description: Wages., does: add 1 coins}\n"),
        (WORLD, ", max: 20", ""),
        (WORLD, ACROSS, f"when: {when}"),
        (FERRYMAN, "tools:\n", f"tools:\n{toggles}  - pay\n"),
    )


def test_a_large_world_is_decided_by_the_part_that_an_ending_depends_on():
    [(fatal, message)] = busy_town("said riddle and not asked and coins > 50")
    assert fatal and "cannot be reached: no order" in message
    [(fatal, message)] = busy_town("has lamp and not has map and not s3 and coins = 50")
    assert not fatal and "needs a model" in message


def test_a_search_that_cannot_decide_says_so(monkeypatch):
    monkeypatch.setattr(state_space, "MAX_STATES", 300)
    [(fatal, message)] = busy_town("coins > 900000")
    assert not fatal and "no proof that there is none" in message
