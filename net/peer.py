"""What a server's application sees: its clients, and the calls that tell it about them."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from net.address import origin_of
from net.allowance import Allowance
from net.control import CONTROL, Probe
from net.errors import QueueFull, Reason
from net.session import SendDatagram, Session, encode, is_reliable
from net.wire import Wire


@dataclass(frozen=True)
class Limits:
    """Past a limit, that client is told why and is dropped."""

    sessions: int = 4096
    per_address: int = 32  # sessions; and, counted apart so that a resume always fits, handshakes
    handshakes: int = 512  # under way at once; the oldest makes room
    handshake_time: float = 10.0  # seconds
    handshakes_per_second: float = 200.0  # each costs about a millisecond
    messages_per_second: float = 300.0
    message_burst: float = 1500.0  # what piles up while a link stalls
    keep_time: float = 60.0  # seconds after a time-out during which a session can be resumed
    status_per_second: float = 100.0


class Peer(Session):
    """One client's session on the server."""

    def __init__(
        self,
        wire: Wire,
        send_datagram: SendDatagram,
        limits: Limits,
        origin: str,
        end: "Callable[[Peer, Reason, str], None]",
        now: float,
    ) -> None:
        super().__init__(wire, send_datagram, wire.largest_from_client, now)
        self.origin = origin  # see `origin_of`
        self.latest_origin = origin  # differs after a resume from elsewhere; limits stay with the first
        self.data: Any = None  # the application's
        self.timed_out = False
        self.ended: Reason | None = None
        self.token = b""
        self.label = b""
        self.allowance = Allowance(limits.messages_per_second, limits.message_burst, now)
        self._end = end
        self._probe: tuple[Probe, Any] | None = None  # and the address that it went to

    def follow(self, sender: Any, message: Any) -> None:
        """An authentic datagram has come from a new address. Move there if the client really is there.

        Otherwise a client could forge its address, and aim all that it is sent at someone else.
        """
        if not (self.opener and self.sealer and self.opener.was_newest):
            return
        if origin_of(sender[0]) == self.latest_origin or (message, sender) == self._probe:
            self.udp_address = sender
            return
        if not self._probe or self._probe[1] != sender:
            self._probe = Probe(secrets.token_bytes(8)), sender
        self._send_datagram((self.sealer.seal(CONTROL.encode(self._probe[0])), sender))

    def send(self, message: Any) -> None:
        """Raises MessageTooLarge. A client that has fallen too far behind is dropped."""
        self.send_encoded(encode(self.wire, message, self.wire.largest_from_server), is_reliable(message))

    def send_encoded(self, payload: bytes, reliable: bool) -> None:
        if not reliable:
            self.send_unreliable(payload)
        elif not self.ended:
            try:
                self.send_reliable(payload)
            except QueueFull:
                self.close(Reason.TOO_SLOW, "Your connection could not keep up with the server; join again.")

    def close(self, reason: Reason = Reason.CLOSED, sentence: str = "") -> None:
        """End the session for good, after what is queued. `Handler.left` follows a little later."""
        self._end(self, reason, sentence)


class Handler:
    """Override what you need. An exception in a call ends that one session."""

    def refused(self, origin: str, reason: Reason) -> None:
        """A client has been told that it gets no session."""

    def joined(self, peer: Peer) -> None:
        pass

    def received(self, peer: Peer, message: Any) -> None:
        pass

    def timed_out(self, peer: Peer) -> None:
        """The client has been silent for too long. It may still resume."""

    def resumed(self, peer: Peer) -> None:
        """The client is on a new connection, whether or not it had timed out."""

    def left(self, peer: Peer) -> None:
        """The session is over; `peer.ended` says why."""

    def sweep(self, now: float) -> None:
        """Called about four times a second, for the application's own time-outs."""

    def status(self) -> Any:
        """The message that answers a status query, or None to stay silent."""
