"""A room: one match after another, its people, its bots and its chat."""

import itertools
from dataclasses import dataclass

from game.bots import BotManager
from game.common.text import clean, distinct
from game.messages import Join, Joined, Notice, Orders, RoomInfo, Said, Say, Timing, Unseated
from game.server.operations.config import Config
from game.server.rooms.departures import Departures, Person
from game.server.rooms.snapshot_delivery import SnapshotSender
from game.sim.catalogue import Rotation
from game.sim.combat.lag_compensation import allowed_rewind
from game.sim.facts import PingMeasured
from game.sim.fighter import Fighter
from game.sim.match import Match
from game.sim.orders import Attack
from game.sim.units import NOBODY, milliseconds
from net import Peer, Reason
from net.security.rate_limits import TokenBucket

ORDERS_PER_SECOND = 40  # a client sends fewer; what is over the limit waits for its repeat
MOST_WAITING_ORDERS = 64
CHAT_PER_SECOND, CHAT_BURST = 1, 8
IDLE_WARNING, IDLE_LIMIT = 75_000, 90_000  # ms without an order or a chat line
_WAITING_GRACE = 30_000  # ms; someone who was active this lately is not idle while out for the round
_STALL = 2000  # ms between ticks, beyond which the match is not played through but skips ahead
_PING_INTERVAL = 2000  # ms between looks at the pings on the scoreboard


@dataclass(slots=True, eq=False)
class Seat:
    room: "Room"
    peer: Peer
    person: Person
    name: str
    speaker: str  # see `Said`
    fighter: Fighter | None  # None for a watcher
    order_allowance: TokenBucket
    chat_allowance: TokenBucket
    active_at: int
    warned: bool = False  # of being idle
    team: int = 0  # as the player last knew it
    next_order: int = 0
    away: bool = False  # timed out, but may come back


