"""A bot's choices of whom to fight and where to stand."""

import heapq
import math
import random

from game.bots.levels import Difficulty
from game.bots.perception import Perception
from game.sim.combat.effects import EFFECTS
from game.sim.fighter import Fighter
from game.sim.units import Point

FURTHEST_SHOT = 13  # units; about what a person has on the screen
_CANDIDATES = 4  # the nearest enemies, among whom a target is chosen
_STANCES = 5  # places weighed for each step in a fight
_ELBOW_ROOM = 1.5


def offset(origin: Point, angle: float, distance: float) -> Point:
    return origin[0] + math.cos(angle) * distance, origin[1] + math.sin(angle) * distance


def bearing(origin: Point, point: Point) -> float:
    return math.atan2(point[1] - origin[1], point[0] - origin[0])


class Tactics:
    def __init__(
        self, me: Fighter, difficulty: Difficulty, perception: Perception, dice: random.Random
    ) -> None:
        self._me = me
        self._difficulty = difficulty
        self._perception = perception
        self._world = perception.world
        self._dice = dice
        self._boldness = dice.uniform(0.55, 0.85)  # the share of its range at which it likes to fight
        self._circling = dice.choice((-1, 1))

    @property
    def reach(self) -> float:
        return min(self._world.rules.attack_range, FURTHEST_SHOT)

    @property
    def wounded(self) -> bool:
        rules = self._world.rules
        return self._me.hp < rules.health and self._me.hp <= max(rules.damage, rules.health / 3)

    def can_hit(self, here: Point, there: Point) -> bool:
        piercing = bool(self._me.effect_that_is("piercing", self._perception.now))
        return math.dist(here, there) <= self.reach and (piercing or self._perception.in_sight(here, there))

    def choose_target(self, here: Point, current: Fighter | None) -> Fighter | None:
        perception, rules, my_side = self._perception, self._world.rules, self._me.side
        enemies = [
            (math.dist(here, at), f.id, f, at) for f, side, at in perception.standing if side != my_side
        ]

        def reluctance(enemy: tuple[float, int, Fighter, Point]) -> float:
            cost, _, fighter, there = enemy
            rivals = perception.hunters[fighter.id] - (fighter is current)
            cost += 3 * self._difficulty.cunning * fighter.hp / rules.health
            cost += 0 if self.can_hit(here, there) else 5
            cost += 8 if fighter.effect_that_is("intangible", perception.now) else 0
            cost -= 2.5 if fighter is current else 0
            if not fighter.bot:
                return cost + rivals * self._difficulty.mercy
            return cost - (1.5 if rules.teams and rivals else 0)  # a team picks on one enemy

        nearest = heapq.nsmallest(_CANDIDATES, enemies)
        return min(nearest, key=reluctance)[2] if nearest else None

    def choose_pickup(self, here: Point, fighting: bool) -> Point | None:
        world, perception = self._world, self._perception
        missing = 1 - self._me.hp / world.rules.health
        safe_radius = perception.safe_radius
        best, least = None, self._difficulty.pickup_range * (0.45 if fighting else 1)
        for (x, y, kind), back in zip(world.arena.pickups, world.pickups_back, strict=False):
            worth = 3 * missing if EFFECTS[kind].heal else 1
            if worth and back <= perception.now and math.hypot(x, y) < safe_radius:
                effort = math.dist(here, (x, y)) / worth
                if effort < least:
                    best, least = (x, y), effort
        return best

    def choose_stance(self, here: Point, threat: Point, hide: bool) -> Point:
        """A place a few steps off: across the enemy's aim, at a good range, and behind cover if `hide`."""
        dice, perception, arena = self._dice, self._perception, self._world.arena
        if dice.random() < 0.35:
            self._circling = -self._circling
        across = bearing(here, threat) + self._circling * math.pi / 2
        stride = max(self._world.rules.walk_speed * 0.55, 1.5)
        liked = self.reach * (1.2 if hide and self.wounded else self._boldness)
        safe_radius = perception.safe_radius
        allies = self._allies_near(here, stride + _ELBOW_ROOM)

        def merit(spot: Point) -> float:
            score = min(math.dist(here, spot), stride * 0.7) - 0.6 * abs(math.dist(spot, threat) - liked)
            score += 2.5 if perception.in_sight(spot, threat) != hide else 0
            score -= any(math.dist(spot, ally) < _ELBOW_ROOM for ally in allies)
            return score - 3 * max(math.hypot(*spot) - safe_radius, 0)

        angles = [across + dice.gauss(0, 0.6) for _ in range(_STANCES - 2)]
        angles += [across + math.pi + dice.gauss(0, 0.6), dice.uniform(0, math.tau)]
        return max((arena.walk(*here, *offset(here, angle, stride)) for angle in angles), key=merit)

    def rallying_point(self, here: Point, threat: Point) -> Point | None:
        """Where the nearest ally is, if this bot would otherwise go into a fight alone."""
        allies = self._allies_near(here, 2 * self.reach)
        nearest = min(allies, key=lambda ally: math.dist(here, ally), default=None)
        if nearest and self.reach * 0.7 < math.dist(here, nearest) < math.dist(here, threat):
            return nearest if math.dist(nearest, threat) < math.dist(here, threat) else None
        return None

    def somewhere_safe(self) -> Point:
        arena = self._world.arena
        radius = min(self._perception.safe_radius * 0.6, arena.half_width, arena.half_height)
        return offset((0, 0), self._dice.uniform(0, math.tau), self._dice.uniform(0, radius))

    def aim(self, here: Point, target: Fighter) -> Point:
        difficulty, now = self._difficulty, self._perception.now
        x, y = target.position(now - difficulty.eye_lag)
        earlier_x, earlier_y = target.position(now - 2 * difficulty.eye_lag)
        lead = difficulty.lead * (1 + self._world.rules.wind_up * 1000 / difficulty.eye_lag)
        expected = x + (x - earlier_x) * lead, y + (y - earlier_y) * lead
        return offset(here, bearing(here, expected) + self._dice.gauss(0, difficulty.shake), self.reach)

    def _allies_near(self, here: Point, distance: float) -> list[Point]:
        me = self._me
        standing = self._perception.standing if me.team else []
        return [
            at
            for f, side, at in standing
            if side == me.team and f is not me and math.dist(here, at) < distance
        ]
