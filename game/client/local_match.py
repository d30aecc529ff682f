"""A match inside this process, for real Players, with no socket and no clock: time passes only in `step`."""

from collections.abc import Callable

from game.client.connection import Connection
from game.client.player import Player
from game.messages import WIRE, Join
from game.sim.facts import Fact
from game.sim.match import Match
from game.sim.orders import Order
from game.sim.units import TICK_RATE
from net import NetManager


class LocalMatch:
    def __init__(self, match: Match) -> None:
        self.match = match
        self.time = float(match.now)  # ms
        self.each_tick: list[Callable[[int], None]] = []  # such as `BotManager.act`
        self.connections: list[LocalConnection] = []
        self._ticks = match.now * TICK_RATE // 1000

    def open_player(self) -> Player:
        """One that has yet to `join`. Update it after each step."""
        return Player(LocalConnection(self))

    def step(self, seconds: float) -> list[Fact]:
        """Returns what happened, which the players have been sent too."""
        news: list[Fact] = []
        if not any(connection.paused for connection in self.connections):
            self.time += seconds * 1000
        while (tick := (self._ticks + 1) * 1000 // TICK_RATE) <= self.time:
            self._ticks += 1
            for act in self.each_tick:
                act(tick)
            news += self.match.advance(tick)
        news += self.match.advance(int(self.time))
        for connection in self.connections:
            connection.world.feed(news)
        return news


class LocalConnection(Connection):
    """There is no delay, so the player sees the present, and its prediction is never wrong for long."""

    def __init__(self, local: LocalMatch) -> None:
        super().__init__(NetManager(WIRE, clock=lambda: local.time / 1000))  # which is never connected
        self._local = local

    @property
    def can_chat(self) -> bool:
        return False

    def join(self, request: Join) -> None:
        local, match = self._local, self._local.match
        if not request.watch:
            fighter = match.roster.enter(
                request.name, request.look, request.colour, character=request.character
            )
            self.world.my_id = fighter.id
        local.step(0)  # the keyframe has all that went before, so only the others are told of it
        local.connections.append(self)
        self.world.replace(match.world.describe(match.now), local.time)

    def update(self) -> None:
        if self.world.ready:
            self.world.advance(self._local.time)

    def instant_for_order(self) -> int:
        return self._local.match.now

    def give(self, order: Order) -> None:
        match = self._local.match
        match.order(match.world.fighters[self.world.my_id], order)

    def list_rooms(self) -> None:
        """There is only the one match."""

    def say(self, text: str, team: bool) -> None:
        """See `can_chat`."""

    def pause(self, paused: bool) -> None:
        self.paused = paused and len(self._local.connections) == 1

    def close(self, wait: bool) -> None:
        local = self._local
        if self in local.connections:
            local.connections.remove(self)
            if fighter := local.match.world.fighters.get(self.world.my_id):
                local.match.roster.leave(fighter)
            self.world.give_up_fighter()
