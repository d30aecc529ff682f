"""Many light clients on one thread, speaking the real protocol. They give orders, but draw nothing."""

import dataclasses
import functools
import sched
import time
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

from game.client.netcode.order_delivery import OrderSender, PendingOrders
from game.client.netcode.snapshot_receiver import SnapshotReceiver
from game.messages import WIRE, Join, Joined, Keyframe, Login, Pace, Snapshot, Timing
from game.sim.combat.lag_compensation import LONGEST_BATCH, margins
from game.sim.facts import Fact
from game.sim.orders import Order
from net import Address, Closed, Failed, Failure, State, StateChanged
from net.protocol.native_client import NativeClient
from net.security.trust import Trust
from net.shells.client_sockets import ClientSockets, dial
from net.shells.many_sockets import scalable_selector
from net.shells.sockets import allow_many_sockets

_TIMER_INTERVAL = 0.25  # seconds between looks at each client's timers


class ClientPool:
    def __init__(self, address: Address, password: str = "") -> None:
        allow_many_sockets()
        self.address = address
        self.password = password
        # Everyone in a room is sent the same bytes, so they are decoded once.
        decode = functools.lru_cache(maxsize=1024)(WIRE.codec.decode)
        codec: Any = SimpleNamespace(encode=WIRE.codec.encode, decode=decode)
        self.wire = dataclasses.replace(WIRE, codec=codec)
        self.trust = Trust(str(address), known=None)
        self.selector = scalable_selector()
        self.members: set[LoadClient] = set()  # those with a session
        self._timers = sched.scheduler(time.perf_counter, delayfunc=lambda _: None)  # `run` does the waiting

    def later(self, seconds: float, action: Callable[[], object]) -> None:
        self._timers.enter(seconds, 0, action)

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        end = time.perf_counter() + seconds
        while time.perf_counter() < end and not until():
            next_timer = self._timers.run(blocking=False) or seconds
            for key, _ in self.selector.select(min(next_timer, end - time.perf_counter())):
                key.data()

    def close(self) -> None:
        for member in list(self.members):
            member.leave()
        self.run(5, until=lambda: not self.members)
        self.selector.close()


class _Sockets(ClientSockets):
    def __init__(self, core: NativeClient, pool: ClientPool) -> None:
        super().__init__(core, pool.selector, time.perf_counter)
        self._trust = pool.trust

    def sync(self) -> None:
        if question := self.core.question:
            self.core.answer(question, self._trust.answer(question), time.perf_counter())
        super().sync()


class LoadClient:
    def __init__(self, pool: ClientPool, request: Join) -> None:
        self.id = 0
        self.snapshots = SnapshotReceiver()
        self._pending = PendingOrders()
        self._orders = OrderSender(self._pending, self.snapshots)
        self.failure: Failure | None = None
        self.dropped = False  # has lost its link at some time
        self.keyframe: Keyframe | None = None  # the latest
        self.on_facts: Callable[[Sequence[Fact]], object] | None = None
        self._pool = pool
        self._epoch, self._batch = 0.0, LONGEST_BATCH
        self._most_rewind: int | None = None  # None until joined
        now = time.perf_counter()
        self.core = NativeClient(pool.wire, pool.address, self._receive, now)
        self._sockets = _Sockets(self.core, pool)
        self.core.send(Login(pool.password), now)
        self.core.send(request, now)
        pool.members.add(self)
        self._run_timers()

    @property
    def room_time(self) -> float:
        return (time.perf_counter() + self.core.session.clock.offset - self._epoch) * 1000

    def give(self, make: Callable[[int, int], Order]) -> None:
        """`make` is told the instant for the order, and the instant that a window would be showing."""
        session, now = self.core.session, self.room_time
        link = session.clock.rtt, session.clock.jitter, session.loss
        lead, delay = margins(*link, self._most_rewind or 0, self._batch)
        self._pending.forget_before(self._orders.answered)
        self._pending.add(make(int(now + lead), max(int(now - delay), 0)))
        self._send()

    def leave(self) -> None:
        self.core.close(time.perf_counter())
        self._sockets.sync()

    def _run_timers(self) -> None:
        core, now = self.core, time.perf_counter()
        if core.wants_connection(now):
            self._sockets.close()
            try:
                self._sockets.adopt(dial(core.address))
            except Failure as failure:
                core.connection_lost(now, failure)
        core.advance(now)
        self._send()
        self._sockets.sync()
        if core.state is State.DISCONNECTED:
            self._pool.members.discard(self)
        else:
            self._pool.later(_TIMER_INTERVAL, self._run_timers)

    def _send(self) -> None:
        session, now = self.core.session, time.perf_counter()
        if not self.keyframe:
            return
        for message in self._orders.outgoing(now, session.clock.rtt, session.loss > 0):
            self.core.send(message, now)
            if not session.on_udp:
                self._sockets.write()

    def _receive(self, item: Any) -> None:
        if type(item) is Snapshot:
            news = self.snapshots.take_snapshot(item) if self.keyframe else ()
            if self._orders.count_answers(news, self.id) and self._batch >= LONGEST_BATCH:
                self.core.vouch_for_link()
            if self.on_facts:
                self.on_facts(news)
            return
        match item:
            case Timing(epoch):
                self._epoch = epoch
            case Pace(batch):
                self._batch = batch
            case Joined(_, id, most_rewind):
                self.id, self._most_rewind = id, most_rewind
            case Keyframe() if self._most_rewind is not None and self.snapshots.take_keyframe(item):
                self.keyframe = item
                self._orders.count_answers(item.facts, self.id)
            case Failed(failure) | Closed(failure):
                self.failure, self.dropped = failure, failure is not None
            case StateChanged(new=State.RECONNECTING):
                self.dropped = True
