"""Round-trip time, jitter and the peer's clock, from heartbeats."""

from collections import deque
from collections.abc import Callable

_SAMPLES = 24
_LONGEST_TRIP = 5.0  # seconds; anything longer measures a stall, not the link

Clock = Callable[[], float]  # seconds, from any zero


class PeerClock:
    def __init__(self) -> None:
        self.trips: deque[float] = deque(maxlen=_SAMPLES)
        self._offsets: deque[float] = deque(maxlen=_SAMPLES)
        self.rtt = 0.0  # the median of recent round trips
        self.latest = 0.0
        self.jitter = 0.0  # how much longer than `rtt` nine trips in ten stay within
        self.offset = 0.0  # the peer's clock minus ours

    def forget(self) -> None:
        """Start afresh with the next round trip."""
        self.trips.clear()
        self._offsets.clear()

    def add(self, sent: float, peer_time: float, now: float) -> None:
        """Note a round trip that left at `sent` and turned round at `peer_time`."""
        trip = max(now - sent, 0.0)
        if trip > _LONGEST_TRIP:
            return
        offset = peer_time + trip / 2 - now
        trips, offsets = self.trips, self._offsets
        # A sample is wrong by at most half its trip. If two cannot both be right, a clock has jumped.
        if trips and abs(offset - self.offset) > (trip + min(trips)) / 2 + 0.05:
            self.forget()
        trips.append(trip)
        offsets.append(offset)
        ranked = sorted(trips)
        last = len(ranked) - 1
        self.latest = trip
        self.rtt = ranked[last // 2]
        self.jitter = ranked[last * 9 // 10] - self.rtt
        self.offset = offsets[trips.index(ranked[0])]  # the quickest trip had the least room to be lopsided
