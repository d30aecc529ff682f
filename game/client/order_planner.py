"""Turns what a player wants into orders. It finds paths, buffers early input, and never floods the server."""

import math
from enum import IntEnum

from game.client import events
from game.client.connection import Connection
from game.client.steering import Steering
from game.sim import motion, moves
from game.sim.arena.pathfinding import find_path
from game.sim.combat.characters import Slot
from game.sim.combat.guard import HOLD_TIME
from game.sim.facts import Diverted, Guarded, KnockedBack
from game.sim.fighter import Fighter
from game.sim.moves import Refusal
from game.sim.orders import Attack, Choose, Dash, Guard, Order, Respawn, Throw, Walk
from game.sim.rules import OnTheMove, Rules
from game.sim.units import (
    MOST_WAYPOINTS,
    TURN,
    Point,
    milliseconds,
    to_angle,
    to_path,
    to_steps,
    within_reach,
)
from net.security.rate_limits import TokenBucket

WALKS_PER_SECOND, WALK_BURST = 20, 4  # of more, only the newest is kept for when there is room
MOST_UNANSWERED = 60  # orders; beyond that more would only be stale, so just the newest walk is kept
_GUARD_INTERVAL, _GUARD_TURN_INTERVAL = 200, 80  # ms
_HELD = 50  # ms; an attack that is asked for again so soon is a button that is held


class Move(IntEnum):
    """What is aimed at a point. The first three are the slots."""

    ATTACK = 0
    SKILL = 1
    SPECIAL = 2
    DASH = 3
    GUARD = 4
    THROW = 5


