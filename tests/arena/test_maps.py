from itertools import permutations

import pytest

from tests.arena.manual_matches import ManualMatch, always, play, setup
from wulin_arena import geometry
from wulin_arena.geometry import COMPASS, DISTANCE, HEADING, OFFSETS, between, cell_at
from wulin_arena.maps import DEFAULT_MAP, MAPS

each_map = pytest.mark.parametrize("map_", MAPS.values(), ids=list(MAPS))


def floor(map_):
    return {cell for cell, terrain in map_.terrain.items() if not terrain.blocks_steps}


@each_map
def test_a_map_is_the_same_from_both_sides(map_):
    assert map_.rows == tuple(row[::-1] for row in reversed(map_.rows))


@each_map
def test_a_map_is_walled_in_and_fits_the_tables(map_):
    assert map_.sheet.width <= geometry.MAX_WIDTH
    assert map_.sheet.height <= geometry.MAX_HEIGHT
    assert all(cell + step in map_.terrain for cell in floor(map_) for step in COMPASS.values())


@each_map
def test_all_of_the_floor_can_be_reached_and_the_last_clearing_is_open(map_):
    cells, reached, edge = floor(map_), set(), {map_.starts[0]}
    while edge:
        reached |= edge
        edge = ({cell + step for cell in edge for step in COMPASS.values()} & cells) - reached
    assert reached == cells
    assert {map_.centre + step for step in (0, *COMPASS.values())} <= cells


def test_on_the_default_map_a_step_toward_the_enemy_is_always_open_and_closer():
    cells = floor(MAPS[DEFAULT_MAP])
    for here, there in permutations(cells, 2):
        ahead = here + HEADING[there - here]
        assert ahead in cells
        assert DISTANCE[there - ahead] == DISTANCE[there - here] - 1


@pytest.mark.parametrize("enemy", ["wait", "away_from_enemy", "toward_enemy", "northeast"])
def test_walking_toward_the_enemy_reaches_it(enemy):
    bout = play(setup(), always("toward_enemy"), always(enemy))
    bump = next(each for each in bout.field.happenings if each.reason == "occupied")
    assert bump.frame < 20


def test_a_move_finds_no_path():
    manual = ManualMatch(map="temple", at=((4, 6), (8, 6))).play("toward_enemy", frames=1)
    assert manual.reasons("a", "blocked") == ["wall"]


def test_sight_is_the_same_both_ways():
    for offset in OFFSETS:
        assert between(offset) == {offset + back for back in between(-offset)}


def test_a_line_that_runs_between_two_cells_touches_both():
    assert between(cell_at(2, 1)) == {cell_at(1, 0), cell_at(1, 1)}
    assert between(cell_at(3, 3)) == {cell_at(1, 1), cell_at(2, 2)}
    assert between(cell_at(1, 1)) == set()


def test_water_is_slow_to_enter():
    manual = ManualMatch(at=((3, 9), (14, 6))).play("east east east", frames=4)
    assert manual.points[0] == (5, 9)


def test_bamboo_can_be_walked_through_but_not_seen_through():
    manual = ManualMatch("tangmen", at=((5, 7), (8, 7))).play("feihuang_shi east feihuang_shi")
    assert manual.reasons("a", "refused") == ["no_line_of_sight"]
    assert len(manual.seen("a", "hit")) == 1


def test_qi_returns_faster_at_rest_and_in_a_spring():
    manual = ManualMatch(at=((8, 3), (8, 6)))
    manual.a.qi = manual.b.qi = 0
    manual.play("", "east west " * 2 + "wait", frames=5)
    assert (manual.a.qi, manual.b.qi) == (15, 6)
