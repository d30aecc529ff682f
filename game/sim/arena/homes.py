"""Where each team starts: at its own spawns, or else at a fair stand-in for them.

The choice depends on the file alone, so every copy of a world makes the same one.
"""

import functools
import math

from game.sim.arena.grid import Arena
from game.sim.arena.tiles import SPAWN_TEAMS, STANDS, Tile

PLAIN = ".,_" + "".join(SPAWN_TEAMS)  # nothing happens to a fighter who appears on one of these
_LEAST_APART = 6  # tiles between two teams' halves of the neutral spawns
_MOST_CHOSEN = 8  # spawns for a team that has none


@functools.lru_cache(maxsize=16)
def homes(arena: Arena) -> tuple[list[Tile], list[Tile]]:
    """Of the first team and the second. They are the same if the arena has no two sides to give."""
    first, second, neutral = map(arena.find, "12S")
    if first and second:
        return first, second
    if own := first or second:
        other = neutral or _opposite(arena, own)
        return first or other, second or other
    return _halves(arena, neutral)


def half_turn(arena: Arena, tile: Tile) -> Tile:
    return arena.width - 1 - tile[0], arena.height - 1 - tile[1]


def _opposite(arena: Arena, spawns: list[Tile]) -> list[Tile]:
    """The plain tiles that are nearest to where a half turn would put the spawns."""
    floor = [tile for tile in arena.main_floor if arena.mark(tile) in PLAIN]
    turned = (half_turn(arena, spawn) for spawn in spawns[:: math.ceil(len(spawns) / _MOST_CHOSEN)])
    return sorted({min(floor, key=functools.partial(math.dist, tile)) for tile in turned})


def _halves(arena: Arena, spawns: list[Tile]) -> tuple[list[Tile], list[Tile]]:
    """Split across the line between the stands, or else that between the spawns that are furthest apart."""

    def furthest_from(tile: Tile) -> Tile:
        return max(spawns, key=functools.partial(math.dist, tile))

    if len(spawns) < 2:
        return spawns, spawns
    firsts, seconds = map(arena.find, STANDS)
    one = firsts[0] if firsts else furthest_from(seconds[-1] if seconds else spawns[-1])
    other = seconds[-1] if seconds else furthest_from(one)
    ranked = sorted(spawns, key=lambda tile: math.dist(tile, one) - math.dist(tile, other))
    halves = ranked[: len(ranked) // 2], ranked[-(len(ranked) // 2) :]
    middles = ([sum(axis) / len(half) for axis in zip(*half, strict=True)] for half in halves)
    return halves if math.dist(*middles) >= _LEAST_APART else (spawns, spawns)
