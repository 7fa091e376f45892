"""Routes on scenes that are drawn here: @ the party, # a wall, P a person, ! a trigger.

T is a trigger that can be seen, E a tile of an exit, and o a thing that does nothing.
"""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from wulin_paladin import turns, wire
from wulin_paladin.game import MAX_INPUTS_PER_COMMAND, Game
from wulin_paladin.geometry import FACINGS, Cell, Facing
from wulin_paladin.memory.known_scenes import KnownScenes, SceneLink
from wulin_paladin.observations import NEAREST_EVENTS, observe
from wulin_paladin.terrain import Stance, Terrain


def event(id, cell, trigger, blocks=False, more=()):
    flags = {"scripted": True, "leaves": False, "drawn": blocks, "walks": blocks, "vanished": False}
    flags |= dict(more)
    return wire.SceneEvent(id, *cell.pixel(), trigger, **flags, blocks=(cell.pixel(),) * blocks)


def scene(plan):
    rows = enumerate(plan.split())
    marks = {Cell(x, y): mark for y, row in rows for x, mark in enumerate(row) if mark != "#"}
    kinds = {"P": (2, True), "!": (4, False), "?": (1, False)}
    kinds |= {"T": (4, False, {"drawn": True}), "E": (4, False, {"leaves": True})}
    kinds |= {"o": (0, False, {"drawn": True})}
    placed = [(cell, *kinds[mark]) for cell, mark in marks.items() if mark in kinds]
    here = next(cell for cell, mark in marks.items() if mark == "@")
    events = tuple(event(id, *each) for id, each in enumerate(placed, 1))
    return wire.World(1, 1, *here.pixel(), FACINGS.index(Facing.SOUTH), events), frozenset(marks)


def run(plan, drawn, each_frame=lambda frame, state: state):
    """Against a floor on which a key moves the party if it can. Gives the result and the game."""
    world, floor = scene(drawn)
    game = Game(state := wire.State(1, "world", 0, world=world))
    steps, answer = plan(game), None
    while True:
        try:
            request = steps.send(answer)
        except StopIteration as end:
            return end.value, game
        answer = {
            "grid": wire.Grid(tuple(c.pixel() for c in floor)),
            "digest": wire.Digest(""),
        }.get(request)
        if answer is None:
            world = state.world
            for facing in (f for f in FACINGS if request == f"key {f.key}"):
                ahead = world.cell.step(facing)
                x, y = (ahead if Terrain(world, floor).is_free(ahead) else world.cell).pixel()
                world = replace(world, x=x, y=y, facing=FACINGS.index(facing))
            answer = state = each_frame(len(game.inputs), replace(state, world=world))


def play(line, drawn, **options):
    return run(lambda game: turns.play(game, line, 1), drawn, **options)[0]


def person_at(state, cell):
    return replace(state, world=replace(state.world, events=(event(1, cell, 2, True),)))


@given(st.integers(-200, 200), st.integers(-200, 200))
def test_a_cell_survives_the_trip_through_pixels(x, y):
    assert Cell.at(Cell(x, y).pixel()) == (x, y)


def test_a_route_goes_around_a_trigger():
    assert play("goto 2 0", "@!. ...").inputs == "down right right up"


def test_a_trigger_is_not_crossed_while_someone_may_still_step_aside():
    def step_aside(frame, state):
        walker = event(2, Cell(1, 1 + (frame >= 2)), 2, True, {"roams": True, "solid": True})
        return replace(state, world=replace(state.world, events=(state.world.events[0], walker)))

    assert play("goto 2 0", "@!. ... #.#", each_frame=step_aside).inputs.count("wait") == 2


def test_neither_exits_nor_things_crowd_out_people_nor_they_the_exits():
    def kinds(drawn):
        return Counter(each.kind for each in run(observe, drawn)[0].events)

    assert kinds("@" + "E." * 12 + "P") == {"exit": 9, "person": 1}
    assert kinds("@" + "o" * 12 + "?P") == {"object": 8, "searchable": 1, "person": 1}
    assert kinds("@" + "P" * 12 + "E." * 5) == {"person": 6, "exit": 4}


def test_what_is_out_of_reach_does_not_crowd_out_what_is_within_it():
    seen = run(observe, f"@{'.' * 20}T # {'T' * 12}")[0]
    assert [each.id for each in seen.events if each.reachable] == [1]
    assert (len(seen.events), seen.more_events) == (NEAREST_EVENTS, 3)


@pytest.mark.parametrize(
    ("line", "drawn", "reason", "detail"),
    [
        ("goto 2 0", "@E.", "no_path", "Event 1 is in the way, at 1 0."),
        ("goto 2 0", "@T.", "no_path", "Event 1 is in the way, at 1 0."),
        ("goto 2 0", "@P.", "no_path", "Event 1 is in the way, at 1 0."),
        ("goto 3 0", "@P.P ...#", "no_path", "Event 2 is in the way, at 3 0."),
        ("goto 2 0", "@#.", "no_path", "No way leads there from here."),
        (
            "goto 3 0",
            "T@#.T",
            "no_path",
            "No known way leads there from here. Untried, and within reach: event 1.",
        ),
        ("interact 1 from south", "@.P", "out_of_reach", "There is no place to stand south of it."),
        ("equip 1", "@", "no_such_item", "There is no item '1' here, nor any other."),
        ("goto 1 0", "@#.", "no_path", "Nobody can stand at 1 0."),
        (
            "interact 1",
            "@#####P",
            "out_of_reach",
            "There is no place to stand that is near enough.",
        ),
    ],
)
def test_a_walk_that_cannot_be_says_why(line, drawn, reason, detail):
    played = play(line, drawn)
    assert (played.status, played.reason, played.detail) == ("refused", reason, detail)


