"""The order in which an arena's ground crumbles: in rings, from its far edge in to a centre.

The rings go by walking distance, so whoever stands on one has a way to the next, whatever the walls are.
"""

import functools
import itertools
import math
from typing import NamedTuple

from game.sim.arena.grid import Arena
from game.sim.arena.pathfinding import flood
from game.sim.arena.tile_set import TileSet, bits_of
from game.sim.arena.tiles import FLOOR, PROPS, Tile
from game.sim.units import Point

MOST_RINGS = 9
_CORE = 4  # waves of the flood, each half a tile, that make the last ring
_THINNEST = 2  # waves


class Crumbling(NamedTuple):
    rings: list[tuple[Tile, ...]]  # the outermost first
    ring_of: dict[Tile, int]
    centres: list[Point]  # several if they are equally good, so that a fair arena stays fair

    def middle(self, near: Point) -> Point:
        """Of the centres that are nearest to this point and lie side by side."""
        nearest = min(self.centres, key=lambda centre: math.dist(near, centre))
        xs, ys = zip(*(centre for centre in self.centres if math.dist(centre, nearest) < 1.5), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)


@functools.lru_cache(maxsize=8)
def crumbling(arena: Arena) -> Crumbling:
    """`arena` is as its file has it. Crates and kegs fall with their ground, and walls stay."""
    arena = arena.with_tiles(dict.fromkeys(arena.find(PROPS), FLOOR))
    (spawn, _), floor, stride = arena.spawns[0], arena.floor.bits, arena.stride
    centres = _centres(arena, sum(flood(floor, stride, bits_of([arena.tile_at(*spawn)], stride))))
    waves = flood(floor, stride, bits_of(centres, stride))
    outer = len(waves) - _CORE
    count = min(max(outer // _THINNEST, 1), MOST_RINGS - 1)
    bounds = [0, *(_CORE + max(outer, 0) * number // count for number in range(count))]
    within = [sum(waves[:bound]) for bound in bounds] + [floor]  # islands go with the first ring
    boards = [larger & ~smaller for smaller, larger in itertools.pairwise(within)]
    rings = [tuple(TileSet(board, stride)) for board in reversed(boards) if board]
    ring_of = {tile: number for number, ring in enumerate(rings) for tile in ring}
    return Crumbling(rings, ring_of, [arena.centre(tile) for tile in centres])


def _centres(arena: Arena, ground: int) -> list[Tile]:
    """The tiles nearest to the middle of the ground, of those that have room all round if any has."""
    across = ground & ground << 1 & ground >> 1
    roomy = across & across << arena.stride & across >> arena.stride
    everywhere = TileSet(ground, arena.stride)
    middle = [sum(axis) / len(everywhere) for axis in zip(*everywhere, strict=True)]
    distances = {tile: math.dist(tile, middle) for tile in TileSet(roomy or ground, arena.stride)}
    least = min(distances.values())
    return [tile for tile, distance in distances.items() if distance < least + 0.01]