class OrderPlanner:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._world = connection.world
        self._walks = TokenBucket(WALKS_PER_SECOND, WALK_BURST, connection.net.clock())
        self._goal: Point | None = None
        self._walk_due: float = math.inf  # the instant from which the way to `_goal` must be ordered (again)
        self._steering: Steering | None = None
        self._buffered: dict[Move, tuple[Point, float]] = {}  # early input, and when it expires
        self._attack_asked_at = self._guard_ordered_at = -math.inf
        self._guard_was_tapped = False  # its key is up again, though the guard has yet to rise

    def move_to(self, x: float, y: float) -> None:
        if (me := self._me) and (goal := within_reach(me.position(self._world.own_time), x, y)):
            self._goal, self._walk_due, self._steering = goal, 0, None
            self._walk(me)

    def steer(self, dx: float, dy: float) -> None:
        length = math.hypot(dx, dy)
        if not (math.isfinite(length) and (length or self._steering)):
            return
        self._goal, self._walk_due = None, math.inf
        # Only the book's servers lack features, and a walk there is one straight line.
        self._steering = self._steering or Steering(1 if self._connection.unavailable else MOST_WAYPOINTS)
        self._steering.way = (dx / length, dy / length) if length else (0, 0)
        if (me := self._me) and me.hp:
            self._keep_steering(me)

    def strike(self, move: Move, x: float, y: float) -> None:
        if (me := self._me) and (target := within_reach(me.position(self._world.own_time), x, y)):
            at = self._connection.instant_for_order()
            if move is Move.SKILL and me.is_carrying(at):
                move = Move.THROW
            if self._world.rules.has_characters and self._gives_way(me, move, at):
                return
            if move is not Move.ATTACK:
                self._buffered.pop(Move.ATTACK, None)
            self._guard_was_tapped &= move is not Move.GUARD
            self._buffered[move] = target, at + milliseconds(self._world.rules.early_click)
            self._strike(me, move)

    def lower_guard(self) -> None:
        me, order = self._me, Guard(self._connection.instant_for_order(), 0, 0, lower=True)
        if not (me and me.hp and me.is_under("guard", order.at)):
            self._guard_was_tapped = Move.GUARD in self._buffered
            return
        self._buffered.pop(Move.GUARD, None)
        answer = moves.answer(self._world.latest, me, order, order.at)
        if isinstance(answer, Guarded) and answer.until < me.ends("guard") and self._answered:
            self._give(order)

    def choose(self, character: str) -> None:
        if self._world.prediction.fighter and self._answered and self._world.rules.has_characters:
            self._give(Choose(self._connection.instant_for_order(), character))

    def respawn(self) -> None:
        if (me := self._me) and not any(
            isinstance(order, Respawn) for order in self._world.prediction.pending
        ):
            order = Respawn(self._connection.instant_for_order())
            if not moves.obstacle(self._world.latest, me, order, order.at):
                self._give(order)

    def update(self) -> None:
        me = self._me
        if not me or not me.hp:
            self._goal = None
            self._buffered.clear()
            return
        self._keep_steering(me)
        for move in list(self._buffered):
            self._strike(me, move)
        for fact in self._world.about_me:
            # Either can put a wall between the fighter and its next waypoint.
            if self._goal and isinstance(fact, KnockedBack | Diverted) and fact.path:
                self._walk_due = 0 if math.dist(me.position(math.inf), self._goal) > 1 else self._walk_due
        if self._world.own_time >= self._walk_due:
            self._walk(me)

    @property
    def _me(self) -> Fighter | None:
        return None if self._connection.paused else self._world.prediction.fighter

    @property
    def _answered(self) -> bool:
        return len(self._world.prediction.pending) < MOST_UNANSWERED

    def _gives_way(self, me: Fighter, move: Move, at: int) -> bool:
        """A held attack must not keep the fighter too busy for another key, nor cut its guard short."""
        if move is not Move.ATTACK:
            return False
        is_held, self._attack_asked_at = at - self._attack_asked_at < _HELD, at
        return bool(self._buffered.keys() - {move}) or (is_held and me.is_under("guard", at))

    def _walk(self, me: Fighter) -> None:
        at = self._connection.instant_for_order()
        if obstacle := moves.obstacle(self._world.latest, me, Walk(at, ()), at):
            self._walk_due = obstacle[1]  # a click during the countdown is kept for its end
        elif self._goal and self._answered and self._walks.take(self._connection.net.clock()):
            _, x, y = motion.free_from(me.track, at)
            points = find_path(self._world.arena, (x, y), self._goal)
            self._give(Walk(at, to_path(points[:MOST_WAYPOINTS])))
            self._walk_due = me.track[-1].start if len(points) > MOST_WAYPOINTS else math.inf

    def _keep_steering(self, me: Fighter) -> None:
        if not (steering := self._steering):
            return
        world, at = self._world, self._connection.instant_for_order()
        arena = world.latest.arena
        if moves.obstacle(world.latest, me, Walk(at, ()), at):
            return
        route = steering.route_due(arena, me, at)
        if route is not None:
            if not (self._answered and self._walks.take(self._connection.net.clock())):
                return
            steering.note_order(arena, me, at, route)
            order = Walk(at, to_path(route))
            world.prediction.predict(world.latest, order)  # with no event, as there is no goal to mark
            self._connection.give(order)
        if not any(steering.way):
            self._steering = None

    def _strike(self, me: Fighter, move: Move) -> None:
        world, at = self._world, self._connection.instant_for_order()
        target, expires = self._buffered[move]
        x, y = to_steps(*target)
        order: Order
        if move is Move.DASH:
            order = Dash(at, x, y)
        elif move is Move.GUARD:
            order = Guard(at, x, y)
        elif move is Move.THROW:
            order = Throw(at, x, y)
        else:
            order = Attack(at, x, y, max(round(world.time), 0), Slot(move))
        obstacle = moves.obstacle(world.latest, me, order, at)
        if obstacle and (obstacle[1] <= expires or _waits_for_own_move(obstacle[0], move, world.rules)):
            return
        del self._buffered[move]
        if not self._answered or (isinstance(order, Guard) and self._adds_nothing(order, me)):
            return
        if not obstacle:
            ability = me.character.ability(move) if isinstance(order, Attack) else None
            stops = ability and (ability.movement or world.rules.attack_on_the_move is not OnTheMove.CONTINUE)
            if move is Move.DASH or stops:
                self._goal, self._walk_due = None, math.inf
            self._give(order)
            if move is Move.GUARD:
                self._guard_ordered_at = at
                if self._guard_was_tapped:
                    self.lower_guard()
        elif obstacle[0] is not Refusal.DOWN:
            world.announce(events.Refused(obstacle[0]))

    def _adds_nothing(self, order: Guard, me: Fighter) -> bool:
        """A guard that is up is ordered again only when it is about to drop or has turned."""
        turn = (to_angle(*moves.heading(me, order, order.at)) - me.guard_angle + TURN // 2) % TURN - TURN // 2
        is_due = abs(turn) > TURN // 24 or me.ends("guard") - order.at <= HOLD_TIME - _GUARD_INTERVAL
        is_too_soon = order.at - self._guard_ordered_at < _GUARD_TURN_INTERVAL
        return me.is_under("guard", order.at) and (is_too_soon or not is_due)

    def _give(self, order: Order) -> None:
        self._world.predict(order)
        self._connection.give(order)


def _waits_for_own_move(reason: Refusal, move: Move, rules: Rules) -> bool:
    """A key that is pressed during an attack counts when that ends, however long it takes."""
    return rules.has_characters and reason is Refusal.ATTACKING and move is not Move.ATTACK
