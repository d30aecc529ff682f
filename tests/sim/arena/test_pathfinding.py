import itertools
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.sim.arena.pathfinding import find_path
from game.sim.catalogue import ARENAS, load_arena
from game.sim.units import MOST_WAYPOINTS, STEPS
from tests.support.bouts import grid, maze, walled
from tests.support.dojo import Dojo, arena_with


def rubble(seed):
    dice = random.Random(seed)
    return grid(lambda x, y: dice.random() < 0.3, 16)


def travel(dojo, fighter, goal):
    """Walk the way that is found, as far as the referee allows."""
    points = find_path(dojo.world.arena, dojo.where(fighter), goal)
    for first in range(0, len(points), MOST_WAYPOINTS):
        dojo.walk(fighter, *points[first : first + MOST_WAYPOINTS])
        dojo.match.advance(fighter.track[-1].end)
    return dojo.where(fighter)


arenas = (
    st.sampled_from(ARENAS).map(load_arena)
    | st.builds(rubble, st.integers())
    | st.builds(maze, st.integers(), st.just(16))
)


@given(arenas, st.integers())
def test_a_path_arrives_even_from_hard_against_a_wall(arena, seed):
    dojo, dice = Dojo("goal = 'endless'", arena), random.Random(seed)
    (fighter,) = dojo.enter(None)
    floor = sorted(arena.main_floor)
    for _ in range(10):
        dojo.walk(fighter, (dice.uniform(-30, 30), dice.uniform(-30, 30)))
        dojo.match.advance(dojo.now + dice.randrange(3000))
        dojo.walk(fighter)
        x, y = arena.centre(dice.choice(floor))
        goal = x + dice.uniform(-0.5, 0.5), y + dice.uniform(-0.5, 0.5)
        assert math.dist(travel(dojo, fighter, goal), goal) < (0.03 if arena.has_room_at(*goal) else 0.75)


@pytest.mark.parametrize("arena", [walled(), maze(1)], ids=["walled", "maze"])
def test_a_path_crosses_the_largest_arena(arena):
    dojo = Dojo("goal = 'endless'", arena)
    (fighter,) = dojo.enter(None)
    assert travel(dojo, fighter, (30.5, 30.5)) == (30.5, 30.5)


def test_a_path_takes_the_short_way_round():
    arena = arena_with(wall=[(0, y) for y in range(-2, 9)])
    points = [(-4, 0), *find_path(arena, (-4, 0), (4, 0))]
    assert sum(itertools.starmap(math.dist, itertools.pairwise(points))) < 11


def test_a_clear_way_is_one_straight_line():
    assert find_path(arena_with(wall=[(0, 5)]), (-4, 0), (4, 1 + 0.1 / STEPS)) == [(4, 1)]


@pytest.mark.parametrize(("goal", "within"), [((5, 1), 1), ((5, 0), 2), ((999, 0), 989)])
def test_a_click_where_nobody_can_stand_leads_close_to_it(goal, within):
    moat = [(x, y) for x in (4, 5, 6) for y in (-1, 0, 1) if (x, y) != (5, 0)]
    dojo = Dojo(arena=arena_with(water=moat))
    (fighter,) = dojo.enter((0, 0))
    assert math.dist(travel(dojo, fighter, goal), goal) <= within


def test_there_is_no_way_out_of_a_closed_cell():
    cell = arena_with(wall=[(1, 0), (-1, 0), (0, 1), (0, -1)])
    assert find_path(cell, (0, 0), (5, 5)) == []


def test_of_two_equal_ways_both_teams_take_the_same_after_a_half_turn():
    arena = grid(lambda x, y: x == 4 and 3 <= y <= 5, 9)
    there, back = find_path(arena, (-3, 0), (3, 0)), find_path(arena, (3, 0), (-3, 0))
    assert back == [(-x, -y) for x, y in there]
