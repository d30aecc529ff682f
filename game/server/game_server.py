"""Lets clients in, and hands each to its room."""

import functools
import logging
import secrets
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from game.common.text import NAME_LIMIT, ROOM_LIMIT, clean, skeleton
from game.messages import (
    VERSION,
    WIRE,
    Join,
    ListRooms,
    Login,
    Notice,
    Orders,
    Pause,
    Redirect,
    Rooms,
    Say,
    Siblings,
    Status,
)
from game.server.access.admission import Admission, Standing
from game.server.access.ban_file import BanFile
from game.server.operations.config import Config
from game.server.operations.drain import Drain
from game.server.rooms.departures import Person
from game.server.rooms.registry import RoomRegistry, log_leaving
from game.server.rooms.room import Seat
from net import Failure, Handler, Peer, ProtocolError, Reason
from net.security.rate_limits import TokenBuckets

if TYPE_CHECKING:
    from game.server.operations.directory import Directory

MOST_LISTED = 256  # rooms in the list, the fullest first; the rest can still be joined by name
ADDRESS_CHAT_PER_SECOND, ADDRESS_CHAT_BURST = 3, 24  # so that rejoining earns no more lines

log = logging.getLogger("brawl")


class GameServer(Handler):
    """A peer's `data` is its Seat, once it has one."""

    def __init__(self, config: Config, clock: Callable[[], float], bans: BanFile | None = None) -> None:
        """Raises FileError if a rule set or arena is wrong."""
        self.config = config
        self.name = clean(config.name, ROOM_LIMIT) or Config.name
        self.admission = Admission(config.password, bans)
        self.registry = RoomRegistry(config)
        self.rooms = self.registry.rooms
        self.directory: Directory | None = None
        self.draining: Drain | None = None
        self.joins = 0
        self.endings: Counter[Reason] = Counter()
        self.refusals: Counter[Reason] = Counter()
        self._clock = clock
        self._instance = secrets.randbits(32)
        self._siblings = Siblings(())
        # However often they are asked for, these are made once between sweeps or changes of seats.
        self._listing = functools.cache(self._encode_listing)
        self._players = functools.cache(lambda: sum(room.players for room in self.rooms.values()))
        self._listed: dict[Peer, bool] = {}  # who has had the list since the last sweep: asking again?
        self._chat = TokenBuckets(ADDRESS_CHAT_PER_SECOND, ADDRESS_CHAT_BURST)
        self._claims: dict[Peer, tuple[Join, float]] = {}  # see `_seat`

    def tick(self, now: float) -> None:
        for peer, (request, _) in list(self._claims.items()):
            self._placed(peer, request, None)
        for room in list(self.rooms.values()):
            try:
                room.tick(now)
            except Exception:
                self.registry.abandon(room)

    def drain(self, done: Callable[[], object]) -> None:
        """Seat nobody new, and call `done` once the matches are over."""
        self.draining = self.draining or Drain(self.registry, self.config.drain_time, done, self._clock())

    def refused(self, origin: str, reason: Reason) -> None:
        self.refusals[reason] += 1
        log.info("%s was sent away (%s)", origin, reason)

    def joined(self, peer: Peer) -> None:
        self.admission.arrive(peer, self._clock())

    def received(self, peer: Peer, message: object) -> None:
        seat: Seat | None = peer.data
        if seat and type(message) is Orders:
            try:
                seat.room.take_orders(seat, message, peer.heard_at)
            except Exception:
                self.registry.abandon(seat.room)
            return
        visitor, now = self.admission.visitors[peer], self._clock()
        match message:
            case Login(password, identity) if visitor.standing is Standing.STRANGER:
                self.admission.log_in(peer, password, identity, now)
            case ListRooms() if visitor.standing is not Standing.STRANGER:
                self._list_rooms(peer)
            case Join() if visitor.standing is Standing.ADMITTED:
                visitor.standing = Standing.JOINING
                self._join(peer, message)
            case Say() | Pause() if not visitor.requests.take(now):
                raise Failure(Reason.TOO_FAST, "You kept chatting too fast; slow down and join again.")
            case Say() if seat:
                self._in_room(seat, lambda: self._say(seat, message, now))
            case Pause(paused) if seat:
                self._in_room(seat, lambda: seat.room.pause(paused, now))
            case Say() | Pause() if visitor.standing is Standing.JOINING:
                pass  # the directory has yet to answer
            case _:
                raise ProtocolError(f"{type(message).__name__} came out of turn")

    def timed_out(self, peer: Peer) -> None:
        if seat := peer.data:
            log.info("%r timed out in room %r", seat.name, seat.room.name)
            self._in_room(seat, lambda: seat.room.step_away(seat, self._clock()))

    def resumed(self, peer: Peer) -> None:
        self.admission.turn_away_if_banned(peer)
        if (seat := peer.data) and seat.away and not peer.ended:
            log.info("%r is back in room %r from %s", seat.name, seat.room.name, peer.latest_origin)
            self._in_room(seat, lambda: seat.room.come_back(seat))

    def left(self, peer: Peer) -> None:
        was_seated = self.admission.visitors[peer].standing is Standing.SEATED
        self.admission.leave(peer)
        self._claims.pop(peer, None)
        self.endings[peer.ended or Reason.CLOSED] += 1
        if seat := peer.data:
            peer.data = None
            log_leaving(seat)
            self._in_room(seat, lambda: self._unseat(seat))
            self._forget_answers()
        elif not was_seated and peer.ended is not Reason.CLOSED:
            log.info("%s was sent away (%s)", peer.latest_origin, peer.ended)

    def status(self) -> Status | None:
        if self.draining:
            return None
        return Status(VERSION, self._instance, self.name, self._players(), bool(self.config.password))

    def sweep(self, now: float) -> None:
        self._forget_answers()
        self.admission.sweep(now)
        listed, self._listed = self._listed, {}
        for peer, asking in listed.items():
            if asking:
                self._list_rooms(peer)
        if self.draining:
            self.draining.sweep(now)
        if self.directory:
            self._keep_in_touch(self.directory)

    def tell_everyone(self, message: Notice | Siblings) -> int:
        """Returns how many that was."""
        payload = WIRE.codec.encode(message)
        seats = [seat for room in self.rooms.values() for seat in room.seats]
        for seat in seats:
            seat.peer.send_encoded(payload, reliable=True)
        return len(seats)

    def _in_room(self, seat: Seat, action: Callable[[], object]) -> None:
        try:
            action()
        except Exception:
            self.registry.abandon(seat.room)

    def _say(self, seat: Seat, message: Say, now: float) -> None:
        if text := seat.room.say(seat, message, self._chat.of(seat.peer.origin, now), now):
            log.info("%r in room %r said %r", seat.name, seat.room.name, text)

    def _unseat(self, seat: Seat) -> None:
        seat.room.unseat(seat, self._clock())
        if not seat.room.seats:
            self.registry.close(seat.room)

    def _list_rooms(self, peer: Peer) -> None:
        """Whoever asks again before the next sweep is answered then."""
        again = self._listed[peer] = peer in self._listed
        if not again:
            peer.send_encoded(self._listing(), reliable=True)

    def _encode_listing(self) -> bytes:
        rooms = {} if self.draining else self.registry.listing()
        for key, info in self.directory.rooms.items() if self.directory else ():
            if key not in rooms or info.players > rooms[key].players:
                rooms[key] = info
        fullest = sorted(rooms.values(), key=lambda info: -info.players)[:MOST_LISTED]
        return WIRE.codec.encode(Rooms(self.name, tuple(fullest)))

    def _forget_answers(self) -> None:
        self._listing.cache_clear()
        self._players.cache_clear()

    def _keep_in_touch(self, directory: "Directory") -> None:
        if self.draining:
            directory.withdraw()
        else:
            clients = len(self.admission.visitors)
            full = clients >= self.config.limits.sessions or not self.registry.has_space
            directory.publish(self.registry.listing(), self.rooms, full)
        if directory.siblings != self._siblings:
            self._siblings = directory.siblings
            self.tell_everyone(self._siblings)

    def _join(self, peer: Peer, request: Join) -> None:
        request.name = clean(request.name, NAME_LIMIT)
        if not request.name:
            raise Failure(Reason.REFUSED, "Your name has no visible characters; choose another.")
        elsewhere = self.directory.rooms if self.directory else {}
        request.room = clean(request.room, ROOM_LIMIT) or self.registry.choose(
            self._person(peer, request), request.watch, elsewhere, self._clock()
        )
        key = skeleton(request.room)
        if self.directory and (self.draining or key not in self.rooms):
            self.directory.place(key, lambda holder: self._placed(peer, request, holder))
        else:
            self._seat(peer, request)

    def _person(self, peer: Peer, request: Join) -> Person:
        return Person(self.admission.visitors[peer].identity, request.name, peer.origin)

    def _placed(self, peer: Peer, request: Join, holder: Redirect | None) -> None:
        if peer.ended or peer.timed_out:
            peer.close(Reason.TIMED_OUT)
        elif holder:
            log.info("%r was sent to %s for room %r", request.name, holder.address, request.room)
            peer.send(holder)
            peer.close(Reason.CLOSED, f"That room is on {holder.address}; connect there.")
        else:
            try:
                self._seat(peer, request)
            except Failure as failure:
                peer.close(failure.reason, str(failure))

    def _seat(self, peer: Peer, request: Join) -> None:
        """If the same person seems to be in the room, wait until that link has spoken or is silent."""
        now, person = self._clock(), self._person(peer, request)
        _, asked_at = self._claims.pop(peer, (request, now))
        room = self.rooms.get(skeleton(request.room))
        twins = room.seats_of(person) if room else []
        old = next((seat for seat in twins if seat.peer.is_silent(now)), None)
        if not old and any(seat.peer.heard_at <= asked_at for seat in twins):
            for seat in twins if asked_at == now else ():
                seat.peer.request_echo()
            self._claims[peer] = request, asked_at
            return
        if self.draining and not old:
            raise Failure(Reason.SHUTDOWN, "The server is closing; join another, or come back later.")
        if peer.over_limit and not old:
            raise Failure(Reason.FULL, "The server is full; try again later.")
        if not (room and old and request.watch == (old.fighter is None)):
            room = self.registry.find_or_open(request.room, request.watch, peer.origin, now)
        if old:
            old.peer.data, peer.over_limit = None, False
            old.peer.close(
                Reason.KICKED, "You have joined again from another window, which has your seat now."
            )
            log_leaving(old)
        try:
            peer.data = seat = room.seat(peer, person, request, now, old)
        except Exception as error:
            raise self.registry.abandon(room) from error
        self.admission.seated(peer)
        self.joins += 1
        self._forget_answers()
        log.info("%r joined room %r from %s", seat.name, room.name, peer.latest_origin)
        if greeting := clean(self.config.greeting):
            peer.send(Notice(greeting))
        if self._siblings.servers:
            peer.send(self._siblings)
