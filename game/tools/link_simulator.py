"""The link simulator: what a bad network does to packets, as a model without sockets or a clock.

Each datagram is lost, repeated and delayed on its own, so jitter reorders them. TCP loses nothing, but it
repairs a lost piece by sending it again, and all that follows waits behind it: head-of-line blocking. The
caller keeps the time and moves the bytes. `relay` does that with sockets, and the tests do it in memory.
"""

import random
from dataclasses import dataclass, field
from typing import Literal

Way = Literal["up", "down"]  # up is toward the server

_RETRANSMISSION_TIMEOUT = 0.2  # seconds that TCP waits beyond a round trip before it sends again
_SHORTEST_DELAY = 0.0001


@dataclass
class LinkConditions:
    """Times are in seconds, and chances run from 0 to 1. They may be changed at any moment."""

    rtt: float = 0.0
    jitter: float = 0.0  # each way takes up to this much more or less
    loss: float = 0.0  # each way
    repeats: float = 0.0  # the chance that a datagram arrives twice
    udp: set[Way] = field(default_factory=lambda: {"up", "down"})  # the ways that carry datagrams
    largest: dict[Way, int] = field(default_factory=dict)  # the size above which a way drops datagrams
    dark: bool = False  # an outage: datagrams are lost, and the caller must hold TCP's bytes back


class LinkSimulator:
    def __init__(self, conditions: LinkConditions, dice: random.Random | None = None) -> None:
        self.conditions = conditions
        self._dice = dice or random.Random()

    def datagram_arrivals(self, now: float, way: Way, size: int) -> list[float]:
        """When a datagram that is sent now arrives: never, once or twice."""
        link = self.conditions
        if link.dark or way not in link.udp or self._happens(link.loss) or size > link.largest.get(way, size):
            return []
        return [now + self._delay() for _ in range(1 + self._happens(link.repeats))]

    def stream_arrival(self, now: float, previous: float) -> float:
        """When a piece of a TCP stream that is sent now arrives, if the last one arrives at `previous`."""
        link = self.conditions
        repair = link.rtt + _RETRANSMISSION_TIMEOUT if self._happens(link.loss) else 0
        return max(previous, now + self._delay() + repair)

    def _happens(self, chance: float) -> bool:
        return self._dice.random() < chance

    def _delay(self) -> float:
        link = self.conditions
        return max(link.rtt / 2 + self._dice.uniform(-link.jitter, link.jitter), _SHORTEST_DELAY)
