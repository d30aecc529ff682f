"""Outlines in world units, around the origin and pointing east. All run clockwise on the screen."""

import math
from functools import lru_cache
from itertools import pairwise

from game.sim.units import Point

Outline = tuple[Point, ...]

_CHORD = 0.4  # units; a curve made of lines this long still looks round


def polar(radius: float, angle: float) -> Point:
    return radius * math.cos(angle), radius * math.sin(angle)


@lru_cache(maxsize=256)
def arc(radius: float, start: float, end: float) -> Outline:
    steps = max(2, math.ceil(abs(end - start) * max(radius, 1.2) / _CHORD))
    return tuple(polar(radius, start + (end - start) * step / steps) for step in range(steps + 1))


@lru_cache(maxsize=64)
def circle(radius: float) -> Outline:
    return arc(radius, 0, math.tau)[:-1]


@lru_cache(maxsize=64)
def sector(radius: float, spread: float) -> Outline:
    return circle(radius) if spread >= math.tau else ((0, 0), *arc(radius, -spread / 2, spread / 2))


@lru_cache(maxsize=32)
def capsule(length: float, radius: float) -> Outline:
    """All that is within `radius` of a line from the origin."""
    cap = arc(radius, -math.pi / 2, math.pi / 2)
    return (*((length + x, y) for x, y in cap), *((-x, -y) for x, y in cap))


def swoosh(
    radius: float, start: float, end: float, width: float, peak: float = 0.5, steps: int = 12
) -> Outline:
    """A crescent inside an arc, pointed at both ends and widest `peak` of the way along."""
    bias = math.log(0.5) / math.log(peak)
    angles = [start + (end - start) * step / steps for step in range(steps + 1)]
    inner = [polar(radius - width * math.sin(math.pi * (n / steps) ** bias), a) for n, a in enumerate(angles)]
    return (*(polar(radius, angle) for angle in angles), *inner[-2:0:-1])


@lru_cache(maxsize=128)
def divided(outline: Outline, spacing: float) -> Outline:
    """An even number of points at equal distances round a closed outline."""
    sides = [(a, b, math.dist(a, b)) for a, b in pairwise((*outline, outline[0]))]
    perimeter = sum(length for _, _, length in sides)
    count = max(8, round(perimeter / spacing / 2) * 2)
    points: list[Point] = []
    passed = 0.0
    for (x0, y0), (x1, y1), length in sides:
        while len(points) < count and (along := len(points) * perimeter / count - passed) < length:
            points.append((x0 + (x1 - x0) * along / length, y0 + (y1 - y0) * along / length))
        passed += length
    return tuple(points)


@lru_cache(maxsize=128)
def teeth(outline: Outline, depth: float) -> Outline:
    """A zigzag with every second point on the outline, and the others `depth` inside it."""
    points = list(divided(outline, depth * 1.15))
    for index in range(1, len(points), 2):
        (x0, y0), (x1, y1) = points[index - 1], points[(index + 1) % len(points)]
        inward = depth / (math.hypot(x1 - x0, y1 - y0) or 1)
        points[index] = (x0 + x1) / 2 - (y1 - y0) * inward, (y0 + y1) / 2 + (x1 - x0) * inward
    return tuple(points)
