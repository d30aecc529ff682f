"""Pathfinding: a breadth-first flood over the tiles, then string pulling to straighten the path.

A set of tiles is a bitboard, one integer with a bit for each tile, so a few shifts advance the whole front
of the flood at once. A client finds its own paths, and the server only checks each leg against the walls.
"""

import itertools
import math

from game.sim.arena.grid import Arena
from game.sim.arena.tiles import SPRINGS, Tile
from game.sim.units import STEPS, Point, to_steps

_STRAIGHT, _DIAGONAL = 2, 3  # the lengths of steps, as small whole numbers


def find_path(arena: Arena, start: Point, goal: Point) -> list[Point]:
    """Waypoints from `start` to `goal`, or to a place near it if no fighter can stand there.

    It goes round spring pads where it can, unless the goal is one.
    """
    if arena.has_terrain and arena.launches and arena.mark_at(*goal) not in SPRINGS:
        path = _find_path(arena.round_springs, start, goal)
        if path and math.dist(path[-1], goal) < 1:
            return path
    return _find_path(arena, start, goal)


def _find_path(arena: Arena, start: Point, goal: Point) -> list[Point]:
    x, y = to_steps(*goal)
    goal = x / STEPS, y / STEPS
    if arena.is_open or arena.can_walk(start, goal):
        return [arena.walk(*start, *goal)]
    if not arena.main_floor:
        return []
    last = arena.tile_at(*goal)
    if last not in arena.main_floor:
        last = _nearest_floor(arena, last, start, goal)
    corners = [arena.centre(tile) for tile in _search(arena, arena.tile_at(*start), last)]
    return _straighten(arena, start, [*corners, arena.walk(*corners[-1], *goal)]) if corners else []


def _nearest_floor(arena: Arena, around: Tile, start: Point, goal: Point) -> Tile:
    def remoteness(tile: Tile) -> float:
        # Of two sides of a wall that are about as near the click, prefer the walker's own.
        centre = arena.centre(tile)
        return math.dist(centre, goal) + 0.2 * math.dist(centre, start)

    near = {(around[0] + dx, around[1] + dy) for dx in range(-3, 4) for dy in range(-3, 4)}
    return min(sorted(arena.main_floor & near or arena.main_floor), key=remoteness)


def _search(arena: Arena, first: Tile, last: Tile) -> list[Tile]:
    """The tiles of a shortest way, in which no diagonal step cuts a corner."""
    floor, stride = arena.floor.bits, arena.stride
    here, goal = (column + row * stride for column, row in (first, last))
    waves = flood(floor, stride, 1 << goal, 1 << here)
    if not waves:
        return []
    # Ties are broken alike after a half turn, so that the two teams of a fair arena take the same ways.
    signs = (1, -1) if goal > here else (-1, 1)
    steps = [(across, 0, _STRAIGHT) for across in signs] + [(0, down * stride, _STRAIGHT) for down in signs]
    steps += [(across, down * stride, _DIAGONAL) for across in signs for down in signs]
    way, distance = [here], len(waves) - 1
    while here != goal:
        for across, down, length in steps:
            is_nearer = _holds(waves[distance - length], here + across + down)
            if is_nearer and _holds(floor, here + across) and _holds(floor, here + down):
                break
        here, distance = here + across + down, distance - length
        way.append(here)
    return [(bit % stride, bit // stride) for bit in way]


def flood(floor: int, stride: int, sources: int, until: int = 0) -> list[int]:
    """The tiles at each distance from `sources` in half tiles, as bitboards.

    With `until`, it stops there, and the list starts with a few empty waves; or is empty if there is no way.
    """
    waves = [0] * _DIAGONAL + [sources]
    unreached = floor & ~sources
    while not waves[-1] & until:
        if not (waves[-1] or any(waves[-_DIAGONAL:])):
            return [] if until else waves[_DIAGONAL:-_DIAGONAL]
        near, far = waves[-_STRAIGHT], waves[-_DIAGONAL]
        wave = near << 1 | near >> 1 | near << stride | near >> stride
        left, right = far >> 1 & floor, far << 1 & floor
        up, down = far >> stride & floor, far << stride & floor
        wave |= (left >> stride & up >> 1) | (right >> stride & up << 1)
        wave |= (left << stride & down >> 1) | (right << stride & down << 1)
        waves.append(wave & unreached)
        unreached ^= waves[-1]
    return waves


def _holds(tiles: int, bit: int) -> bool:
    return bit >= 0 and bool(tiles >> bit & 1)


def _straighten(arena: Arena, start: Point, points: list[Point]) -> list[Point]:
    turns = [
        here
        for before, here, after in zip([start, *points], points, [*points[1:], None], strict=False)
        if after is None
        or (here[0] - before[0], here[1] - before[1]) != (after[0] - here[0], after[1] - here[1])
    ]
    kept = [start]
    for here, after in itertools.pairwise(turns):
        if not arena.can_walk(kept[-1], after):
            kept.append(here)
    return [*kept[1:], turns[-1]]
