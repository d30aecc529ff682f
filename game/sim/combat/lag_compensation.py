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

BACKDATING = 17  # ms at most; an order counts from the last frame, so the fighter has moved by this one
REPEAT_INTERVAL = 6  # ms at least between copies of an order or a fact on a lossy link
LONGEST_BATCH = 1000 // TICK_RATE  # ms for which the busiest server lets orders gather
BLOW_MARGIN = 0.15  # units in a rewound blow's favour, since fighters are drawn a little off their tracks
FRAME_GRACE = 20  # ms; a touch is drawn up to a frame late, and a defence until then looks in time
LONGEST_HIT_DELAY = 350  # ms after a click for which a hit may wait for its target to have seen it

_SLACK = 2  # ms, for scheduling on either machine
_TOLERATED_LOSS = 0.003  # the share of orders and facts that may come late because every copy was lost
_WORST_LOSS = 0.3
_DRIFT = 0.05  # ms by which a client's two instants may drift apart in one ms
_MOST_DRIFT = 1 / 8  # of the time between them
_LEEWAY = 75  # ms; the two ends measure the link apart, and a client's margins shrink only slowly


def margins(
    rtt: float, jitter: float, loss: float, most_rewind: int, batch: float, frame: float = BACKDATING
) -> tuple[float, float]:
    """How many ms ahead of the server a client gives orders, and how many behind it it draws the others.

    Each is half the round trip, plus room for the jitter and for the repeats that the loss calls for. An
    order is backdated by the client's `frame`, and a fact may wait for the server's `batch`; both are ms.
    """
    lead = rtt * 500 + frame + _SLACK
    delay = rtt * 500 + batch + _SLACK
    # Not the sum, since a message whose first copies are lost is seldom the slowest on its way as well.
    extra_lead = math.hypot(jitter * 1000, repeats_for(loss) * max(frame, REPEAT_INTERVAL))
    extra_delay = math.hypot(jitter * 1000, repeats_for(loss) * max(batch, REPEAT_INTERVAL))
    # Hits are judged by what was drawn only within the server's rewind, and a miss is worse than a wobble.
    spare = max(most_rewind - BACKDATING - lead - delay, LONGEST_BATCH)
    share = min(spare / (extra_lead + extra_delay + 1), 1)
    return lead + extra_lead * share, delay + extra_delay * share


def repeats_for(loss: float) -> float:
    """How many more copies of a message it takes for one of them to be nearly sure to arrive."""
    return max(math.log(_TOLERATED_LOSS) / math.log(min(loss, _WORST_LOSS)) - 1, 0) if loss else 0


def allowed_rewind(measured_delay: Callable[[float], float], most_rewind: int, batch: float) -> int:
    """The most ms that the server rewinds for a client. `measured_delay` is its `Peer.delay`."""
    for_repeats = _MOST_REPEATS * (BACKDATING + batch) / 1000
    allowed = int(measured_delay(for_repeats) * 1000 + BACKDATING + batch + 2 * _SLACK + _LEEWAY)
    return allowed if allowed < most_rewind else most_rewind


def rewind_for(at: int, seen: int, allowed: int) -> int:
    """By how many ms to rewind the targets of an attack at `at`, whose player was shown `seen`."""
    return min(max(at - seen, 0), allowed)


def instants_shown(click: int, seen: int, now: int) -> tuple[int, ...]:
    """Those that a striker may be shown when its blow falls `now`. Without drift, it is shown `seen`."""
    drift = int(min((now - click) * _DRIFT, (now - seen) * _MOST_DRIFT))
    return (seen, seen - drift, seen + drift) if drift else (seen,)


def hit_lands_at(click: int, touch: float, lag: float) -> int:
    """Until when a hit waits for its target, who is shown an attack up to `lag` ms after its click."""
    return math.ceil(max(click + lag, touch + FRAME_GRACE))


def known_at(instant: int, lag: int) -> int:
    """By when a player has been shown what happened to it at `instant`, on its own timeline."""
    return instant + max(lag - _LEEWAY, 0)


_MOST_REPEATS = repeats_for(_WORST_LOSS)
