"""Lag compensation: judging a hit by what the attacker saw.

A client draws everyone else in the past, and its attack takes more time to reach the server. By then the
target has walked on, and a perfect aim would miss. So an attack carries the instant that its player was
shown, and the server rewinds the targets to that instant. Rewinding is a look-up in each fighter's track.

The target pays for this, by being hit where it no longer is. So the rewind is capped by what the attacker's
link can explain. Those sums are here too, because the client must keep within what the server allows.
"""

import math
from collections.abc import Callable

from game.sim.units import TICK_RATE

BACKDATING = 17  # ms; an order counts from the last frame, so that it has moved the fighter by this one
REPEAT_INTERVAL = 15  # ms between copies of a new order on a lossy link
BLOW_MARGIN = 0.15  # units in a rewound blow's favour, since a client's clocks drift during the wind-up
FRAME_GRACE = 20  # ms; a touch is drawn up to a frame late, and a defence until then looks in time
LONGEST_HIT_DELAY = 350  # ms after a click for which a hit may wait for its target to have seen it

_TICK = 1000 / TICK_RATE
_SLACK = 6  # ms, for scheduling on either machine
_TOLERATED_LOSS = 0.003  # the share of orders and facts that may come late because every copy was lost
_WORST_LOSS = 0.3
_LEEWAY = 2 * _TICK  # the two ends measure the link apart, and a client's margins shrink only slowly


def margins(rtt: float, jitter: float, loss: float, most_rewind: int) -> tuple[float, float]:
    """How many ms ahead of the server a client gives orders, and how many behind it it draws the others.

    Each is half the round trip, plus the jitter, plus time for the repeats that the loss calls for.
    """
    lead = rtt * 500 + BACKDATING + _SLACK
    delay = rtt * 500 + _TICK + _SLACK
    repeats = _repeats(loss)
    extra_lead = jitter * 1000 + repeats * REPEAT_INTERVAL
    extra_delay = jitter * 1000 + repeats * _TICK
    # Hits are judged by what was drawn only within the server's rewind, and a miss is worse than a wobble.
    spare = max(most_rewind - _TICK / 2 - lead - delay, _TICK)
    share = min(spare / (extra_lead + extra_delay + 1), 1)
    return lead + extra_lead * share, delay + extra_delay * share


def allowed_rewind(measured_delay: Callable[[float], float], most_rewind: int) -> int:
    """The most ms that the server rewinds for a client. `measured_delay` is its `Peer.delay`."""
    return min(int(measured_delay(_FOR_REPEATS) * 1000 + _ON_A_PERFECT_LINK + _LEEWAY), most_rewind)


def rewind_for(at: int, seen: int, allowed: int) -> int:
    """By how many ms to rewind the targets of an attack at `at`, whose player was shown `seen`."""
    return min(max(at - seen, 0), allowed)


def hit_lands_at(click: int, touch: float, lag: float) -> int:
    """Until when a hit waits for its target, who is shown an attack up to `lag` ms after its click."""
    return math.ceil(max(click + lag, touch + FRAME_GRACE))


def expected_lag(lead_and_delay: float) -> float:
    """A client's guess at the `lag` that the server allows it, from the gap between its two instants."""
    return min(lead_and_delay + _LEEWAY, LONGEST_HIT_DELAY)


def _repeats(loss: float) -> float:
    return max(math.log(_TOLERATED_LOSS) / math.log(min(loss, _WORST_LOSS)) - 1, 0) if loss else 0


_FOR_REPEATS = _repeats(_WORST_LOSS) * (REPEAT_INTERVAL + _TICK) / 1000  # seconds
_ON_A_PERFECT_LINK = sum(margins(0, 0, 0, 0))
