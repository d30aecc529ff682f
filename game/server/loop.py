"""The server's main loop: sockets, and a tick thirty times a second."""

import logging
import time
from collections import deque

from game.server.lobby import Lobby
from game.sim.units import TICK_RATE
from net import NetServer

TICK = 1 / TICK_RATE
# Waking up costs more than reading a datagram does. With this many clients, the sockets are read once
# a tick. Orders lose nothing by it, since they wait for the tick anyway.
_CROWD = 24

clock = time.perf_counter
log = logging.getLogger("brawl")


class Loop:
    def __init__(self, server: NetServer, lobby: Lobby) -> None:
        self.work: deque[float] = deque(maxlen=60 * TICK_RATE)  # seconds that recent ticks took
        self._stopping = False
        self._server = server
        self._lobby = lobby
        self._due = clock()

    def run(self) -> None:
        while not self._stopping:
            self.step()
        if work := sorted(self.work):
            median, worst = work[len(work) // 2] * 1000, work[len(work) * 99 // 100] * 1000
            log.info("work of the last %d ticks: median %.2f ms, p99 %.2f ms", len(work), median, worst)

    def stop(self) -> None:
        """May be called from a signal handler or another thread."""
        self._stopping = True

    def step(self) -> None:
        """Wait for the next tick and run it."""
        server = self._server
        if not self._lobby.rooms:
            server.poll(1)
            self._due = clock()
            return
        if len(server.core.peers) >= _CROWD:
            time.sleep(max(self._due - clock(), 0))
            start = clock()
            server.poll()
        else:
            server.poll(max(self._due - clock(), 0))
            if (start := clock()) < self._due:
                return
        now = clock()
        self._lobby.tick(now)
        server.flush()
        self.work.append(clock() - start)
        # One tick covers any stretch of time, so after a stall there is nothing to catch up on.
        self._due = max(self._due + TICK, now - TICK)
