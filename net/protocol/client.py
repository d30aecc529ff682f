"""The life of a client's connection, as a state machine without I/O (a "sans-I/O" core).

Bytes and the time go in, and events and bytes come out, so a test can play any link without a socket.
`TRANSITIONS` decides every change of state. What the bytes mean is left to a subclass for each protocol:
`NativeClient` for our own, and `PlainClient` for somebody else's.

A shell opens a TCP connection whenever `wants_connection` says so, moves bytes to and from `stream`,
gives `answer` for each `question`, closes the socket once `stream` is no longer the one that it opened, and
calls `advance` often.
"""

import contextlib
import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from net.address import Address
from net.errors import Failure, ProtocolError, Reason
from net.events import Closed, Connected, Failed, State, StateChanged
from net.protocol.questions import Answer, Question
from net.protocol.session import Session
from net.protocol.stream import Stream
from net.wires.wire import Wire

MOST_TRIES = 20  # to reconnect; with the back-off, about as long as a server keeps a session
MOST_REFUSED_TRIES = 6  # a refusal means that the server is gone, and the session with it
_FIRST_BACKOFF, _LONGEST_BACKOFF = 0.25, 4.0  # seconds


class Trigger(Enum):
    ESTABLISHED = auto()  # the connection can carry messages
    INTERRUPTED = auto()  # it is lost, but the session may resume on another
    CLOSE = auto()  # the application asks to close
    ENDED = auto()  # the session is over


# A state ignores the triggers that it does not list.
_OPEN = {Trigger.CLOSE: State.CLOSING, Trigger.ENDED: State.DISCONNECTED}
TRANSITIONS: dict[State, dict[Trigger, State]] = {
    State.CONNECTING: {Trigger.ESTABLISHED: State.CONNECTED, Trigger.INTERRUPTED: State.DISCONNECTED} | _OPEN,
    State.CONNECTED: {Trigger.INTERRUPTED: State.RECONNECTING} | _OPEN,
    State.RECONNECTING: {Trigger.ESTABLISHED: State.CONNECTED} | _OPEN,
    State.CLOSING: {Trigger.INTERRUPTED: State.DISCONNECTED, Trigger.ENDED: State.DISCONNECTED},
    State.DISCONNECTED: {},
}


