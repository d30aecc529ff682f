"""What an observation takes from the arena. It seldom changes, so it is worked out once and kept."""

import functools
import math
import struct
from itertools import compress

from game.sim.arena.grid import Arena
from game.sim.arena.tiles import PITS, STOPS_FIGHTERS, TILES, Tile
from game.sim.units import Point

# Clockwise on the screen from the east, as y grows downwards.
_WAYS = (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)
COMPASS = dict(zip(("e", "se", "s", "sw", "w", "nw", "n", "ne"), _WAYS, strict=True))

_PROBE = 8  # tiles that are searched for a wall
_OPEN = "".join(mark for mark in TILES if mark not in STOPS_FIGHTERS)
_WALL = "#"
_DIAGONAL = 1.42  # of a tile
_pack = struct.Struct(f"{len(COMPASS)}f").pack
_NO_PITS = _pack(*[0] * len(COMPASS))

Pickup = tuple[Point, float, int]  # its place, 1 if it heals, and its index
# How much open floor there is in each direction and whether a pit ends it, packed, and the pickups that
# may be the nearest to someone on the tile.
Surroundings = tuple[bytes, tuple[Pickup, ...]]


class Ground(dict[Tile, Surroundings]):
    """Each tile is surveyed when it is first asked for."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        # The grid as one string with a thick wall round it, so that a line of tiles is a slice.
        self._stride = stride = arena.width + _PROBE
        edge = [_WALL * stride] * (_PROBE + 2)
        marks = list("".join([*edge, *(row.ljust(stride, _WALL) for row in arena.rows), *edge]))
        self._first = len(edge) * stride
        for column, row in arena.raised:
            marks[self._first + column + row * stride] = _WALL
        self._marks = "".join(marks)
        self._steps = [dx + dy * stride for dx, dy in _WAYS]
        self.pickups = sorted(
            ((x, y), float(kind == "health"), i) for i, (x, y, kind) in enumerate(arena.pickups)
        )
        self._shortlists: dict[tuple[Pickup, ...], tuple[Pickup, ...]] = {}  # tiles share them

    def __missing__(self, tile: Tile) -> Surroundings:
        marks, here = self._marks, self._first + tile[0] + tile[1] * self._stride
        ends = [marks[here + step : here + step * (_PROBE + 1) : step].lstrip(_OPEN) for step in self._steps]
        room = _pack(*[1.0 - len(end) / _PROBE for end in ends])
        pits = _pack(*[end[0] in PITS if end else 0 for end in ends]) if self._arena.has_pits else _NO_PITS
        centre = self._arena.centre(tile)
        distances = [math.dist(centre, place) for place, _, _ in self.pickups]
        limit = min(distances, default=0) + _DIAGONAL
        near = tuple(compress(self.pickups, [distance < limit for distance in distances]))
        self[tile] = found = room + pits, self._shortlists.setdefault(near, near)
        return found


ground_of = functools.lru_cache(maxsize=16)(Ground)
