"""Whether an order may be carried out, and how. The referee and a predicting client both ask here."""

import math
import operator
from enum import StrEnum

from game.sim import motion
from game.sim.arena.grid import Arena
from game.sim.combat import guard
from game.sim.combat.characters import Ability, Slot
from game.sim.facts import (
    ACTIVE_PHASES,
    Acknowledged,
    Answer,
    Attacked,
    Dashed,
    Guarded,
    Phase,
    Threw,
    Used,
    Walked,
)
from game.sim.fighter import Fighter
from game.sim.orders import Attack, Choose, Dash, Guard, Order, Respawn, Throw, Walk
from game.sim.rules import OnTheMove, Rules
from game.sim.throws import aim_throw
from game.sim.units import (
    FAR,
    NOBODY,
    STEPS,
    Point,
    milliseconds,
    quantised,
    radians,
    to_angle,
    to_path,
    to_steps,
    waypoints,
)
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
    SKILL_COOLING = "skill-cooling"
    NOT_CHARGED = "not-charged"
    GUARD_WORN = "guard-worn"
    STUNNED = "stunned"
    EMPTY_HANDED = "empty-handed"
    REELING = "reeling"
    NOT_IN_THIS_MODE = "not-in-this-mode"


Obstacle = tuple[Refusal, float]  # what forbids an order, and until when (infinity if waiting is no use)

_NEVER = Refusal.NOT_IN_THIS_MODE, math.inf
_UNCHARGED = Refusal.NOT_CHARGED, math.inf
_UNTIL = operator.itemgetter(1)
_SKILL, _SPECIAL = Slot.SKILL, Slot.SPECIAL  # an enum's members are slow to look up


def obstacle(world: World, fighter: Fighter, order: Order, at: int) -> Obstacle | None:
    """Of all that forbids an order at `at`, what lasts the longest."""
    kind = type(order)
    if kind is Respawn:
        if fighter.hp or world.rules.automatic_respawn or not world.mode.respawns:
            return _NEVER
        ready = fighter.died_at + milliseconds(world.rules.respawn_time)
        return (Refusal.DOWN, ready) if at < ready else None
    if kind is Choose:
        return None
    if not fighter.hp:
        return Refusal.DOWN, math.inf
    if world.phase not in ACTIVE_PHASES:
        if world.phase is not Phase.COUNTDOWN:
            return Refusal.NOT_FIGHTING, math.inf
        if at < world.phase_until:
            return Refusal.NOT_FIGHTING, world.phase_until
    if kind is Walk:
        return None  # one that is given during a stun or a dash starts when that is over
    waits = _waits(fighter, order, at, world.rules)
    return max(waits, key=_UNTIL) if len(waits) > 1 else waits[0] if waits else None


def _waits(fighter: Fighter, order: Order, at: int, rules: Rules) -> list[Obstacle]:
    waits: list[Obstacle] = []
    if "stun" in fighter.effects and at < (until := fighter.ends("stun")):
        waits.append((Refusal.STUNNED, until))
    if type(order) is Attack:
        slot = order.slot
        if not (ability := fighter.character.ability(slot)):
            return [_NEVER]
        if slot is _SPECIAL and fighter.charge < ability.charge:
            return [_UNCHARGED]
        if at < fighter.busy_until:
            waits.append((Refusal.ATTACKING, fighter.busy_until))
        if ability.movement and at < (until := _reeling_until(fighter, at)):
            waits.append((Refusal.REELING, until))
        if slot is _SKILL:
            if at < (ready := math.inf if fighter.is_under("carrying", at) else fighter.skill_ready):
                waits.append((Refusal.SKILL_COOLING, ready))
        elif slot is not _SPECIAL:
            if at < fighter.attack_ready:
                waits.append((Refusal.ATTACKING, fighter.attack_ready))
            elif rules.attack_on_the_move is OnTheMove.REFUSE and at < fighter.track[-1].end:
                waits.append((Refusal.WALKING, fighter.track[-1].end))
    elif type(order) is Dash:
        if not rules.dash_distance:
            return [_NEVER]
        if at < fighter.dash_ready:
            waits.append((Refusal.DASH_COOLING, fighter.dash_ready))
        # A dash cuts the recovery short, but not the wind-up or the blow.
        ability = fighter.character.ability(fighter.slot) if at < fighter.busy_until else None
        if ability and at < (until := fighter.used_at + milliseconds(ability.commitment)):
            waits.append((Refusal.ATTACKING, until))
        if at < (until := _reeling_until(fighter, at)):
            waits.append((Refusal.REELING, until))
    elif type(order) is Guard and not order.lower:
        if not rules.guard_time:
            return [_NEVER]
        if at < (ready := guard.ready_at(fighter, at, rules)):
            waits.append((Refusal.GUARD_WORN, ready))
        if at < fighter.busy_until:
            waits.append((Refusal.ATTACKING, fighter.busy_until))
    elif type(order) is Throw:
        start, end = fighter.effects.get("carrying", (0, 0))
        if at >= end:
            return [(Refusal.EMPTY_HANDED, math.inf)]
        if at < start:
            waits.append((Refusal.ATTACKING, start))
    return waits


