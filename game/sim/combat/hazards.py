"""Hazards: the projectiles, blows, areas and charges that abilities put into the world.

Like a walk, a hazard is a function of time. Every copy of the world derives the same ones from a `Used` fact,
which leaves at the click, so the wind-up hides most of the network's delay. Their ids are derived too, so
a predicted hazard is recognised when the server confirms it.
"""

import functools
import math
from dataclasses import dataclass, field, replace

import msgspec

from game.sim import motion
from game.sim.arena.grid import Arena
from game.sim.combat.boons import Boons, blessed
from game.sim.combat.characters import MOST_COPIES, MOST_PARTS, Arc, Area, Movement, Part, Projectile, Slot
from game.sim.facts import Cause, HazardSet, Used
from game.sim.fighter import Fighter
from game.sim.rules import Rules
from game.sim.units import (
    HIGHEST_ID,
    RADIUS,
    STEPS,
    TURN,
    Point,
    milliseconds,
    quantised,
    radians,
    to_angle,
    waypoints,
)

MOST_HAZARDS = 2048  # in a world; more are not made
LINGER = 200  # ms for which a blow or an area is still drawn after it has struck
_MOST_DEFLECTED_DAMAGE = 30  # or a special that flies would harm its user as much as it helps
_SERIALS = 4096  # orders after which a fighter's ids come round again


