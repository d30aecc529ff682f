"""The sockets of one ClientCore, and the thread that serves them for a NetManager."""

import atexit
import contextlib
import logging
import selectors
import socket
import threading
import time

from net.address import Address
from net.errors import Failure, Reason
from net.events import State
from net.protocol.client import ClientCore
from net.protocol.clock_sync import Clock
from net.security.trust import Trust
from net.shells.many_sockets import scalable_selector
from net.shells.sockets import TcpTransport, each_datagram, open_udp, write_datagrams

CONNECT_TIME = 4.0  # seconds, for each address that a name has
_POLL_INTERVAL = 0.025  # seconds between looks at the core's timers

log = logging.getLogger("net")


def dial(address: Address) -> socket.socket:
    """Blocks. Raises Failure."""
    try:
        return socket.create_connection(address, CONNECT_TIME, all_errors=True)
    except (socket.gaierror, UnicodeError) as error:
        sentence = f"No host called {address.host} was found; check the spelling and your network."
        raise Failure(Reason.UNKNOWN_HOST, sentence) from error
    except (ExceptionGroup, OSError) as error:
        if isinstance(error, ExceptionGroup) and error.subgroup(ConnectionRefusedError):
            sentence = (
                f"Nothing is listening at {address}; check the address, and that the server is running."
            )
            raise Failure(Reason.NOT_LISTENING, sentence) from error
        sentence = f"{address} cannot be reached; check the address, your network and the server's firewall."
        raise Failure(Reason.UNREACHABLE, sentence) from error


class ClientSockets:
    """Many can share one selector, whose keys' data are to be called when their sockets are ready."""

    def __init__(self, core: ClientCore, selector: selectors.BaseSelector, clock: Clock) -> None:
        self.core = core
        self._selector = selector
        self._clock = clock
        self.transport: TcpTransport | None = None
        self._udp: socket.socket | None = None

    def adopt(self, tcp: socket.socket) -> None:
        """Carry the core's next connection over a socket from `dial`."""
        core = self.core
        core.local_address = Address(*tcp.getsockname()[:2])
        stream = core.connection_made(self._clock())
        self.transport = TcpTransport(tcp, stream, self._selector, self._stream_ready)
        with contextlib.suppress(OSError):  # without UDP, the session stays on TCP
            if core.udp:
                # UDP goes where TCP went, but unconnected: a server may answer from another of its addresses.
                server, (host, _, *scope) = tcp.getpeername(), tcp.getsockname()
                udp = self._udp = open_udp(tcp.family, (host, 0, *scope))
                core.send_datagram = lambda datagram: write_datagrams(udp, [(datagram, server)])
                self._selector.register(udp, selectors.EVENT_READ, self._datagrams_ready)

    def write(self) -> None:
        """Send what is waiting. Leaves the selector alone, so any thread may call it."""
        if self.transport:
            self.core.bytes_out += self.transport.write()

    def sync(self) -> None:
        """Bring the sockets in line with what the core wants."""
        if self.transport and self.transport.stream is self.core.stream:
            self.write()
            self.transport.watch()
        else:
            self.close()

    def close(self) -> None:
        if self.transport:
            self.transport.close()
        if self._udp:
            self._selector.unregister(self._udp)
            self._udp.close()
        self.transport = self._udp = None

    def _stream_ready(self) -> None:
        if self.transport and self.transport.stream is self.core.stream:
            data = self.transport.read()
            if data is None:
                self.core.connection_lost(self._clock())
            elif data:
                self.core.stream_received(data, self._clock())
        self.sync()

    def _datagrams_ready(self) -> None:
        for datagram, _ in each_datagram(self._udp) if self._udp else ():
            self.core.datagram_received(datagram, self._clock())


class SocketThread:
    """Receives and decodes for one core until it is disconnected. `lock` guards the core."""

    def __init__(self, core: ClientCore, trust: Trust, lock: threading.Lock, clock: Clock) -> None:
        self._core = core
        self._trust = trust
        self._lock = lock
        self._clock = clock
        self._selector = scalable_selector()
        self._sockets = ClientSockets(core, self._selector, clock)
        self._thread = threading.Thread(target=self._run, name=f"net {core.address}", daemon=True)
        self._dialling = False
        atexit.register(self._close_at_exit)
        self._thread.start()

    def flush(self) -> None:
        """Called with the lock held. What the socket does not take now, the thread sends at its next poll."""
        self._sockets.write()

    def wait(self, seconds: float) -> None:
        # A name may take long to look up, but a plain server must not be left with half a connection.
        if not self._dialling or self._core.wire.plain:
            self._thread.join(seconds)

    def _close_at_exit(self) -> None:
        """A process that just ends resets its connections, and some servers crash on that."""
        if not self._thread.is_alive():  # as in a forked child, whose parent still has the connection
            return
        with self._lock:
            self._core.close(self._clock())
            self.flush()
        self.wait(self._core.wire.closing_time)

    def _run(self) -> None:
        with self._selector, contextlib.closing(self._sockets):
            try:
                while self._core.state is not State.DISCONNECTED:
                    self._poll()
            except BaseException as error:  # even SystemExit, which would end a thread silently
                self._abort(error)
            finally:
                atexit.unregister(self._close_at_exit)

    def _poll(self) -> None:
        if self._core.wants_connection(self._clock()):
            self._connect()
        ready = self._selector.select(_POLL_INTERVAL)
        with self._lock:
            for key, _ in ready:
                key.data()
            self._core.advance(self._clock())
            self._sockets.sync()
        if question := self._core.question:
            answer = self._trust.answer(question)  # without the lock, so that a slow disk stalls no frame
            with self._lock:
                self._core.answer(question, answer, self._clock())
                self._sockets.sync()

    def _abort(self, error: BaseException) -> None:
        log.error("the connection to %s ended on an unexpected error", self._core.address, exc_info=error)
        with self._lock:
            self._core.abort(error, self._clock())
            with contextlib.suppress(Exception):  # the sockets may be what broke
                self.flush()
        if transport := self._sockets.transport:
            _close_gracefully(transport.socket, self._core.wire.closing_time)

    def _connect(self) -> None:
        core = self._core
        self._dialling = True
        try:
            tcp = dial(core.address)
        except Failure as failure:
            with self._lock:
                core.connection_lost(self._clock(), failure)
            return
        finally:
            self._dialling = False
        with self._lock:
            if core.state is not State.DISCONNECTED:
                self._sockets.adopt(tcp)
                return
        _close_gracefully(tcp, core.wire.closing_time)  # it was closed while dialling


def _close_gracefully(tcp: socket.socket, seconds: float) -> None:
    """Half-close and read to the end. Blocks."""
    deadline = time.monotonic() + seconds
    with tcp, contextlib.suppress(OSError):
        tcp.settimeout(seconds)
        tcp.shutdown(socket.SHUT_WR)
        while tcp.recv(4096) and time.monotonic() < deadline:
            pass
