"""Finds the way round walls: A* over tiles, then pulled straight."""

import heapq
import itertools
import math

from game.sim.arena import Arena, Tile
from game.sim.units import STEPS, Point, to_steps

_DIAGONAL = math.sqrt(2)


def find_path(arena: Arena, start: Point, goal: Point) -> list[Point]:
    """Waypoints from `start` to `goal`, or to a place near it if no fighter can stand there."""
    x, y = to_steps(*goal)
    goal = x / STEPS, y / STEPS
    if len(arena.floor) == arena.width * arena.height or arena.can_walk(start, goal):
        return [arena.walk(*start, *goal)]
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
    came_from = {first: first}
    cost = {first: 0.0}
    frontier = [(0.0, 0.0, first)]
    floor = arena.floor
    while frontier:
        _, negated_cost, tile = heapq.heappop(frontier)
        if tile == last:
            tiles = [tile]
            while tiles[-1] != first:
                tiles.append(came_from[tiles[-1]])
            return tiles[::-1]
        if -negated_cost > cost[tile]:
            continue
        column, row = tile
        across = [c for c in (column - 1, column + 1) if (c, row) in floor]
        down = [r for r in (row - 1, row + 1) if (column, r) in floor]
        steps = [((c, row), 1.0) for c in across] + [((column, r), 1.0) for r in down]
        steps += [((c, r), _DIAGONAL) for c in across for r in down if (c, r) in floor]
        for neighbour, length in steps:
            so_far = length - negated_cost
            if so_far < cost.get(neighbour, math.inf):
                cost[neighbour], came_from[neighbour] = so_far, tile
                dx, dy = abs(neighbour[0] - last[0]), abs(neighbour[1] - last[1])
                to_go = dx + dy + (_DIAGONAL - 2) * (dx if dx < dy else dy)
                # Among equals, the one that has come furthest goes first.
                heapq.heappush(frontier, (so_far + to_go, -so_far, neighbour))
    return []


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
