"""A client's side of somebody else's protocol: bare frames on one TCP connection, with pings and pacing."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from net.address import Address
from net.errors import Failure
from net.events import State
from net.protocol.client import ClientCore
from net.protocol.send_window import SendWindow
from net.protocol.session import encode, is_reliable
from net.protocol.stream import Stream
from net.wires.wire import Wire

_PACER_LINGER = 1.0  # seconds that a pacer gets, on closing, for what it still holds


class PlainClient(ClientCore):
    def __init__(self, wire: Wire, address: Address, emit: Callable[[Any], object], now: float) -> None:
        super().__init__(wire, address, emit, now)
        assert wire.plain
        plain = self._plain = wire.plain
        self._pacer = plain.pacer() if plain.pacer else None
        self._window = SendWindow(plain, self.session, self._send_ping) if plain.window else None
        self._queue = self._window or self._pacer  # takes the messages, if they have to wait
        self._pings: deque[float] = deque(maxlen=64)  # when each unanswered one left
        self._pinged_at = -math.inf
        self._read_at = self._closing_since = math.inf

    def send(self, message: Any, now: float) -> None:
        payload = encode(self.wire, message, self.wire.largest_from_client)
        if self._queue:
            self._queue.hold(message)
        else:
            (self.session.send_reliable if is_reliable(message) else self.session.send_unreliable)(payload)

    def connection_lost(self, now: float, failure: Failure | None = None) -> None:
        if self._pacer and not failure:
            self._pacer.data_received(b"")
        super().connection_lost(now, failure)

    def stream_received(self, data: bytes, now: float) -> None:
        self._read_at = now
        if self._pacer:
            self._pacer.data_received(data)
        super().stream_received(data, now)

    def advance(self, now: float) -> None:
        super().advance(now)
        if self.session.stream and now - self._read_at >= self._plain.flush_after:
            read_at, self._read_at = self._read_at, math.inf
            self._feed(b"", read_at)
        if self.session.stream and self.state is State.CLOSING and self._finish_sending(now):
            self._half_close(now)
        elif stream := self.session.stream:
            ping_due = self._plain.ping is not None and now - self._pinged_at >= self._plain.interval
            if self._window:
                self._window.advance(now, ping_due)
            elif ping_due:
                self._send_ping(now)
            try:
                if self._pacer and (message := self._pacer.release(now)) is not None:
                    stream.send(self.wire.codec.encode(message))
            except Failure as failure:
                self.fail(failure, now)

    def _start(self, stream: Stream, now: float) -> None:
        self.session.attach(stream, 0)
        self._establish(now)

    def _finish_sending(self, now: float) -> bool:
        self._closing_since = min(self._closing_since, now)
        linger = self.wire.closing_time if self._window else _PACER_LINGER
        waiting = self.session.stream and self._queue and self._queue.waiting
        return not waiting or now >= self._closing_since + linger

    def _read_stream(self, stream: Stream, data: bytes, now: float) -> None:
        for payload in stream.receive(data):
            if self.session.stream:
                self._handle(self.session.read_frame(payload, now), now, udp=False)

    def _handle(self, message: Any, now: float, udp: bool) -> None:
        asked_at = self._pacer.message_received(message, now) if self._pacer else None
        is_pong = type(message) is type(self._plain.pong)
        if self._window:
            self._window.message_received(is_pong)
        if is_pong and self._pings:
            asked_at = self._pings.popleft()
            if self._window:  # the server is reading, so the rest is worth waiting for
                self._closing_since = math.inf
        if asked_at is not None:
            self.session.clock.add(asked_at, (asked_at + now) / 2, now)
        self._emit(message)

    def _send_ping(self, now: float) -> None:
        self._pinged_at = now
        self._pings.append(now)
        self.session.send_reliable(self.wire.codec.encode(self._plain.ping), bounded=False)
