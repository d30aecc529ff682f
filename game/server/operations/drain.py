"""Draining, or graceful shutdown: a server empties without cutting a match short."""

import math
from collections.abc import Callable

from game.messages import Notice
from game.server.rooms.registry import RoomRegistry
from game.server.rooms.room import Room
from game.sim.facts import Phase
from net import Reason

_LAST_MOMENT = 500  # ms before the next match would start; longer than the time between sweeps


class Drain:
    """A room closes when its results have been shown. One whose match has no end gets `grace` seconds."""

    def __init__(self, registry: RoomRegistry, grace: float, done: Callable[[], object], now: float) -> None:
        self._registry = registry
        self._done = done
        registry.draining = True
        self._endings: dict[Room, tuple[int, float]] = {}  # when its match began, and its deadline
        for room in registry.rooms.values():
            world = room.match.world
            endless = not world.mode.has_end or world.phase is Phase.LOBBY
            self._endings[room] = world.started_at, now + grace if endless else math.inf
            notice = f"The server closes {f'in {grace:g} seconds' if endless else 'after this match'}."
            room.tell_all(Notice(notice))

    def sweep(self, now: float) -> None:
        for room in list(self._registry.rooms.values()):
            world = room.match.world
            room.pause(False, now)
            began, deadline = self._endings[room]
            shown = world.phase is Phase.RESULTS and room.match.now >= world.phase_until - _LAST_MOMENT
            if shown or world.started_at != began or now >= deadline or not room.players:
                sentence = "The server has closed; join another, or come back later."
                self._registry.close(room, Reason.SHUTDOWN, sentence)
        if not self._registry.rooms:
            self._done()
