"""A server's side of the protocol, without I/O.

A shell reports connections, bytes and datagrams, calls `advance` often, and after each round of
that sends and clears `datagrams`, and empties `dirty`: it writes each connection's stream, and closes
its socket if it is `dead`.
"""

import contextlib
import logging
import secrets
import ssl
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from net.address import origin_of
from net.errors import Failure, ProtocolError, Reason
from net.protocol import control, status
from net.protocol.clock_sync import Clock
from net.protocol.control import CONTROL
from net.protocol.datagrams import LABEL_BYTES, LARGEST_PAYLOAD, Decryptor, Encryptor
from net.protocol.peer import Handler, Limits, Peer
from net.protocol.session import encode, is_reliable
from net.protocol.stream import Stream
from net.security.rate_limits import TokenBucket, TokenBuckets
from net.wires.wire import CLOSING_TIME, Wire

SWEEP = 0.25  # seconds between looks at the time-outs
_SERVER_STALL = 2.0  # seconds without a call, beyond which the silence was ours and not the clients'
_CONTROL_KINDS = frozenset(control.Control.__args__)
_REPLACED = "Your session was resumed from another connection; join again for a new one."
_TOO_FAST = "You sent messages faster than the server allows; slow down and join again."

GetContext = Callable[[], ssl.SSLContext]  # called for each connection, since a certificate may be renewed

log = logging.getLogger("net")


class TcpConnection:
    def __init__(self, wire: Wire, origin: str, dirty: "dict[TcpConnection, None]") -> None:
        self.origin = origin
        self.stream = Stream(wire.framing(wire.largest_from_client), lambda: dirty.setdefault(self))
        self.peer: Peer | None = None
        self.dead = False


