import math
import random

import pytest

from game.sim.arena.file import parse_arena
from game.sim.arena.places import shrines, stands
from game.sim.catalogue import ARENAS, load_arena, load_rules
from game.sim.modes import MODES
from game.tools.sandbox import Sandbox
from tests.support.bouts import grid, maze
from tests.support.dojo import arena_with


def half_turn(arena, tile):
    return arena.width - 1 - tile[0], arena.height - 1 - tile[1]


def cell(*floor):
    """Solid, but for a few tiles in the top row."""
    return parse_arena("\n".join(["".join(floor).ljust(8, "#"), *["#" * 8] * 7]))


def rubble(seed):
    dice = random.Random(seed)
    marks = dice.choices("...........#X~C*W", k=20 * 12)
    marks[dice.randrange(len(marks))] = "S"
    return parse_arena("\n".join("".join(marks[row : row + 20]) for row in range(0, len(marks), 20)))


@pytest.mark.parametrize("mode", ["hill", "hill-solo", "flag"])
def test_a_mode_has_three_arenas_that_lack_nothing(mode):
    rules = load_rules(mode)
    assert [MODES[rules.goal].lacks(load_arena(name)) for name in rules.arenas] == [""] * 3
    assert MODES[rules.goal].lacks(load_arena("field"))


@pytest.mark.parametrize("name", [name for name in ARENAS if load_arena(name).find("1")])
def test_places_are_opposite_in_a_built_in_arena_and_a_stand_is_on_its_own_side(name):
    arena = load_arena(name)
    (first, second), (_, pairs) = stands(arena), shrines(arena)
    assert pairs and all(other == half_turn(arena, one) for one, other in [(first, second), *pairs])
    spawns = arena.find("1")
    assert sum(math.dist(first, tile) - math.dist(second, tile) for tile in spawns) < 0
    assert math.dist(first, second) > min(arena.width, arena.height) / 3


def test_stands_are_far_apart_and_equally_far_from_a_single_spawn_in_a_corner():
    first, second = stands(grid(lambda x, y: False))
    assert math.dist(first, second) > 10 and abs(sum(first) - sum(second)) <= 1


@pytest.mark.parametrize("mark", ["stand_1", "stand_2"])
def test_a_single_stand_is_kept_and_mirrored(mark):
    arena = arena_with(**{mark: [(6, -3)]})
    places = [arena.centre(tile) for tile in stands(arena)]
    assert places == [(6, -3), (-6, 3)][:: 1 if mark == "stand_1" else -1]


@pytest.mark.parametrize("arena", [maze(1), *map(rubble, range(12)), cell("S."), cell("S*>"), cell("S")])
def test_chosen_places_can_be_walked_to_and_are_safe(arena):
    middle, pairs = shrines(arena)
    places = {middle, *stands(arena), *(tile for pair in pairs for tile in pair)}
    assert places <= arena.main_floor and not any(arena.mark(tile) in "*>" for tile in places)


@pytest.mark.parametrize("mode", ["hill", "hill-solo", "flag"])
@pytest.mark.parametrize("arena", [cell("S"), cell("AB1"), cell("Z2"), rubble(3)])
def test_a_match_ends_in_the_least_of_arenas(mode, arena):
    box = Sandbox(mode, arena, bots=3, seed=1, time_limit=5, score_limit=10_000)
    box.step(70)
    assert box.match.world.phase == "results"
