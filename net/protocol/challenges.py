"""Round-trip time by challenge and response, because a client could lie to win more lag compensation.

The server puts a nonce in the answer to a heartbeat, and times how long the client takes to send it back.
"""

import math
import secrets

from net.protocol.clock_sync import PeerClock

_INTERVAL = 5.0  # seconds between challenges while nothing suggests a change
_LEAST_INTERVAL = 0.05
_ENOUGH_SAMPLES = 8
_MOST_OPEN = 32
_OVERDUE = 0.5  # seconds beyond a round trip, after which a challenge counts as lost
_MEMORY = 10.0  # seconds for which a lost challenge is remembered
_USUAL_SPREAD = 0.04  # seconds by which even the quickest link may vary


class Challenges:
    __slots__ = ("_asked_at", "_clock", "_open")

    def __init__(self, clock: PeerClock) -> None:
        self._clock = clock
        self._open: dict[bytes, float] = {}  # when each unanswered nonce left, oldest first
        self._asked_at = [-math.inf, -math.inf]  # on TCP and on UDP, so that neither takes the other's turns

    def ask(self, now: float, udp: bool, urgent: bool) -> bytes:
        """A nonce to send, or nothing if none is due. Each one costs the server a datagram to read."""
        urgent = urgent or len(self._clock.trips) < _ENOUGH_SAMPLES
        if now - self._asked_at[udp] < (_LEAST_INTERVAL if urgent else _INTERVAL):
            return b""
        if len(self._open) == _MOST_OPEN:
            del self._open[next(iter(self._open))]
        nonce = secrets.token_bytes(8)
        self._open[nonce] = self._asked_at[udp] = now
        return nonce

    def redeem(self, nonce: bytes) -> float | None:
        """When this nonce left. Each counts once."""
        return self._open.pop(nonce, None)

    def delay(self, repair: float, now: float) -> float:
        """The round trip, plus the room that jitter needs, plus `repair` if a challenge was lately lost.

        That room is bounded by the quickest recent trip, so holding back some answers gains little.
        """
        clock = self._clock
        lost = repair and any(clock.rtt + _OVERDUE < now - sent < _MEMORY for sent in self._open.values())
        most = clock.quickest + _USUAL_SPREAD if clock.trips else 0.0
        return clock.rtt + min(2 * clock.jitter + repair * lost, most)
