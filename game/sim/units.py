"""The measures of the world, and their forms on the wire.

x grows to the right and y down the screen, in units of one tile. Time is in milliseconds.
"""

import math
import zlib
from typing import Annotated

from net.wires.schema import Range, Size

TICK_RATE = 30
RADIUS = 0.5  # of a fighter, to an attack
STEPS = 256  # to a unit on the wire; a power of two, so that a rounded position is exact as a float
TURN = 4096  # steps in a full turn
FAR = 1000  # units; a point further out is pulled in along its line before it is sent
MOST_WAYPOINTS = 24
MOST_FIGHTERS = 256
HIGHEST_ID = 1023
LOOKS = 6
COLOURS = 8
PARTY, HORDE = 1, 2  # the teams in a cooperative mode
NOBODY = 0  # in place of a fighter's id

Point = tuple[float, float]

Instant = Annotated[int, Range(0, 2**48)]
Count = Annotated[int, Range(0, 2**48)]
FighterId = Annotated[int, Range(0, HIGHEST_ID)]
Team = Annotated[int, Range(0, 2)]  # 0 in modes without teams
Look = Annotated[int, Range(0, LOOKS - 1)]
Colour = Annotated[int, Range(0, COLOURS - 1)]
Steps = Annotated[int, Range(-2 * FAR * STEPS, 2 * FAR * STEPS)]
Angle = Annotated[int, Range(0, TURN - 1)]
Path = Annotated[tuple[Steps, ...], Size(2 * MOST_WAYPOINTS)]  # x, y, x, y, ...


def style_of(name: str) -> tuple[int, int]:
    """A look and a colour for someone who chose none: the same for that name on every machine."""
    number = zlib.crc32(name.encode())
    return number % LOOKS, number // LOOKS % COLOURS


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def to_steps(x: float, y: float) -> tuple[int, int]:
    return round(x * STEPS), round(y * STEPS)


def quantised(length: float) -> float:
    """As it would come back from the wire."""
    return round(length * STEPS) / STEPS


def to_path(points: list[Point]) -> tuple[int, ...]:
    path: tuple[int, ...] = ()
    for x, y in points:
        path += round(x * STEPS), round(y * STEPS)
    return path


def waypoints(path: tuple[int, ...]) -> list[Point]:
    if len(path) == 2:  # by far the most common walk
        return [(path[0] / STEPS, path[1] / STEPS)]
    return [(path[i - 1] / STEPS, path[i] / STEPS) for i in range(1, len(path), 2)]


def to_angle(dx: float, dy: float) -> int:
    return round(math.atan2(dy, dx) / math.tau * TURN) % TURN


def radians(angle: int) -> float:
    return angle / TURN * math.tau


def within_reach(origin: Point, x: float, y: float) -> Point | None:
    """(x, y), or a nearer point in the same direction if it is absurdly far; None if it is no point."""
    if not (math.isfinite(x) and math.isfinite(y)):
        return None
    dx, dy = x - origin[0], y - origin[1]
    longest = max(abs(dx), abs(dy))
    return (x, y) if longest <= FAR else (origin[0] + dx / longest * FAR, origin[1] + dy / longest * FAR)
