"""One bot: a few times a second it looks about and may give an order."""

import math
import random

from game.bots.levels import Difficulty
from game.bots.perception import Perception
from game.bots.tactics import Tactics
from game.sim import motion, moves
from game.sim.fighter import Fighter
from game.sim.match import Match
from game.sim.orders import Attack, Dash, Order, Respawn, Walk
from game.sim.rules import OnTheMove
from game.sim.units import MOST_WAYPOINTS, Point, milliseconds, to_path, to_steps

_MOURNING = 1500  # ms before a bot asks to play again
_MEMORY = 1200  # ms for which an enemy that has ducked out of sight is still expected


class Bot:
    def __init__(
        self,
        fighter: Fighter,
        difficulty: Difficulty,
        match: Match,
        perception: Perception,
        dice: random.Random,
    ) -> None:
        self.fighter = fighter
        self.due = 0  # the instant of its next decision
        self._difficulty = difficulty
        self._match = match
        self._perception = perception
        self._dice = dice
        self._tactics = Tactics(fighter, difficulty, perception, dice)
        self._target: Fighter | None = None
        self._last_sighting = -math.inf
        self._attack_from = 0
        self._goal: Point | None = None  # of a journey; a step in a fight has none
        self._step_until = 0
        self._hp = 0  # at the last decision

    def decide(self) -> None:
        me, now = self.fighter, self._perception.now
        self.due = now + self._about(self._difficulty.pace)
        was_hit, self._hp = me.hp < self._hp, me.hp
        if self._match.orders_waiting(me):
            return
        if not me.hp:
            self.set_target(None)
            if now >= me.died_at + _MOURNING:
                self._give(Respawn(now))
        elif self._may(Walk(now, ())):
            self._play(me.position(now), was_hit)

    def set_target(self, target: Fighter | None) -> None:
        if target is not self._target:
            hunters = self._perception.hunters
            if self._target:
                hunters[self._target.id] -= 1
            if target:
                hunters[target.id] += 1
            self._target, self._last_sighting = target, -math.inf

    def _play(self, here: Point, was_hit: bool) -> None:
        tactics, now = self._tactics, self._perception.now
        self.set_target(target := tactics.choose_target(here, self._target))
        there = target.position(now) if target else None
        exposed = there is not None and tactics.can_hit(here, there)
        if exposed:
            if now > self._last_sighting + _MEMORY:
                self._attack_from = max(self._attack_from, now + self._about(self._difficulty.reaction))
            self._last_sighting = now
        ring = self._perception.ring_radius(now)
        burning = ring is not None and math.hypot(*here) > max(ring, self._perception.safe_radius)
        if (
            target
            and exposed
            and not target.effect_that_is("intangible", now)
            and (self._idle or not burning)
        ):
            if now >= self._attack_from and self._attack(here, target):
                return
            self.due = min(self.due, max(self._attack_from, self.fighter.attack_ready))
        if math.hypot(*here) > self._perception.safe_radius:
            self._flee_ring(here, burning)
        elif pickup := tactics.choose_pickup(here, exposed):
            self._travel(here, pickup, hurry=exposed and tactics.wounded)
        elif there is None:
            if self._idle:
                self._travel(here, tactics.somewhere_safe())
        elif exposed or (now < self._attack_from and now < self._last_sighting + _MEMORY):
            self._spar(here, there, was_hit)
        else:
            far = math.dist(here, there) > 1.5 * tactics.reach
            self._travel(
                here, tactics.rallying_point(here, there) or there, hurry=far and self._dice.random() < 0.2
            )

    def _attack(self, here: Point, target: Fighter) -> bool:
        me, now, rules = self.fighter, self._perception.now, self._match.world.rules
        if now < me.attack_ready:
            return False
        if rules.attack_on_the_move is OnTheMove.REFUSE and not self._idle:
            self._give(Walk(now, ()))
            self.due = now + self._difficulty.follow_through
        elif self._give(Attack(now, *to_steps(*self._tactics.aim(here, target)), now)):
            self._attack_from = (
                now + milliseconds(rules.attack_time) + self._about(self._difficulty.hesitation)
            )
            self.due = now + milliseconds(rules.wind_up) + self._about(self._difficulty.follow_through)
        return True

    def _spar(self, here: Point, threat: Point, was_hit: bool) -> None:
        now, tactics = self._perception.now, self._tactics
        if not (self._idle or was_hit or now >= self._step_until):
            return
        cunning = self._dice.random() < self._difficulty.cunning
        reloading = self._attack_from - now > self._difficulty.reaction
        spot = tactics.choose_stance(here, threat, hide=cunning and (reloading or tactics.wounded))
        self._goal, self._step_until = None, now + self._about(2 * self._difficulty.pace)
        if not (was_hit and cunning and self._dash(here, spot, 0.6)):
            self._give(Walk(now, to_path([spot])))

    def _flee_ring(self, here: Point, burning: bool) -> None:
        if self._idle or math.hypot(*self.fighter.position(math.inf)) > self._perception.safe_radius:
            self._travel(here, self._tactics.somewhere_safe(), hurry=burning)

    def _travel(self, here: Point, goal: Point, hurry: bool = False) -> None:
        me, now = self.fighter, self._perception.now
        # The further off a goal is, the more it may move before the way there is worth finding again.
        if self._goal and not self._idle and math.dist(goal, self._goal) < 0.3 * math.dist(here, goal):
            ahead = motion.waypoints_left(me.track, now)
            if hurry and ahead and self._dice.random() < self._difficulty.cunning:
                self._dash(here, ahead[0], 1)
            return
        _, x, y = motion.free_from(me.track, now)
        if points := self._perception.route((x, y), goal):
            self._goal = goal
            self._give(Walk(now, to_path(points[:MOST_WAYPOINTS])))

    def _dash(self, here: Point, toward: Point, least_share: float) -> bool:
        """Dash, if the point is at least that share of a dash away."""
        now = self._perception.now
        rules = self._match.world.rules
        if math.dist(here, toward) < least_share * rules.dash_distance:
            return False
        if dashed := self._give(Dash(now, *to_steps(*toward))):
            self.due = now + milliseconds(rules.dash_time)
        return dashed

    @property
    def _idle(self) -> bool:
        return self._perception.now >= self.fighter.track[-1].end

    def _may(self, order: Order) -> bool:
        return not moves.obstacle(self._match.world, self.fighter, order, order.at)

    def _give(self, order: Order) -> bool:
        if allowed := self._may(order):
            self._match.order(self.fighter, order)
        return allowed

    def _about(self, time: int) -> int:
        return round(time * self._dice.uniform(0.7, 1.3))
