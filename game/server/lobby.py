"""Lets clients in, and hands each to its room."""

import logging
import secrets
from collections.abc import Callable

from game.common.text import NAME_LIMIT, ROOM_LIMIT, clean, skeleton
from game.messages import VERSION, Join, ListRooms, Login, Notice, Orders, Pause, Rooms, Say, Status
from game.server.config import Config
from game.server.room import Room, Seat
from game.sim.catalogue import Rotation
from net import Failure, Handler, Peer, ProtocolError, Reason

log = logging.getLogger("brawl")


class Lobby(Handler):
    """A peer's `data` is its Seat, once it has one."""

    def __init__(self, config: Config, clock: Callable[[], float]) -> None:
        """Raises FileError if a rule set or arena is wrong."""
        self.config = config
        self.rooms: dict[str, Room] = {}  # by the skeleton of their names
        self._clock = clock
        self._rotation = Rotation(config.modes, config.arenas)
        self._admitted: set[Peer] = set()
        self._rooms_opened = 0
        self._instance = secrets.randbits(32)

    def tick(self, now: float) -> None:
        for room in list(self.rooms.values()):
            try:
                room.tick(now)
            except Exception:
                log.exception("room %r failed", room.name)
                del self.rooms[skeleton(room.name)]
                for seat in room.seats:
                    seat.peer.data = None
                    seat.peer.close(Reason.REFUSED, "The room ran into an error; join again.")

    def received(self, peer: Peer, message: object) -> None:
        seat: Seat | None = peer.data
        if seat and type(message) is Orders:
            seat.room.take_orders(seat, message, peer.heard_at)
            return
        match message:
            case Login(password):
                self._log_in(peer, password)
            case ListRooms() if peer in self._admitted:
                peer.send(Rooms(self.config.name, tuple(room.info for room in self.rooms.values())))
            case Join() if peer in self._admitted and not seat:
                self._join(peer, message)
            case Say() if seat:
                seat.room.say(seat, message, self._clock())
            case Pause(paused) if seat:
                seat.room.pause(paused, self._clock())
            case _:
                raise ProtocolError(f"{type(message).__name__} came out of turn")

    def timed_out(self, peer: Peer) -> None:
        if seat := peer.data:
            log.info("%r timed out in room %r", seat.name, seat.room.name)
            seat.room.step_away(seat)

    def resumed(self, peer: Peer) -> None:
        if (seat := peer.data) and seat.away:
            log.info("%r is back in room %r", seat.name, seat.room.name)
            seat.room.come_back(seat)

    def left(self, peer: Peer) -> None:
        self._admitted.discard(peer)
        if seat := peer.data:
            peer.data = None
            log.info("%r left room %r (%s)", seat.name, seat.room.name, peer.ended)
            seat.room.unseat(seat, self._clock())
            if not seat.room.seats:
                del self.rooms[skeleton(seat.room.name)]

    def status(self) -> Status:
        players = sum(room.players for room in self.rooms.values())
        return Status(VERSION, self._instance, self.config.name, players, bool(self.config.password))

    def _log_in(self, peer: Peer, password: str) -> None:
        wanted = self.config.password
        if wanted and not secrets.compare_digest(password.encode(), wanted.encode()):
            problem = "The password is wrong" if password else "This server needs a password"
            raise Failure(Reason.PASSWORD, f"{problem}; ask its host for it.")
        self._admitted.add(peer)

    def _join(self, peer: Peer, request: Join) -> None:
        name = clean(request.name, NAME_LIMIT)
        if not name:
            raise Failure(Reason.REFUSED, "Your name has no visible characters; choose another.")
        room = self._room_for(request)
        if not request.watch and room.players >= self.config.room_size:
            raise Failure(Reason.FULL, f"The room {room.name} is full; join another, or watch.")
        peer.data = seat = room.seat(peer, request, name, self._clock())
        log.info("%r joined room %r from %s", seat.name, room.name, peer.origin)
        if self.config.greeting:
            peer.send(Notice(self.config.greeting))

    def _room_for(self, request: Join) -> Room:
        name = clean(request.room, ROOM_LIMIT)
        if not name:
            open_rooms = [
                r for r in self.rooms.values() if request.watch or r.players < self.config.room_size
            ]
            if open_rooms:
                return max(open_rooms, key=lambda room: room.players)
            names = (f"main {n}" if n > 1 else "main" for n in range(1, len(self.rooms) + 2))
            name = next(name for name in names if skeleton(name) not in self.rooms)
        if skeleton(name) not in self.rooms:
            if len(self.rooms) >= self.config.max_rooms:
                raise Failure(Reason.FULL, "The server cannot open another room; join one that is open.")
            seed = None if self.config.seed is None else self.config.seed + self._rooms_opened
            self._rooms_opened += 1
            self.rooms[skeleton(name)] = Room(name, self.config, self._rotation, seed, self._clock())
        return self.rooms[skeleton(name)]
