"""What public rooms and parties have in common: seats, orders, bots, the clock and the tick."""

import math
from abc import ABC, abstractmethod

from game.bots import BotManager
from game.common.text import distinct
from game.messages import Join, Joined, Notice, Orders, Pace, Pause, RoomInfo, Timing, Unseated
from game.messages.party import PartyRequest
from game.server.operations.config import Config
from game.server.rooms.departures import Departures
from game.server.rooms.idle import CHECK_INTERVAL, check_idle, longest_idle
from game.server.rooms.room_bans import RoomBans
from game.server.rooms.seat import CHAT_BURST, CHAT_PER_SECOND, Person, Seat, speaker_tag, tell
from game.server.rooms.snapshot_delivery import SnapshotSender
from game.sim.combat.lag_compensation import LONGEST_BATCH, LONGEST_HIT_DELAY, allowed_rewind
from game.sim.facts import PingMeasured
from game.sim.fighter import Fighter
from game.sim.match import Match
from game.sim.orders import Attack
from game.sim.units import NOBODY, milliseconds
from net import Failure, Message, Peer, Reason
from net.security.rate_limits import TokenBucket

ORDERS_PER_SECOND = 40  # a client sends fewer; what is over the limit waits for its repeat
MOST_WAITING_ORDERS = 64
_STALL = 2000  # ms between ticks, beyond which the match is not played through but skips ahead
_HIT_DELAY_STEP = 15  # ms by which a player's link must change before its hit delay follows
STALE_INVITE = "That invite no longer works, because its party is over or has a new one; ask for another."