def _reeling_until(fighter: Fighter, at: int) -> int:
    """A flight from a spring cannot be cut short either, since there may be a wall below."""
    leg, until = motion.leg_at(fighter.track, at), fighter.ends("reeling")
    return leg.end if leg.gait and leg.gait is motion.Gait.LEAP and leg.end > until else until


def earliest(world: World, fighter: Fighter, order: Order, at: int) -> int | None:
    """When an order that is due at `at` is carried out, after any cooldown; None if it is refused."""
    if not (found := obstacle(world, fighter, order, at)):
        return at
    return int(found[1]) if found[1] <= at + PATIENCE else None


def answer(world: World, fighter: Fighter, order: Order, at: int) -> Answer:
    """The fact that an allowed order leads to. Whom an attack hits is for `combat`."""
    if type(order) is Walk:
        arena, path = world.arena, order.path
        if len(path) != 2:
            wanted = waypoints(path)
            allowed = walkable(arena, motion.free_from(fighter.track, at)[1:], wanted)
            return Walked(at, fighter.id, path if allowed is wanted else to_path(allowed))
        # Most walks are one straight line. In an open field, it does not even matter where that starts.
        to_x, to_y = path[0] / STEPS, path[1] / STEPS
        if not (arena.is_open and arena.contains(to_x, to_y)):
            _, x, y = motion.free_from(fighter.track, at)
            x, y = arena.walk(x, y, to_x, to_y)
            path = path if x == to_x and y == to_y else to_steps(x, y)
        return Walked(at, fighter.id, path)
    if type(order) is Attack and (ability := fighter.character.ability(order.slot)):
        if ability.ray:
            return Attacked(at, fighter.id, to_angle(*heading(fighter, order, at)), 0)
        return _use(world, fighter, order, ability, at)
    if type(order) is Guard and not order.lower:
        return Guarded(at, fighter.id, to_angle(*heading(fighter, order, at)), at + guard.HOLD_TIME)
    if type(order) is Guard and fighter.is_under("guard", at):
        # A quick tap still gets the whole time for a parry.
        until = max(at, fighter.effects["guard"][0] + milliseconds(world.rules.parry_time))
        return Guarded(at, fighter.id, fighter.guard_angle, min(until, fighter.ends("guard")))
    if type(order) is Dash:
        flight = line_of_flight(world, fighter, at, heading(fighter, order, at), world.rules.dash_distance)
        return Dashed(at, fighter.id, *to_steps(*world.arena.dash(*flight)))
    if type(order) is Throw:
        end, receiver = aim_throw(world, fighter, (order.x / STEPS, order.y / STEPS), at)
        return Threw(at, fighter.id, *to_steps(*end), receiver.id if receiver else NOBODY)
    return Acknowledged(at, fighter.id)


def _use(world: World, fighter: Fighter, order: Attack, ability: Ability, at: int) -> Used:
    """Where an ability starts is settled at the click, so that its target can be told at once."""
    movement, user, start = ability.movement, fighter, at
    if not movement and at < fighter.track[-1].end:  # it moves on during the wind-up, at the ability's pace
        user, start = fighter.copy(), at + milliseconds(ability.wind_up)
        user.act(Used(at, fighter.id, order.slot, 0, 0, fighter.aim, 0), world.rules)
    x, y = motion.rounded_position(motion.leg_at(user.track, start), start)
    reach = math.hypot(order.x / STEPS - x, order.y / STEPS - y)
    way = heading(user, order, start) if reach > 1 else heading(fighter, order, at)
    end: list[Point] = []
    if movement and movement.leap:
        end = [world.arena.ground_toward((x, y), way, min(reach, movement.range))]
    elif movement:
        far_x, far_y = to_steps(x + way[0] * movement.range, y + way[1] * movement.range)
        end = [world.arena.dash(x, y, far_x / STEPS, far_y / STEPS)]
    aim = to_angle(*way), round(min(reach, FAR) * STEPS)
    return Used(at, fighter.id, order.slot, *to_steps(x, y), *aim, to_path(end))


def walkable(arena: Arena, start: Point, points: list[Point]) -> list[Point]:
    """`points` itself, or as much of that walk as there is before the first wall."""
    for index, point in enumerate(points):
        start = arena.walk(start[0], start[1], point[0], point[1])
        if start != point:
            return [*points[:index], start]
    return points


def heading(fighter: Fighter, order: Attack | Dash | Guard, at: int) -> Point:
    """A unit vector toward the order's point, or the last aim if the fighter stands on that point."""
    x, y = motion.position(fighter.track, at)
    dx, dy = order.x / STEPS - x, order.y / STEPS - y
    length = math.hypot(dx, dy)
    if length * STEPS < 1:
        return math.cos(radians(fighter.aim)), math.sin(radians(fighter.aim))
    return dx / length, dy / length


def line_of_flight(
    world: World, fighter: Fighter, at: int, way: Point, distance: float
) -> tuple[float, float, float, float]:
    """From where to where a dash or knock-back along the unit vector `way` goes if nothing stops it."""
    x, y = motion.rounded_position(motion.leg_at(fighter.track, at), at)
    if world.arena.is_slippery(x, y):
        distance *= SLIDE
    return x, y, quantised(x + way[0] * distance), quantised(y + way[1] * distance)
