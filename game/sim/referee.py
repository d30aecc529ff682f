"""The authority: turns orders into facts.

A client that reported its own position or hits could lie about them. So clients send only orders, and this
authoritative referee checks each against the rules. It is a discrete-event simulation: orders and timers wait
on an agenda, and each is carried out at its own millisecond. The result does not depend on the tick rate.
"""

import heapq
import itertools
import math
import weakref
from collections.abc import Callable
from typing import Any

from game.sim import moves
from game.sim.combat import ray, unseen_stuns
from game.sim.combat.collisions import Collisions
from game.sim.combat.hazards import ids_of
from game.sim.combat.impacts import Impacts
from game.sim.combat.lag_compensation import rewind_for
from game.sim.facts import ACTIVE_PHASES, Acknowledged, Attacked, Cause, Fact, Phase, Released
from game.sim.fighter import Fighter
from game.sim.orders import Attack, Choose, Order, Respawn, Walk
from game.sim.terrain.props import Props
from game.sim.units import STEPS, Point, milliseconds, to_angle
from game.sim.world import World

FURTHEST_AHEAD = 1000  # ms; an order meant for later than this is brought forward
STALE = 1500  # ms; an attack or dash that arrives later than this is refused
_FIGHT = Phase.FIGHT  # in which anyone who is up may walk


class Referee:
    """Knows fighting, but not how a match is won: `Match` adds that."""

    def __init__(self) -> None:
        self.world = World()
        self.now = 0
        # The parts refer back weakly, so that a closed room's memory is freed at once.
        self.impacts = Impacts(weakref.proxy(self))
        self.props = Props(weakref.proxy(self))
        self._collisions = Collisions(weakref.proxy(self), self.impacts)
        self._facts: list[Fact] = []
        self._agenda: list[tuple[int, int, Callable[[Any], None], Any]] = []
        self._tickets = itertools.count()  # keeps things that are due at one instant in their order
        self._horizon = 0  # how far `advance` is running
        self._orders: dict[Fighter, list[tuple[Order, int]]] = {}

    @property
    def due(self) -> float:
        """The instant of the next thing on the agenda."""
        return self._agenda[0][0] if self._agenda else math.inf

    @property
    def quiet_until(self) -> int:
        """During `advance`, the first instant at which anything else can happen: a timer or a new order."""
        agenda = self._agenda
        return agenda[0][0] if agenda and agenda[0][0] <= self._horizon else self._horizon + 1

    def schedule(self, at: int, action: Callable[[Any], None], subject: Any = None) -> None:
        heapq.heappush(self._agenda, (at, next(self._tickets), action, subject))

    def order(self, fighter: Fighter, order: Order, rewind: int = 0) -> None:
        """Queue an order. An attack may look at most `rewind` ms into the past."""
        if waiting := self._orders.get(fighter):
            waiting.append((order, rewind))
        else:
            self._orders[fighter] = [(order, rewind)]
            self._schedule_next(fighter, order)

    def orders_waiting(self, fighter: Fighter) -> int:
        return len(self._orders.get(fighter, ()))

    def drop_orders(self, fighter: Fighter) -> int:
        """Returns how many were waiting."""
        return len(self._orders.pop(fighter, ()))

    def advance(self, now: int) -> list[Fact]:
        """Run up to `now`, and return the facts since the last call."""
        agenda, self._horizon = self._agenda, now
        while agenda and agenda[0][0] <= now:
            at, _, action, subject = heapq.heappop(agenda)
            if at > self.now:
                self.now = at
            action(subject)
        if now > self.now:
            self.now = now
        facts, self._facts = self._facts, []
        return facts

    def abandon(self) -> None:
        """Forget what is due. That refers back to the referee, whose memory is then freed at once."""
        self._agenda.clear()

    def skip_to(self, now: int) -> None:
        """After a stall: whatever fell due meanwhile happens at `now`, so no match is played unseen."""
        self.now = max(self.now, now)

    def record(self, fact: Fact) -> None:
        """Apply a fact to the world, and keep it for `advance` to return."""
        raise NotImplementedError

    def knocked_out(self, fighter: Fighter) -> None:
        raise NotImplementedError

    def respawn(self, fighter: Fighter) -> None:
        raise NotImplementedError

    def choose(self, fighter: Fighter, character: str) -> None:
        raise NotImplementedError

    def _schedule_next(self, fighter: Fighter, order: Order) -> None:
        at = order.at if order.at <= self.now else min(order.at, self.now + FURTHEST_AHEAD)
        heapq.heappush(self._agenda, (at, next(self._tickets), self._carry_out, fighter))

    def _carry_out(self, fighter: Fighter) -> None:
        waiting = self._orders.get(fighter)
        if not waiting:
            return
        world, at = self.world, self.now
        order, rewind = waiting[0]
        is_plain_walk = type(order) is Walk and fighter.hp and world.phase is _FIGHT  # as most orders are
        due = at if is_plain_walk else moves.earliest(world, fighter, order, at)
        if fighter.lag:
            self.impacts.unseen_moves.follow_order(fighter, order, at)
        if due != at:
            unseen_stuns.honour_defences(self, fighter)
            if due is not None:
                self.schedule(due, self._carry_out, fighter)
                return
        del waiting[0]
        if due is None:
            self.record(Acknowledged(at, fighter.id))
        elif type(order) is Walk:
            self.record(moves.answer(world, fighter, order, at))
        elif type(order) is Respawn:
            self.record(Acknowledged(at, fighter.id))
            self.respawn(fighter)
        elif type(order) is Choose:
            self.record(Acknowledged(at, fighter.id))
            self.choose(fighter, order.character)
        elif order.at < at - STALE:
            self.record(Acknowledged(at, fighter.id))
        elif type(order) is Attack:
            self._attack(fighter, order, rewind_for(at, order.seen, rewind))
        else:
            self.record(moves.answer(world, fighter, order, at))
        if waiting:
            self._schedule_next(fighter, waiting[0][0])

    def _attack(self, fighter: Fighter, order: Attack, rewind: int) -> None:
        world = self.world
        if fighter.character.attack.ray:
            self._fire_ray(fighter, moves.heading(fighter, order, self.now), rewind)
            return
        ids = ids_of(fighter)
        self.record(moves.answer(world, fighter, order, self.now))
        made = [hazard for hazard in filter(None, map(world.hazards.get, ids)) if hazard.cast == self.now]
        self._collisions.watch(made, rewind)

    def _fire_ray(self, fighter: Fighter, way: Point, rewind: int) -> None:
        wind_up = self.world.rules.wind_up
        if not wind_up:
            self._release(fighter, way, rewind, Attacked)
            return
        life = fighter.spawned_at

        def release(_: None) -> None:
            if fighter.hp and fighter.spawned_at == life and self.world.phase in ACTIVE_PHASES:
                self._release(fighter, way, rewind, Released)

        self.record(Attacked(self.now, fighter.id, to_angle(*way), 0))
        self.schedule(self.now + milliseconds(wind_up), release)

    def _release(self, fighter: Fighter, way: Point, rewind: int, kind: type[Attacked | Released]) -> None:
        world, at = self.world, self.now
        reach, victims = ray.cast(world, fighter, at, way, at - rewind)
        self.record(kind(at, fighter.id, to_angle(*way), round(reach * STEPS)))
        tally = self.impacts.tallies[fighter.id]
        tally["attacks"] += 1
        tally["hits"] += bool(victims)
        for victim in victims:
            self.impacts.land(victim, fighter.id, fighter.character.attack.parts[0], Cause.ATTACK, way)
        for victim in victims:
            if not victim.hp:
                self.knocked_out(victim)