@dataclass(slots=True, eq=False)
class Hazard:
    """It lies along a line of `length` from (x, y): flying down it, covering it, or marking its far end."""

    id: int
    owner: int
    side: int
    character: int  # with `slot` and `index`, where `part` is found
    slot: Slot
    index: int
    part: Part
    cast: int  # the click
    released: int  # a stun before this cancels it
    start: int  # when it first strikes
    end: int  # before `start` if it was cancelled
    x: float
    y: float
    angle: int
    length: float
    piercing: bool = False
    deflected: bool = False
    boons: Boons = ()  # that have changed `part`
    # These follow from the rest. They are read too often to be worked out each time.
    flies: bool = field(init=False)
    radius: float = field(init=False)
    way: Point = field(init=False)
    speed: float = field(init=False)  # in units a ms, for one that flies

    def __post_init__(self) -> None:
        self.flies, self.radius = type(self.part) in (Projectile, Movement), getattr(self.part, "radius", 0)
        self.lay(self.angle, self.length)

    def lay(self, angle: int, length: float) -> None:
        part, self.angle, self.length, self.way = self.part, angle, length, _unit_vector(angle)
        self.speed = part.speed / 1000 if type(part) is Projectile else length / max(self.flight_time, 1)

    @property
    def cause(self) -> Cause:
        return Cause.DEFLECTION if self.deflected else Cause(self.slot)

    @property
    def far_end(self) -> Point:
        way = self.way
        return self.x + way[0] * self.length, self.y + way[1] * self.length

    @property
    def flight_time(self) -> int:
        part = self.part
        if type(part) is Projectile:
            trips = 2 if part.returns and not self.deflected else 1
            return math.ceil(self.length * 1000 / part.speed) * trips
        return milliseconds(part.time) if type(part) is Movement else 0

    def is_returning(self, time: float) -> bool:
        part = self.part
        if not (type(part) is Projectile and part.returns) or self.deflected:
            return False
        return (time - self.start) * self.speed > self.length

    def position(self, time: float) -> Point:
        along = (time - self.start) * self.speed if time > self.start else 0
        if along > self.length:
            along = max(2 * self.length - along, 0) if self.is_returning(time) else self.length
        dx, dy = self.way
        return self.x + dx * along, self.y + dy * along

    @property
    def stops_at_cover(self) -> bool:
        part = self.part
        return type(part) is Projectile and not (part.through_walls or self.piercing)

    @property
    def is_stopped_by_guard(self) -> bool:
        return not (type(self.part) is Area or self.part.grab or self.piercing)

    @property
    def passes_fighters(self) -> bool:
        """A projectile that has been sent back does not, or one parry could fell its thrower's whole team."""
        return self.piercing or (getattr(self.part, "through_fighters", False) and not self.deflected)

    def first_touch(self, fighter: Fighter, since: float, until: float, step: float) -> float | None:
        """When this flying hazard first touches the fighter, if both go straight for each `step`."""
        while not (touches := self.first_touches([fighter], since, min(since + step, until))):
            if (since := since + step) >= until:
                return None
        return touches[0][0]

    def first_touches(self, fighters: list[Fighter], since: float, until: float) -> list[tuple[float, int]]:
        """The time and the id of each who is touched in one short step: a swept-circle test."""
        since, until = since if since > self.start else self.start, until if until < self.end else self.end
        if since > until or not fighters:
            return []
        (x0, y0), (x1, y1), reach = self.position(since), self.position(until), self.radius + RADIUS
        touches = []
        for fighter in fighters:
            fx0, fy0 = motion.position(fighter.track, since)
            fx1, fy1 = motion.position(fighter.track, until)
            x, y = x0 - fx0, y0 - fy0
            if (share := motion.time_to_circle(x, y, x1 - fx1 - x, y1 - fy1 - y, reach)) <= 1:
                touches.append((since + share * (until - since), fighter.id))
        return touches

    def covers(self, point: Point, margin: float = 0) -> bool:
        """Whether this area holds a fighter who stands there."""
        part, (dx, dy) = self.part, self.way
        x, y = point[0] - self.x, point[1] - self.y
        along = min(max(x * dx + y * dy, 0), self.length) if type(part) is Area and part.line else self.length
        return math.hypot(x - dx * along, y - dy * along) <= self.radius + margin

    def outward(self, point: Point) -> Point:
        """The way in which this area pushes a fighter who stands there."""
        return self.way if getattr(self.part, "line", False) else direction(self.far_end, point, self.way)

    def reaches(self, origin: Point, point: Point, margin: float = 0) -> bool:
        """Whether this blow, struck from `origin`, touches a fighter who stands at `point`."""
        part = self.part
        assert type(part) is Arc
        distance, body = math.dist(origin, point), RADIUS + margin
        if not body < distance <= part.range + body:
            return distance <= body
        bearing = math.atan2(point[1] - origin[1], point[0] - origin[0])
        aside = abs(math.remainder(bearing - radians(self.angle), math.tau))
        return aside <= math.radians(part.angle / 2) + math.asin(body / distance)

    def describe(self, at: int) -> HazardSet:
        times = self.cast, self.released, self.start, self.end
        line = round(self.x * STEPS), round(self.y * STEPS), self.angle, round(self.length * STEPS)
        source = self.character, self.slot, self.index
        return HazardSet(
            at, self.id, self.owner, *source, times, *line, self.piercing, self.deflected, self.boons
        )


def direction(start: Point, end: Point, fallback: Point) -> Point:
    distance = math.dist(start, end)
    return ((end[0] - start[0]) / distance, (end[1] - start[1]) / distance) if distance else fallback


def restore(fact: HazardSet, owner: Fighter, rules: Rules) -> Hazard | None:
    ability = blessed(rules.cast[fact.character % len(rules.cast)], fact.boons).ability(fact.slot)
    if not ability or ability.ray or fact.part >= len(ability.parts):
        return None
    part = ability.parts[fact.part]
    if fact.deflected and part.damage > _MOST_DEFLECTED_DAMAGE:
        part = msgspec.structs.replace(part, damage=_MOST_DEFLECTED_DAMAGE)
    source = fact.character, fact.slot, fact.part, part
    line = fact.x / STEPS, fact.y / STEPS, fact.angle, max(fact.length, 0) / STEPS
    changes = fact.piercing, fact.deflected, fact.boons
    return Hazard(fact.hazard, owner.id, owner.side, *source, *fact.times, *line, *changes)


def ids_of(user: Fighter) -> range:
    """Those that the hazards of the fighter's next order may take."""
    first = (user.orders % _SERIALS * (HIGHEST_ID + 1) + user.id) * MOST_PARTS * MOST_COPIES
    return range(first, first + MOST_PARTS * MOST_COPIES)