class ServerCore:
    def __init__(self, wire: Wire, handler: Handler, tls: GetContext | None, limits: Limits, now: float):
        if not (tls or wire.plain):
            raise ValueError("a server needs an identity, unless its wire is plain")
        self.wire = wire
        self.limits = limits
        self.peers: dict[Peer, TcpConnection | None] = {}
        self.dirty: dict[TcpConnection, None] = {}
        self._handler = handler
        self._tls = tls
        self.datagrams: list[tuple[bytes, Any]] = []  # with their addresses
        self._send_datagram = self.datagrams.append  # one object for all peers, so it stays in the cache
        self._by_token: dict[bytes, Peer] = {}
        self._by_label: dict[bytes, Peer] = {}
        self._sessionless: dict[TcpConnection, float] = {}  # with the time at which each is dropped
        self._sessionless_from: Counter[str] = Counter()
        self._peers_from: Counter[str] = Counter()
        self._ended: list[Peer] = []
        rate = limits.status_per_second
        self._shared_status_limit = TokenBucket(rate, rate, now)
        # So that one address cannot use up everyone's status replies, or handshakes.
        self._status_limits = TokenBuckets(rate / 10, max(rate / 5, 1))
        self._connect_limits = TokenBuckets(max(limits.per_address / 2, 16), 4 * max(limits.per_address, 32))
        self._now = self._swept_at = now

    def broadcast(self, message: Any, peers: Iterable[Peer] | None = None) -> None:
        """Encode once and send to `peers`, or to all."""
        payload = encode(self.wire, message, self.wire.largest_from_server)
        chosen = self.peers if peers is None else peers
        if is_reliable(message):
            for peer in chosen:
                peer.send_encoded(payload, reliable=True)
        else:
            Peer.send_unreliable_to_all(chosen, payload)

    def connection_made(self, ip: str, now: float) -> TcpConnection:
        self._now = now
        connection = TcpConnection(self.wire, origin_of(ip), self.dirty)
        # A few over the limit are let in, so that they can be told about it.
        too_many = self._sessionless_from[connection.origin] >= self.limits.per_address + 8
        if too_many or not self._connect_limits.of(connection.origin, now).take(now):
            self.connection_lost(connection)
            return connection
        if len(self._sessionless) >= self.limits.handshakes:
            self.connection_lost(next(iter(self._sessionless)))
        self._add_sessionless(connection, now + self.limits.handshake_time)
        if self._tls and not self.wire.plain:
            connection.stream.write(self.wire.greeting)
            connection.stream.start_tls(self._tls())
        else:
            self._guarded(connection, self._open_session, connection, now)
        return connection

    def connection_lost(self, connection: TcpConnection) -> None:
        connection.dead = True
        connection.stream.wake = lambda: None  # breaks a cycle, so that the TLS state is freed at once
        self.dirty[connection] = None
        self._remove_sessionless(connection)
        if peer := connection.peer:
            self._detach(peer)
            if self.wire.plain:
                peer.close()

    def stream_received(self, connection: TcpConnection, data: bytes, now: float) -> None:
        self._now = now
        if not (connection.dead or connection.stream.finished):
            self._guarded(connection, self._read_stream, connection, data, now)

    def datagram_received(
        self, datagram: bytes, sender: Any, now: float, arrival: Clock | None = None
    ) -> None:
        """`arrival` says when it reached this machine, if that was earlier. Only round trips need it."""
        peer = self._by_label.get(datagram[:LABEL_BYTES])
        if peer is None:
            self._answer_status(datagram, sender, now)
            return
        try:
            message = peer.read_datagram(datagram[LABEL_BYTES:], now)
            if message is not None:
                if sender != peer.udp_address:
                    peer.migrate(sender, message)
                self._handle(peer, message, now, True, arrival)
        except Exception as error:
            peer.close(*_reason_for(error))

    def advance(self, now: float) -> None:
        self._now = now
        if now - self._swept_at >= SWEEP:
            self._sweep(now)
        while self._ended:
            peer = self._ended.pop(0)
            del self.peers[peer]
            _count_down(self._peers_from, peer.origin)
            self._notify(self._handler.left, peer)

    def _read_stream(self, connection: TcpConnection, data: bytes, now: float) -> None:
        payloads = connection.stream.receive(data)
        # An incomplete frame counts too, or a trickle of bytes would cost its sender nothing.
        if connection.peer and not payloads and not connection.peer.rate_limit.take(now):
            raise Failure(Reason.TOO_FAST, _TOO_FAST)
        for payload in payloads:
            if connection.dead or connection.stream.finished:
                break
            if peer := connection.peer:
                peer.old_token_works = False
                self._handle(peer, peer.read_frame(payload, now), now, False, None)
            else:
                self._read_hello(connection, CONTROL.decode(payload), now)

    def _read_hello(self, connection: TcpConnection, hello: Any, now: float) -> None:
        if not isinstance(hello, control.Hello | control.Resume):
            raise ProtocolError("a connection must begin with a hello")
        if hello.version != self.wire.version:
            sentence = f"The server speaks version {self.wire.version}; use the same."
            raise Failure(Reason.OTHER_VERSION, sentence)
        if isinstance(hello, control.Hello):
            self._open_session(connection, now)
            return
        peer = self._by_token.get(hello.token)
        if peer is None:
            raise Failure(Reason.EXPIRED, "The server no longer keeps your place; join again.")
        if hello.token != peer.token and not peer.old_token_works:
            raise Failure(Reason.EXPIRED, _REPLACED)
        if old := self.peers[peer]:
            self._detach(peer)
            self._send_bye(old, Reason.EXPIRED, _REPLACED)
        self._attach(peer, connection, now, hello.received, hello.token)
        self._notify(self._handler.resumed, peer)
        peer.timed_out = False

    def _open_session(self, connection: TcpConnection, now: float) -> None:
        limits, origin, refusal = self.limits, connection.origin, ""
        if len(self.peers) >= limits.sessions:
            refusal = "The server is full; try again later."
        elif self._peers_from[origin] >= limits.per_address:
            refusal = f"The server takes {limits.per_address} connections from one address; close one first."
        if refusal and not (limits.admit_restarted and self._may_be_restarted(origin, now)):
            raise Failure(Reason.FULL, refusal)
        peer = Peer(self.wire, self._send_datagram, limits, origin, self._end, now)
        peer.over_limit = bool(refusal)
        self._peers_from[peer.origin] += 1
        self._attach(peer, connection, now, 0, b"")
        self._handler.joined(peer)

    def _may_be_restarted(self, origin: str, now: float) -> bool:
        neighbours = [peer for peer in self.peers if peer.origin == origin]
        return sum(-1 if peer.over_limit else peer.is_silent(now) for peer in neighbours) > 0

    def _revoke_tokens(self, peer: Peer) -> None:
        for token in (peer.token, peer.old_token):
            self._by_token.pop(token, None)

    def _attach(self, peer: Peer, connection: TcpConnection, now: float, received: int, used: bytes) -> None:
        self._revoke_tokens(peer)  # so that whoever held the session before cannot take it back
        peer.token, peer.old_token, peer.old_token_works = secrets.token_bytes(32), used, True
        self._by_token.update({token: peer for token in (peer.token, used) if token})
        self._remove_sessionless(connection)
        self.peers[peer], connection.peer = connection, peer
        peer.heard_at, peer.stream, peer.latest_origin = now, connection.stream, connection.origin
        if self.wire.plain:
            return
        peer.label = status.LABEL
        while peer.label == status.LABEL or peer.label in self._by_label:
            peer.label = secrets.token_bytes(LABEL_BYTES)
        self._by_label[peer.label] = peer
        up, down = secrets.token_bytes(16), secrets.token_bytes(16)  # a key for each direction
        welcome = control.Welcome(self.wire.version, peer.token, peer.received, peer.label, up, down, now)
        connection.stream.send(CONTROL.encode(welcome))
        peer.attach(connection.stream, received)
        peer.encryptor, peer.decryptor = Encryptor(down), Decryptor(up)
        peer.path_mtu.probe_size = LARGEST_PAYLOAD  # so that a narrow path never gets to use UDP

    def _detach(self, peer: Peer) -> None:
        if connection := self.peers[peer]:
            connection.peer = self.peers[peer] = None
            self._by_label.pop(peer.label, None)
            peer.detach()

    def _handle(self, peer: Peer, message: Any, now: float, udp: bool, arrival: Clock | None) -> None:
        if not peer.rate_limit.take(now):
            raise Failure(Reason.TOO_FAST, _TOO_FAST)
        kind = type(message)
        if kind not in _CONTROL_KINDS:
            if (plain := self.wire.plain) and plain.ping is not None and kind is type(plain.ping):
                peer.send(plain.pong)
            else:
                self._handler.received(peer, message)
        elif kind is control.Heartbeat:
            peer.answer_heartbeat(message, arrival() if arrival else now, now, udp)
        elif kind is control.Probe:
            peer.receive_probe(message, arrival() if arrival else now, udp)
        elif kind is control.Route:
            peer.route(message.udp and peer.udp_address is not None)
        elif kind is control.Bye:
            peer.close()
        elif kind is not control.Fragment:
            raise ProtocolError("a hello came out of turn")

    def _answer_status(self, datagram: bytes, sender: Any, now: float) -> None:
        # The shared limit is asked first, so that forged senders cannot fill the table of addresses.
        if not (status.is_query(self.wire, datagram) and self._shared_status_limit.take(now)):
            return
        if not self._status_limits.of(origin_of(sender[0]), now).take(now):
            self._shared_status_limit.give_back()
            return
        with _log_errors("status"):
            answer = self._handler.status()
            if answer is not None and (reply := status.make_reply(self.wire, datagram, answer)):
                self.datagrams.append((reply, sender))

    def _sweep(self, now: float) -> None:
        stall = now - self._swept_at if now - self._swept_at > _SERVER_STALL else 0
        self._swept_at = now
        for connection in [each for each, deadline in self._sessionless.items() if now >= deadline]:
            self.connection_lost(connection)
        silent_since = now - self.wire.idle_timeout
        for peer in self.peers:
            if stall:
                peer.heard_at = min(peer.heard_at + stall, now)
            if peer.heard_at < silent_since and not peer.ended:
                self._time_out(peer, silent_since - peer.heard_at)
        with _log_errors("sweep"):
            self._handler.sweep(now)

    def _time_out(self, peer: Peer, overdue: float) -> None:
        if self.wire.plain or overdue > self.limits.keep_time:
            peer.close(Reason.TIMED_OUT)
        elif not peer.timed_out:
            peer.timed_out = True
            if connection := self.peers[peer]:
                self.connection_lost(connection)
            self._notify(self._handler.timed_out, peer)

    def _end(self, peer: Peer, reason: Reason, sentence: str) -> None:
        if not peer.ended:
            peer.ended = reason
            self._ended.append(peer)  # told later, so that the handler is never called from inside itself
            self._revoke_tokens(peer)
            if connection := self.peers[peer]:
                self._detach(peer)
                self._send_bye(connection, reason, sentence)

    def _send_bye(self, connection: TcpConnection, reason: Reason, sentence: str) -> None:
        """Closing at once would reset the connection, and the client might never read the reason."""
        if connection.stream.open and not self.wire.plain:
            connection.stream.send(CONTROL.encode(control.Bye(reason, sentence[: control.LONGEST_SENTENCE])))
        connection.stream.finish()
        self._add_sessionless(connection, self._now + CLOSING_TIME)

    def _guarded(self, connection: TcpConnection, action: Callable[..., None], *arguments: Any) -> None:
        try:
            action(*arguments)
        except ssl.SSLError:
            self.connection_lost(connection)
        except Exception as error:
            reason, sentence = _reason_for(error)
            if connection.peer:
                connection.peer.close(reason, sentence)
            else:
                self._send_bye(connection, reason, sentence)
                with _log_errors("refusal"):
                    self._handler.refused(connection.origin, reason)

    def _notify(self, call: Callable[[Peer], None], peer: Peer) -> None:
        try:
            call(peer)
        except Exception as error:
            peer.close(*_reason_for(error))

    def _add_sessionless(self, connection: TcpConnection, deadline: float) -> None:
        self._sessionless_from[connection.origin] += connection not in self._sessionless
        self._sessionless[connection] = deadline

    def _remove_sessionless(self, connection: TcpConnection) -> None:
        if self._sessionless.pop(connection, None) is not None:
            _count_down(self._sessionless_from, connection.origin)


@contextlib.contextmanager
def _log_errors(handler: str) -> Iterator[None]:
    """For a call of the handler that concerns no session, so that there is none to end."""
    try:
        yield
    except Exception:
        log.exception("the %s handler failed", handler)


def _count_down(counts: Counter[str], key: str) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]


def _reason_for(error: Exception) -> tuple[Reason, str]:
    """What to tell the client whose message raised `error`."""
    if isinstance(error, Failure):
        return error.reason, str(error)
    if isinstance(error, ProtocolError):
        return Reason.PROTOCOL, f"The server refused a message ({error}); use the same version as it does."
    log.error("a handler failed", exc_info=error)
    return Reason.REFUSED, "The server ran into an error; join again."
