"""A match and its bots inside this process, with no socket and no clock: time passes only in `step`.

The sandbox, the dojo and the match behind the menus all run on it.
"""

from game.bots import BotManager, Level
from game.client.connection import ChatLine, Connection
from game.client.world import ClientWorld
from game.messages import WIRE, Join
from game.sim.facts import Fact
from game.sim.match import Match
from game.sim.orders import Order
from game.sim.units import TICK_RATE
from net import Link, NetManager, State

_ROUNDING = 1e-6  # ms; three steps of a thirtieth of a second must make 100 ms


class LocalMatch:
    abandoned = False  # unlike a server's room, it goes on without players

    def __init__(
        self, match: Match, level: Level, seed: int | None, world_type: type[ClientWorld] = ClientWorld
    ) -> None:
        self.match = match
        self.world_type = world_type  # of each player
        self.bots = BotManager(match, level, seed)
        self.bots_think = True
        self.time = float(match.now)  # ms
        self.connections: list[LocalConnection] = []
        self.paused = False
        self._ticks = match.now * TICK_RATE // 1000

    def open_connection(self) -> Connection:
        """For a Player, who must `join` and then be updated after each step."""
        return LocalConnection(self)

    def step(self, seconds: float) -> list[Fact]:
        """Returns what happened, which the players have been sent too."""
        match, news = self.match, []
        if not self.paused:
            time = self.time + seconds * 1000
            self.time = float(whole) if abs(time - (whole := round(time))) < _ROUNDING else time
        now, reached = int(self.time), None
        if self.bots_think and (self.bots or match.world.mode.cooperative):  # they drive its enemies too
            while (tick := (self._ticks + 1) * 1000 // TICK_RATE) <= now:
                self._ticks, reached = self._ticks + 1, tick
                self.bots.act(tick)
                news += match.advance(tick)
        else:
            self._ticks = now * TICK_RATE // 1000
        if reached != now:
            news += match.advance(now)
        for connection in self.connections if news else ():
            connection.world.feed(news)
        return news


class LocalConnection(Connection):
    """There is no delay, so the player sees the present, and its prediction is never wrong for long."""

    def __init__(self, local: LocalMatch) -> None:
        net = NetManager(WIRE, clock=lambda: local.time / 1000)  # which is never connected
        super().__init__(net, local.world_type())
        self._local = local

    @property
    def can_chat(self) -> bool:
        return False

    @property
    def link(self) -> Link:
        return Link(State.CONNECTED if self in self._local.connections else State.DISCONNECTED)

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

    def say(self, text: str, team: bool) -> None:
        """The window offers no chat here, but scripts may talk to each other."""
        if me := self.world.me:
            for connection in self._local.connections:
                if not team or ((other := connection.world.me) and other.state.side == me.state.side):
                    connection.lines.append(ChatLine(me.name, text, team))

    def pause(self, paused: bool) -> None:
        self.paused = self._local.paused = paused and len(self._local.connections) == 1

    def close(self, wait: bool) -> None:
        local = self._local
        if self in local.connections:
            local.connections.remove(self)
            local.paused = False
            if fighter := local.match.world.fighters.get(self.world.my_id):
                local.match.roster.leave(fighter)
            self.world.give_up_fighter()
