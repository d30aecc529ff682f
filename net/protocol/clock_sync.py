"""Round-trip time, jitter and clock synchronisation.

Two machines' clocks disagree, and a reading is old when it arrives. As in NTP, we assume that the peer read
its clock halfway through a round trip, and believe the quickest recent trip, which has the least error.
"""

from array import array
from collections.abc import Callable

_SAMPLES = 24
_MAX_RTT = 5.0  # seconds; anything longer measures a stall, not the link

Clock = Callable[[], float]  # seconds, from any zero


class PeerClock:
    __slots__ = ("_offsets", "jitter", "latest", "offset", "quickest", "rtt", "trips")

    def __init__(self) -> None:
        # Oldest first. Arrays keep the samples together in memory, which a busy server notices.
        self.trips = array("d")
        self._offsets = array("d")
        self.rtt = 0.0  # the median of recent round trips
        self.latest = self.quickest = 0.0
        self.jitter = 0.0  # how much longer than `rtt` nine trips in ten stay within
        self.offset = 0.0  # the peer's clock minus ours

    def forget(self) -> None:
        """Start afresh with the next round trip."""
        del self.trips[:], self._offsets[:]

    def add(self, sent: float, peer_time: float, now: float) -> None:
        """Note a round trip that left at `sent` and turned round at `peer_time`."""
        trip = max(now - sent, 0.0)
        if trip > _MAX_RTT:
            return
        offset = peer_time + trip / 2 - now
        trips = self.trips
        # A sample is wrong by at most half its trip. If two cannot both be right, a clock has jumped.
        disagreement = abs(offset - self.offset) - 0.05
        if trips and disagreement > trip / 2 and disagreement > (trip + self.quickest) / 2:
            self.forget()
        self.add_sample(trip, offset)

    def add_sample(self, trip: float, offset: float = 0.0) -> None:
        if trip > _MAX_RTT:
            return
        trips, offsets = self.trips, self._offsets
        if len(trips) == _SAMPLES:
            del trips[0], offsets[0]
        trips.append(trip)
        offsets.append(offset)
        ranked = sorted(trips)
        last = len(ranked) - 1
        self.latest, self.quickest = trip, ranked[0]
        self.rtt = ranked[last // 2]
        self.jitter = ranked[last * 9 // 10] - self.rtt
        self.offset = offsets[trips.index(ranked[0])]
