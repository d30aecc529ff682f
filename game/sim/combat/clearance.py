"""For how long a flying hazard can meet nothing, so that the sweeps until then can pass it by.

This is conservative advancement. Wherever a fighter is told to walk, it stays within a circle that grows at
its top speed, and the hazard must first reach that circle. The answer holds until a fact `disturbs` it.
"""

import math

from game.sim import facts, motion
from game.sim.combat.characters import Projectile
from game.sim.combat.hazards import Hazard
from game.sim.units import RADIUS
from game.sim.world import World

CROWD = 12  # fighters; among more, someone is always near, and sweep and prune is the cheaper test
_MARGIN = 0.1  # units, for rounding
_CALM = frozenset(
    {facts.Walked, facts.Acknowledged, facts.Guarded, facts.Healed, facts.Blocked, facts.Dodged}
)


def disturbs(fact: facts.Fact) -> bool:
    """Whether it may move a fighter faster than a walk, or change a side, a hazard or the arena."""
    if type(fact) is facts.Hurt:
        return not fact.hp
    return type(fact) not in _CALM and not (type(fact) is facts.Used and not fact.landing)


def clear_until(hazard: Hazard, world: World, since: int) -> float:
    """The earliest instant from `since` on at which it might touch a fighter or cover."""
    part, arena = hazard.part, world.arena
    if type(part) is Projectile and part.deflects:
        return since  # it meets other projectiles too
    since = since if since > hazard.start else hazard.start
    (x, y), (dx, dy), speed = hazard.position(since), hazard.way, hazard.speed
    turn = math.inf  # when it sets off back
    if hazard.is_returning(since):
        dx, dy = -dx, -dy
    elif hazard.is_returning(hazard.end):
        turn = hazard.start + hazard.length / speed
    wait = turn - since
    if arena.has_loose_cover:
        if not hazard.stops_at_cover:
            return since  # it strikes the props that it passes
        length = speed * (min(turn, hazard.end) - since) + _MARGIN
        if (share := arena.loose_sight(x, y, dx * length, dy * length)) < 1:
            wait = (share * length - _MARGIN) / speed
    vx, vy, reach = dx * speed, dy * speed, hazard.radius + RADIUS + _MARGIN
    for fighter in world.fighters.values():
        if fighter.hp and fighter.side != hazard.side:
            there_x, there_y = motion.position(fighter.track, since)
            radius = reach + motion.burst_length(fighter.track, since)
            growth = fighter.top_speed(world.rules, since) / 1000
            time = _time_to_growing_circle(x - there_x, y - there_y, vx, vy, radius, growth)
            wait = time if time < wait else wait
    return since + wait if since + wait <= hazard.end else math.inf


def _time_to_growing_circle(x: float, y: float, vx: float, vy: float, radius: float, growth: float) -> float:
    if (outside := x * x + y * y - radius * radius) <= 0.0:
        return 0
    closing = radius * growth - x * vx - y * vy
    room = closing * closing - (vx * vx + vy * vy - growth * growth) * outside
    return outside / rate if room >= 0.0 and (rate := closing + math.sqrt(room)) > 0.0 else math.inf
