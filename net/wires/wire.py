"""What the two ends agree on: the codec, the framing, and the limits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from net.protocol.framing import Framing, LengthPrefix

HEARTBEAT_INTERVAL = 1.0  # seconds between heartbeats
IDLE_TIMEOUT = 5.0  # seconds with nothing received, after which a link is lost
CLOSING_TIME = 2.0  # seconds that a closing connection gets to send what is queued


class Codec(Protocol):
    """Turns messages into payloads and back.

    Unless the wire is plain, a payload's first byte must be under 240. A message travels
    reliably unless it has an attribute `RELIABLE` that is false.
    """

    def encode(self, message: Any) -> bytes: ...

    def decode(self, payload: bytes) -> Any:
        """Raises ProtocolError."""


class Pacer(Protocol):
    """Says when each of a client's messages may leave, for a server that cannot take them as they come.

    The receiving thread asks it, so the pace does not depend on `update`.
    """

    @property
    def waiting(self) -> bool:
        """Whether it holds a message that should leave before closing."""

    def hold(self, message: Any) -> None: ...

    def release(self, now: float) -> Any:
        """The one message to write now, or None. Raises Failure to give the connection up."""

    def message_received(self, message: Any, now: float) -> float | None:
        """If `message` is an answer, when its question left."""

    def data_received(self, data: bytes) -> None:
        """Every read, even while closing. An empty one means that the server has hung up."""


@dataclass(frozen=True)
class Plain:
    """Somebody else's protocol: bare frames on TCP, with no greeting, TLS, UDP or resuming.

    If it has a heartbeat, clients send `ping` every `interval` seconds, servers answer `pong`,
    and either end gives up after `silence` seconds.
    """

    ping: Any = None
    pong: Any = None
    interval: float = HEARTBEAT_INTERVAL
    silence: float = float("inf")
    flush_after: float = float("inf")  # seconds of quiet, after which a client feeds its framing b""
    pacer: Callable[[], Pacer] | None = None  # called for each connection
    window: int = 0  # if set, the most bytes that a client sends beyond the last answered ping


@dataclass(frozen=True)
class Wire:
    codec: Codec
    name: str = "net"
    version: int = 1
    framing: Callable[[int], Framing] = LengthPrefix  # called with the largest payload to accept
    plain: Plain | None = None
    largest_from_server: int = 1 << 20
    largest_from_client: int = 4096  # small, because a server holds a buffer for every stranger
    queue_bytes: int = 2 << 20  # of reliable messages that one peer has yet to confirm
    closing_time: float = CLOSING_TIME  # for which a client waits until the server hangs up too

    @property
    def greeting(self) -> bytes:
        return f"{self.name} {self.version}\n".encode("ascii")

    @property
    def idle_timeout(self) -> float:
        return self.plain.silence if self.plain else IDLE_TIMEOUT