class Room(ABC):
    is_listed = True

    def __init__(self, name: str, config: Config, match: Match, seed: int | None, now: float) -> None:
        self.name = name
        self.match = match
        self.bans = RoomBans()
        self.seats: list[Seat] = []
        self.batch = LONGEST_BATCH  # as its clients were last told; see `Pace`
        self._config = config
        self._phase = match.world.phase
        self._bots = BotManager(self.match, config.bot_level, seed)
        self.departures = Departures(self.match)
        self._snapshots = SnapshotSender(self.match.world)
        self._epoch = now
        self._paused = False
        self._state_is_stale = False  # so that a burst of changes is sent once, at the end of the tick
        self._check_due = 0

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
        return longest_idle(self.seats, self.match.now)

    @property
    def due(self) -> float:
        """When it next has something to judge or to send again, on the server's clock."""
        if self._paused:
            return math.inf
        # Half a ms more, or rounding could leave the room's time just short of the instant.
        return self._epoch + (min(self.match.due, self._snapshots.repeat_due) + 0.5) / 1000

    def seats_of(self, person: Person) -> list[Seat]:
        """The seats that are held with the same identity and the same name."""
        return [s for s in self.seats if person.shares_identity(s.person) and person.shares_name(s.person)]

    def check_entry(self, person: Person, private: bool, now: float) -> None:
        """Raises Failure. `private` is for someone who meant to open a party of this name."""
        if person.secret:
            raise Failure(Reason.REFUSED, STALE_INVITE)
        if private:
            raise Failure(Reason.REFUSED, f"There is a room called {self.name} already; choose another name.")

    def seat(self, peer: Peer, person: Person, request: Join, now: float, old: Seat | None = None) -> Seat:
        """Seat a client. `old` is a seat of the same person whose link is dead, to be taken over."""
        self._company_changed(now)
        fighter, returning = None, self.departures.knows(person)
        if old and old.fighter and not old.away and not request.watch:
            fighter = old.fighter
            self.match.roster.hand_over(fighter)
            old.fighter = None
        if old:
            self._vacate(old)
        name = fighter.name if fighter else distinct(person.name, self._names_in_use())
        if not (fighter or request.watch):
            if self.players >= self._config.room_size and (idle := self.idlest):
                self._make_watcher(idle)
            self._fill_with_bots(arriving=1)
            fighter = self.departures.enter(person, name, request)
        orders = TokenBucket(ORDERS_PER_SECOND, 2 * ORDERS_PER_SECOND, now)
        chat = TokenBucket(CHAT_PER_SECOND, CHAT_BURST, now)
        speaker, style = speaker_tag(person, self.seats), (request.look, request.colour, request.character)
        seat = Seat(
            self, peer, person, name, speaker, fighter, orders, chat, self.match.now, self.match.now, *style
        )
        self.seats.append(seat)
        self._fill_with_bots()
        self._snapshots.add(peer)
        if old or returning:
            self._snapshots.forget_keyframe()  # it would show this fighter with its last client's orders
        self._welcome(seat, request.scripted)
        peer.send(Timing(now - self.match.now / 1000 if self._paused else self._epoch, self._paused))
        self._send_pace(seat)
        peer.send(Joined(self.name, fighter.id if fighter else NOBODY, self._config.most_rewind))
        return seat

    def unseat(self, seat: Seat, now: float) -> None:
        self._vacate(seat)
        self._fill_with_bots()
        self._company_changed(now)

    def step_away(self, seat: Seat, now: float) -> None:
        seat.away = True
        self._snapshots.remove(seat.peer)
        if seat.fighter:
            silence = milliseconds(now - seat.peer.heard_at)
            self._leave_match(seat.fighter, silence)

    def come_back(self, seat: Seat) -> None:
        seat.away = False
        self._snapshots.add(seat.peer)
        if seat.fighter:
            seat.fighter = self.match.roster.come_back(seat.fighter)

    def take_orders(self, seat: Seat, message: Orders, now: float) -> None:
        """Clients repeat each order until it is answered, so take each number once, and in sequence."""
        peer, fighter = seat.peer, seat.fighter
        self._snapshots.confirm(peer, message.confirmed, message.missing)
        known = seat.next_order - message.first
        if fighter is None or known < 0:
            return
        match = self.match
        for order in message.orders[known:]:
            if match.orders_waiting(fighter) >= MOST_WAITING_ORDERS or not seat.order_limit.take(now):
                break
            seat.next_order += 1
            seat.active_at, seat.warned = match.now, False
            match.order(fighter, order, self._allowed_rewind(peer) if type(order) is Attack else 0)

    def request(self, seat: Seat, request: PartyRequest | Pause, now: float) -> None:
        if isinstance(request, Pause):
            self.pause(request.paused and self._config.private and len(self.seats) == 1, now)

    @abstractmethod
    def kick(self, seat: Seat, target: Seat, now: float) -> None:
        """`seat` has asked for it."""

    def ban(self, target: Seat, until: float) -> None:
        self.bans.add(target.person, [seat.person for seat in self.seats if seat is not target], until)

    def tell_all(self, message: Message) -> None:
        tell(self.seats, message)

    def pause(self, paused: bool, now: float) -> None:
        if paused == self._paused:
            return
        self._paused = paused
        if not paused:
            self._epoch = now - self.match.now / 1000
        self.tell_all(Timing(self._epoch, paused))

    def promise(self, batch: int) -> None:
        """Tell the clients for how many ms the server may hold a fact back."""
        if batch != self.batch:
            self.batch = batch
            for seat in self.seats:
                self._send_pace(seat)

    def run_between_ticks(self, now: float) -> None:
        time = self._time_at(now)
        self._snapshots.publish_between_ticks(time, self.match.advance(time))

    def tick(self, now: float) -> None:
        time = self._time_at(now)
        if not self._paused:
            self._bots.act(time)
        if time >= self._check_due:
            self._check_due = time + CHECK_INTERVAL
            self._check_players()
        self._snapshots.publish(time, self.match.advance(time))
        if self.match.world.phase is not self._phase:
            self._phase = self.match.world.phase
            self._phase_changed()
        if self._state_is_stale:
            self._state_is_stale = False
            self._send_state(self.seats)

    @abstractmethod
    def _phase_changed(self) -> None: ...

    @abstractmethod
    def _send_state(self, seats: list[Seat]) -> None:
        """What clients know of the room besides its match."""

    @abstractmethod
    def _welcome(self, seat: Seat, scripted: bool) -> None: ...

    def _time_at(self, now: float) -> int:
        time = self.match.now if self._paused else int((now - self._epoch) * 1000)
        if time > self.match.now + _STALL:
            self.match.skip_to(time)
        return time

    def _allowed_rewind(self, peer: Peer) -> int:
        return allowed_rewind(peer.delay, self._config.most_rewind, self.batch)

    def _send_pace(self, seat: Seat) -> None:
        seat.peer.send(Pace(self.batch, seat.hit_delay))

    def _bots_wanted(self, players: int) -> int:
        return min(self._config.bots, self._config.room_size - players)

    @property
    def _seats_are_scarce(self) -> bool:
        return not self._config.private or self.players >= self._config.room_size

    def _company_changed(self, now: float) -> None:
        self.pause(False, now)

    def _names_in_use(self) -> set[str]:
        return {seat.name for seat in self.seats} | {f.name for f in self.match.world.contestants}

    def _vacate(self, seat: Seat) -> None:
        self.seats.remove(seat)
        self._snapshots.remove(seat.peer)
        self._remove_fighter(seat)

    def _remove_fighter(self, seat: Seat) -> None:
        if fighter := seat.fighter:
            if not seat.away:
                self._leave_match(fighter)
            self.departures.add(seat.person, fighter)

    def _leave_match(self, fighter: Fighter, silent_for: int = 0) -> None:
        if self._paused:  # nobody flees from a fight that stands still
            self.match.roster.last_hits.pop(fighter.id, None)
        self.match.roster.leave(fighter, may_return=True, silent_for=silent_for)

    def _make_watcher(self, seat: Seat) -> None:
        self._remove_fighter(seat)
        seat.fighter = None
        sentence = "You were idle, so a newcomer has your seat. Join again to play; your score is kept."
        if len(self.seats) - self.players > self._config.max_watchers:
            seat.peer.close(Reason.KICKED, sentence)
        else:
            seat.peer.send(Unseated())
            seat.peer.send(Notice(sentence))

    def _check_players(self) -> None:
        """Follow each player's link, announce changes of team, and warn idle players."""
        match = self.match
        seat_is_wanted = self._seats_are_scarce
        for seat in self.seats:
            if not (fighter := seat.fighter) or seat.away:
                continue
            hit_delay = min(self._allowed_rewind(seat.peer), LONGEST_HIT_DELAY)
            if abs(hit_delay - seat.hit_delay) > _HIT_DELAY_STEP:
                seat.hit_delay = hit_delay
                self._send_pace(seat)
            fighter.lag = seat.hit_delay
            ping = max(milliseconds(seat.peer.clock.rtt), 1)
            if not fighter.ping or abs(ping - fighter.ping) > 10 + ping / 5:
                match.record(PingMeasured(match.now, fighter.id, ping))
            if seat.team and match.world.rules.teams and fighter.team != seat.team:
                seat.peer.send(Notice("You have been moved to the other team, to even the sides."))
            seat.team = fighter.team if match.world.rules.teams else 0
            check_idle(seat, match.now, not (match.world.mode.respawns or fighter.hp), seat_is_wanted)

    def _fill_with_bots(self, arriving: int = 0) -> None:
        self._bots.fill(self._bots_wanted(self.players + arriving))
