"""Sumo for bots: hold the middle, with the enemy on the outside, and dash back when thrown off."""

import math

from game.bots.geometry import bearing, offset
from game.bots.objectives.base import Objective, Post
from game.sim import motion, moves
from game.sim.arena.crumbling import crumbling
from game.sim.facts import Dashed, Phase, Used
from game.sim.fighter import Fighter
from game.sim.modes.sumo import CRACK_TIME, falls_at, is_falling
from game.sim.orders import Attack, Dash
from game.sim.units import Point, to_steps, waypoints

_SURE_FOOTING = 1000  # ms before the cracks show at which it leaves that ground
_HASTE = 700  # ms before its ground falls at which it dashes
_INSIDE = 1  # units nearer to the middle than its enemy
_LEAST_ROOM, _FURTHEST_ROOM = 2.5, 8  # units
_TURNS = 0, 0.5, -0.5, 1, -1  # radians from the way to the middle, that a recovery may take


class SumoObjective(Objective):
    def post(self, here: Point) -> Post | None:
        """Round the middle and inside the nearest enemy. It shrinks as the ground goes and hits add up."""
        if self.world.phase is not Phase.FIGHT:
            return None
        middle, now = self._middle(here), self.controls.perception.now
        room = self._room(now + CRACK_TIME + _SURE_FOOTING)
        difficulty, side = self.controls.difficulty, self.me.side
        radius = room - (1.5 + self.me.percent / 30) * difficulty.cunning
        enemies = [at for _, other, at in self.controls.perception.standing if other != side]
        if enemy := min(enemies, key=lambda at: math.dist(here, at), default=None):
            radius = min(radius, math.dist(enemy, middle) - _INSIDE * difficulty.cunning)
        radius = max(radius, min(0.6 * room, _LEAST_ROOM))
        if self._falls_by(here, now + CRACK_TIME):  # behind a wall, ground near the middle can go early
            radius = min(radius, 0.6 * math.dist(here, middle))
        return Post(middle, radius, hurry=self._falls_by(here, now + _HASTE))

    def allows(self, goal: Point) -> bool:
        """Cracked ground is worth a walk only if it is the last, or outlasts the ground underfoot."""
        now, rings = self.controls.perception.now, crumbling(self.world.arena.base).rings
        if self.world.phase is not Phase.FIGHT or not self._falls_by(goal, now + CRACK_TIME):
            return True
        return self._ring(goal) >= min(self._ring(self.me.position(now)) + 1, len(rings) - 1)

    def priority(self, enemy: Fighter) -> float:
        """Whoever is nearest to going over."""
        there = enemy.position(self.controls.perception.now)
        return min(enemy.percent / 30, 3) + 0.3 * min(math.dist(there, self._middle(there)), _FURTHEST_ROOM)

    def act(self, here: Point) -> bool:
        """Recover, by the first move that reaches the ground. It takes a reflex, and may be mistimed."""
        controls, me, now = self.controls, self.me, self.controls.perception.now
        if not is_falling(self.world, me, now):
            return False
        (hit_at, reels_until), difficulty = me.effects.get("reeling", (0, 0)), controls.difficulty
        at = max(now, hit_at + difficulty.reflex, reels_until)
        at += round(abs(controls.dice.gauss(0, difficulty.timing)))
        there = me.position(at)
        for turn in _TURNS if at < motion.free_from(me.track, now)[0] else ():
            aim = to_steps(*offset(there, bearing(there, self._middle(there)) + turn, _FURTHEST_ROOM))
            orders: list[Dash | Attack] = [Dash(at, *aim)] if controls.can_dash(at) else []
            orders += [Attack(at, *aim, at, move.slot) for move in controls.moveset if move.ability.movement]
            if any(controls.may(order) and self._lands(order) and controls.give(order) for order in orders):
                break
        return True

    def _lands(self, order: Dash | Attack) -> bool:
        fact = moves.answer(self.world, self.me, order, order.at)
        assert isinstance(fact, Dashed | Used)
        (end,) = waypoints(fact.landing if isinstance(fact, Used) else (fact.x, fact.y))
        return not self.world.arena.is_pit(*end)

    def _middle(self, here: Point) -> Point:
        return crumbling(self.world.arena.base).middle(here)

    def _room(self, time: int) -> float:
        """About the radius of the ground that will be left at `time`."""
        rings = crumbling(self.world.arena.base).rings
        left = sum(len(tiles) for ring, tiles in enumerate(rings) if falls_at(self.world, ring) > time)
        return math.sqrt(left / math.pi)

    def _falls_by(self, point: Point, time: int) -> bool:
        return falls_at(self.world, self._ring(point)) <= time

    def _ring(self, point: Point) -> int:
        arena = self.world.arena
        return crumbling(arena.base).ring_of.get(arena.tile_at(*point), 0)
