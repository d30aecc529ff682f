"""Flow control for a plain server that breaks when more arrives than fits in its read buffer.

Such a server acknowledges nothing, but it answers pings in order, so a pong proves that it has read all
that came before the ping. The client keeps what is not yet proved within the size of that buffer, and
so stays safe however long the server stalls.
"""

from collections import deque
from dataclasses import dataclass
from typing import Any

from net.errors import QueueFull
from net.protocol.session import Session
from net.wires.wire import Plain

_PONG_TIME = 2.0  # seconds, after which a server that has talked but never answered a ping has no pong
_BLIND_TIME = 0.05  # seconds that such a server gets to read one window


@dataclass(frozen=True)
class WindowedPlain(Plain):
    window: int = 1024  # bytes of frames that the server may have unread


class SendWindow:
    def __init__(self, plain: WindowedPlain, session: Session) -> None:
        wire = session.wire
        self._plain = plain
        self._session = session
        self._frame = wire.framing(wire.largest_from_client).frame
        self._ping = wire.codec.encode(plain.ping)
        self._queue: deque[bytes] = deque()
        self._queued_bytes = 0
        self._pinged: deque[int] = deque()  # the bytes that each awaited pong will prove read
        self._unpinged = 0  # bytes since the last ping
        self._heard_pong = self._heard_other = False

    @property
    def waiting(self) -> bool:
        return bool(self._queue)

    @property
    def wants_ping(self) -> bool:
        """At half the window, so that a steady stream never has to wait for the pong."""
        return self._unpinged > (0 if self._queue else self._plain.window // 2)

    @property
    def has_room_for_ping(self) -> bool:
        """Every message leaves room for one."""
        return bool(self._unpinged) or self._fits(self._ping)

    def hold(self, message: Any) -> None:
        """Sends it at once if there is room. Raises QueueFull."""
        wire = self._session.wire
        payload = wire.codec.encode(message)
        if self._queued_bytes + len(payload) > wire.queue_bytes:
            raise QueueFull(f"more than {wire.queue_bytes:,} bytes are waiting to be sent")
        self._queue.append(payload)
        self._queued_bytes += len(payload)
        self.flush()

    def flush(self) -> None:
        while self._queue and self._session.stream:
            idle = not (self._pinged or self._unpinged)
            if not (idle or self._fits(self._queue[0], self._ping)):
                return
            self._queued_bytes -= len(self._queue[0])
            self.send(self._queue.popleft())

    def send(self, payload: bytes) -> None:
        """Ahead of the queue."""
        assert self._session.stream
        self._session.stream.send(payload)
        self._unpinged += len(self._frame(payload))
        if payload == self._ping:
            self._pinged.append(self._unpinged)
            self._unpinged = 0

    def message_received(self, message: Any) -> None:
        if type(message) is not type(self._plain.pong):
            self._heard_other = True
        elif self._pinged:
            self._heard_pong = True
            self._pinged.popleft()

    def expire(self, since_first_ping: float, since_last_ping: float) -> None:
        """For a server without pongs, time has to stand in for proof."""
        has_no_pong = self._heard_other and not self._heard_pong and since_first_ping > _PONG_TIME
        if has_no_pong and since_last_ping > _BLIND_TIME:
            self._pinged.clear()

    def _fits(self, *payloads: bytes) -> bool:
        unproved = sum(self._pinged) + self._unpinged
        return unproved + sum(len(self._frame(payload)) for payload in payloads) <= self._plain.window
