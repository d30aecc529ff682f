"""A client's heartbeats, and what their answers tell: which channel works, and whether TCP is stuck."""

import math

from net.protocol.control import CONTROL, Beat, Probe, Route
from net.protocol.datagrams import WORN_OUT
from net.protocol.session import Session
from net.wires.wire import HEARTBEAT, SILENCE

_HURRIED = 0.1  # seconds between beats while the link is new, lossy or in doubt
_PROBING = 0.25  # seconds between tries of UDP while on TCP
_PROBING_TIME = 15.0  # seconds of that, after which UDP is tried only with each heartbeat
_UDP_SILENCE = 1.6  # seconds without an answer, after which TCP takes over
_KEEP_OPEN = 30.0  # seconds between words on an idle TCP connection, so that routers remember it


class Heartbeat:
    """Lasts for one connection. The server only ever answers, so the two ends cannot disagree."""

    def __init__(self, session: Session, now: float, udp: bool) -> None:
        self._session = session
        self._udp = udp
        self._udp_sent_at = self._udp_heard_at = self._tcp_sent_at = -math.inf
        self._routed_at = -math.inf
        self._hurry_until = now + 1.5
        self._probe_until = now + _PROBING_TIME
        # For each direction: the count of reliable messages delivered, and when that was last in order.
        self._progress = [(0, now), (0, now)]
        self.stuck = False  # only a new connection will help

    def advance(self, now: float) -> None:
        session = self._session
        udp_works = now - self._udp_heard_at < _UDP_SILENCE
        if udp_works != session.on_udp or now - self._routed_at >= _KEEP_OPEN:
            session.route(udp_works)
            self._routed_at = now
            session.send_reliable(CONTROL.encode(Route(udp_works)), bounded=False)
        overdue = now - self._udp_heard_at > HEARTBEAT + _HURRIED
        if now < self._hurry_until or (udp_works and (overdue or session.loss)):
            interval = _HURRIED
        else:
            interval = HEARTBEAT if udp_works or now > self._probe_until else _PROBING
        if self._udp and now - self._udp_sent_at >= interval:
            self._udp_sent_at = now
            session.send_beat(now, udp=True)
        if not udp_works and now - self._tcp_sent_at >= (_HURRIED if now < self._hurry_until else HEARTBEAT):
            self._tcp_sent_at = now
            session.send_beat(now, udp=False)

    def hear(self, beat: Beat, now: float, udp: bool) -> None:
        session, clock = self._session, self._session.clock
        if len(beat.nonce) == 8:
            session.send_control(CONTROL.encode(Probe(beat.nonce)), udp)
        if udp:
            self._udp_heard_at, self._probe_until = now, now + _PROBING_TIME
            session.path_size.confirm(beat.echo)
            self.advance(now)
        if udp == session.on_udp:
            clock.add(beat.echo, beat.time, now)
        session.hear_beat(beat, now, udp)
        if abs(clock.latest - clock.rtt) > 0.05:  # the link may have changed: look closer
            self._hurry_until = max(self._hurry_until, now + 0.3)
        for way, (sent, delivered) in enumerate(
            [(session.sent, beat.received), (beat.sent, session.received)]
        ):
            count, since = self._progress[way]
            if delivered >= sent or delivered != count:
                self._progress[way] = delivered, now
            elif now - since > SILENCE:
                self.stuck = True
        if (
            session.sealer
            and session.opener
            and max(session.sealer.counter, session.opener.newest) >= WORN_OUT
        ):
            self.stuck = True
