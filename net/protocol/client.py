"""A client's side of the protocol, without I/O: bytes and the time go in; events and bytes come out.

A shell opens a TCP connection whenever `wants_connection` says so, moves bytes to and from `stream`,
closes the socket once `stream` is no longer the one that it opened, and calls `advance` often.
"""

import contextlib
import math
import random
import re
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from net.address import Address
from net.errors import Failure, ProtocolError, Reason
from net.events import LEGAL_MOVES, Closed, Connected, Failed, State, StateChanged
from net.protocol.control import CONTROL, Bye, Fragment, Heartbeat, Hello, Probe, Resume, Route, Welcome
from net.protocol.datagrams import Decryptor, Encryptor
from net.protocol.heartbeat import HeartbeatSender
from net.protocol.session import MESSAGE_OVERHEAD, Session, encode, is_reliable
from net.protocol.stream import Stream
from net.security.trust import SystemCheck, Trust
from net.wires.plain import PlainLink
from net.wires.wire import Wire

GREETING_TIME = 3.0
HANDSHAKE_TIME = 10.0
MOST_TRIES = 20  # to reconnect; with the back-off, about as long as a server keeps a session
MOST_REFUSED_TRIES = 6  # a refusal means that the server is gone, and the session with it
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 4.0
_LONGEST_GREETING = 64
_UNCOUNTED_BYTES = 128 << 10  # of reliable traffic, after which an extra heartbeat lets the queues drain
_WORTH_RETRYING = {
    Reason.UNKNOWN_HOST,
    Reason.NOT_LISTENING,
    Reason.UNREACHABLE,
    Reason.NO_GREETING,
    Reason.TIMED_OUT,
    Reason.LOST,
}


@dataclass(slots=True)
class Traffic:
    """Totals over both channels, without IP, UDP or TCP headers."""

    bytes_in: int = 0
    bytes_out: int = 0
    packets_in: int = 0


