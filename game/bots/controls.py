"""A bot's hands: it gives the orders that a person could, and only those that would be carried out."""

import random
from collections.abc import Container

from game.bots.levels import Difficulty
from game.bots.moveset import Move, read_moveset
from game.bots.perception import Perception
from game.sim import moves
from game.sim.combat.characters import Character, Slot
from game.sim.fighter import Fighter
from game.sim.match import Match
from game.sim.orders import Attack, Dash, Guard, Order, Walk
from game.sim.units import MOST_WAYPOINTS, Point, to_path, to_steps

DENIABLE = ("dash", "guard", "skill", "special")
OBJECTIVE = "objective"  # a bot that is denied this only fights


class Controls:
    """`denied` are the moves that it does without, to measure what they are worth."""

    def __init__(
        self,
        fighter: Fighter,
        match: Match,
        perception: Perception,
        difficulty: Difficulty,
        dice: random.Random,
        denied: Container[str],
    ) -> None:
        self.me = fighter
        self.perception = perception
        self.world = match.world
        self.difficulty = difficulty
        self.dice = dice
        self._match = match
        self.denied = denied
        self._character: Character | None = None
        self._moveset: list[Move] = []

    @property
    def moveset(self) -> list[Move]:
        if self._character is not self.me.character:
            self._character = self.me.character
            self._moveset = [
                m for m in read_moveset(self._character) if m.slot.name.lower() not in self.denied
            ]
        return self._moveset

    @property
    def is_idle(self) -> bool:
        return self.perception.now >= self.me.track[-1].end

    @property
    def has_orders_waiting(self) -> bool:
        return bool(self._match.orders_waiting(self.me))

    def is_ready(self, move: Move) -> bool:
        me, now = self.me, self.perception.now
        if now < me.busy_until or (move.slot is Slot.SKILL and me.is_carrying(now)):
            return False
        if move.slot is Slot.SPECIAL:
            return me.charge >= move.ability.charge
        return now >= (me.skill_ready if move.slot is Slot.SKILL else me.attack_ready)

    def can_dash(self, at: int) -> bool:
        return "dash" not in self.denied and at >= self.me.dash_ready and self.may(Dash(at, 0, 0))

    def can_guard(self, at: int) -> bool:
        return "guard" not in self.denied and at >= self.me.busy_until and self.may(Guard(at, 0, 0))

    def walk(self, points: list[Point]) -> None:
        self.give(Walk(self.perception.now, to_path(points[:MOST_WAYPOINTS])))

    def use(self, move: Move, point: Point) -> bool:
        now = self.perception.now
        return self.give(Attack(now, *to_steps(*point), now, move.slot))

    def dash(self, toward: Point) -> bool:
        now = self.perception.now
        return self.can_dash(now) and self.give(Dash(now, *to_steps(*toward)))

    def guard(self, toward: Point) -> bool:
        now = self.perception.now
        return self.can_guard(now) and self.give(Guard(now, *to_steps(*toward)))

    def may(self, order: Order) -> bool:
        return not moves.obstacle(self.world, self.me, order, order.at)

    def give(self, order: Order) -> bool:
        if allowed := self.may(order):
            self._match.order(self.me, order)
        return allowed

    def about(self, time: float) -> int:
        return round(time * (0.7 + 0.6 * self.dice.random()))

    def thinks_of_it(self, share: float = 1) -> bool:
        return self.dice.random() < self.difficulty.cunning * share
