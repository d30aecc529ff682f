"""Where a throw goes. The referee, a predicting client and the guide on the screen all ask here."""

import math
from typing import TYPE_CHECKING

from game.sim.fighter import Fighter
from game.sim.units import Point, quantised

if TYPE_CHECKING:
    from game.sim.world import World

THROW_RANGE = 9
# An ally is drawn in the past and may be running, so a pass finds one who is this near to the aim.
PASS_MARGIN = 2.5


def flight_time(distance: float) -> int:
    """In ms. Even a short throw is lobbed."""
    return round(250 + 45 * distance)


def aim_throw(world: "World", fighter: Fighter, target: Point, at: int) -> tuple[Point, Fighter | None]:
    """Where a throw comes down, and the ally who will catch it. It flies over everything.

    It falls short of a wall or of floor that nobody can reach, but not of a pit.
    """
    arena, (x, y) = world.arena, fighter.position(at)
    dx, dy = target[0] - x, target[1] - y
    length = math.hypot(dx, dy) or 1
    way, reach = (dx / length, dy / length), min(length, THROW_RANGE)
    end = quantised(x + way[0] * reach), quantised(y + way[1] * reach)
    allies = [f for f in world.fighters.values() if f.hp and f.side == fighter.side]
    near = [(math.dist(ally.position(at), end), ally.id) for ally in allies if ally.id != fighter.id]
    gap, id = min(near, default=(math.inf, 0))
    if not (arena.contains(*end) and arena.is_pit(*end)):
        end = arena.ground_toward((x, y), way, reach)
    return end, world.fighters[id] if gap <= PASS_MARGIN else None