class ClientCore(ABC):
    retry_reasons: frozenset[Reason] = frozenset()  # the failures that a session can outlive
    udp = False  # whether the shell should open a UDP socket; set it before the first connection

    def __init__(self, wire: Wire, address: Address, emit: Callable[[Any], object], now: float) -> None:
        """`emit` is given each event and each message."""
        self.wire = wire
        self.address = address
        self.local_address: Address | None = None  # the shell sets this
        self.send_datagram: Callable[[bytes], object] = lambda datagram: None  # and this
        self.state = State.CONNECTING
        self.stream: Stream | None = None
        self.question: Question | None = None  # the handshake waits for its answer
        self.session = Session(wire, self._send_datagram, wire.largest_from_server, now)
        self.bytes_in = self.bytes_out = self.packets_in = 0  # on both channels, without their headers
        self.tries = 0  # that have failed since the link was last up
        self.dice = random.Random()
        self._emit = emit
        self._pending_failure: Failure | None = None  # reported once the server has hung up too
        self._connect_at = now
        self._deadline = math.inf
        emit(StateChanged(State.DISCONNECTED, self.state))

    def wants_connection(self, now: float) -> bool:
        return not self.stream and Trigger.ESTABLISHED in TRANSITIONS[self.state] and now >= self._connect_at

    def connection_made(self, now: float) -> Stream:
        stream = self.stream = Stream(self.wire.framing(self.wire.largest_from_server))
        self._start(stream, now)
        return stream

    def connection_lost(self, now: float, failure: Failure | None = None) -> None:
        """The connection has ended, or could not be made."""
        lost = Failure(Reason.LOST, f"The connection to {self.address} was lost; try joining again.")
        failure = self._pending_failure or failure or lost
        trigger = Trigger.INTERRUPTED if failure.reason in self.retry_reasons else Trigger.ENDED
        if trigger is Trigger.INTERRUPTED and self.state is State.RECONNECTING:
            # Exponential back-off, with jitter so that clients do not all return at once.
            backoff = min(_FIRST_BACKOFF * 2**self.tries, _LONGEST_BACKOFF)
            self._connect_at = now + backoff * self.dice.uniform(0.7, 1.3)
            self.tries += 1
            if self.tries >= (MOST_REFUSED_TRIES if failure.reason is Reason.NOT_LISTENING else MOST_TRIES):
                sentence = f"{self.address} is gone; try again later or join another server."
                trigger, failure = Trigger.ENDED, Failure(Reason.LOST, sentence)
        self._drop_connection()
        self._fire(trigger, None if self.state is State.CLOSING else failure)

    def stream_received(self, data: bytes, now: float) -> None:
        self.bytes_in += len(data)
        self.packets_in += 1
        self._feed(data, now)

    def datagram_received(self, datagram: bytes, now: float) -> None:
        self.bytes_in += len(datagram)
        self.packets_in += 1
        try:
            if (message := self.session.read_datagram(datagram, now)) is not None:
                self._handle(message, now, udp=True)
        except ProtocolError as error:
            self.fail(error, now)

    def advance(self, now: float) -> None:
        session = self.session
        if now >= self._deadline or (session.stream and now - session.heard_at > self.wire.idle_timeout):
            sentence = f"{self.address} has stopped answering; check your network and try again."
            self.connection_lost(now, Failure(Reason.TIMED_OUT, sentence))

    def answer(self, question: Question, answer: Answer, now: float) -> None:
        raise NotImplementedError("this protocol asks nothing")

    @abstractmethod
    def send(self, message: Any, now: float) -> None:
        """Raises MessageTooLarge or QueueFull."""

    def close(self, now: float) -> None:
        """Send what is queued, say goodbye, and wait a little for the server to hang up."""
        if self._fire(Trigger.CLOSE):
            if not self.stream:
                self._fire(Trigger.ENDED)
            elif self._finish_sending(now):
                self._half_close(now)

    def fail(self, error: Failure | ProtocolError, now: float) -> None:
        """Give the connection up with a half-close, because some servers crash on a reset."""
        if isinstance(error, ProtocolError):
            sentence = f"{self.address} broke the protocol ({error}); check that it runs the same version."
            error = Failure(Reason.PROTOCOL, sentence)
        if self.stream and not self.stream.finished:
            self._pending_failure = error
            self._half_close(now)

    def abort(self, error: BaseException, now: float) -> None:
        """End at once after an exception that nobody expected. The shell should still write the goodbye."""
        cause = "".join(filter(str.isprintable, f"{type(error).__name__}: {error}"[:200]))
        sentence = f"An error in this program ended the connection to {self.address} ({cause}); report it."
        failure = Failure(Reason.INTERNAL, sentence)
        failure.__cause__ = error
        with contextlib.suppress(Exception):  # the stream may be what broke
            self._finish_sending(now)
        self._drop_connection()
        self._fire(Trigger.ENDED, failure)

    @abstractmethod
    def _start(self, stream: Stream, now: float) -> None:
        """Begin the protocol on a new connection, and call `_establish` once it can carry messages."""

    @abstractmethod
    def _read_stream(self, stream: Stream, data: bytes, now: float) -> None:
        """Raises Failure or ProtocolError."""

    @abstractmethod
    def _handle(self, message: Any, now: float, udp: bool) -> None: ...

    @abstractmethod
    def _finish_sending(self, now: float) -> bool:
        """Called on closing. Returns whether everything is in the stream, so that it can be half-closed."""

    def _feed(self, data: bytes, now: float) -> None:
        try:
            if self.stream and not self.stream.finished:
                self._read_stream(self.stream, data, now)
        except (Failure, ProtocolError) as error:
            self.fail(error, now)

    def _fire(self, trigger: Trigger, failure: Failure | None = None) -> bool:
        """Move as the table says, and tell the listeners. Returns whether the state changed."""
        old = self.state
        new = self.state = TRANSITIONS[old].get(trigger, old)
        if new is old:
            return False
        self._emit(StateChanged(old, new))
        if new is State.CONNECTED:
            self._emit(Connected(resumed=old is State.RECONNECTING))
        elif new is State.DISCONNECTED:
            self._emit(Failed(failure) if failure and old is State.CONNECTING else Closed(failure))
        return True

    def _establish(self, now: float) -> None:
        self.session.heard_at, self._deadline, self.tries = now, math.inf, 0
        self._fire(Trigger.ESTABLISHED)

    def _half_close(self, now: float) -> None:
        assert self.stream
        self.stream.finish()
        self.question = None
        self.session.detach()
        self._deadline = now + self.wire.closing_time

    def _drop_connection(self) -> None:
        self.session.detach()
        self.stream = self.question = self._pending_failure = None
        self._deadline = math.inf

    def _send_datagram(self, addressed: tuple[bytes, object]) -> None:
        self.bytes_out += len(addressed[0])
        self.send_datagram(addressed[0])
