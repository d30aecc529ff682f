"""The server's main loop: sockets, and a tick thirty times a second."""

import time
from collections import deque

from game.server.game_server import GameServer
from game.server.operations.main_thread import MainThreadQueue
from game.sim.units import TICK_RATE
from net import NetServer

TICK = 1 / TICK_RATE
# Waking up costs more CPU than reading a datagram does, so from this many clients on, the sockets are read
# once a tick. The price is latency: on loopback, a click takes about twice as long to reach another screen.
_BATCH_FROM = 24

clock = time.perf_counter


class Loop:
    def __init__(self, server: NetServer, game: GameServer) -> None:
        self.ticks = 0
        self.total_work = 0.0  # seconds
        self._work: deque[float] = deque(maxlen=60 * TICK_RATE)
        self._stopping = False
        self.server = server
        self.game = game
        self.main_thread = MainThreadQueue(server.selector)
        self._due = clock()

    def run(self) -> None:
        while not self._stopping:
            self.step()

    def work_at(self, quantile: float) -> float:
        """A quantile of the seconds that recent ticks took."""
        ranked = sorted(self._work) or [0.0]
        return ranked[round(quantile * (len(ranked) - 1))]

    def stop(self) -> None:
        """May be called from a signal handler or another thread."""
        self._stopping = True

    def step(self) -> None:
        """Wait for the next tick and run it."""
        server = self.server
        if not self.game.rooms:
            server.poll(1)
            self._due = clock()
            return
        if len(server.core.peers) >= _BATCH_FROM:
            time.sleep(max(self._due - clock(), 0))
            start = clock()
            server.poll()
        else:
            server.poll(max(self._due - clock(), 0))
            if (start := clock()) < self._due:
                return
        now = clock()
        self.game.tick(now)
        server.flush()
        self._work.append(clock() - start)
        self.ticks += 1
        self.total_work += self._work[-1]
        # One tick covers any stretch of time, so after a stall there is nothing to catch up on.
        self._due = max(self._due + TICK, now - TICK)
