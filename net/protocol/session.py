"""The conversation between one client and a server, which outlives any one connection.

It routes each message by its declared reliability, and keeps reliable ones until the peer has
counted them, so that after a resume each is delivered exactly once.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from net.errors import MessageTooLarge, ProtocolError, QueueFull
from net.protocol.clock_sync import PeerClock
from net.protocol.control import CONTROL, FIRST_ID, Beat, Bye, Fragment
from net.protocol.datagrams import LARGEST_PAYLOAD, Opener, Sealer
from net.protocol.fragments import Cutter, Reassembler
from net.protocol.path_mtu import PathSize
from net.protocol.stream import Stream
from net.wires.schema import Registry
from net.wires.wire import Wire

BOOKKEEPING = 64  # bytes that keeping a message costs beyond its payload

SendDatagram = Callable[[tuple[bytes, Any]], object]  # takes the bytes and the address


def encode(wire: Wire, message: Any, largest: int) -> bytes:
    """Raises ValueError for a message that the peer would refuse."""
    payload = wire.codec.encode(message)
    if len(payload) > largest:
        raise MessageTooLarge(
            f"{type(message).__name__} takes {len(payload):,} bytes; the limit is {largest:,}"
        )
    if not wire.plain and (not payload or payload[0] >= FIRST_ID):
        raise ValueError(f"a payload must begin with a byte under {FIRST_ID}")
    if isinstance(wire.codec, Registry):
        wire.codec.check(message, payload)
    return payload


def is_reliable(message: object) -> bool:
    return getattr(message, "RELIABLE", True)


class Session:
    def __init__(self, wire: Wire, send_datagram: SendDatagram, largest_in: int, now: float) -> None:
        self.wire = wire
        self.clock = PeerClock()
        self.heard_at = now
        self.stream: Stream | None = None
        self.on_udp = False
        self.udp_address: Any = None
        self.sealer: Sealer | None = None
        self.opener: Opener | None = None
        self.reassembler = Reassembler(largest_in)
        self.loss = 0.0  # of recent datagrams, in the worse direction; partly the peer's word
        self.path_size = PathSize()
        self.sent = 0  # reliable messages
        self.received = 0
        self._send_datagram = send_datagram
        self._cutter = Cutter()
        self._unconfirmed: deque[bytes] = deque()
        self._unconfirmed_bytes = 0
        self._peer_clock_ahead = 0.0  # as of the last beat, and so less that beat's time on the way

    def attach(self, stream: Stream, sealer: Sealer, opener: Opener, peer_received: int) -> None:
        """Carry on over a new connection, repeating what the peer missed."""
        if not self.sent - len(self._unconfirmed) <= peer_received <= self.sent:
            raise ProtocolError("the count of received messages is impossible")
        self._confirm(peer_received)
        self.stream, self.sealer, self.opener = stream, sealer, opener
        self.path_size = PathSize()
        for payload in self._unconfirmed:
            stream.send(payload)

    def attach_plain(self, stream: Stream) -> None:
        """Start on a plain wire, with what was sent while connecting."""
        self.stream = stream
        for payload in self._unconfirmed:
            stream.send(payload)
        self._confirm(self.sent)

    def detach(self) -> None:
        self.stream = self.sealer = self.opener = self.udp_address = None
        self.on_udp = False
        self.reassembler.unfinished.clear()

    def route(self, udp: bool) -> None:
        """Choose the channel for unreliable messages."""
        if udp and not self.on_udp:
            self.clock.forget()  # TCP's round trips include its repairs
        self.on_udp = udp

    def send_reliable(self, payload: bytes, bounded: bool = True) -> None:
        """Raises QueueFull."""
        waiting = max(self._unconfirmed_bytes, len(self.stream.outgoing) if self.stream else 0)
        if bounded and waiting + len(payload) > self.wire.queue_bytes:
            raise QueueFull(f"more than {self.wire.queue_bytes:,} bytes are waiting to be sent")
        if not (self.wire.plain and self.stream):
            self.sent += 1
            self._unconfirmed.append(payload)
            self._unconfirmed_bytes += len(payload) + BOOKKEEPING
        if self.stream:
            self.stream.send(payload)

    def send_unreliable(self, payload: bytes) -> None:
        if not self.on_udp:
            if self.stream:
                self.stream.offer(payload)
        elif len(payload) <= LARGEST_PAYLOAD:
            if len(payload) > self.path_size.largest_sent:
                self.path_size.largest_sent = len(payload)
            self.send_sealed(payload)
        else:
            for fragment in self._cutter.cut(payload):
                self.send_unreliable(CONTROL.encode(fragment))

    @staticmethod
    def send_unreliable_to_all(sessions: "Iterable[Session]", payload: bytes) -> None:
        """Most of a busy server's time is spent here, so the usual case skips two calls."""
        size = len(payload)
        for session in sessions:
            if size <= session.path_size.largest_sent and session.on_udp and (sealer := session.sealer):
                session._send_datagram((sealer.seal(payload), session.udp_address))
            else:
                session.send_unreliable(payload)

    def send_sealed(self, payload: bytes) -> None:
        if self.sealer:
            self._send_datagram((self.sealer.seal(payload), self.udp_address))

    def send_control(self, payload: bytes, udp: bool) -> None:
        """Send unreliably on this channel, whichever is in use."""
        if udp:
            self.send_sealed(payload)
        elif self.stream:
            self.stream.offer(payload)

    def send_beat(self, now: float, udp: bool, nonce: bytes = b"") -> None:
        loss = math.ceil(self.opener.loss * 1000) if self.opener else 0
        beat = Beat(now, now + self._peer_clock_ahead, self.sent, self.received, loss, nonce)
        payload = CONTROL.encode(beat)
        if udp and (lacking := self.path_size.doubted - len(payload)) > 0:
            beat.padding = bytes(lacking - (lacking > 256))  # so long a field's header takes a byte more
            payload = CONTROL.encode(beat)
        self.send_control(payload, udp)

    def hear_time(self, peer_time: float, now: float) -> None:
        self._peer_clock_ahead = peer_time - now

    def hear_beat(self, beat: Beat, now: float, udp: bool) -> None:
        self.hear_time(beat.time, now)
        if beat.loss:
            self.path_size.doubt(now)
        self.loss = max(beat.loss / 1000, self.opener.loss) if self.on_udp and self.opener else 0.0
        if self._unconfirmed:
            self._confirm(beat.received)

    def read_frame(self, payload: bytes, now: float) -> Any:
        """The message in a frame. Raises ProtocolError."""
        self.heard_at = now
        control = not self.wire.plain and payload[:1] >= bytes([FIRST_ID])
        message = (CONTROL if control else self.wire.codec).decode(payload)
        if is_reliable(message) and type(message) is not Bye:
            self.received += 1
        return message

    def read_datagram(self, datagram: bytes, now: float) -> Any:
        """The message that a fresh, authentic datagram holds or completes. Raises ProtocolError."""
        payload = self.opener.open(datagram) if self.opener else None
        if not payload:
            return None
        self.heard_at = now
        message = (CONTROL if payload[0] >= FIRST_ID else self.wire.codec).decode(payload)
        if type(message) is Fragment:
            if (whole := self.reassembler.add(message, now)) is None:
                return message
            message = self.wire.codec.decode(whole)
        if is_reliable(message):
            raise ProtocolError("a reliable message came as a datagram")
        return message

    def _confirm(self, peer_received: int) -> None:
        while len(self._unconfirmed) > max(self.sent - peer_received, 0):
            self._unconfirmed_bytes -= len(self._unconfirmed.popleft()) + BOOKKEEPING
