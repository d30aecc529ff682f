"""A client's timers on somebody else's protocol: its pings, its pacer, and the lull that ends a message."""

import math
from collections import deque
from typing import Any

from net.session import Session
from net.stream import Stream
from net.wire import Plain

_PACING_OUT = 1.0  # seconds that a pacer gets, on closing, for what it still holds


class PlainLink:
    """Stands where `Pulse` does on our own protocol. A plain wire has only ever one connection."""

    def __init__(self, plain: Plain, session: Session) -> None:
        self.pacer = plain.pacer() if plain.pacer else None
        self._plain = plain
        self._session = session
        self._pings: deque[float] = deque(maxlen=64)  # when each unanswered one left
        self._pinged_at = -math.inf
        self._read_at = self._closing_since = math.inf

    def overhear(self, data: bytes, now: float) -> None:
        """Every read. An empty one means that the server has hung up."""
        self._read_at = now
        if self.pacer:
            self.pacer.overhear(data)

    def hear(self, message: Any, now: float) -> None:
        """Time the round trip, if `message` is an answer."""
        asked_at = self.pacer.hear(message, now) if self.pacer else None
        if type(message) is type(self._plain.pong) and self._pings:
            asked_at = self._pings.popleft()
        if asked_at is not None:
            self._session.clock.add(asked_at, (asked_at + now) / 2, now)

    def take_lull(self, now: float) -> float | None:
        """When the last read was, if a lull has followed it. Each is told once."""
        if now - self._read_at < self._plain.lull:
            return None
        read_at, self._read_at = self._read_at, math.inf
        return read_at

    def advance(self, stream: Stream, now: float) -> None:
        """Send what is due. Raises Failure if the pacer gives the connection up."""
        plain, encode = self._plain, self._session.wire.codec.encode
        if plain.ping is not None and now - self._pinged_at >= plain.interval:
            self._pinged_at = now
            self._pings.append(now)
            stream.send(encode(plain.ping))
        if self.pacer and (message := self.pacer.release(now)) is not None:
            stream.send(encode(message))

    def lingers(self, now: float) -> bool:
        """Asked from the moment of closing on: whether to hang up later, for the pacer's sake."""
        self._closing_since = min(self._closing_since, now)
        return bool(self.pacer and self.pacer.waiting) and now < self._closing_since + _PACING_OUT
