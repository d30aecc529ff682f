"""Whether an order may be carried out, and how. The referee and a predicting client both ask here."""

import math
from collections.abc import Iterator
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


_NEVER = Refusal.NOT_IN_THIS_MODE, math.inf


def obstacle(world: World, fighter: Fighter, order: Order, at: int) -> tuple[Refusal, float] | None:
    """What forbids an order at `at`, and until when (infinity if waiting is no use)."""
    rules = world.rules
    if type(order) is Respawn:
        if fighter.hp or rules.automatic_respawn or not world.mode.respawns:
            return Refusal.NOT_IN_THIS_MODE, math.inf
        ready = fighter.died_at + milliseconds(rules.respawn_time)
        return (Refusal.DOWN, ready) if at < ready else None
    if type(order) is Choose:
        return None
    if not fighter.hp:
        return Refusal.DOWN, math.inf
    if world.phase not in ACTIVE_PHASES:
        if world.phase is not Phase.COUNTDOWN:
            return Refusal.NOT_FIGHTING, math.inf
        if at < world.phase_until:
            return Refusal.NOT_FIGHTING, world.phase_until
    if type(order) is Walk:
        return None  # one that is given during a stun or a dash starts when that is over
    latest, until = None, float(at)
    for wait in _waits(fighter, order, at, rules):
        if wait[1] > until:
            latest, until = wait, wait[1]
    return latest


def _waits(fighter: Fighter, order: Order, at: int, rules: Rules) -> Iterator[tuple[Refusal, float]]:
    """Naming a refusal is slow, so the usual ones are named only if they hold."""
    if at < (until := fighter.ends("stun")):
        yield Refusal.STUNNED, until
    is_busy = at < fighter.busy_until
    if type(order) is Attack:
        if is_busy:
            yield Refusal.ATTACKING, fighter.busy_until
        if (ability := fighter.character.ability(order.slot)) and ability.movement:
            yield Refusal.REELING, max(fighter.ends("reeling"), _aloft_until(fighter, at))
        if not ability:
            yield _NEVER
        elif order.slot is Slot.SPECIAL:
            yield Refusal.NOT_CHARGED, math.inf if fighter.charge < ability.charge else 0
        elif order.slot is Slot.SKILL:
            yield Refusal.SKILL_COOLING, math.inf if fighter.is_under("carrying", at) else fighter.skill_ready
        elif at < fighter.attack_ready:
            yield Refusal.ATTACKING, fighter.attack_ready
        elif rules.attack_on_the_move is OnTheMove.REFUSE:
            yield Refusal.WALKING, fighter.track[-1].end
    elif type(order) is Dash:
        yield (Refusal.DASH_COOLING, fighter.dash_ready) if rules.dash_distance else _NEVER
        if at < (until := fighter.ends("reeling")):
            yield Refusal.REELING, until
        # A dash cuts the recovery short, but not the wind-up or the blow.
        if is_busy and (ability := fighter.character.ability(fighter.slot)):
            yield Refusal.ATTACKING, fighter.used_at + milliseconds(ability.commitment)
        if at < (until := _aloft_until(fighter, at)):
            yield Refusal.REELING, until
    elif type(order) is Guard:
        if not order.lower:
            yield (Refusal.GUARD_WORN, guard.ready_at(fighter, at, rules)) if rules.guard_time else _NEVER
            if is_busy:
                yield Refusal.ATTACKING, fighter.busy_until
    elif type(order) is Throw:
        start, end = fighter.effects.get("carrying", (0, 0))
        yield (Refusal.ATTACKING, start) if at < end else (Refusal.EMPTY_HANDED, math.inf)


def _aloft_until(fighter: Fighter, at: int) -> int:
    """A flight from a spring cannot be cut short, since there may be a wall below."""
    leg = motion.leg_at(fighter.track, at)
    return leg.end if leg.gait and leg.gait is motion.Gait.LEAP else 0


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
    if not movement:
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
