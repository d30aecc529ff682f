"""NetServer: the sockets of a ServerCore, on one thread."""

import selectors
import socket
import sys
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from net.address import DEFAULT_PORT, Address
from net.errors import Reason
from net.protocol.clock_sync import Clock
from net.protocol.peer import Handler, Limits, Peer
from net.protocol.server import SWEEP, ServerCore, TcpConnection
from net.security.rate_limits import TokenBucket
from net.shells.listening import listen
from net.shells.many_sockets import MOST_IN_SELECT
from net.shells.sockets import KNOWS_ARRIVALS, TcpTransport, each_datagram, time_waited, write_datagrams
from net.wires.wire import CLOSING_TIME, Wire

if TYPE_CHECKING:
    from net.identity import Identity

_MOST_SOCKETS = MOST_IN_SELECT if sys.platform == "win32" else sys.maxsize
_ACCEPTS_AT_ONCE = 8  # a crowd of handshakes in one poll would make a tick late
_REFUSALS_AT_ONCE = 128  # they cost no handshake, and must not keep others waiting in the backlog
_ACCEPT_PAUSE = 0.02  # seconds for which newcomers then wait in the system's backlog


class NetServer(AbstractContextManager["NetServer"]):
    def __init__(
        self,
        wire: Wire,
        handler: Handler,
        identity: "Identity | None" = None,
        host: str = "127.0.0.1",
        port: int = DEFAULT_PORT,
        limits: Limits | None = None,
        clock: Clock = time.perf_counter,
    ) -> None:
        """Listens at once. An empty `host` is every address; port 0 is a free one. Raises Failure."""
        limits = limits or Limits()
        self.clock = clock
        self._listener, self._udp = listen(host, port)
        self.address = Address(*self._listener.getsockname()[:2])
        self.core = ServerCore(wire, handler, identity.context if identity else None, limits, clock())
        self.selector = selectors.DefaultSelector()  # others may register sockets, with a callable as data
        self.selector.register(self._listener, selectors.EVENT_READ, self._accept)
        self.selector.register(self._udp, selectors.EVENT_READ, self._read_datagrams)
        self.woke_at = clock()  # when the last `poll` stopped waiting
        time_waited(self._udp)  # from now on the system notes when each datagram comes
        self._batching = False
        self._transports: dict[TcpConnection, TcpTransport] = {}
        self._handshakes = TokenBucket(limits.handshakes_per_second, limits.handshakes_per_second, clock())
        self._accept_at: float | None = None  # set while accepting is paused

    def __exit__(self, *_: object) -> None:
        self.close()

    def broadcast(self, message: Any, peers: Iterable[Peer] | None = None) -> None:
        self.core.broadcast(message, peers)

    def serve_forever(self) -> None:
        while True:
            self.poll(SWEEP)

    def poll(self, wait: float = 0.0, batch: bool = False) -> None:
        """Call the handler for what has come, waiting up to `wait` seconds for something.

        Waking up costs more CPU than reading a datagram. With `batch`, datagrams do not end the wait, and are
        read after it. That needs a system that says when each came, or the wait would count as round trip.
        """
        self.flush()
        if KNOWS_ARRIVALS and batch != self._batching:
            self._batching = batch
            if batch:
                self.selector.unregister(self._udp)
            else:
                self.selector.register(self._udp, selectors.EVENT_READ, self._read_datagrams)
        if self._accept_at is not None and self.clock() >= self._accept_at:
            self._accept_at = None
            self.selector.register(self._listener, selectors.EVENT_READ, self._accept)
        ready = self.selector.select(min(wait, SWEEP if self._accept_at is None else _ACCEPT_PAUSE))
        self.woke_at = self.clock()
        for key, _ in ready:
            key.data()
        if self._batching:
            self._read_datagrams()
        self.core.advance(self.clock())
        self.flush()

    def flush(self) -> None:
        """Write what has been sent since the last `poll`."""
        if datagrams := self.core.datagrams:
            write_datagrams(self._udp, datagrams)  # in one run, which keeps the system's code in the cache
            datagrams.clear()
        dirty = self.core.dirty
        while dirty:
            connection, _ = dirty.popitem()
            if connection.dead:
                if transport := self._transports.pop(connection, None):
                    transport.close()
            else:
                transport = self._transports[connection]
                transport.write()
                transport.watch()

    def close(self, sentence: str = "The server has shut down.") -> None:
        """Tell every client, give that a moment to get out, and free the port."""
        if self._listener.fileno() < 0:
            return
        if self._accept_at is None:
            self.selector.unregister(self._listener)
        self._accept_at = float("inf")
        self._listener.close()
        deadline = time.monotonic() + CLOSING_TIME
        while (self._transports or self.core.peers) and time.monotonic() < deadline:
            for peer in self.core.peers:
                peer.close(Reason.SHUTDOWN, sentence)
            self.poll(_ACCEPT_PAUSE)
        for transport in self._transports.values():
            transport.close()
        self._udp.close()
        self.selector.close()

    def _accept(self) -> None:
        now, adopted = self.clock(), 0
        for _ in range(_REFUSALS_AT_ONCE):
            enough = adopted == _ACCEPTS_AT_ONCE or len(self._transports) >= _MOST_SOCKETS
            if enough or not self._handshakes.take(now):
                break
            try:
                sock, address = self._listener.accept()
            except BlockingIOError:
                self._handshakes.give_back()
                return
            except OSError:  # out of files, or the client gave up
                break
            # macOS gives no address if the client has already reset the connection.
            connection = self.core.connection_made(address[0], now) if address else None
            if connection is None or connection.dead:
                self._handshakes.give_back()
                sock.close()
            else:
                adopted += 1
                self._adopt(sock, connection)
        self.selector.unregister(self._listener)
        self._accept_at = now + _ACCEPT_PAUSE

    def _adopt(self, sock: socket.socket, connection: TcpConnection) -> None:
        def ready() -> None:
            data = transport.read()
            if data is None:
                self.core.connection_lost(connection)
            elif data:
                self.core.stream_received(connection, data, self.clock())
            if connection.stream.outgoing:
                self.core.dirty[connection] = None

        transport = self._transports[connection] = TcpTransport(sock, connection.stream, self.selector, ready)

    def _read_datagrams(self) -> None:
        now, received, arrival = self.clock(), self.core.datagram_received, self._arrival
        for datagram, sender in each_datagram(self._udp):
            received(datagram, sender, now, arrival)

    def _arrival(self) -> float:
        return self.clock() - time_waited(self._udp)
