"""NetManager: a client for a program with a frame loop."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

from net.address import Address, is_loopback, parse_address
from net.errors import Failure, Reason
from net.events import Closed, Connected, Failed, State, StateChanged
from net.protocol.client import ClientCore
from net.protocol.clock_sync import Clock
from net.protocol.native_client import NativeClient
from net.protocol.plain_client import PlainClient
from net.security.known_hosts import KnownHosts
from net.security.trust import Trust
from net.shells.client_sockets import SocketThread
from net.shells.inbox import Inbox
from net.wires.wire import Wire

T = TypeVar("T")
_EVENTS = (Connected, Failed, Closed, StateChanged)


class Shell(Protocol):
    """Moves a core's bytes. Tests put an in-memory network in place of the sockets."""

    def flush(self) -> None: ...

    def wait(self, seconds: float) -> None: ...


@dataclass(frozen=True, slots=True)
class Link:
    """How the connection is doing. Times are seconds; byte counts are totals."""

    state: State = State.DISCONNECTED
    transport: Literal["udp", "tcp"] = "tcp"  # of unreliable messages
    rtt: float = 0.0
    jitter: float = 0.0
    loss: float = 0.0  # from 0 to 1
    bytes_in: int = 0
    bytes_out: int = 0
    queued: int = 0  # messages waiting for `update`
    tries: int = 0  # failed tries to reconnect


