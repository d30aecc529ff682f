"""Client-side prediction and server reconciliation.

Waiting for the server would put a round trip between a click and the first step. So the client runs the
server's own rules on a copy of its fighter and shows the result at once: that is prediction. The server may
know better, for instance after a knock-back. Whenever it says something about this fighter, the copy is made
afresh from the server's state, and the orders that are still on their way are replayed on top: that is
reconciliation. `smoothing` hides the difference.
"""

import heapq
from collections.abc import Iterable

from game.client.netcode.order_delivery import PendingOrders
from game.client.netcode.shove import Shove
from game.sim import moves
from game.sim.combat.hazards import Hazard, launch
from game.sim.facts import Acknowledged, Answer, Sprung, Used
from game.sim.fighter import Fighter
from game.sim.orders import Order
from game.sim.terrain.springs import next_launch
from game.sim.world import World


class Prediction:
    def __init__(self) -> None:
        self.fighter: Fighter | None = None
        self.pending = PendingOrders()
        self.reconciling = True  # only the netcode lesson turns this off
        self.hazards: list[Hazard] = []  # of the pending orders
        self.shoves: list[Shove] = []  # that the server has yet to confirm, oldest first
        self.last_launch: Sprung | None = None  # from a spring pad, that the server has yet to confirm
        self._at = 0

    def predict(self, world: World, order: Order) -> Answer:
        """Queue a new order, and return what the server is expected to make of it."""
        self.pending.add(order)
        return self._replay(world, order)

    def reconcile(self, world: World, confirmed: Fighter | None, at: int) -> None:
        """Start again from the server's word, which is good up to `at`."""
        self.fighter, self._at = confirmed.copy() if confirmed else None, at
        self.hazards, self.last_launch = [], None
        if not self.fighter:
            return
        self.pending.forget_before(self.fighter.orders)
        steps: Iterable[Order | Shove] = self.pending if self.reconciling else ()
        for step in heapq.merge(steps, self.shoves, key=lambda step: step.at) if self.shoves else steps:
            if isinstance(step, Shove):
                self.take_springs(world, step.at)
                step.apply(world, self.fighter)
            else:
                self._replay(world, step)

    def take_springs(self, world: World, until: float) -> None:
        """Launch the fighter from the spring pad that it has stepped on by then, as the server will."""
        if self.fighter and (sprung := next_launch(world, self.fighter, self._at)) and sprung.at <= until:
            world.apply_to(self.fighter, sprung)
            self._at, self.last_launch = sprung.at, sprung

    def _replay(self, world: World, order: Order) -> Answer:
        fighter = self.fighter
        assert fighter
        self.take_springs(world, order.at)
        self._at = max(order.at, self._at)
        due = moves.earliest(world, fighter, order, self._at)
        fact = Acknowledged(self._at, fighter.id) if due is None else moves.answer(world, fighter, order, due)
        if type(fact) is Used:
            self.hazards += launch(fighter, fact, world.arena, world.rules)
        fighter.act(fact, world.rules)
        self._at = fact.at
        return fact