def test_someone_is_spoken_to_across_a_counter():
    assert play("goto event 1", "@#P").inputs == "right"


def test_a_nearer_person_is_not_spoken_to_by_mistake():
    world, floor = scene("@PP ...")
    stances = Terrain(world, floor).approaches(world.events[1])
    assert Stance(Cell(0, 0), Facing.EAST) not in stances
    assert Stance(Cell(2, 1), Facing.NORTH) in stances


def test_the_party_arrives_heading_at_what_it_cannot_bump_into():
    played, game = run(lambda game: turns.play(game, "goto event 1", 1), "@.. #?#")
    assert (played.inputs, game.world.cell) == ("right down", (1, 1))


def test_a_walk_is_planned_again_when_someone_steps_in():
    played = play("goto 3 0", "@... .... ###P", each_frame=lambda _, s: person_at(s, Cell(2, 0)))
    assert played.inputs == "right down right right up"


def test_a_walk_waits_for_someone_to_step_aside():
    def step_aside(frame, state):
        return person_at(state, Cell(1, frame >= 2))

    played = play("goto 2 0", "@P. #.#", each_frame=step_aside)
    assert played.inputs == "wait wait wait right right"


def test_a_battle_interrupts_a_walk():
    def ambush(frame, state):
        hero = wire.Member(1, "Hero", *[1] * 12, (), (), (), ())
        fight = {"wait": "battle", "battle": wire.Battle(False, 0, ()), "party": (hero,)}
        return replace(state, **fight) if frame == 1 else state

    played = play("goto 4 0", "@....", each_frame=ambush)
    assert (played.status, played.reason, played.inputs) == ("interrupted", "battle", "right right")


def test_a_walk_that_gets_nowhere_ends():
    def slide_back(_, state):
        return replace(state, world=replace(state.world, x=0, y=0))

    played = play("goto 2 0", "@..", each_frame=slide_back)
    assert (played.reason, len(played.inputs.split())) == ("too_long", MAX_INPUTS_PER_COMMAND)


def test_a_crowded_scene_shows_its_nearest_events():
    seen, _ = run(observe, "@" + "?" * 14 + "#?")
    assert [each.id for each in seen.events] == list(range(1, NEAREST_EVENTS + 1))
    assert seen.more_events == 5


def test_a_commands_reply_lists_six_events_and_counts_the_rest():
    def reply(game):
        return (yield from turns.report(game, (yield from turns.play(game, "wait", 1))))

    seen = run(reply, "@" + "?" * 7 + "PPP" + "E." * 3)[0].observation
    assert Counter(each.kind for each in seen.events) == {"searchable": 2, "person": 2, "exit": 2}
    assert seen.more_events == 7


def test_a_journey_stops_when_something_happens():
    def ambush(frame, state):
        fought = wire.Fought(team=1, result="won", exp=0, cash=0)
        return replace(state, news=(fought,) * (frame == 1))

    known_scenes = KnownScenes(
        scenes={1: {}, 2: {}}, joins={1: SceneLink(event=1, scene=1, to_scene=2)}
    )
    played, _ = run(
        lambda game: turns.play(game, "goto scene 2", 1, known_scenes), "@....E", ambush
    )
    assert (played.status, played.reason, played.inputs) == ("interrupted", "battle", "right right")


def test_a_battle_with_no_party_leaves_only_raw_keys():
    battle = '"battle": {"boss": false, "turn": 0, "enemies": []}'
    state = wire.decode(
        f'{{"type":"state", "protocol":1, "wait":"battle", "clock_ms":0, {battle}}}'
    )
    seen, _ = run(lambda _: observe(Game(state)), "@")
    assert (seen.battle, seen.actions) == (None, ("key KEY", "wait"))
    played, _ = run(lambda _: turns.play(Game(state), "cast 1", 1), "@")
    assert (played.status, played.reason) == ("refused", "wrong_mode")


@given(st.lists(st.sampled_from("....#!TP"), min_size=35, max_size=35))
def test_a_route_is_as_short_as_any_and_touches_nothing_unless_it_must(marks):
    text = "@" + "".join(marks)
    world, floor = scene(" ".join(text[n : n + 6] for n in range(0, 36, 6)))
    plain = {Cell(n % 6, n // 6) for n, mark in enumerate(text) if mark in "@."}
    rings = [{Cell(0, 0)}]
    while rings[-1]:
        rings.append({c.step(f) for c in rings[-1] for f in FACINGS} & plain - set().union(*rings))
    distances = {cell: distance for distance, ring in enumerate(rings) for cell in ring}
    terrain = Terrain(world, floor)
    hidden = {Cell(n % 6, n // 6) for n, mark in enumerate(text) if mark == "!"}
    for cell in plain:
        route = terrain.route([Stance(cell)])
        crossed = {step.cell for step in route or ()} - plain
        if cell in distances:
            assert (len(route), crossed) == (distances[cell], set())
        else:
            assert route is None or set() < crossed <= hidden
