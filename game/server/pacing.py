"""When the server runs its rooms: at once while it has time to spare, and in batches as it gets busier.

Thirty times a second comes a tick, in which every room runs. Between ticks, a quiet server also judges each
order at its instant and sends the facts straight away. That costs a wake-up and a round of datagrams for each
order, so a busier server lets them gather for longer, up to a whole tick.

Clients draw the others just far enough in the past to cover a batch. They are told of a longer one a second
before it takes effect, which is time enough to fall back by running a little slow.
"""

import math

from game.sim.combat.lag_compensation import LONGEST_BATCH
from game.sim.units import TICK_RATE

TICK = 1 / TICK_RATE
SHORTEST_BATCH = 4  # ms, so that no room sends more than 250 times a second
# Batches grow from the shortest to the longest between these.
_SEATS = 64, 192
_BUSY = 0.5, 0.8  # shares of a core
_REVIEW_INTERVAL = 1.0  # seconds
_STEP = 3  # ms
_WOBBLE = range(-6, 3)  # ms by which the need may stray from the promise, as a change is a message to all


class Pacer:
    def __init__(self) -> None:
        self.busy = 0.0  # the share of a core that the server has lately used
        self.batch = SHORTEST_BATCH  # ms
        self.promised = SHORTEST_BATCH  # ms that clients are told to allow: a batch, and working through it
        self._next_batch = SHORTEST_BATCH
        self.tick_due = -math.inf
        self._ran_at = self._review_due = -math.inf

    @property
    def is_batching(self) -> bool:
        """Whether to run at a steady rate, and not wake for each order."""
        return self.batch > SHORTEST_BATCH

    def next_run(self, wanted: float) -> float:
        """When to run the rooms, if one has something to do at `wanted`."""
        if self.batch >= LONGEST_BATCH:
            return self.tick_due
        return max(min(wanted, self.tick_due), self._ran_at + self.batch / 1000)

    def start_run(self, now: float) -> bool:
        """True if this one is a tick."""
        self._ran_at = now
        if now < self.tick_due:
            return False
        # One tick covers any stretch of time, so after a stall there is nothing to catch up on.
        self.tick_due = self.tick_due + TICK if now < self.tick_due + 2 * TICK else now + TICK
        return True

    def review_is_due(self, now: float) -> bool:
        return now >= self._review_due

    def review(self, now: float, seats: int) -> None:
        self._review_due = now + _REVIEW_INTERVAL
        load = max(_share(seats, *_SEATS), _share(self.busy, *_BUSY), 0)
        steps = math.ceil(load * (LONGEST_BATCH - SHORTEST_BATCH) / _STEP)
        # It comes down a step at a time, since a shorter batch makes the server busier again.
        wanted = min(max(SHORTEST_BATCH + steps * _STEP, self._next_batch - _STEP), LONGEST_BATCH)
        needed = wanted + int(wanted * min(self.busy, 1))
        is_quiet = wanted == SHORTEST_BATCH
        if is_quiet or wanted != self._next_batch or needed - self.promised not in _WOBBLE:
            self.promised = needed
        self.batch, self._next_batch = min(self._next_batch, wanted), wanted


def _share(value: float, least: float, most: float) -> float:
    return (value - least) / (most - least)
