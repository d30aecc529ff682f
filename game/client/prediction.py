"""The player's own fighter, as it will be once the server has answered the orders on their way."""

from collections import deque

from game.sim import moves
from game.sim.facts import Answer, Noted
from game.sim.fighter import Fighter
from game.sim.orders import Order
from game.sim.referee import PATIENCE
from game.sim.world import World


class Prediction:
    def __init__(self) -> None:
        self.fighter: Fighter | None = None
        self.pending: deque[Order] = deque()
        self.given = 0  # orders so far, which is also the number of the next
        self._at = 0

    def add(self, world: World, order: Order) -> Answer:
        self.pending.append(order)
        self.given += 1
        return self._foresee(world, order)

    def rebase(self, world: World, confirmed: Fighter | None, at: int) -> None:
        """Start again from the server's word, which is good up to `at`."""
        self.fighter = confirmed.copy() if confirmed else None
        self._at = at
        if confirmed:
            while self.pending and self.given - len(self.pending) < confirmed.orders:
                self.pending.popleft()
            for order in self.pending:
                self._foresee(world, order)

    def _foresee(self, world: World, order: Order) -> Answer:
        fighter = self.fighter
        assert fighter
        at = max(order.at, self._at)
        obstacle = moves.obstacle(world, fighter, order, at)
        if obstacle and obstacle[1] <= at + PATIENCE:
            at, obstacle = int(obstacle[1]), None
        fact = Noted(at, fighter.id) if obstacle else moves.answer(world, fighter, order, at)
        fighter.act(fact, world.rules)
        self._at = at
        return fact
