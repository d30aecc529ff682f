"""Where fighters appear on arenas that have few spawns or the wrong ones."""

import math
from itertools import combinations

import pytest

from game.sim.arena.file import parse_arena
from game.sim.arena.places import stands
from game.sim.catalogue import load_arena
from tests.support.dojo import Dojo

MODES = "deathmatch", "teams", "flag", "hill", "sumo", "last-standing"
SEEDS = range(4)


def painted(**tiles):
    """On the editor's blank arena."""
    symbols = {"blue": "1", "red": "2", "neutral": "S", "wall": "#", "pit": "X", "vent": "*"}
    symbols |= {"blue_stand": "A", "red_stand": "B"}
    marks = {tile: symbols[kind] for kind in tiles for tile in tiles[kind]}
    return parse_arena("\n".join("".join(marks.get((x, y), ".") for x in range(28)) for y in range(18)))


def column(x, rows=range(7, 11)):
    return [(x, y) for y in rows]


def lined_up(mode, arena, count, seed=1):
    dojo = Dojo(mode, arena, running=False, seed=seed)
    dojo.enter(*[None] * count)
    return dojo


def tiles_of(dojo, team=None):
    fighters = [fighter for fighter in dojo.world.fighters.values() if team in (None, fighter.team)]
    return [dojo.world.arena.tile_at(*dojo.where(fighter)) for fighter in fighters]


@pytest.mark.parametrize("mode", MODES)
def test_nobody_stands_off_the_spawns_while_one_is_free_in_this_round_or_the_next(mode):
    arena = painted(blue=column(2), red=column(25))
    for seed in SEEDS:
        dojo = lined_up(mode, arena, 8, seed)
        assert sorted(tiles_of(dojo)) == sorted(arena.find("12"))
        dojo.match.start(3)
        assert sorted(tiles_of(dojo)) == sorted(arena.find("12"))


def test_with_spawns_to_spare_nobody_stands_just_behind_another():
    arena = painted(blue=column(2, range(4, 14)), red=column(25, range(4, 14)))
    for seed in SEEDS:
        assert all(
            math.dist(*pair) > 1 for pair in combinations(tiles_of(lined_up("flag", arena, 8, seed)), 2)
        )


@pytest.mark.parametrize("mode", [*MODES, "waves"])
@pytest.mark.parametrize("spawns", [{"neutral": [(0, 0)]}, {"blue": [(2, 8)], "red": [(25, 9)]}])
def test_those_who_outnumber_the_spawns_gather_round_them_a_tile_each(mode, spawns):
    arena = painted(**spawns)
    tiles = tiles_of(lined_up(mode, arena, 12))
    assert len(set(tiles)) == 12
    assert all(min(math.dist(tile, spawn) for spawn in arena.find("S12")) <= 4 for tile in tiles)


def test_they_gather_on_safe_ground_and_on_this_side_of_a_wall():
    arena = painted(neutral=[(2, 8)], wall=column(3, range(1, 18)), pit=[(1, 8)], vent=[(2, 7)])
    tiles = tiles_of(lined_up("deathmatch", arena, 8))
    assert len(set(tiles)) == 8 and all(x < 3 and arena.mark((x, y)) in "S." for x, y in tiles)


def test_an_arena_with_less_floor_than_fighters_is_shared_evenly():
    arena = parse_arena("\n".join(["S..#####", *["#" * 8] * 7]))
    assert sorted(tiles_of(lined_up("deathmatch", arena, 6))) == sorted([(0, 0), (1, 0), (2, 0)] * 2)


@pytest.mark.parametrize(
    "marks",
    [
        {"neutral": column(2) + column(25)},
        {"neutral": column(2) + column(25), "blue_stand": [(22, 9)], "red_stand": [(5, 8)]},
        {"neutral": column(2) + column(25), "red_stand": [(5, 8)]},
        {"blue": column(2)},
        {"red": column(2)},
        {"blue": column(2), "neutral": column(25)},
    ],
)
def test_a_team_without_spawns_starts_together_and_by_its_own_stand(marks):
    arena = painted(**marks)
    for seed in SEEDS:
        dojo = lined_up("flag", arena, 8, seed)
        assert sorted(sorted(tiles_of(dojo, team)) for team in (1, 2)) == [column(2), column(25)]
        for team, (own, other) in ((1, stands(arena)), (2, stands(arena)[::-1])):
            assert all(math.dist(tile, own) < math.dist(tile, other) for tile in tiles_of(dojo, team))


def test_a_crowd_on_a_built_in_arena_has_a_tile_each():
    assert len(set(tiles_of(lined_up("flag", load_arena("foundry"), 24)))) == 24
