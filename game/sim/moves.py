"""Whether an order may be carried out, and how. The referee and a predicting client both ask here."""

import math
from enum import StrEnum

from game.sim import motion
from game.sim.arena.grid import Arena
from game.sim.facts import Acknowledged, Answer, Attacked, Dashed, Phase, Walked
from game.sim.fighter import Fighter
from game.sim.orders import Attack, Dash, Order, Respawn, Walk
from game.sim.rules import OnTheMove
from game.sim.units import STEPS, Point, milliseconds, radians, to_angle, to_path, to_steps, waypoints
from game.sim.world import World

SLIDE = 1.6  # how much further a dash or knock-back carries from slippery floor
# An order that arrived late shifts what it started, so the next may come a little early. It waits.
PATIENCE = 250  # ms


class Refusal(StrEnum):
    DOWN = "down"
    NOT_FIGHTING = "not-fighting"  # before or after the fight
    WALKING = "walking"
    ATTACKING = "attacking"
    DASH_COOLING = "dash-cooling"
    NOT_IN_THIS_MODE = "not-in-this-mode"


def obstacle(world: World, fighter: Fighter, order: Order, at: int) -> tuple[Refusal, float] | None:
    """What forbids an order at `at`, and until when (infinity if waiting is no use)."""
    rules = world.rules
    if type(order) is Respawn:
        if fighter.hp or rules.automatic_respawn or not world.mode.respawns:
            return Refusal.NOT_IN_THIS_MODE, math.inf
        ready = fighter.died_at + milliseconds(rules.respawn_time)
        return (Refusal.DOWN, ready) if at < ready else None
    if not fighter.hp:
        return Refusal.DOWN, math.inf
    if world.phase is not Phase.FIGHT:
        if world.phase is not Phase.COUNTDOWN:
            return Refusal.NOT_FIGHTING, math.inf
        if at < world.phase_until:
            return Refusal.NOT_FIGHTING, world.phase_until
    if type(order) is Attack:
        if at < fighter.attack_ready:
            return Refusal.ATTACKING, fighter.attack_ready
        if rules.attack_on_the_move is OnTheMove.REFUSE and at < fighter.track[-1].end:
            return Refusal.WALKING, fighter.track[-1].end
    elif type(order) is Dash:
        if not rules.dash_distance:
            return Refusal.NOT_IN_THIS_MODE, math.inf
        if at < fighter.dash_ready:
            return Refusal.DASH_COOLING, fighter.dash_ready
    return None


def earliest(world: World, fighter: Fighter, order: Order, at: int) -> int | None:
    """When an order that is due at `at` is carried out, after any cooldown; None if it is refused."""
    if not (found := obstacle(world, fighter, order, at)):
        return at
    return int(found[1]) if found[1] <= at + PATIENCE else None


def answer(world: World, fighter: Fighter, order: Order, at: int) -> Answer:
    """The fact that an allowed order leads to. Whom an attack hits is for `combat`."""
    if type(order) is Walk:
        arena, path = world.arena, order.path
        if arena.is_open and len(path) == 2 and arena.contains(path[0] / STEPS, path[1] / STEPS):
            return Walked(at, fighter.id, path)  # nothing is in the way, wherever it starts
        _, x, y = motion.free_from(fighter.track, at)
        wanted = waypoints(path)
        allowed = walkable(arena, (x, y), wanted)
        return Walked(at, fighter.id, path if allowed is wanted else to_path(allowed))
    if type(order) is Attack:
        return Attacked(at, fighter.id, to_angle(*heading(fighter, order, at)), 0)
    if type(order) is Dash:
        way = heading(fighter, order, at)
        return Dashed(
            at, fighter.id, *to_steps(*landing(world.arena, fighter, at, way, world.rules.dash_distance))
        )
    return Acknowledged(at, fighter.id)


def walkable(arena: Arena, start: Point, points: list[Point]) -> list[Point]:
    """`points` itself, or as much of that walk as there is before the first wall."""
    for index, point in enumerate(points):
        start = arena.walk(start[0], start[1], point[0], point[1])
        if start != point:
            return [*points[:index], start]
    return points


def heading(fighter: Fighter, order: Attack | Dash, at: int) -> Point:
    """A unit vector toward the order's point, or the last aim if the fighter stands on that point."""
    x, y = motion.position(fighter.track, at)
    dx, dy = order.x / STEPS - x, order.y / STEPS - y
    length = math.hypot(dx, dy)
    if length * STEPS < 1:
        return math.cos(radians(fighter.aim)), math.sin(radians(fighter.aim))
    return dx / length, dy / length


def landing(arena: Arena, fighter: Fighter, at: int, way: Point, distance: float) -> Point:
    """Where a dash or knock-back along the unit vector `way` ends."""
    x, y = motion.rounded_position(motion.leg_at(fighter.track, at), at)
    if arena.is_slippery(x, y):
        distance *= SLIDE
    end_x, end_y = to_steps(x + way[0] * distance, y + way[1] * distance)
    return arena.walk(x, y, end_x / STEPS, end_y / STEPS)
