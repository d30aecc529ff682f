"""One TCP connection, without the socket.

    greeting    from the server, in plain text: the protocol's name, a space, its version, a newline
    TLS 1.3     started by the client once it has read the greeting
    frames      inside TLS

A plain wire has only the frames.
"""

import ssl
from collections import deque
from collections.abc import Callable

from net.protocol.framing import Framing

_BACKLOG = 32 << 10  # bytes waiting for the socket, beyond which unreliable messages are held back
_MOST_HELD = 8
_RECORD = 16384  # the most bytes in one TLS record


class Stream:
    def __init__(self, framing: Framing, wake: Callable[[], object] = lambda: None) -> None:
        """`wake` is called whenever there is something new for the socket to do."""
        self.outgoing = bytearray()
        self.finished = False  # once `outgoing` is written, the sending side is to be shut down
        self.certificate: bytes | None = None  # the peer's, once TLS is up
        self._framing = framing
        self.wake = wake
        self._held: deque[bytes] = deque(maxlen=_MOST_HELD)
        self._tls: ssl.SSLObject | None = None
        self._tls_in, self._tls_out = ssl.MemoryBIO(), ssl.MemoryBIO()
        self.open = True  # whether frames can pass; false during the TLS handshake

    def start_tls(self, context: ssl.SSLContext, host: str | None = None) -> None:
        """As a client if `host` is given."""
        self._tls = context.wrap_bio(
            self._tls_in, self._tls_out, server_side=host is None, server_hostname=host
        )
        self.open = False
        if host is not None:
            self.receive(b"")

    def receive(self, data: bytes) -> list[bytes]:
        """The payloads that `data` completes. Raises ProtocolError or ssl.SSLError."""
        if (tls := self._tls) is None:
            return self._framing.feed(data)
        self._tls_in.write(data)
        plain = bytearray()
        try:
            if not self.open:
                tls.do_handshake()
                self.open = True
                self.certificate = tls.getpeercert(binary_form=True)
            # Asking for no more than there is spares the heap: see sockets.py.
            while (size := self._tls_in.pending + tls.pending()) and (chunk := tls.read(min(size, _RECORD))):
                plain += chunk
        except ssl.SSLWantReadError:
            pass
        if self._tls_out.pending:
            self.write(self._tls_out.read())
        return self._framing.feed(bytes(plain))

    def send(self, payload: bytes) -> None:
        if self.finished:
            return
        frame = self._framing.frame(payload)
        if self._tls:
            try:
                self._tls.write(frame)
            except ssl.SSLError:  # the peer has ended TLS; the read side finds the connection lost
                self.finish()
            frame = self._tls_out.read()
        self.write(frame)

    def offer(self, payload: bytes) -> None:
        """Send an unreliable message. While the peer is not reading, only the newest few are kept."""
        if self._held or len(self.outgoing) > _BACKLOG:
            self._held.append(payload)
        else:
            self.send(payload)

    def written(self, count: int) -> None:
        """The socket has taken this much of `outgoing`."""
        del self.outgoing[:count]
        while self._held and len(self.outgoing) <= _BACKLOG:
            self.send(self._held.popleft())

    def finish(self) -> None:
        self.finished = True
        self.wake()

    def write(self, data: bytes) -> None:
        self.outgoing += data
        self.wake()
