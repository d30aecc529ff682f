"""What misses on a player's screen misses, even if a blow or a stun has moved or stopped it meanwhile.

A client cannot predict those, so until their news arrives it draws its fighter going on as before. The server
keeps that track for as long, and a projectile or an area has to reach the fighter on both. The fighter's own
blows are struck from where it is drawn.
"""

from game.sim.combat.hazards import Hazard
from game.sim.combat.lag_compensation import known_at
from game.sim.fighter import Fighter

_STEP = 50  # ms of flight that count as a straight line
_AROUND = (
    150  # ms to either side of a touch, since the same projectile passes the other track sooner or later
)


class UnseenMoves:
    def __init__(self) -> None:
        self._as_drawn: dict[int, tuple[Fighter, int]] = {}  # by id, and until when

    def note(self, fighter: Fighter, now: int) -> None:
        """Call just before something happens to the fighter that its player cannot foresee."""
        if (until := known_at(now, fighter.lag)) > now:
            self._as_drawn = {id: kept for id, kept in self._as_drawn.items() if kept[1] > now}
            self._as_drawn.setdefault(fighter.id, (fighter.copy(), until))

    def as_drawn(self, fighter: Fighter, time: float) -> Fighter:
        """The fighter itself, unless its player is still shown another track."""
        drawn, until = self._as_drawn.get(fighter.id, (fighter, 0))
        return drawn if time < until else fighter

    def was_seen_to_miss(self, hazard: Hazard, fighter: Fighter, time: float) -> bool:
        if (drawn := self.as_drawn(fighter, time)) is fighter:
            return False
        if not hazard.flies:
            return not hazard.covers(drawn.position(time))
        return hazard.first_touch(drawn, time - _AROUND, time + _AROUND, _STEP) is None
