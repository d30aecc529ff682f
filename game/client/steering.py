"""Walking in a direction, as keys and sticks do.

The server knows only walks along waypoints. So the whole way is planned ahead, with every slide along a wall,
and a direction that is held costs one order. It is planned again only when something puts the fighter off it.
"""

import itertools
import math

from game.sim import motion
from game.sim.arena.grid import Arena
from game.sim.fighter import Fighter
from game.sim.moves import walkable
from game.sim.units import FAR, MOST_WAYPOINTS, STEPS, Point, to_path, waypoints

_LEAST_SLIDE = 0.35  # the share of a direction that must lie along a wall, or the walk stops at it
_NUDGE = 0.7  # units that a walk steps aside to get round a corner or into a gap
_SHORTEST = 0.06  # units; a shorter leg is not worth walking
_LEAN = 1 / 16  # units from a tile's centre toward the wall beside it, which leaves room for rounding
_ASTRAY = 0.25  # units from the route
_TREMOR = math.radians(4)  # a smaller turn is only an unsteady thumb
_SHARP_TURN = math.radians(44)  # is ordered at once, as every turn of the keys is
_TURN_INTERVAL = 100  # ms between orders for gentler turns


class Steering:
    """A direction that is held, and the route that was last ordered for it."""

    def __init__(self, most_waypoints: int) -> None:
        self._most_waypoints = most_waypoints
        self.way: Point = 0, 0  # a unit vector, or (0, 0) to stop
        self._ordered_way: Point = 0, 0
        self._ordered_at = 0
        self._route: list[Point] = []  # with its start
        self._arena: Arena | None = None

    def route_due(self, arena: Arena, me: Fighter, at: int) -> list[Point] | None:
        """The waypoints to order now, or None if the fighter is already doing what it should."""
        start, end = motion.free_from(me.track, at)[1:], me.position(math.inf)
        on_course = self._is_on_course(me, at, start, end)
        if on_course and arena is self._arena:
            return None
        route = slide(arena, start, self.way)[: self._most_waypoints]
        walls_matter = math.dist([start, *route][-1], end) > _ASTRAY
        if (on_course and not walls_matter) or (not route and start == end):
            self._arena = arena
            if not route:
                self._ordered_way, self._route = self.way, [start, start]
            return None
        return route

    def note_order(self, arena: Arena, me: Fighter, at: int, route: list[Point]) -> None:
        start = motion.free_from(me.track, at)[1:]
        self._route = [start, *(route or [start])]
        self._arena, self._ordered_way, self._ordered_at = arena, self.way, at

    def _is_on_course(self, me: Fighter, at: int, here: Point, end: Point) -> bool:
        if not (self._route and any(self.way) and any(self._ordered_way)):
            return False
        turn = 2 * math.asin(min(math.dist(self.way, self._ordered_way) / 2, 1))
        if turn > (_TREMOR if at - self._ordered_at >= _TURN_INTERVAL else _SHARP_TURN):
            return False
        if len(self._route) > self._most_waypoints and at >= me.track[-1].end:
            return False  # the way was too long for one order
        legs = itertools.pairwise(self._route)
        return math.dist(end, self._route[-1]) < _SHORTEST and any(_gap(here, *leg) < _ASTRAY for leg in legs)


def slide(arena: Arena, start: Point, way: Point) -> list[Point]:
    """The waypoints of a walk along the unit vector `way`, which slides along walls until one stops it."""
    points, here = [start], start
    while any(way) and len(points) <= MOST_WAYPOINTS:
        end = _clear_of_walls(arena, arena.walk(*here, here[0] + way[0] * FAR, here[1] + way[1] * FAR), way)
        here = arena.walk(*here, *end)  # moving the end can swing the leg into a corner that it grazed
        if math.dist(here, points[-1]) > _SHORTEST:
            points.append(here)
        if not (onward := _along_wall(arena, here, way) or _round_corner(arena, here, way)):
            break
        points.append(here := onward)
    return walkable(arena, start, waypoints(to_path(points[1 : MOST_WAYPOINTS + 1])))


def _clear_of_walls(arena: Arena, point: Point, way: Point) -> Point:
    """Where a walk that has met a wall turns. A fighter that touched it could catch on a seam."""
    centre = arena.centre(arena.tile_at(*point))
    for axis in 0, 1:
        lean = math.copysign(_LEAN, way[axis])
        overhang = (point[axis] - centre[axis]) / lean
        if way[axis] and 1 < overhang < 2 and not _is_free(arena, point, axis, way):
            point = _moved(point, axis, centre[axis] + lean)
    return point


def _along_wall(arena: Arena, here: Point, way: Point) -> Point | None:
    """The end of the wall, the first gap in it, or the corner that it leads into."""
    for axis in sorted((0, 1), key=lambda axis: -abs(way[axis])):
        end = arena.walk(*here, *_moved(here, axis, math.copysign(FAR, way[axis])))
        if abs(way[axis]) >= _LEAST_SLIDE and math.dist(here, end) > _SHORTEST:
            gaps = (
                point for point in _centres(arena, here, end, axis) if _is_free(arena, point, 1 - axis, way)
            )
            return next(gaps, end)
    return None


def _round_corner(arena: Arena, here: Point, way: Point) -> Point | None:
    """A gap of one tile leaves a fighter a fifth of a unit to spare, which no key could aim for."""
    aside = int(abs(way[1]) < abs(way[0]))
    if abs(way[aside]) >= _LEAST_SLIDE:
        return None
    ends = [arena.walk(*here, *_moved(here, aside, here[aside] + step)) for step in (-_NUDGE, _NUDGE)]
    places = [point for end in ends for point in _centres(arena, here, end, aside)]
    gaps = [point for point in places if _is_free(arena, point, 1 - aside, way)]
    return min(gaps, key=lambda point: math.dist(point, here), default=None)


def _centres(arena: Arena, start: Point, end: Point, axis: int) -> list[Point]:
    """The points after `start` on a line along `axis` that are level with the centre of a tile."""
    first, step = arena.centre(arena.tile_at(*start))[axis], math.copysign(1, end[axis] - start[axis])
    length = abs(end[axis] - start[axis])
    levels = (first + step * count for count in range(math.ceil(length) + 2))
    return [
        _moved(start, axis, level) for level in levels if 1 / STEPS < (level - start[axis]) * step <= length
    ]


def _is_free(arena: Arena, point: Point, axis: int, way: Point) -> bool:
    return arena.can_walk(point, _moved(point, axis, point[axis] + math.copysign(0.25, way[axis])))


def _moved(point: Point, axis: int, value: float) -> Point:
    return (point[0], value) if axis else (value, point[1])


def _gap(point: Point, start: Point, end: Point) -> float:
    """The distance from a point to a line segment."""
    x, y, dx, dy = point[0] - start[0], point[1] - start[1], end[0] - start[0], end[1] - start[1]
    share = min(max((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0), 1)
    return math.hypot(x - dx * share, y - dy * share)
