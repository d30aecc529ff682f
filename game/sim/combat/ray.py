"""The shock wave of version 1 rule sets: a hitscan ray."""

import math

from game.sim import motion
from game.sim.fighter import Fighter
from game.sim.units import RADIUS, Point
from game.sim.world import World


def cast(world: World, attacker: Fighter, at: int, way: Point, seen: float) -> tuple[float, list[Fighter]]:
    """How far a wave goes along the unit vector `way`, and whom it hits.

    The attacker stands where it is at `at`; the others stand where it saw them, at the rewound
    instant `seen`: see `lag_compensation`.
    A piercing wave goes through walls and fighters alike. Any wave goes through allies and the protected.
    """
    x, y = motion.position(attacker.track, at)
    ux, uy = way
    reach = world.rules.attack_range
    piercing = attacker.effect_that_is("piercing", at)
    if not piercing:
        reach *= world.arena.sight(x, y, ux * reach, uy * reach)
    victims: list[Fighter] = []
    for other in world.fighters.values():
        if not other.hp:
            continue
        leg = other.track[-1]
        if (start := leg.start) <= seen < (end := leg.end):  # the usual case of `position`, without its call
            share, x0, y0 = (seen - start) / (end - start), leg.x0, leg.y0
            dx, dy = x0 + (leg.x1 - x0) * share - x, y0 + (leg.y1 - y0) * share - y
        else:
            other_x, other_y = motion.position(other.track, seen)
            dx, dy = other_x - x, other_y - y
        aside = dx * uy - dy * ux
        if not -RADIUS <= aside <= RADIUS:
            continue
        along = dx * ux + dy * uy
        contact = along - math.sqrt(RADIUS * RADIUS - aside * aside)
        if (
            along < 0
            or contact > reach
            or other.side == attacker.side
            or other.effect_that_is("intangible", seen)
        ):
            continue
        if piercing:
            victims.append(other)
        else:
            victims, reach = [other], contact
    return max(reach, 0), victims
