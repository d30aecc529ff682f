"""The server's main loop: sockets, and a tick thirty times a second."""

import time
from collections import deque

from game.server.game_server import GameServer
from game.sim.units import TICK_RATE
from net import NetServer

TICK = 1 / TICK_RATE
# Waking up costs more than reading a datagram does. With this many clients, the sockets are read once
# a tick. Orders lose nothing by it, since they wait for the tick anyway.
_CROWD = 24

clock = time.perf_counter


class Loop:
    def __init__(self, server: NetServer, game: GameServer) -> None:
        self.ticks = 0
        self.total_work = 0.0  # seconds
        self._work: deque[float] = deque(maxlen=60 * TICK_RATE)
        self._stopping = False
        self._server = server
        self._game = game
        self._due = clock()

    def run(self) -> None:
        while not self._stopping:
            self.step()

    def work_at(self, quantile: float) -> float:
        """Seconds that recent ticks took."""
        ranked = sorted(self._work) or [0.0]
        return ranked[round(quantile * (len(ranked) - 1))]

    def stop(self) -> None:
        """May be called from a signal handler or another thread."""
        self._stopping = True

    def step(self) -> None:
        """Wait for the next tick and run it."""
        server = self._server
        if not self._game.rooms:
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
        self._game.tick(now)
        server.flush()
        self._work.append(clock() - start)
        self.ticks += 1
        self.total_work += self._work[-1]
        # One tick covers any stretch of time, so after a stall there is nothing to catch up on.
        self._due = max(self._due + TICK, now - TICK)
