"""Scripts to measure the bots against. Each walks up to the nearest enemy, attacks, and never defends."""

import math
import random
from dataclasses import dataclass

from game.bots.geometry import bearing, offset
from game.bots.moveset import read_moveset
from game.sim import motion, moves
from game.sim.arena.pathfinding import find_path
from game.sim.fighter import Fighter
from game.sim.match import Match
from game.sim.orders import Attack, Order, Respawn, Walk
from game.sim.units import MOST_WAYPOINTS, Point, to_path, to_steps


@dataclass(frozen=True, slots=True)
class Style:
    pace: int  # ms between looks
    eye_lag: int  # it sees the others as they were this many ms ago
    leads: bool  # exactly, for a target that keeps its course
    shake: float  # standard deviation of its aim, in radians
    closes_in: bool  # to its best range; otherwise it stops as soon as it is within reach


SCRIPTS = {
    "naive": Style(pace=60, eye_lag=0, leads=True, shake=0, closes_in=True),
    "beginner": Style(pace=500, eye_lag=250, leads=False, shake=0.1, closes_in=True),
    "hunter": Style(pace=60, eye_lag=60, leads=False, shake=0, closes_in=False),  # that of the manual
}


class Script:
    def __init__(self, match: Match, fighter: Fighter, style: Style, dice: random.Random) -> None:
        self._match = match
        self._me = fighter
        self._style = style
        self._dice = dice
        self._attack = read_moveset(fighter.character)[0]
        self._due = 0

    def act(self) -> None:
        me, style, world, now = self._me, self._style, self._match.world, self._match.now
        if now < self._due or self._match.orders_waiting(me):
            return
        self._due = now + style.pace
        enemies = [other for other in world.fighters.values() if other.hp and other.side != me.side]
        if not me.hp:
            self._give(Respawn(now))
        elif enemies:
            here, seen = me.position(now), now - style.eye_lag
            prey = min(enemies, key=lambda enemy: math.dist(here, enemy.position(seen)))
            self._hunt(here, prey, prey.position(seen))

    def _hunt(self, here: Point, prey: Fighter, there: Point) -> None:
        me, style, attack, now = self._me, self._style, self._attack, self._match.now
        arena, distance = self._match.world.arena, math.dist(here, there)
        exposed = attack.over_walls or arena.sight(*here, there[0] - here[0], there[1] - here[1]) == 1
        near_enough = attack.best_range if style.closes_in else attack.reach - 1
        if not exposed or distance > near_enough:
            way = find_path(arena, motion.free_from(me.track, now)[1:], there)
            self._give(Walk(now, to_path(way[:MOST_WAYPOINTS])))
        elif now < me.track[-1].end:
            self._give(Walk(now, ()))
        if exposed and distance <= (attack.reach if style.closes_in else near_enough):
            if style.leads:
                (x, y), ahead = prey.position(now - 1), attack.time_to(distance)
                there = there[0] + (there[0] - x) * ahead, there[1] + (there[1] - y) * ahead
            aim = offset(
                here, bearing(here, there) + self._dice.gauss(0, style.shake), math.dist(here, there)
            )
            self._give(Attack(now, *to_steps(*aim), now))

    def _give(self, order: Order) -> None:
        if not moves.obstacle(self._match.world, self._me, order, order.at):
            self._match.order(self._me, order)
