"""The conversation between one client and a server, which outlives any one connection.

TCP forgets what was in flight when it breaks. So both ends count reliable messages, and keep each until the
peer's count acknowledges it. On a new connection they repeat the rest, and each message is delivered exactly
once; this is session resumption. Unreliable messages go by UDP if that works, and are never repeated.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from net.errors import MessageTooLarge, ProtocolError, QueueFull
from net.protocol.clock_sync import PeerClock
from net.protocol.control import CONTROL, FIRST_ID, Bye, Fragment, Heartbeat
from net.protocol.datagrams import LARGEST_PAYLOAD, Decryptor, Encryptor
from net.protocol.fragments import Fragmenter, Reassembler
from net.protocol.path_mtu import PathMtu
from net.protocol.stream import Stream
from net.wires.schema import Registry
from net.wires.wire import Wire

MESSAGE_OVERHEAD = 64  # bytes that keeping a message costs beyond its payload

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
    # Python finds attributes slowly once an object has thirty without slots, and each datagram reads these.
    __slots__ = (
        *("__dict__", "_clear_size", "_send_datagram", "decryptor", "encryptor"),
        *("heard_at", "loss", "on_udp", "udp_address", "wire"),
    )

    def __init__(self, wire: Wire, send_datagram: SendDatagram, largest_in: int, now: float) -> None:
        self.wire = wire
        self.clock = PeerClock()
        self.heard_at = now
        self.stream: Stream | None = None
        self.on_udp = False
        self.udp_address: Any = None
        self.encryptor: Encryptor | None = None
        self.decryptor: Decryptor | None = None
        self.reassembler = Reassembler(largest_in)
        self.loss = 0.0  # of recent datagrams, in the worse direction; partly as the peer reports it
        self.path_mtu = PathMtu()
        self.sent = 0  # reliable messages
        self.received = 0
        self._send_datagram = send_datagram
        self._clear_size = -1  # a payload up to this size needs only encrypting; -1 if that is unknown
        self._fragmenter = Fragmenter()
        self._unacked: deque[bytes] = deque()
        self._unacked_bytes = 0
        self.echo_offset = 0.0  # the time in the peer's last heartbeat, minus ours when it came

    def attach(self, stream: Stream, peer_received: int) -> None:
        """Carry on over a new connection, repeating what the peer missed."""
        if not self.sent - len(self._unacked) <= peer_received <= self.sent:
            raise ProtocolError("the count of received messages is impossible")
        self._acknowledge(peer_received)
        self.stream, self.path_mtu, self._clear_size = stream, PathMtu(), -1
        for payload in self._unacked:
            stream.send(payload)
        if self.wire.plain:  # which cannot resume, and so keeps nothing
            self._acknowledge(self.sent)

    def detach(self) -> None:
        self.stream = self.encryptor = self.decryptor = self.udp_address = None
        self.on_udp, self._clear_size = False, -1
        self.reassembler.incomplete.clear()

    def route(self, udp: bool) -> None:
        """Choose the channel for unreliable messages."""
        if udp and not self.on_udp:
            self.clock.forget()  # TCP's round trips include its repairs
        self.on_udp, self._clear_size = udp, -1

    def send_reliable(self, payload: bytes, bounded: bool = True) -> None:
        """Raises QueueFull."""
        waiting = max(self._unacked_bytes, len(self.stream.outgoing) if self.stream else 0)
        if bounded and waiting + len(payload) > self.wire.queue_bytes:
            raise QueueFull(f"more than {self.wire.queue_bytes:,} bytes are waiting to be sent")
        if not (self.wire.plain and self.stream):
            self.sent += 1
            self._unacked.append(payload)
            self._unacked_bytes += len(payload) + MESSAGE_OVERHEAD
        if self.stream:
            self.stream.send(payload)

    def send_unreliable(self, payload: bytes) -> None:
        if not self.on_udp:
            self.send_on(payload, udp=False)
        elif len(payload) <= LARGEST_PAYLOAD:
            if len(payload) > self.path_mtu.largest_sent:
                self.path_mtu.largest_sent = len(payload)
            self._clear_size = self.path_mtu.largest_sent
            self.send_on(payload, udp=True)
        else:
            for fragment in self._fragmenter.split(payload):
                self.send_unreliable(CONTROL.encode(fragment))

    @staticmethod
    def send_unreliable_to_all(sessions: "Iterable[Session]", payload: bytes) -> None:
        """Most of a busy server's time is spent here, so the usual case skips two calls."""
        size = len(payload)
        for session in sessions:
            if size <= session._clear_size and (encryptor := session.encryptor):
                send = session._send_datagram  # calling an attribute directly is slower
                send((encryptor.encrypt(payload), session.udp_address))
            else:
                session.send_unreliable(payload)

    def send_on(self, payload: bytes, udp: bool) -> None:
        """Send unreliably on this channel, whether or not it is the one in use."""
        if udp and self.encryptor:
            self._send_datagram((self.encryptor.encrypt(payload), self.udp_address))
        elif not udp and self.stream:
            self.stream.offer(payload)

    def send_heartbeat(self, now: float, udp: bool, nonce: bytes = b"") -> None:
        loss = math.ceil(self.decryptor.loss * 1000) if self.decryptor else 0
        heartbeat = Heartbeat(now, now + self.echo_offset, self.sent, self.received, loss, nonce)
        payload = CONTROL.encode(heartbeat)
        if udp and (short := self.path_mtu.probe_size - len(payload)) > 0:
            heartbeat.padding = bytes(short - (short > 256))  # past 256, the field's header grows by a byte
            payload = CONTROL.encode(heartbeat)
        self.send_on(payload, udp)

    def receive_heartbeat(self, heartbeat: Heartbeat, now: float, udp: bool) -> None:
        self.echo_offset = heartbeat.time - now
        if heartbeat.loss:
            self.path_mtu.start_probing(now)
            self._clear_size = -1
        self.loss = max(heartbeat.loss / 1000, self.decryptor.loss) if self.on_udp and self.decryptor else 0.0
        self._acknowledge(heartbeat.received)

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
        payload = self.decryptor.decrypt(datagram) if self.decryptor else None
        if not payload:
            return None
        self.heard_at = now
        message = (CONTROL if payload[0] >= FIRST_ID else self.wire.codec).decode(payload)
        if type(message) is Fragment:
            if (whole := self.reassembler.add(message, now)) is None:
                return message
            message = self.wire.codec.decode(whole)
        if getattr(message, "RELIABLE", True):  # `is_reliable`, without a call for each datagram
            raise ProtocolError("a reliable message came as a datagram")
        return message

    def _acknowledge(self, peer_received: int) -> None:
        while self._unacked and len(self._unacked) > self.sent - peer_received:
            self._unacked_bytes -= len(self._unacked.popleft()) + MESSAGE_OVERHEAD