class Room:
    def __init__(self, name: str, config: Config, rotation: Rotation, seed: int | None, now: float) -> None:
        self.name = name
        self.match = Match(rotation, seed, running=config.private)
        self.seats: list[Seat] = []
        self._config = config
        self._bots = BotManager(self.match, config.bot_level, seed)
        self.departures = Departures(self.match)
        self._snapshots = SnapshotSender(self.match.world)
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

    @property
    def idlest(self) -> Seat | None:
        """The player who would give way to a newcomer."""
        idle = (seat for seat in self.seats if seat.fighter and seat.warned and not seat.away)
        seat = min(idle, key=lambda seat: seat.active_at, default=None)
        return seat if seat and self.match.now >= seat.active_at + IDLE_LIMIT else None

    def seats_of(self, person: Person) -> list[Seat]:
        """Those held from the same folder under the same name."""
        return [s for s in self.seats if person.shares_identity(s.person) and person.shares_name(s.person)]

    def seat(self, peer: Peer, person: Person, request: Join, now: float, old: Seat | None = None) -> Seat:
        """`old` is the person's own seat, whose link is dead. It is taken over."""
        self.pause(False, now)
        fighter, returning = None, self.departures.knows(person)
        if old and old.fighter and not old.away and not request.watch:
            fighter = old.fighter
            self.match.roster.hand_over(fighter)
            old.fighter = None
        if old:
            self._vacate(old)
        names = {seat.name for seat in self.seats} | {f.name for f in self.match.world.fighters.values()}
        name = fighter.name if fighter else distinct(request.name, names)
        if not (fighter or request.watch):
            if self.players >= self._config.room_size and (idle := self.idlest):
                self._make_watcher(idle)
            self._fill(arriving=1)
            fighter = self.departures.enter(person, name, request.look, request.colour)
        orders = TokenBucket(ORDERS_PER_SECOND, 2 * ORDERS_PER_SECOND, now)
        chat = TokenBucket(CHAT_PER_SECOND, CHAT_BURST, now)
        seat = Seat(
            self, peer, person, name, self._speaker_for(person), fighter, orders, chat, self.match.now
        )
        self.seats.append(seat)
        self._fill()
        self._snapshots.add(peer)
        if old or returning:
            self._snapshots.forget_keyframe()  # it would show this fighter with its last client's orders
        peer.send(Timing(self._epoch, False))
        peer.send(Joined(self.name, fighter.id if fighter else NOBODY, self._config.most_rewind))
        return seat

    def unseat(self, seat: Seat, now: float) -> None:
        self._vacate(seat)
        self._fill()
        self.pause(False, now)

    def step_away(self, seat: Seat, now: float) -> None:
        seat.away = True
        self._snapshots.remove(seat.peer)
        if seat.fighter:
            silence = milliseconds(now - seat.peer.heard_at)
            self.match.roster.leave(seat.fighter, may_return=True, silent_for=silence)

    def come_back(self, seat: Seat) -> None:
        seat.away = False
        self._snapshots.add(seat.peer)
        if seat.fighter:
            seat.fighter = self.match.roster.come_back(seat.fighter)

    def take_orders(self, seat: Seat, message: Orders, now: float) -> None:
        peer, fighter = seat.peer, seat.fighter
        self._snapshots.confirm(peer, message.confirmed, message.missing)
        known = seat.next_order - message.first
        if fighter is None or known < 0:
            return
        match = self.match
        for order in message.orders[known:]:
            if match.orders_waiting(fighter) >= MOST_WAITING_ORDERS or not seat.order_allowance.take(now):
                break
            seat.next_order += 1
            seat.active_at, seat.warned = match.now, False
            rewind = allowed_rewind(peer.delay, self._config.most_rewind) if type(order) is Attack else 0
            match.order(fighter, order, rewind)

    def say(self, seat: Seat, message: Say, address_allowance: TokenBucket, now: float) -> str:
        """Pass a chat line on. Returns it as it was said: empty if it was not."""
        seat.active_at, seat.warned = self.match.now, False
        if not (seat.chat_allowance.take(now) and address_allowance.take(now)):
            seat.peer.send(Notice("You are chatting too fast; that line was not sent."))
            return ""
        if text := clean(message.text):
            team = seat.fighter.team if seat.fighter and message.team else 0
            said = Said(
                seat.fighter.id if seat.fighter else NOBODY, seat.name, text, bool(team), seat.speaker
            )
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
        if time > self.match.now + _STALL:
            self.match.skip_to(time)
        if self._config.bots and not self._paused:
            self._bots.act(time)
        if time >= self._pings_due:
            self._pings_due = time + _PING_INTERVAL
            self._report_pings()
            self._look_after_players()
        self._snapshots.publish(time, self.match.advance(time))

    def _vacate(self, seat: Seat) -> None:
        self.seats.remove(seat)
        self._snapshots.remove(seat.peer)
        self._remove_fighter(seat)

    def _remove_fighter(self, seat: Seat) -> None:
        if fighter := seat.fighter:
            if not seat.away:
                self.match.roster.leave(fighter, may_return=True)
            self.departures.add(seat.person, fighter)

    def _make_watcher(self, seat: Seat) -> None:
        self._remove_fighter(seat)
        seat.fighter = None
        sentence = "You were idle, so a newcomer has your seat. Join again to play; your score is kept."
        if len(self.seats) - self.players > self._config.max_watchers:
            seat.peer.close(Reason.KICKED, sentence)
        else:
            seat.peer.send(Unseated())
            seat.peer.send(Notice(sentence))

    def _speaker_for(self, person: Person) -> str:
        """Two players from one folder get different tags, so that muting one does not mute both."""
        taken = {seat.speaker for seat in self.seats}
        tags = (f"{person.identity[:8]}-{number}" for number in itertools.count())
        return next(tag for tag in tags if tag not in taken) if person.identity else ""

    def _look_after_players(self) -> None:
        """Warn the idle, and tell those who have been moved to the other team."""
        world, now = self.match.world, self.match.now
        contested = not self._config.private or self.players >= self._config.room_size
        for seat in self.seats:
            if not (fighter := seat.fighter) or seat.away:
                continue
            if seat.team and fighter.team and fighter.team != seat.team:
                seat.peer.send(Notice("You have been moved to the other team, to even the sides."))
            seat.team = fighter.team
            idle = now - seat.active_at
            if not (world.mode.respawns or fighter.hp) and idle < _WAITING_GRACE:
                seat.active_at = min(seat.active_at + _PING_INTERVAL, now)
            elif idle >= IDLE_WARNING and contested and not seat.warned:
                seat.warned, seat.active_at = (
                    True,
                    max(seat.active_at, now - IDLE_WARNING - 2 * _PING_INTERVAL),
                )
                seat.peer.send(
                    Notice("You are idle. Move, or a newcomer may get your seat when the room is full.")
                )

    def _fill(self, arriving: int = 0) -> None:
        self._bots.fill(min(self._config.bots, self._config.room_size - self.players - arriving))

    def _report_pings(self) -> None:
        for seat in self.seats:
            if (fighter := seat.fighter) and not seat.away:
                ping = max(milliseconds(seat.peer.clock.rtt), 1)
                if not fighter.ping or abs(ping - fighter.ping) > 10 + ping / 5:
                    self.match.record(PingMeasured(self.match.now, fighter.id, ping))
