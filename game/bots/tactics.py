"""A bot's choices of whom to fight and where to stand."""

import heapq
import math

from game.bots.controls import OBJECTIVE, Controls
from game.bots.geometry import bearing, offset
from game.bots.objectives import OBJECTIVES
from game.bots.objectives.base import Objective, Post
from game.bots.opponent import Opponent
from game.bots.perception import on_screen
from game.bots.terrain import TerrainSense
from game.sim.combat.effects import EFFECTS
from game.sim.combat.hazards import Hazard
from game.sim.fighter import Fighter
from game.sim.units import Point

_CANDIDATES = 4  # the nearest enemies, among whom a target is chosen
_ELBOW_ROOM = 1.5
_MOMENTUM = 0.6
_WAY_TO_HEALING = 5  # units
_PLACES = 5  # weighed for a search or a retreat


class Tactics:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._me = controls.me
        self._difficulty = controls.difficulty
        self._perception = controls.perception
        self._world = controls.world
        self._dice = controls.dice
        self._terrain = TerrainSense(controls)
        self._boldness = self._dice.uniform(0.8, 1.2)  # times the best range is where it likes to fight
        self._circling = self._dice.choice((-1, 1))
        self._searched: list[Point] = []
        self._mode = self._world.mode
        self._objective = self._new_objective()
        self.post: Post | None = None  # as of the last decision

    @property
    def objective(self) -> Objective:
        """A new one for each match."""
        if self._mode is not self._world.mode:
            self._mode, self._objective = self._world.mode, self._new_objective()
        return self._objective

    @property
    def health(self) -> float:
        return max(1 - self._me.wounds / self._me.character.health, 0)

    @property
    def wounded(self) -> bool:
        return self.health < 1 and self._me.hp <= max(self._world.rules.damage, self._me.character.health / 3)

    @property
    def step_time(self) -> int:
        """The ms for which it keeps a course in a fight. Only dithering avoids a ray; all else is dodged."""
        return 800 if self._world.rules.has_characters else 440

    def choose_target(self, here: Point, current: Fighter | None) -> Fighter | None:
        perception, rules, attack = self._perception, self._world.rules, self._controls.moveset[0]
        nearest = heapq.nsmallest(_CANDIDATES, self._enemies(here))

        def reluctance(enemy: tuple[float, int, Fighter, Point]) -> float:
            distance, _, fighter, there = enemy
            rivals = perception.hunters[fighter.id] - (fighter is current)
            cost = distance + 3 * self._difficulty.cunning * fighter.hp / rules.health
            is_exposed = distance <= max(attack.reach, 6) and (
                attack.over_walls or perception.in_sight(here, there)
            )
            cost += 0 if is_exposed else 5
            cost += 8 if fighter.is_under("protection", perception.now) else 0
            cost -= self.objective.priority(fighter)
            cost -= 2.5 if fighter is current else 0
            cost -= 2 if fighter.is_under("stun", perception.now) else 0
            if not fighter.bot:
                return cost + rivals * self._difficulty.mercy
            return cost - (1.5 if rules.teams and rivals else 0)  # a team picks on one enemy

        if len(nearest) < 2:
            return nearest[0][2] if nearest else None
        return min(nearest, key=reluctance)[2]

    def choose_pickup(self, here: Point, fighting: bool) -> Point | None:
        world, perception = self._world, self._perception
        missing, safe_radius = 1 - self.health, perception.safe_radius
        best, least = None, self._difficulty.pickup_range * (0.45 if fighting else 1)
        for (x, y, kind), back in zip(world.arena.pickups, world.pickups_back, strict=False):
            worth = 3 * missing if EFFECTS[kind].heal else 1
            effort = math.dist(here, (x, y)) / worth if worth and back <= perception.now else math.inf
            is_near = effort < least and math.hypot(x, y) < safe_radius and on_screen(here, (x, y))
            if is_near and world.arena.tile_at(x, y) in world.arena.main_floor:
                best, least = (x, y), effort
        return best

    def healing_ground(self, here: Point) -> Hazard | None:
        """Healing ground that is worth standing on."""
        now, side = self._perception.now, self._me.side
        for hazard in self._world.hazards.values() if self.health < 0.85 else ():
            heals = hazard.part.heal and hazard.side == side and hazard.end > now
            if heals and math.dist(here, hazard.far_end) < hazard.radius + _WAY_TO_HEALING:
                return hazard
        return None

    def liked_range(self, foe: Opponent) -> float:
        attack = self._controls.moveset[0]
        liked = attack.best_range * self._boldness
        if foe.stunned_until:
            return liked if attack.is_melee else 0.7 * liked
        if foe.attack.reach + 1 < attack.reach:  # out of the enemy's reach, and within its own
            return min(max(liked, foe.attack.reach + 2), 0.85 * attack.reach)
        return liked

    def stances(self, here: Point, foe: Opponent, hide: bool) -> list[Point]:
        """Nearby places, the best first: across the enemy's aim, at a good range, in cover if `hide`."""
        dice, perception, arena, threat = self._dice, self._perception, self._world.arena, foe.place
        if dice.random() < (0.2 if self._world.rules.has_characters else 0.35):
            self._circling = -self._circling
        toward, attack = bearing(here, threat), self._controls.moveset[0]
        across = toward + self._circling * math.pi / 2
        liked = 1.2 * attack.reach if hide and self.wounded else self.liked_range(foe)
        # In a brawl, whoever waits behind a wall lets the others take the knock-outs.
        if attack.over_walls and not foe.attack.over_walls and len(perception.standing) <= 2:
            hide, threat = True, foe.expected(perception.now + 300)
        safe_radius = perception.safe_radius
        healing = self.healing_ground(here)
        stride = max(self._me.character.walk_speed * self.step_time / 800, 1.5)
        if healing or (attack.over_walls and not perception.in_sight(here, foe.place)):
            stride = 2  # it is well placed, and a long step would lose that
        if self.post:  # or every step would leave it
            stride = min(stride, max(1.2 * self.post.radius, 2))
        allies = self._allies_near(here, stride + _ELBOW_ROOM)

        cover = 4 if attack.over_walls else 2.5  # what the right line of sight is worth

        def merit(spot: Point) -> float:
            score = min(math.dist(here, spot), stride * 0.7) - 0.6 * abs(math.dist(spot, threat) - liked)
            score += cover if perception.in_sight(spot, threat) != hide else 0
            score -= any(math.dist(spot, ally) < _ELBOW_ROOM for ally in allies) if allies else 0
            score -= 2 * max(math.dist(spot, healing.far_end) - 0.8 * healing.radius, 0) if healing else 0
            score += self._terrain.merit(spot, threat)
            score -= 4 * self.post.excess(spot) if self.post else 0
            return score - 3 * max(math.hypot(*spot) - safe_radius, 0)

        radial = toward + (math.pi if math.dist(here, threat) < liked else 0)
        angles = [angle + dice.gauss(0, 0.6) for angle in (across, across, across + math.pi, radial)]
        angles.append(dice.uniform(0, math.tau))
        spots = (arena.walk(*here, *offset(here, angle, stride)) for angle in angles)
        # Dithering gets nowhere, so the way that it is circling has a head start.
        merits = [(merit(spot) + _MOMENTUM * (index < 2), spot) for index, spot in enumerate(spots)]
        return [spot for _, spot in sorted(merits, reverse=True)]

    def rallying_point(self, here: Point, threat: Point | None) -> Point | None:
        """Where the nearest ally is, if this bot would otherwise go into a fight alone."""
        reach = max(self._controls.moveset[0].reach, 8)
        nearest = min(self._allies_near(here, 2 * reach), key=lambda a: math.dist(here, a), default=None)
        if threat and nearest and reach * 0.7 < math.dist(here, nearest) < math.dist(here, threat):
            return nearest if math.dist(nearest, threat) < math.dist(here, threat) else None
        return None

    def somewhere_safe(self) -> Point:
        arena = self._world.arena
        radius = min(self._perception.safe_radius * 0.6, arena.half_width, arena.half_height)
        return offset((0, 0), self._dice.uniform(0, math.tau), self._dice.uniform(0, radius))

    def somewhere_to_search(self, here: Point) -> Point:
        """The middle first, from where most is seen, and then far from where it has been."""
        self._searched = [*self._searched[-3:], here]
        if not any(math.hypot(*place) < 6 for place in self._searched):
            return offset((0, 0), self._dice.uniform(0, math.tau), 2)
        return max(self._places(), key=lambda place: min(math.dist(place, old) for old in self._searched))

    def refuge(self, here: Point) -> Point:
        """Far from the enemies that it sees, by a way that does not lead past them."""
        threats = [enemy[3] for enemy in heapq.nsmallest(_CANDIDATES, self._enemies(here))]

        def safety(place: Point) -> float:
            on_the_way = offset(here, bearing(here, place), 3)
            gaps = (min(math.dist(place, at), 14) + 3 * math.dist(on_the_way, at) for at in threats)
            return min(gaps, default=-math.dist(here, place))

        return max(self._places() + self._places(), key=safety)

    def _new_objective(self) -> Objective:
        goal = "" if OBJECTIVE in self._controls.denied else self._world.rules.goal
        return OBJECTIVES.get(goal, Objective)(self._controls)

    def _places(self) -> list[Point]:
        arena, radius, spread = self._world.arena, 0.7 * self._perception.safe_radius, self._dice.uniform
        x, y = min(0.9 * arena.half_width, radius), min(0.9 * arena.half_height, radius)
        return [(spread(-x, x), spread(-y, y)) for _ in range(_PLACES)]

    def _enemies(self, here: Point) -> list[tuple[float, int, Fighter, Point]]:
        my_side = self._me.side
        return [
            (math.dist(here, at), fighter.id, fighter, at)
            for fighter, side, at in self._perception.standing
            if side != my_side and on_screen(here, at)
        ]

    def _allies_near(self, here: Point, distance: float) -> list[Point]:
        me = self._me
        standing = self._perception.standing if me.team else []
        return [
            at
            for f, side, at in standing
            if side == me.team and f is not me and math.dist(here, at) < distance and on_screen(here, at)
        ]
