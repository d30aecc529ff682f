"""The server's main loop: it waits on the sockets until the rooms are due to run."""

import time
from collections import deque

from game.server.game_server import GameServer
from game.server.operations.main_thread import MainThreadQueue
from game.sim.units import TICK_RATE
from net import NetServer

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
        self._work_so_far = 0.0  # since the last tick
        self._measured = clock(), time.thread_time()

    def run(self) -> None:
        while not self._stopping:
            self.step()

    def work_at(self, quantile: float) -> float:
        """A quantile of the seconds that recent ticks took, each with all the work since the one before."""
        ranked = sorted(self._work) or [0.0]
        return ranked[round(quantile * (len(ranked) - 1))]

    def stop(self) -> None:
        """May be called from a signal handler or another thread."""
        self._stopping = True

    def step(self) -> None:
        """Wait until something comes or is due, and deal with it."""
        server, game = self.server, self.game
        if not game.rooms:
            server.poll(1)
            return
        server.poll(max(game.next_run() - clock(), 0), game.pacer.is_batching)
        ticked = game.run(clock())
        server.flush()
        self._work_so_far += clock() - server.woke_at
        if ticked:
            self._count_tick()

    def _count_tick(self) -> None:
        self.ticks += 1
        self.total_work += self._work_so_far
        self._work.append(self._work_so_far)
        self._work_so_far = 0.0
        if self.ticks % TICK_RATE == 0:
            (then, used), self._measured = self._measured, (clock(), time.thread_time())
            self.game.pacer.busy = (self._measured[1] - used) / (self._measured[0] - then)