class NetManager(AbstractContextManager["NetManager"]):
    """Listeners run on the thread that calls `update`. Other threads may only `send` and `close`."""

    def __init__(
        self,
        wire: Wire,
        known_hosts: KnownHosts | None = None,
        *,
        per_update: int = 256,
        queue_limit: int = 16384,
        udp: bool = True,
        clock: Clock = time.perf_counter,
        shell: Callable[[ClientCore, Trust, threading.Lock, Clock], Shell] = SocketThread,
    ) -> None:
        """Without `known_hosts`, servers on other machines are remembered in `KnownHosts.default`.

        `per_update` is the most that one `update` handles. When `queue_limit` messages are waiting,
        the oldest unreliable one is dropped; if all are reliable, the connection fails as TOO_SLOW.
        """
        self.wire = wire
        self.known_hosts = known_hosts
        self.per_update = per_update
        self.clock = clock
        self.failure: Failure | None = None  # of the latest Failed or Closed that was handled
        self._udp = udp
        self._make_shell = shell
        self._inbox = Inbox(queue_limit)
        self._listeners: dict[type, tuple[Callable[[Any], object], ...]] = {}
        self._lock = threading.Lock()
        self._trust: Trust | None = None
        self._running: tuple[ClientCore, Shell] | None = None

    def __exit__(self, *_: object) -> None:
        self.close()

    def add_listener(self, kind: type[T], listener: Callable[[T], object]) -> None:
        """`kind` is a message's class, or Connected, Failed, Closed or StateChanged."""
        self._listeners[kind] = (*self._listeners.get(kind, ()), listener)

    def remove_listener(self, kind: type[T], listener: Callable[[T], object]) -> None:
        self._listeners[kind] = tuple(known for known in self._listeners.get(kind, ()) if known != listener)

    def connect(self, address: str, fingerprint: str | None = None, *, expected: str | None = None) -> None:
        """Start connecting, unless a connection is open or under way. Connected or Failed follows.

        `fingerprint` is a pin: no other certificate is accepted, whoever vouches for it. `expected` is a
        fingerprint passed on by another server. It counts only if this server is not remembered and no
        authority vouches for it, so it may be out of date.
        """
        if self.state is not State.DISCONNECTED:
            return
        try:
            server = parse_address(address)
            if fingerprint and self.wire.plain:
                sentence = "A plain wire has no certificate to check; connect without a fingerprint."
                raise Failure(Reason.OTHER_PROTOCOL, sentence)
        except Failure as failure:
            self._inbox.put(Failed(failure))
            return
        known = self.known_hosts
        if not (known or fingerprint or self.wire.plain or is_loopback(server.host)):
            known = KnownHosts.default(self.wire.name)
        with self._lock:
            self._trust = Trust(str(server), known, fingerprint, expected)
            if self.wire.plain:
                core: ClientCore = PlainClient(self.wire, server, self._receive, self.clock())
            else:
                core = NativeClient(self.wire, server, self._receive, self.clock())
                core.udp = self._udp
            self._running = core, self._make_shell(core, self._trust, self._lock, self.clock)

    def send(self, message: Any) -> bool:
        """False if there is no session. Reliable messages wait out connecting and reconnecting.

        Raises MessageTooLarge, or QueueFull if the server is not keeping up.
        """
        with self._lock:
            if not self._running or self.state in (State.DISCONNECTED, State.CLOSING):
                return False
            core, shell = self._running
            core.send(message, self.clock())
            shell.flush()
            return True

    def vouch_for_link(self) -> None:
        """An unreliable message has just been answered in good time, so the next heartbeat may be left out.

        That spares a busy server up to two heartbeats in three.
        """
        if self._running and isinstance(core := self._running[0], NativeClient):
            core.vouch_for_link()

    def update(self, wait: float = 0.0) -> int:
        """Call the listeners for what has come, oldest first; returns how many items that was.

        A program without frames can `wait` up to so many seconds for something to come.
        """
        if wait:
            self._inbox.wait(wait)
        handled = 0
        while handled < self.per_update and self._inbox:
            self._dispatch()
            handled += 1
        return handled

    def receive(self) -> Any:
        """In place of `update`: wait for the next message and return it; None once this end has closed.

        Raises Failure if the connection fails.
        """
        while True:
            if not self._inbox:
                with self._lock:
                    if self.state is State.DISCONNECTED and not self._inbox:
                        return None
                self._inbox.wait(0.25)  # in short waits, or Windows would not notice Ctrl-C
            elif not isinstance(item := self._dispatch(), _EVENTS):
                return item
            elif isinstance(item, Failed | Closed) and item.failure:
                raise item.failure

    def close(self, wait: bool = True) -> None:
        """Send what is queued, then close. It takes up to `wire.closing_time`, here or in the background."""
        if self._running:
            core, shell = self._running
            with self._lock:
                core.close(self.clock())
                shell.flush()
            if wait:
                shell.wait(self.wire.closing_time + 0.5)

    @property
    def state(self) -> State:
        return self._running[0].state if self._running else State.DISCONNECTED

    @property
    def local_address(self) -> Address | None:
        """This end of the TCP connection, once there is one."""
        return self._running[0].local_address if self._running else None

    @property
    def server_credential(self) -> str:
        """Text that only this server can have proved, and that outlasts a renewal. Empty until connected."""
        return self._trust.credential if self._trust else ""

    @property
    def server_fingerprint(self) -> str:
        """Empty until connected."""
        return self._trust.fingerprint if self._trust else ""

    @property
    def link(self) -> Link:
        if not self._running:
            return Link()
        core = self._running[0]
        transport: Literal["udp", "tcp"] = "udp" if core.session.on_udp else "tcp"
        quality = core.session.clock.rtt, core.session.clock.jitter, core.session.loss
        counts = core.bytes_in, core.bytes_out, len(self._inbox), core.tries
        return Link(core.state, transport, *quality, *counts)

    @property
    def round_trips(self) -> list[float]:
        """The last few, in seconds, on the channel in use."""
        with self._lock:
            return list(self._running[0].session.clock.trips) if self._running else []

    @property
    def server_time(self) -> float:
        """What the server's clock shows now, in seconds."""
        return self.clock() + (self._running[0].session.clock.offset if self._running else 0.0)

    def _dispatch(self) -> Any:
        item = self._inbox.take()
        if type(item) in (Failed, Closed):
            self.failure = item.failure
        for listener in self._listeners.get(type(item), ()):
            listener(item)
        return item

    def _receive(self, item: Any) -> None:
        if not self._inbox.put(item) and self._running:
            sentence = "Messages came faster than they were handled; call update() more often."
            self._running[0].fail(Failure(Reason.TOO_SLOW, sentence), self.clock())
