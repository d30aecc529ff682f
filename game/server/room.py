"""A room: one match after another, its people, its bots and its chat."""

from dataclasses import dataclass

from game.bots import Crew
from game.common.text import clean, distinct
from game.messages import Join, Joined, Notice, Orders, RoomInfo, Said, Say, Timing
from game.server.config import Config
from game.server.feed import Feed
from game.sim.catalogue import Rotation
from game.sim.facts import Pinged
from game.sim.fighter import Fighter
from game.sim.match import Match
from game.sim.orders import Attack
from game.sim.units import NOBODY, milliseconds
from net import Peer
from net.allowance import Allowance

ORDERS_PER_SECOND = 40  # a client sends fewer; what is over the limit waits for its repeat
MOST_WAITING_ORDERS = 64
CHAT_PER_SECOND, CHAT_BURST = 1, 8
_PING_INTERVAL = 2000  # ms between looks at the pings on the scoreboard
# A client sees the others one round trip behind its own fighter, plus its margins: see client/timeline.py.
_MARGINS, _MARGINS_UNDER_LOSS = 0.13, 0.3


@dataclass(slots=True, eq=False)
class Seat:
    room: "Room"
    peer: Peer
    name: str
    fighter: Fighter | None  # None for a watcher
    order_allowance: Allowance
    chat_allowance: Allowance
    next_order: int = 0
    away: bool = False  # timed out, but may come back


class Room:
    def __init__(self, name: str, config: Config, rotation: Rotation, seed: int | None, now: float) -> None:
        self.name = name
        self.match = Match(rotation, seed, running=config.private)
        self.seats: list[Seat] = []
        self._config = config
        self._crew = Crew(self.match, config.bot_level, seed)
        self._feed = Feed(self.match.world)
        self._epoch = now
        self._paused = False
        self._pings_due = 0
        self._fill()

    @property
    def players(self) -> int:
        """People who hold a seat, those who are away included."""
        return sum(seat.fighter is not None for seat in self.seats)

    @property
    def info(self) -> RoomInfo:
        world = self.match.world
        return RoomInfo(self.name, world.rules.name, world.arena.name, self.players, self._config.room_size)

    def seat(self, peer: Peer, request: Join, now: float) -> Seat:
        self.pause(False, now)
        name, fighter = request.name, None
        if request.watch or len(self.seats) > self.players:  # the match knows only its fighters' names
            fighters = self.match.world.fighters.values()
            name = distinct(name, {other.name for other in self.seats} | {other.name for other in fighters})
        if not request.watch:
            self._fill(arriving=1)
            fighter = self.match.enter(name, request.look, request.colour)
        orders = Allowance(ORDERS_PER_SECOND, 2 * ORDERS_PER_SECOND, now)
        chat = Allowance(CHAT_PER_SECOND, CHAT_BURST, now)
        seat = Seat(self, peer, fighter.name if fighter else name, fighter, orders, chat)
        self.seats.append(seat)
        self._feed.add(peer)
        peer.send(Timing(self._epoch, False))
        peer.send(Joined(self.name, fighter.id if fighter else NOBODY, self._config.most_rewind))
        return seat

    def unseat(self, seat: Seat, now: float) -> None:
        self.seats.remove(seat)
        self._feed.remove(seat.peer)
        if seat.fighter and seat.away:
            del self.match.absent[seat.fighter.id]
        elif seat.fighter:
            self.match.leave(seat.fighter)
        self._fill()
        self.pause(False, now)

    def step_away(self, seat: Seat) -> None:
        seat.away = True
        self._feed.remove(seat.peer)
        if seat.fighter:
            self.match.leave(seat.fighter, may_return=True)

    def come_back(self, seat: Seat) -> None:
        seat.away = False
        self._feed.add(seat.peer)
        if seat.fighter:
            seat.fighter = self.match.come_back(seat.fighter)

    def take_orders(self, seat: Seat, message: Orders, now: float) -> None:
        peer, fighter = seat.peer, seat.fighter
        self._feed.confirm(peer, message.confirmed, message.missing)
        known = seat.next_order - message.first
        if fighter is None or known < 0:
            return
        match = self.match
        for order in message.orders[known:]:
            if match.orders_waiting(fighter) >= MOST_WAITING_ORDERS or not seat.order_allowance.take(now):
                break
            seat.next_order += 1
            match.order(fighter, order, self._rewind_for(peer) if type(order) is Attack else 0)

    def say(self, seat: Seat, message: Say, now: float) -> str:
        """Pass a chat line on. Returns it as it was said: empty if it was not."""
        if not seat.chat_allowance.take(now):
            seat.peer.send(Notice("You are chatting too fast; that line was not sent."))
            return ""
        if text := clean(message.text):
            team = seat.fighter.team if seat.fighter and message.team else 0
            said = Said(seat.fighter.id if seat.fighter else NOBODY, seat.name, text, bool(team))
            for other in self.seats:
                if not team or (other.fighter and other.fighter.team == team):
                    other.peer.send(said)
        return text

    def pause(self, paused: bool, now: float) -> None:
        if paused == self._paused or (paused and not (self._config.private and len(self.seats) == 1)):
            return
        self._paused = paused
        if not paused:
            self._epoch = now - self.match.now / 1000
        for seat in self.seats:
            seat.peer.send(Timing(self._epoch, paused))

    def tick(self, now: float) -> None:
        time = self.match.now if self._paused else int((now - self._epoch) * 1000)
        if self._config.bots and not self._paused:
            self._crew.act(time)
        if time >= self._pings_due:
            self._pings_due = time + _PING_INTERVAL
            self._report_pings()
        self._feed.publish(time, self.match.advance(time))

    def _rewind_for(self, peer: Peer) -> int:
        delay = peer.clock.rtt + 2 * peer.clock.jitter + (_MARGINS_UNDER_LOSS if peer.loss else _MARGINS)
        return min(int(delay * 1000), self._config.most_rewind)

    def _fill(self, arriving: int = 0) -> None:
        self._crew.fill(min(self._config.bots, self._config.room_size - self.players - arriving))

    def _report_pings(self) -> None:
        for seat in self.seats:
            if (fighter := seat.fighter) and not seat.away:
                ping = max(milliseconds(seat.peer.clock.rtt), 1)
                if not fighter.ping or abs(ping - fighter.ping) > 10 + ping / 5:
                    self.match.record(Pinged(self.match.now, fighter.id, ping))
