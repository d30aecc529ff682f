"""A client's timers on somebody else's protocol: its pings, its pacing, and the flush_after that ends a message."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from net.protocol.session import Session
from net.protocol.stream import Stream
from net.wires.send_window import SendWindow, WindowedPlain
from net.wires.wire import Plain

_PACING_OUT = 1.0  # seconds that a pacer gets, on closing, for what it still holds


class PlainLink:
    """Stands where `HeartbeatSender` does on our own protocol. A plain wire has only ever one connection."""

    def __init__(self, plain: Plain, session: Session) -> None:
        self._pacer = plain.pacer() if plain.pacer else None
        self._window = SendWindow(plain, session) if isinstance(plain, WindowedPlain) else None
        self.pacer = self._window or self._pacer  # takes the client's messages, if they have to wait
        self._plain = plain
        self._session = session
        self._pings: deque[float] = deque(maxlen=64)  # when each unanswered one left
        self._pinged_at = -math.inf
        self._first_ping_at = self._read_at = self._closing_since = math.inf

    def data_received(self, data: bytes, now: float) -> None:
        """Every read. An empty one means that the server has hung up."""
        self._read_at = now
        if self._pacer:
            self._pacer.data_received(data)

    def message_received(self, message: Any, now: float) -> None:
        """Time the round trip, if `message` is an answer."""
        asked_at = self._pacer.message_received(message, now) if self._pacer else None
        if self._window:
            self._window.message_received(message)
        if type(message) is type(self._plain.pong) and self._pings:
            asked_at = self._pings.popleft()
            if self._window:  # the server is reading, so the rest is worth waiting for
                self._closing_since = math.inf
        if asked_at is not None:
            self._session.clock.add(asked_at, (asked_at + now) / 2, now)

    def take_lull(self, now: float) -> float | None:
        """When the last read was, if a flush_after has followed it. Each is told once."""
        if now - self._read_at < self._plain.flush_after:
            return None
        read_at, self._read_at = self._read_at, math.inf
        return read_at

    def advance(self, stream: Stream, now: float) -> None:
        """Send what is due. Raises Failure if the pacer gives the connection up."""
        plain, encode = self._plain, self._session.wire.codec.encode
        due = plain.ping is not None and now - self._pinged_at >= plain.interval
        if window := self._window:
            window.expire(now - self._first_ping_at, now - self._pinged_at)
            if due and window.has_room_for_ping:
                self._ping(window.send, now)
            window.flush()
            if window.wants_ping:
                self._ping(window.send, now)
        elif due:
            self._ping(stream.send, now)
        if self._pacer and (message := self._pacer.release(now)) is not None:
            stream.send(encode(message))

    def lingers(self, now: float) -> bool:
        """Asked from the moment of closing on: whether to hang up later, for the pacer's sake."""
        self._closing_since = min(self._closing_since, now)
        patience = self._session.wire.closing_time if self._window else _PACING_OUT
        return bool(self.pacer and self.pacer.waiting) and now < self._closing_since + patience

    def _ping(self, send: Callable[[bytes], None], now: float) -> None:
        self._first_ping_at, self._pinged_at = min(self._first_ping_at, now), now
        self._pings.append(now)
        send(self._session.wire.codec.encode(self._plain.ping))
