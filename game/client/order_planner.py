"""Turns what a player wants into orders: finds the way, keeps early clicks, and does not flood the server."""

import math

from game.client import events
from game.client.connection import Connection
from game.sim import motion, moves
from game.sim.arena.pathfinding import find_path
from game.sim.facts import KnockedBack
from game.sim.fighter import Fighter
from game.sim.moves import Refusal
from game.sim.orders import Attack, Dash, Order, Respawn, Walk
from game.sim.rules import OnTheMove
from game.sim.units import MOST_WAYPOINTS, Point, milliseconds, to_path, to_steps, within_reach
from net.security.rate_limits import TokenBucket

WALKS_PER_SECOND, WALK_BURST = 20, 4  # of more, only the newest is kept for when there is room
MOST_UNANSWERED = 60  # orders; beyond that more would only be stale, so just the newest walk is kept


class OrderPlanner:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._world = connection.world
        self._walks = TokenBucket(WALKS_PER_SECOND, WALK_BURST, connection.net.clock())
        self._goal: Point | None = None
        self._walk_due: float = math.inf  # the instant from which the way to `_goal` must be ordered (again)
        self._kept: dict[type[Attack | Dash], tuple[Point, float]] = {}  # early clicks, and when they expire

    def move_to(self, x: float, y: float) -> None:
        if (me := self._me) and (goal := within_reach(me.position(self._world.own_time), x, y)):
            self._goal, self._walk_due = goal, 0
            self._walk(me)

    def strike(self, kind: type[Attack | Dash], x: float, y: float) -> None:
        if (me := self._me) and (target := within_reach(me.position(self._world.own_time), x, y)):
            self._kept[kind] = (
                target,
                self._connection.instant_for_order() + milliseconds(self._world.rules.early_click),
            )
            self._strike(me, kind)

    def respawn(self) -> None:
        if (me := self._me) and not any(
            isinstance(order, Respawn) for order in self._world.prediction.pending
        ):
            order = Respawn(self._connection.instant_for_order())
            if not moves.obstacle(self._world.sim, me, order, order.at):
                self._give(order)

    def update(self) -> None:
        me = self._me
        if not me or not me.hp:
            self._goal = None
            self._kept.clear()
            return
        for kind in list(self._kept):
            self._strike(me, kind)
        for fact in self._world.applied:
            # A knock-back can put a wall between the fighter and its next waypoint.
            if self._goal and isinstance(fact, KnockedBack) and fact.id == me.id and fact.path:
                self._walk_due = 0 if math.dist(me.position(math.inf), self._goal) > 1 else self._walk_due
        if self._world.own_time >= self._walk_due:
            self._walk(me)

    @property
    def _me(self) -> Fighter | None:
        return None if self._connection.paused else self._world.prediction.fighter

    @property
    def _answered(self) -> bool:
        return len(self._world.prediction.pending) < MOST_UNANSWERED

    def _walk(self, me: Fighter) -> None:
        at = self._connection.instant_for_order()
        if obstacle := moves.obstacle(self._world.sim, me, Walk(at, ()), at):
            self._walk_due = obstacle[1]  # a click during the countdown is kept for its end
        elif self._goal and self._answered and self._walks.take(self._connection.net.clock()):
            _, x, y = motion.free_from(me.track, at)
            points = find_path(self._world.arena, (x, y), self._goal)
            self._give(Walk(at, to_path(points[:MOST_WAYPOINTS])))
            self._walk_due = me.track[-1].start if len(points) > MOST_WAYPOINTS else math.inf

    def _strike(self, me: Fighter, kind: type[Attack | Dash]) -> None:
        world, at = self._world, self._connection.instant_for_order()
        target, expires = self._kept[kind]
        x, y = to_steps(*target)
        order = Attack(at, x, y, max(round(world.time), 0)) if kind is Attack else Dash(at, x, y)
        obstacle = moves.obstacle(world.sim, me, order, at)
        if obstacle and obstacle[1] <= expires:
            return
        del self._kept[kind]
        if not self._answered:
            return
        if not obstacle:
            if kind is Dash or world.rules.attack_on_the_move is not OnTheMove.CONTINUE:
                self._goal, self._walk_due = None, math.inf
            self._give(order)
        elif obstacle[0] is not Refusal.DOWN:
            world.announce(events.Refused(obstacle[0]))

    def _give(self, order: Order) -> None:
        self._world.predict(order)
        self._connection.give(order)
