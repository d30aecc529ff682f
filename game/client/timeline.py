"""The two instants that a client shows.

Its own fighter runs ahead of the server, so that an order arrives just before it is due. Everyone
else runs behind, so that a fact arrives just before it is shown. Both margins grow with jitter and loss.
"""

import math

from game.sim.units import TICK_RATE
from net import Link

BACKDATING = 17  # ms; an order counts from the last frame, so that it has moved the fighter by this one
REPEAT_INTERVAL = 15  # ms between copies of a new order on a lossy link

_TICK = 1000 / TICK_RATE
_SLACK = 6  # ms, for scheduling on either machine
_TOLERATED_LOSS = 0.003  # the share of orders and facts that may come late because every copy was lost
_SNAP = 750  # ms of error beyond which an instant jumps
_DRIFT, _FAST_DRIFT, _FAR = 0.04, 0.2, 120  # the change of pace that mends an error, and one over _FAR ms


class Timeline:
    """All in ms. Each instant is held as an offset from the local clock."""

    def __init__(self) -> None:
        self._own = self._shown = math.inf
        self._local = 0.0

    @property
    def own(self) -> float:
        return self._local + self._own

    @property
    def shown(self) -> float:
        return self._local + self._shown

    def instant_for_order(self, local: float) -> int:
        return max(int(max(self._local, local - BACKDATING) + self._own), 0)

    def advance(self, local: float, room_time: float, link: Link, most_rewind: int) -> None:
        lead, delay = margins(link, most_rewind)
        elapsed, self._local = local - self._local, local
        self._own = _approach(self._own, room_time + lead - local, elapsed)
        self._shown = _approach(self._shown, room_time - delay - local, elapsed)

    def hold(self, local: float) -> None:
        """Let time pass without moving either instant."""
        elapsed, self._local = local - self._local, local
        self._own -= elapsed
        self._shown -= elapsed


def margins(link: Link, most_rewind: int) -> tuple[float, float]:
    """How far ahead of the server to give orders, and how far behind it to draw."""
    lead = link.rtt * 500 + BACKDATING + _SLACK
    delay = link.rtt * 500 + _TICK + _SLACK
    copies = math.log(_TOLERATED_LOSS) / math.log(min(link.loss, 0.3)) - 1 if link.loss else 0
    extra_lead = link.jitter * 1000 + max(copies, 0) * REPEAT_INTERVAL
    extra_delay = link.jitter * 1000 + max(copies, 0) * _TICK
    # Hits are judged by what was drawn only within the server's rewind, and a miss is worse than a wobble.
    spare = max(most_rewind - _TICK / 2 - lead - delay, _TICK)
    share = min(spare / (extra_lead + extra_delay + 1), 1)
    return lead + extra_lead * share, delay + extra_delay * share


def _approach(offset: float, wanted: float, elapsed: float) -> float:
    error = abs(wanted - offset)
    if error > _SNAP:
        return wanted
    return offset + math.copysign(
        min(error, elapsed * (_FAST_DRIFT if error > _FAR else _DRIFT)), wanted - offset
    )
