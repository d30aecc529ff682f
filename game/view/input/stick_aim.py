"""Turns a stick into a point to aim at, with a little help, since a thumb is less exact than a mouse."""

import math

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.throws import PASS_MARGIN, THROW_RANGE
from game.sim.units import RADIUS, Point
from game.view.camera import TILT

_CONE = math.radians(20)  # either side of the stick, within which an enemy draws the aim
_PULL = 0.7  # the share of a very small error that is taken off; it fades to nothing at the cone's edge
_IDLE_CONE = math.radians(50)  # with the right stick at rest, an enemy this near to straight ahead is meant
_NEAREST = 1.5  # units that the lightest tilt aims at
_STRAIGHT = math.tan(math.radians(8))  # a walk this near to an axis follows it


def on_ground(stick: Point) -> Point:
    """The direction on the tilted ground that looks on the screen as the stick points."""
    x, y = stick[0], stick[1] / TILT
    return (0 if abs(x) < abs(y) * _STRAIGHT else x), (0 if abs(y) < abs(x) * _STRAIGHT else y)


def target(
    world: ClientWorld, me: DrawnFighter, stick: Point, ahead: float, reach: float, helped: bool
) -> tuple[Point, bool]:
    """Where to aim something of this `reach`, and whether that is at an enemy.

    The tilt sets the distance. A stick at rest aims along the angle `ahead`.
    """
    tilt = math.hypot(*stick)
    angle = math.atan2(stick[1] / TILT, stick[0]) if tilt else ahead
    distance = max(reach * (tilt or 0.7), _NEAREST)
    cone, on_enemy = _CONE if tilt else _IDLE_CONE, False
    off, away = min(_bearings(world, me, angle, reach), key=lambda each: abs(each[0]), default=(math.pi, 0))
    if abs(off) < cone:
        closeness = helped * (1 - abs(off) / cone if tilt else 1)
        turn = off * closeness * (_PULL if tilt else 1)
        angle, distance = angle + turn, distance + (away - distance) * closeness
        on_enemy = away * abs(math.sin(off - turn)) < RADIUS
    return (me.x + distance * math.cos(angle), me.y + distance * math.sin(angle)), on_enemy


def pass_target(world: ClientWorld, me: DrawnFighter, stick: Point, ahead: float) -> Point:
    """Where to throw: to the ally in range who is nearest to the stick's direction, or else along that."""
    tilt = math.hypot(*stick)
    angle = math.atan2(stick[1] / TILT, stick[0]) if tilt else ahead
    allies = [
        (abs(math.remainder(math.atan2(ally.y - me.y, ally.x - me.x) - angle, math.tau)), (ally.x, ally.y))
        for ally in world.fighters.values()
        if ally is not me and ally.alive and ally.state.side == me.state.side
        if math.dist((ally.x, ally.y), (me.x, me.y)) < THROW_RANGE + PASS_MARGIN
    ]
    off, place = min(allies, default=(math.pi, (0, 0)))
    distance = max(THROW_RANGE * (tilt or 1), _NEAREST)
    return (
        place if off < _IDLE_CONE else (me.x + distance * math.cos(angle), me.y + distance * math.sin(angle))
    )


def _bearings(world: ClientWorld, me: DrawnFighter, angle: float, reach: float) -> list[Point]:
    """For each enemy in reach and in sight, its angle from `angle` and its distance."""
    enemies = (each for each in world.fighters.values() if each.alive and each.state.side != me.state.side)
    return [
        (math.remainder(math.atan2(dy, dx) - angle, math.tau), away)
        for dx, dy in ((enemy.x - me.x, enemy.y - me.y) for enemy in enemies)
        if 0 < (away := math.hypot(dx, dy)) <= reach + 2 * RADIUS
        and world.arena.sight(me.x, me.y, dx, dy) == 1
    ]
