"""What misses on a player's screen misses, even if a blow or a stun has moved or stopped it meanwhile.

A client cannot predict those, so until their news arrives it draws its fighter going on as before, and
obeying new orders. For as long, the server keeps a copy of the fighter that does the same. A projectile or an
area has to reach both, and the fighter's own blows are struck from both.
"""

from game.sim import moves
from game.sim.combat import guard
from game.sim.combat.hazards import Hazard
from game.sim.combat.lag_compensation import known_at
from game.sim.facts import Acknowledged, Affected, KnockedBack
from game.sim.fighter import Fighter
from game.sim.orders import Order
from game.sim.units import Point
from game.sim.world import World

_STEP = 50  # ms of flight that count as a straight line
# ms to either side of a touch, since the same projectile passes the other track sooner or later
_AROUND = 150


class UnseenMoves:
    def __init__(self, world: World) -> None:
        self._world = world
        self._copies: dict[int, list[tuple[Fighter, int]]] = {}  # by id, each with until when; oldest first

    def note(self, fighter: Fighter, now: int) -> None:
        """Call just before something happens to the fighter that its player cannot foresee."""
        if (until := known_at(now, fighter.lag)) > now:
            self._copies = {
                id: shown
                for id, copies in self._copies.items()
                if (shown := [kept for kept in copies if kept[1] > now])
            }
            self._copies.setdefault(fighter.id, []).append((fighter.copy(), until))

    def follow_order(self, fighter: Fighter, order: Order, now: int) -> None:
        """Call before the fighter itself has carried it out. An order that waits is followed only once."""
        world = self._world
        for copy in self._copies_at(fighter, now):
            if copy.orders == fighter.orders:
                due = moves.earliest(world, copy, order, now)
                fact = Acknowledged(now, copy.id) if due is None else moves.answer(world, copy, order, due)
                copy.act(fact, world.rules)

    def follow_shove(self, fighter: Fighter, fact: Affected | KnockedBack) -> None:
        """For a push, a pull or a slow that the player's client predicts."""
        for copy in self._copies_at(fighter, fact.at):
            self._world.apply_to(copy, fact)

    def as_drawn(self, fighter: Fighter, time: float) -> Fighter:
        """The fighter itself, unless its player is still shown another track."""
        return copies[0] if (copies := self._copies_at(fighter, time)) else fighter

    def was_seen_to_miss(self, hazard: Hazard, fighter: Fighter, time: float) -> bool:
        if (drawn := self.as_drawn(fighter, time)) is fighter:
            return False
        if not hazard.flies:
            return not hazard.covers(drawn.position(time))
        return _touch_near(hazard, drawn, time) is None

    def was_seen_defended(self, hazard: Hazard, fighter: Fighter, way: Point, time: float) -> bool:
        """A projectile touches the other track at another instant, for which a defence may be in time."""
        drawn = self.as_drawn(fighter, time)
        if drawn is fighter or not hazard.flies or (touch := _touch_near(hazard, drawn, time)) is None:
            return False
        is_stopped = hazard.is_stopped_by_guard and guard.stops(drawn, way, touch)
        return drawn.is_under("dodge", touch) or (
            is_stopped and guard.parries(drawn, touch, self._world.rules)
        )

    def _copies_at(self, fighter: Fighter, time: float) -> list[Fighter]:
        if not (copies := self._copies.get(fighter.id)):
            return []
        return [copy for copy, until in copies if time < until and copy.spawned_at == fighter.spawned_at]


def _touch_near(hazard: Hazard, fighter: Fighter, time: float) -> float | None:
    return hazard.first_touch(fighter, time - _AROUND, time + _AROUND, _STEP)