class ClientCore:
    def __init__(
        self,
        wire: Wire,
        address: Address,
        trust: Trust,
        emit: Callable[[Any], object],
        now: float,
        udp: bool = True,
    ) -> None:
        """`emit` is given each event and each message."""
        self.address = address
        self.local_address: Address | None = None  # the shell's to set
        self.trust = trust
        self.state = State.DISCONNECTED
        self.stream: Stream | None = None
        self.session = Session(wire, self._send_datagram, wire.largest_from_server, now)
        self.traffic = Traffic()
        self.send_datagram: Callable[[bytes], object] = lambda datagram: None  # the shell's to set
        self.tries = 0  # failed, since the link was last up
        self.dice = random.Random()
        self.udp = udp and not wire.plain
        self._wire = wire
        self._emit = emit
        self._heartbeat: HeartbeatSender | None = None
        self._plain = PlainLink(wire.plain, self.session) if wire.plain else None
        self._token: bytes | None = None
        self._check = SystemCheck()  # of the handshake that is under way or next
        self._greeting: bytes | None = None  # what has come of it, while it is awaited
        self._ending: Failure | None = None  # reported once the server has hung up too
        self._connect_at = now
        self._deadline = math.inf
        self._asked_at = -math.inf  # when the last hello left
        self._uncounted = 0
        self._move_to(State.CONNECTING)

    def wants_connection(self, now: float) -> bool:
        return (
            self.state in (State.CONNECTING, State.RECONNECTING)
            and not self.stream
            and now >= self._connect_at
        )

    def connection_made(self, now: float) -> Stream:
        stream = self.stream = Stream(self._wire.framing(self._wire.largest_from_server))
        if self._plain:
            self.session.attach_plain(stream)
            self._come_up(now)
        else:
            self._greeting, self._deadline = b"", now + GREETING_TIME
        return stream

    def connection_lost(self, now: float, failure: Failure | None = None) -> None:
        """The connection has ended, or could not be made."""
        if self._plain and not failure:
            self._plain.data_received(b"", now)
        lost = Failure(Reason.LOST, f"The connection to {self.address} was lost; try joining again.")
        failure = self._ending or failure or lost
        self._drop_connection()
        resumable = self._token is not None and failure.reason in _WORTH_RETRYING
        if self.state is State.CLOSING:
            self._end(None)
        elif self.state is State.CONNECTED and resumable:
            self._connect_at = now
            self._move_to(State.RECONNECTING)
        elif self.state is State.RECONNECTING and resumable:
            self.tries += 1
            pause = min(_FIRST_PAUSE * 2 ** (self.tries - 1), _LONGEST_PAUSE)
            # Spread out, so that clients do not return as one.
            self._connect_at = now + pause * self.dice.uniform(0.7, 1.3)
            if self.tries >= (MOST_REFUSED_TRIES if failure.reason is Reason.NOT_LISTENING else MOST_TRIES):
                self._end(
                    Failure(Reason.LOST, f"{self.address} is gone; try again later or join another server.")
                )
        elif self.state is not State.DISCONNECTED:
            self._end(failure)

    def send(self, message: Any, now: float) -> None:
        """Raises MessageTooLarge or QueueFull."""
        payload = encode(self._wire, message, self._wire.largest_from_client)
        if self._plain and self._plain.pacer:
            self._plain.pacer.hold(message)
        elif is_reliable(message):
            self.session.send_reliable(payload)
            self._count(len(payload) + MESSAGE_OVERHEAD, now)
        else:
            self.session.send_unreliable(payload)

    def close(self, now: float) -> None:
        """Send what is queued, say goodbye, and wait a little for the server to hang up."""
        if self.state in (State.CLOSING, State.DISCONNECTED):
            return
        self._say_goodbye()
        self._move_to(State.CLOSING)
        if not self.stream:
            self._end(None)
        elif not (self._is_up and self._plain and self._plain.lingers(now)):
            self._hang_up(now)

    def fail(self, failure: Failure, now: float) -> None:
        """Give the connection up. The server is let down gently: some crash on a reset."""
        if self.stream and not self.stream.finished:
            self._ending = failure
            self._hang_up(now)

    def abort(self, error: BaseException) -> None:
        """End at once after an exception that nobody expected. The shell should still write the goodbye."""
        if self.state is State.DISCONNECTED:
            return
        cause = "".join(filter(str.isprintable, f"{type(error).__name__}: {error}"[:200]))
        sentence = f"An error in this program ended the connection to {self.address} ({cause}); report it."
        failure = Failure(Reason.PROTOCOL, sentence)
        failure.__cause__ = error
        with contextlib.suppress(Exception):  # the stream may be what broke
            self._say_goodbye()
        self._drop_connection()
        self._end(failure)

    def advance(self, now: float) -> None:
        if now >= self._deadline and self._greeting is not None:
            sentence = (
                f"{self.address} sent no {self._wire.name} greeting; check the address and the protocol."
            )
            self.fail(Failure(Reason.NO_GREETING, sentence), now)
        elif now >= self._deadline or (self._is_up and now - self.session.heard_at > self._wire.silence):
            sentence = f"{self.address} has stopped answering; check your network and try again."
            self.connection_lost(now, Failure(Reason.TIMED_OUT, sentence))
        elif self._heartbeat and self._heartbeat.stuck:
            self.connection_lost(now)
        elif self._heartbeat:
            self._heartbeat.advance(now)
        elif self._plain and self.session.stream:
            self._advance_plain(self._plain, self.session.stream, now)

    def stream_received(self, data: bytes, now: float) -> None:
        stream = self.stream
        self.traffic.bytes_in += len(data)
        self.traffic.packets_in += 1
        if self._plain:
            self._plain.data_received(data, now)
        if stream and not stream.finished:
            self._read_stream(stream, data, now)

    def _read_stream(self, stream: Stream, data: bytes, now: float) -> None:
        try:
            if self._greeting is not None:
                self._read_greeting(stream, self._greeting + data, now)
                return
            was_open = stream.open
            payloads = stream.receive(data)
            if stream.open and not was_open:
                self._say_hello(stream, now)
            for payload in payloads:
                if stream is self.stream and not stream.finished:
                    self._read_frame(stream, payload, now)
        except ssl.SSLCertVerificationError as error:
            self._check = SystemCheck(objection=error.verify_message or "no reason given")
            self._drop_connection()
        except Failure as failure:
            self.fail(failure, now)
        except (ProtocolError, ssl.SSLError) as error:
            self._object_to(error, now)

    def datagram_received(self, datagram: bytes, now: float) -> None:
        self.traffic.bytes_in += len(datagram)
        self.traffic.packets_in += 1
        try:
            if (message := self.session.read_datagram(datagram, now)) is not None:
                self._handle(message, now, udp=True)
        except ProtocolError as error:
            self._object_to(error, now)

    @property
    def _is_up(self) -> bool:
        return self.session.stream is not None

    def _advance_plain(self, plain: PlainLink, stream: Stream, now: float) -> None:
        if (read_at := plain.take_lull(now)) is not None:
            self._read_stream(stream, b"", read_at)
        if stream.finished:
            return
        try:
            if self.state is State.CLOSING and not plain.lingers(now):
                self._hang_up(now)
            else:
                plain.advance(stream, now)
        except Failure as failure:
            self.fail(failure, now)

    def _read_greeting(self, stream: Stream, heard: bytes, now: float) -> None:
        self._greeting = heard
        wire = self._wire
        if heard == wire.greeting:
            self._greeting, self._deadline = None, now + HANDSHAKE_TIME
            stream.start_tls(self._check.context(), self.address.host.partition("%")[0])
        elif other := re.match(rb"%s (\d{1,9})\n" % re.escape(wire.name.encode()), heard):
            self._check_version(int(other[1]))
            raise ProtocolError("it spoke out of turn")
        elif b"\n" in heard or len(heard) > _LONGEST_GREETING:
            raise Failure(Reason.OTHER_PROTOCOL, f"{self.address} is no {wire.name} server; check the port.")

    def _check_version(self, version: int) -> None:
        if version != self._wire.version:
            behind = "this program" if version > self._wire.version else "the server"
            raise Failure(
                Reason.OTHER_VERSION,
                f"{self.address} speaks version {version} of the protocol, not {self._wire.version}; "
                f"update {behind}.",
            )

    def _say_hello(self, stream: Stream, now: float) -> None:
        check, self._check = self._check, SystemCheck()
        if not self.trust.accepts(stream.certificate or b"", check):
            self._check = SystemCheck(enforced=True)
            self._drop_connection()
            return
        version, self._asked_at = self._wire.version, now
        hello = Hello(version) if self._token is None else Resume(version, self._token, self.session.received)
        stream.send(CONTROL.encode(hello))

    def _say_goodbye(self) -> None:
        if self.session.stream and not self._plain:
            self.session.stream.send(CONTROL.encode(Bye(Reason.CLOSED, "")))

    def _read_frame(self, stream: Stream, payload: bytes, now: float) -> None:
        if self._is_up:
            self._handle(self.session.read_frame(payload, now), now, udp=False)
            self._count(len(payload) + MESSAGE_OVERHEAD, now)
            return
        match CONTROL.decode(payload):
            case Welcome() as welcome:
                self._check_version(welcome.version)
                encryptor, decryptor = (
                    Encryptor(welcome.client_key, welcome.label),
                    Decryptor(welcome.server_key),
                )
                self.session.attach(stream, encryptor, decryptor, welcome.received)
                self.session.hear_time(welcome.time, now)
                self.session.clock.add(self._asked_at, welcome.time, now)
                self._token = welcome.token
                self._heartbeat = HeartbeatSender(self.session, now, self.udp)
                self._come_up(now)
                self._heartbeat.advance(now)
            case Bye() as bye:
                self._handle(bye, now, udp=False)
            case _:
                raise ProtocolError("it spoke out of turn")

    def _handle(self, message: Any, now: float, udp: bool) -> None:
        kind = type(message)
        if kind is Heartbeat and self._heartbeat:
            self._heartbeat.receive(message, now, udp)
        elif kind is Probe:
            self.session.send_encrypted(CONTROL.encode(message))
        elif kind is Bye:
            self._drop_connection()
            sentence = "".join(filter(str.isprintable, message.sentence))
            self._end(Failure(message.reason, sentence or f"{self.address} closed the connection."))
        elif kind in (Hello, Resume, Welcome, Route):
            raise ProtocolError("it spoke out of turn")
        elif kind is not Fragment:
            if self._plain:
                self._plain.message_received(message, now)
            self._emit(message)

    def _count(self, size: int, now: float) -> None:
        self._uncounted += size
        if self._uncounted > _UNCOUNTED_BYTES and self._heartbeat:
            self._uncounted = 0
            self.session.send_heartbeat(now, udp=False)

    def _object_to(self, error: Exception, now: float) -> None:
        sentence = f"{self.address} broke the protocol ({error}); check that it runs the same version."
        self.fail(Failure(Reason.PROTOCOL, sentence), now)

    def _send_datagram(self, addressed: tuple[bytes, object]) -> None:
        datagram, _ = addressed
        self.traffic.bytes_out += len(datagram)
        self.send_datagram(datagram)

    def _come_up(self, now: float) -> None:
        resumed = self.state is State.RECONNECTING
        self.session.heard_at, self._deadline, self.tries = now, math.inf, 0
        self._move_to(State.CONNECTED)
        self._emit(Connected(resumed))

    def _hang_up(self, now: float) -> None:
        assert self.stream
        self.stream.finish()
        self.session.detach()
        self._heartbeat = self._greeting = None
        self._deadline = now + self._wire.closing_time

    def _drop_connection(self) -> None:
        self.session.detach()
        self.stream = self._heartbeat = self._greeting = self._ending = None
        self._deadline = math.inf

    def _end(self, failure: Failure | None) -> None:
        never_up = self.state is State.CONNECTING
        self._move_to(State.DISCONNECTED)
        self._emit(Failed(failure) if failure and never_up else Closed(failure))

    def _move_to(self, state: State) -> None:
        assert state in LEGAL_MOVES[self.state], (self.state, state)
        old, self.state = self.state, state
        self._emit(StateChanged(old, state))
