"""Flow control for a plain server that breaks when more arrives than fits in its read buffer.

Such a server acknowledges nothing, but it answers pings in order, so a pong proves that it has read all
that came before the ping. The client keeps what is not yet proved within the size of that buffer, and
so stays safe however long the server stalls.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from net.errors import QueueFull
from net.protocol.session import Session
from net.wires.wire import Plain

_PONG_TIME = 2.0  # seconds, after which a server that has talked but never answered a ping has no pong
_BLIND_TIME = 0.05  # seconds that such a server gets to read one window


class SendWindow:
    def __init__(self, plain: Plain, session: Session, send_ping: Callable[[float], None]) -> None:
        self._size = plain.window
        self._session = session
        self._send_ping = send_ping
        self._frame = session.wire.framing(session.wire.largest_from_client).frame
        self._ping = session.wire.codec.encode(plain.ping)
        self.waiting: deque[bytes] = deque()
        self._waiting_bytes = 0
        self._in_flight: deque[int] = deque()  # the bytes that each awaited pong will prove read
        self._since_ping = 0  # bytes
        self._first_ping_at = self._last_ping_at = math.inf
        self._got_pong = self._got_other = False

    def hold(self, message: Any) -> None:
        """Sends it at once if there is room. Raises QueueFull."""
        wire = self._session.wire
        payload = wire.codec.encode(message)
        if self._waiting_bytes + len(payload) > wire.queue_bytes:
            raise QueueFull(f"more than {wire.queue_bytes:,} bytes are waiting to be sent")
        self.waiting.append(payload)
        self._waiting_bytes += len(payload)
        self._flush()

    def message_received(self, is_pong: bool) -> None:
        self._got_other |= not is_pong
        if is_pong and self._in_flight:
            self._got_pong = True
            self._in_flight.popleft()

    def advance(self, now: float, ping_due: bool) -> None:
        has_no_pong = self._got_other and not self._got_pong and now - self._first_ping_at > _PONG_TIME
        if has_no_pong and now - self._last_ping_at > _BLIND_TIME:
            self._in_flight.clear()  # time has to stand in for proof
        if ping_due and (self._since_ping or self._fits(self._ping)):  # every message leaves room for a ping
            self._ping_now(now)
        self._flush()
        # A ping at half the window means that a steady stream never has to wait for the pong.
        if self._since_ping > (0 if self.waiting else self._size // 2):
            self._ping_now(now)

    def _flush(self) -> None:
        while self.waiting and self._session.stream:
            if (self._in_flight or self._since_ping) and not self._fits(self.waiting[0], self._ping):
                return
            payload = self.waiting.popleft()
            self._waiting_bytes -= len(payload)
            self._session.stream.send(payload)
            self._count(payload)

    def _ping_now(self, now: float) -> None:
        self._first_ping_at, self._last_ping_at = min(self._first_ping_at, now), now
        self._send_ping(now)
        self._count(self._ping)

    def _count(self, payload: bytes) -> None:
        self._since_ping += len(self._frame(payload))
        if payload == self._ping:
            self._in_flight.append(self._since_ping)
            self._since_ping = 0

    def _fits(self, *payloads: bytes) -> bool:
        unproved = sum(self._in_flight) + self._since_ping
        return unproved + sum(len(self._frame(payload)) for payload in payloads) <= self._size
