"""Moving bytes through non-blocking sockets, as both shells do.

Reads go into a buffer and are copied out. `recv` reserves the most that could come and then shrinks it; the
stubs that this leaves cut the heap to pieces, and a busy server's memory then grows for hours.
"""

import contextlib
import itertools
import selectors
import socket
import struct
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from net.protocol.stream import Stream

if sys.platform == "linux":
    import fcntl

_READ_BYTES = 64 << 10
_DATAGRAMS_AT_ONCE = 4096  # so that a flood cannot keep a loop from its other work
_UDP_BUFFER = 4 << 20  # for a tick's worth of datagrams; the system may grant less
_SIOCGSTAMP, _TIMEVAL = 0x8906, struct.Struct("ll")

KNOWS_ARRIVALS = sys.platform == "linux"


class TcpTransport:
    """A TCP socket that carries a Stream. The selector's data is called when the socket is ready."""

    def __init__(
        self, sock: socket.socket, stream: Stream, selector: selectors.BaseSelector, ready: Callable[[], None]
    ) -> None:
        sock.setblocking(False)
        with contextlib.suppress(OSError):  # some systems refuse once the peer has reset
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = stream
        self.socket = sock
        self._selector = selector
        self._events = selector.register(sock, selectors.EVENT_READ, ready).events
        self._shut = False

    def read(self) -> bytes | None:
        """What has come; None once the connection has ended."""
        buffer = memoryview(bytearray(_READ_BYTES))
        try:
            return buffer[: self.socket.recv_into(buffer)].tobytes() or None
        except BlockingIOError:
            return b""
        except OSError:
            return None

    def write(self) -> int:
        """Send as much as the socket takes. If it is broken, `read` will find out."""
        stream, total = self.stream, 0
        with contextlib.suppress(OSError):
            while stream.outgoing:
                count = self.socket.send(stream.outgoing)
                stream.written(count)
                total += count
            if stream.finished and not self._shut:
                self._shut = True
                self.socket.shutdown(socket.SHUT_WR)
        return total

    def watch(self) -> None:
        """Have the selector wake for writing only while something is left to write."""
        events = selectors.EVENT_READ | (selectors.EVENT_WRITE if self.stream.outgoing else 0)
        if events != self._events:
            self._events = events
            self._selector.modify(self.socket, events, self._selector.get_key(self.socket).data)

    def close(self) -> None:
        self._selector.unregister(self.socket)
        self.socket.close()


def open_udp(family: int, address: Any, dual_stack: bool = False) -> socket.socket:
    sock = socket.socket(family, socket.SOCK_DGRAM)
    try:
        if family == socket.AF_INET6:
            sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, not dual_stack)
        with contextlib.suppress(OSError):
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _UDP_BUFFER)
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _UDP_BUFFER)
        sock.setblocking(False)
        sock.bind(address)
    except OSError:
        sock.close()
        raise
    return sock


def each_datagram(sock: socket.socket) -> Iterator[tuple[bytes, Any]]:
    """Reads the datagrams that are waiting, one at a time, and gives each with its sender."""
    buffer, receive = memoryview(bytearray(2048)), sock.recvfrom_into
    for _ in range(_DATAGRAMS_AT_ONCE):
        try:
            size, sender = receive(buffer)
        except BlockingIOError:
            break
        except OSError:  # Windows reports here that an earlier datagram bounced, or that this one is too long
            continue
        yield buffer[:size].tobytes(), sender


def time_waited(sock: socket.socket) -> float:
    """Seconds since the datagram that was read last reached this machine; 0 without `KNOWS_ARRIVALS`."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # none has come since the first call, which turns stamps on
            seconds, microseconds = _TIMEVAL.unpack(fcntl.ioctl(sock, _SIOCGSTAMP, bytes(_TIMEVAL.size)))
            return max(time.time() - float(seconds + microseconds * 1e-6), 0)
    return 0.0


def write_datagrams(sock: socket.socket, datagrams: list[tuple[bytes, Any]]) -> None:
    unsent = itertools.starmap(sock.sendto, datagrams)  # a busy server's hottest loop, so it runs in C
    while True:
        try:
            sum(unsent)
            return
        except OSError:  # a datagram that cannot be sent is as good as lost
            continue


def allow_many_sockets() -> None:
    """Raise this process's limit on open files, which is often only 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10240 if hard == resource.RLIM_INFINITY else min(10240, hard)  # the most that macOS grants
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
