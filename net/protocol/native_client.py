"""A client's side of our own protocol: the greeting, TLS, the hello, and then a session that can resume."""

import math
import re
import ssl
from collections.abc import Callable
from typing import Any

from net.address import Address
from net.errors import Failure, ProtocolError, Reason
from net.protocol.client import ClientCore, Trigger
from net.protocol.control import CONTROL, Bye, Fragment, Heartbeat, Hello, Probe, Resume, Route, Welcome
from net.protocol.datagrams import Decryptor, Encryptor
from net.protocol.heartbeat import HeartbeatSender
from net.protocol.questions import Answer, CertificateOffered, ContextNeeded, Question, SystemCheck
from net.protocol.session import MESSAGE_OVERHEAD, encode, is_reliable
from net.protocol.stream import Stream
from net.wires.wire import Wire

GREETING_TIME = 3.0
HANDSHAKE_TIME = 10.0
_LONGEST_GREETING = 64
_ACK_AFTER = 128 << 10  # bytes of reliable traffic, after which an extra heartbeat lets the queues drain
_NO_CONNECTION = Reason.UNKNOWN_HOST, Reason.NOT_LISTENING, Reason.UNREACHABLE, Reason.NO_GREETING


class NativeClient(ClientCore):
    retry_reasons = frozenset({*_NO_CONNECTION, Reason.TIMED_OUT, Reason.LOST})
    udp = True

    def __init__(self, wire: Wire, address: Address, emit: Callable[[Any], object], now: float) -> None:
        super().__init__(wire, address, emit, now)
        self._check = SystemCheck()  # of the handshake that is under way or next
        self._greeting: bytes | None = None  # the part that has come, while the rest is awaited
        self._hello_at = -math.inf
        self._token: bytes | None = None
        self._heartbeats = HeartbeatSender(self.session, now, udp=False)  # each connection gets a new one
        self._bytes_since_ack = 0

    def send(self, message: Any, now: float) -> None:
        payload = encode(self.wire, message, self.wire.largest_from_client)
        if is_reliable(message):
            self.session.send_reliable(payload)
            self._count_bytes(payload, now)
        else:
            self.session.send_unreliable(payload)

    def advance(self, now: float) -> None:
        if now >= self._deadline and self._greeting is not None and self.stream and not self.stream.finished:
            sentence = (
                f"{self.address} sent no {self.wire.name} greeting; check the address and the protocol."
            )
            self.fail(Failure(Reason.NO_GREETING, sentence), now)
            return
        super().advance(now)
        if self.session.stream and self._heartbeats.stuck:
            self.connection_lost(now)
        elif self.session.stream:
            self._heartbeats.advance(now)

    def answer(self, question: Question, answer: Answer, now: float) -> None:
        if question is not self.question or not self.stream:
            return  # the connection has ended meanwhile
        self.question = None
        if isinstance(answer, Failure):
            self.fail(answer, now)
        elif isinstance(answer, ssl.SSLContext):
            self.stream.start_tls(answer, self.address.host.partition("%")[0])
        elif answer:
            self._send_hello(self.stream, now)
        else:
            self._check = SystemCheck(enforced=True)
            self._drop_connection()

    def vouch_for_link(self) -> None:
        self._heartbeats.vouched = True

    def _start(self, stream: Stream, now: float) -> None:
        self._greeting, self._deadline = b"", now + GREETING_TIME

    def _finish_sending(self, now: float) -> bool:
        if self.session.stream:
            self.session.stream.send(CONTROL.encode(Bye(Reason.CLOSED, "")))
        return True

    def _read_stream(self, stream: Stream, data: bytes, now: float) -> None:
        try:
            if self._greeting is not None:
                self._read_greeting(self._greeting + data, now)
                return
            if type(self.question) is ContextNeeded:
                raise ProtocolError("it spoke out of turn")
            was_open = stream.open
            payloads = stream.receive(data)
            if stream.open and not was_open:
                self.question = CertificateOffered(stream.certificate or b"", self._check)
                self._check = SystemCheck()
            if payloads and self.question:  # from a server that is not yet believed
                raise ProtocolError("it spoke out of turn")
            for payload in payloads:
                if self.session.stream:
                    self._handle(self.session.read_frame(payload, now), now, udp=False)
                    self._count_bytes(payload, now)
                elif stream is self.stream and not stream.finished:
                    self._read_welcome(stream, CONTROL.decode(payload), now)
        except ssl.SSLCertVerificationError as error:
            self._check = SystemCheck(objection=error.verify_message or "no reason given")
            self._drop_connection()
        except ssl.SSLError as error:
            raise ProtocolError(error) from error

    def _read_greeting(self, received: bytes, now: float) -> None:
        self._greeting, wire = received, self.wire
        if received == wire.greeting:
            self._greeting, self._deadline = None, now + HANDSHAKE_TIME
            self.question = ContextNeeded(self._check)
        elif other := re.match(rb"%s (\d{1,9})\n" % re.escape(wire.name.encode()), received):
            self._check_version(int(other[1]))
            raise ProtocolError("it spoke out of turn")
        elif b"\n" in received or len(received) > _LONGEST_GREETING:
            raise Failure(Reason.OTHER_PROTOCOL, f"{self.address} is no {wire.name} server; check the port.")

    def _check_version(self, version: int) -> None:
        if version != (ours := self.wire.version):
            behind = "this program" if version > ours else "the server"
            sentence = (
                f"{self.address} speaks version {version} of the protocol, not {ours}; update {behind}."
            )
            raise Failure(Reason.OTHER_VERSION, sentence)

    def _send_hello(self, stream: Stream, now: float) -> None:
        version, self._hello_at = self.wire.version, now
        hello = Hello(version) if self._token is None else Resume(version, self._token, self.session.received)
        stream.send(CONTROL.encode(hello))

    def _read_welcome(self, stream: Stream, welcome: Any, now: float) -> None:
        if type(welcome) is Bye:
            self._handle(welcome, now, udp=False)
            return
        if type(welcome) is not Welcome:
            raise ProtocolError("it spoke out of turn")
        self._check_version(welcome.version)
        session = self.session
        session.attach(stream, welcome.received)
        session.encryptor = Encryptor(welcome.client_key, welcome.label)
        session.decryptor = Decryptor(welcome.server_key)
        session.echo_offset = welcome.time - now
        session.clock.add(self._hello_at, welcome.time, now)
        self._token = welcome.token
        self._heartbeats = HeartbeatSender(session, now, self.udp)
        self._establish(now)
        self._heartbeats.advance(now)

    def _handle(self, message: Any, now: float, udp: bool) -> None:
        kind = type(message)
        if kind is Heartbeat:
            self._heartbeats.receive(message, now, udp)
        elif kind is Probe:
            self.session.send_on(CONTROL.encode(message), udp=True)
        elif kind is Bye:
            self._drop_connection()
            sentence = "".join(filter(str.isprintable, message.sentence))
            failure = Failure(message.reason, sentence or f"{self.address} closed the connection.")
            self._fire(Trigger.ENDED, failure)
        elif kind in (Hello, Resume, Welcome, Route):
            raise ProtocolError("it spoke out of turn")
        elif kind is not Fragment:
            self._emit(message)

    def _count_bytes(self, payload: bytes, now: float) -> None:
        self._bytes_since_ack += len(payload) + MESSAGE_OVERHEAD
        if self._bytes_since_ack > _ACK_AFTER and self.session.stream:
            self._bytes_since_ack = 0
            self.session.send_heartbeat(now, udp=False)
