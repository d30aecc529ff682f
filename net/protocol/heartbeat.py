"""A client's heartbeats, and what their answers tell.

A dead link looks just like a quiet one, so the client sends a heartbeat every second and the server answers.
The answers time the round trip, show whether UDP gets through, and reveal a TCP connection that is stuck.
"""

import math

from net.protocol.control import CONTROL, Heartbeat, Probe, Route
from net.protocol.datagrams import REKEY_AFTER
from net.protocol.session import Session
from net.wires.wire import HEARTBEAT_INTERVAL, IDLE_TIMEOUT

_FAST_INTERVAL = 0.1  # seconds between heartbeats while the link is new, lossy or in doubt
_PROBING = 0.25  # seconds between tries of UDP while on TCP
_PROBING_TIME = 15.0  # seconds of that, after which UDP is tried only with each heartbeat
_UDP_TIMEOUT = 1.6  # seconds without an answer, after which TCP takes over
_MOST_SKIPPED = 2  # heartbeats in a row, while the application vouches for the link
_KEEPALIVE = 30.0  # seconds between messages on an idle TCP connection, so that routers remember it


class HeartbeatSender:
    """Lasts for one connection. The server only ever answers, so the two ends cannot disagree."""

    def __init__(self, session: Session, now: float, udp: bool) -> None:
        self._session = session
        self._udp = udp
        self._udp_sent_at = self._udp_heard_at = self._tcp_sent_at = -math.inf
        self._routed_at = -math.inf
        self._fast_until = now + 1.5
        self._probe_until = now + _PROBING_TIME
        # For each direction: the count of reliable messages delivered, and when that was last in order.
        self._progress = [(0, now), (0, now)]
        self._in_step = False  # the last answer showed that all of the server's reliable messages had come
        self._skipped = 0
        self.vouched = False  # the application has had a datagram answered since the last heartbeat was due
        self.stuck = False  # only a new connection will help

    def advance(self, now: float) -> None:
        session = self._session
        udp_works = now - self._udp_heard_at < _UDP_TIMEOUT
        if udp_works != session.on_udp or now - self._routed_at >= _KEEPALIVE:
            session.route(udp_works)
            self._routed_at = now
            session.send_reliable(CONTROL.encode(Route(udp_works)), bounded=False)
        overdue = now - self._udp_heard_at > HEARTBEAT_INTERVAL + _FAST_INTERVAL
        if now < self._fast_until or (udp_works and (overdue or session.loss)):
            interval = _FAST_INTERVAL
        else:
            interval = HEARTBEAT_INTERVAL if udp_works or now > self._probe_until else _PROBING
        if self._udp and now - self._udp_sent_at >= interval:
            self._udp_sent_at = now
            if udp_works and interval == HEARTBEAT_INTERVAL and self._may_skip():
                self._udp_heard_at, self._skipped = now, self._skipped + 1
                self._progress = [(count, now) for count, _ in self._progress]
            else:
                self._skipped = 0
                session.send_heartbeat(now, udp=True)
            self.vouched = False
        tcp_interval = _FAST_INTERVAL if now < self._fast_until else HEARTBEAT_INTERVAL
        if not udp_works and now - self._tcp_sent_at >= tcp_interval:
            self._tcp_sent_at = now
            session.send_heartbeat(now, udp=False)

    def _may_skip(self) -> bool:
        """Not if anything is in doubt, since a heartbeat also reports loss and acknowledges messages."""
        session = self._session
        in_step = self._in_step and self._progress[0][0] == session.sent
        is_clean = session.decryptor is not None and not session.decryptor.loss
        return self.vouched and self._skipped < _MOST_SKIPPED and in_step and is_clean

    def receive(self, heartbeat: Heartbeat, now: float, udp: bool) -> None:
        session, clock = self._session, self._session.clock
        if len(heartbeat.nonce) == 8:
            session.send_on(CONTROL.encode(Probe(heartbeat.nonce)), udp)
        if udp:
            self._udp_heard_at, self._probe_until = now, now + _PROBING_TIME
            session.path_mtu.confirm(heartbeat.echo)
            self.advance(now)
        if udp == session.on_udp:
            clock.add(heartbeat.echo, heartbeat.time, now)
        session.receive_heartbeat(heartbeat, now, udp)
        if abs(clock.latest - clock.rtt) > 0.05:  # the link may have changed: look closer
            self._fast_until = max(self._fast_until, now + 0.3)
        self._in_step = heartbeat.sent <= session.received
        directions = (session.sent, heartbeat.received), (heartbeat.sent, session.received)
        for way, (sent, delivered) in enumerate(directions):
            count, since = self._progress[way]
            if delivered >= sent or delivered != count:
                self._progress[way] = delivered, now
            elif now - since > IDLE_TIMEOUT:
                self.stuck = True
        if session.encryptor and session.decryptor:
            self.stuck |= max(session.encryptor.counter, session.decryptor.newest) >= REKEY_AFTER