def launch(user: Fighter, fact: Used, arena: Arena, rules: Rules) -> list[Hazard]:
    """The hazards of an ability. Call it before the fighter has acted on the fact."""
    ability = user.character.ability(fact.slot)
    if not ability or ability.ray:
        return []
    hazards = []
    x, y, released = fact.x / STEPS, fact.y / STEPS, fact.at + milliseconds(ability.wind_up)
    ids = ids_of(user)
    character, piercing = rules.place_in_cast(user.character), bool(user.effect_that_is("piercing", fact.at))
    for index, part in enumerate(ability.parts):
        for copy in range(getattr(part, "count", 1)):
            id, times = ids[index * MOST_COPIES + copy], (fact.at, released, released, released)
            source = character, fact.slot, index, part
            hazard = Hazard(id, user.id, user.side, *source, *times, x, y, fact.angle, part.range, piercing)
            hazard.boons = user.boons
            _shape(hazard, copy, fact, arena)
            if type(part) is not Movement or part.is_harmful:
                hazards.append(hazard)
    return hazards


def deflect(hazard: Hazard, by: Fighter, thrower: Fighter, time: float, now: int, arena: Arena) -> Hazard:
    """A projectile that sets off `now` from where it was at `time`, back at whoever threw it."""
    x, y = map(quantised, hazard.position(time))
    # Ahead of a thrower who walks, or a parry would punish only those who stand still.
    to_x, to_y = thrower.position(now + math.dist((x, y), thrower.position(now)) / hazard.speed)
    angle = to_angle(to_x - x, to_y - y) if (to_x, to_y) != (x, y) else (hazard.angle + TURN // 2) % TURN
    turned = replace(hazard, owner=by.id, side=by.side, x=x, y=y, angle=angle, deflected=True)
    turned.cast = turned.released = turned.start = now
    aim(turned, arena)
    return turned


def aim(hazard: Hazard, arena: Arena) -> None:
    """Set how far and how long a projectile flies, from its start and its angle."""
    part = hazard.part
    assert type(part) is Projectile
    share = _sight(hazard, arena) if hazard.stops_at_cover else 1
    hazard.lay(hazard.angle, quantised(part.range * share))
    hazard.end = hazard.start + hazard.flight_time


def _shape(hazard: Hazard, copy: int, fact: Used, arena: Arena) -> None:
    part = hazard.part
    turn = 0
    if (type(part) is Projectile or type(part) is Area) and part.count > 1:
        turn = round(part.spread / 360 * (copy / (part.count - 1) - 0.5) * TURN)
        hazard.lay((hazard.angle + turn) % TURN, hazard.length)
    if type(part) is Projectile:
        aim(hazard, arena)
        return
    angle, length = hazard.angle, hazard.length
    if type(part) is Arc:
        hazard.released = hazard.start = hazard.end = hazard.start + milliseconds(copy * part.interval)
    elif type(part) is Area and part.line:
        length *= 1 if hazard.piercing else _sight(hazard, arena)
    elif len(fact.landing) == 2 and part.range:
        x, y = waypoints(fact.landing)[0]
        length = math.hypot(x - hazard.x, y - hazard.y)
        angle = (to_angle(x - hazard.x, y - hazard.y) + turn) % TURN if length else angle
    else:
        length = min(max(fact.reach / STEPS, 0), part.range)
    hazard.lay(angle, quantised(length))
    if type(part) is Area:
        hazard.start += milliseconds(part.delay)
    hazard.end = hazard.start + hazard.flight_time + milliseconds(getattr(part, "duration", 0))


def _sight(hazard: Hazard, arena: Arena) -> float:
    dx, dy = hazard.way
    return arena.fixed_sight(hazard.x, hazard.y, dx * hazard.part.range, dy * hazard.part.range)


@functools.lru_cache(maxsize=TURN)
def _unit_vector(angle: int) -> Point:
    return math.cos(radians(angle)), math.sin(radians(angle))
