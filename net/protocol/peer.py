"""What a server's application sees: its clients, and the calls that tell it about them."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from net.address import origin_of
from net.errors import QueueFull, Reason
from net.protocol.challenges import Challenges
from net.protocol.control import CONTROL, Heartbeat, Probe
from net.protocol.session import SendDatagram, Session, encode, is_reliable
from net.security.rate_limits import TokenBucket
from net.wires.wire import HEARTBEAT_INTERVAL, Wire

_RTT_CHANGE = 0.03  # seconds between a client's round trip and ours, beyond which the link may have changed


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
    status_per_second: float = 100.0  # in all; one address gets a tenth of them
    # Let one client past the limits on sessions for each silent one from its address: see `Peer.over_limit`.
    admit_restarted: bool = False


class Peer(Session):
    """One client's session on the server."""

    __slots__ = ("data", "ended", "rate_limit")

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
        self.data: Any = None  # for the application's own use
        self.timed_out = False
        self.over_limit = False  # admitted as a client that may have restarted; close it if it has not
        self.ended: Reason | None = None
        self.token = b""
        self.old_token = b""  # the one that the last resume gave
        self.old_token_works = False  # until the client shows that it has been told the new one
        self.label = b""
        self.rate_limit = TokenBucket(limits.messages_per_second, limits.message_burst, now)
        self._end = end
        self._challenges = Challenges(self.clock)
        self._probe: tuple[Probe, Any] | None = None  # and the address that it went to

    def delay(self, repair: float = 0.0) -> float:
        """Seconds to allow for this client's round trip and jitter, with up to `repair` more if it has loss.

        The server measures this and `clock` itself, so nothing that a client says can raise them.
        """
        return self._challenges.delay(repair if self.loss else 0.0, self.heard_at)

    def is_silent(self, now: float) -> bool:
        """Whether its connection is gone or two heartbeats are missing, which is sooner than a time-out."""
        return self.stream is None or now - self.heard_at > 2.5 * HEARTBEAT_INTERVAL

    def request_echo(self) -> None:
        """Have the client send something at once, to learn whether it is still there."""
        self.send_on(CONTROL.encode(Probe(bytes(8))), self.on_udp)

    def answer_heartbeat(self, heartbeat: Heartbeat, arrived: float, now: float, udp: bool) -> None:
        self.receive_heartbeat(heartbeat, arrived, udp)
        if udp and not self.udp_address:
            return
        # What the client says decides only how soon we measure again.
        changed = abs(arrived - heartbeat.echo - self.clock.rtt) > _RTT_CHANGE
        urgent = changed or self.loss > 0 or self.path_mtu.probe_size > 0
        self.send_heartbeat(now, udp, self._challenges.ask(now, udp, urgent))

    def receive_probe(self, probe: Probe, arrived: float, udp: bool) -> None:
        if (sent_at := self._challenges.redeem(probe.nonce)) is not None:
            if udp:
                self.path_mtu.confirm(sent_at)
            if udp == self.on_udp:
                self.clock.add_sample(max(arrived - sent_at, 0.0))

    def migrate(self, sender: Any, message: Any) -> None:
        """Connection migration: move to the new address of an authentic datagram, once it is validated.

        Otherwise a client could forge its address, and aim all that it is sent at someone else.
        """
        if not (self.decryptor and self.encryptor and self.decryptor.was_newest):
            return
        if origin_of(sender[0]) == self.latest_origin or (message, sender) == self._probe:
            self.udp_address = sender
            return
        if not self._probe or self._probe[1] != sender:
            self._probe = Probe(secrets.token_bytes(8)), sender
        self._send_datagram((self.encryptor.encrypt(CONTROL.encode(self._probe[0])), sender))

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
