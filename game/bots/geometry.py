"""Points by angle and distance."""

import math

from game.sim.units import Point


def offset(origin: Point, angle: float, distance: float) -> Point:
    return origin[0] + math.cos(angle) * distance, origin[1] + math.sin(angle) * distance


def bearing(origin: Point, point: Point) -> float:
    return math.atan2(point[1] - origin[1], point[0] - origin[0])
