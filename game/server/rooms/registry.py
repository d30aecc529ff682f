"""A server's rooms: which are open, which may be opened, and the list that clients see."""

import itertools
import logging
from collections.abc import Mapping
from dataclasses import dataclass

from game.common.text import ROOM_LIMIT, clean, skeleton
from game.messages import RoomInfo
from game.server.operations.config import Config
from game.server.rooms.departures import Person
from game.server.rooms.room import Room, Seat
from game.sim.catalogue import Rotation
from net import Failure, Reason
from net.security.rate_limits import TokenBuckets

_REFILL_TIME = 30  # seconds in which an address earns back all the rooms that it may open at once

log = logging.getLogger("brawl")


@dataclass(frozen=True)
class _Plan:
    """How a room is played."""

    name: str  # empty for those that players name
    config: Config
    rotation: Rotation

    @classmethod
    def load(cls, name: str, config: Config) -> "_Plan":
        return cls(clean(name, ROOM_LIMIT), config, Rotation(config.modes, config.arenas))

    @property
    def info(self) -> RoomInfo:
        rules, arena = next(iter(self.rotation))
        return RoomInfo(self.name, rules.name, arena.name, 0, self.config.room_size)


class RoomRegistry:
    """Rooms are known by the skeletons of their names. A permanent one runs only while someone is in it."""

    def __init__(self, config: Config) -> None:
        """Raises FileError if a rule set or arena is wrong."""
        self.rooms: dict[str, Room] = {}
        self.failures = 0
        self._config = config
        self._usual = _Plan.load("", config)
        plans = (_Plan.load(room.name, config.for_room(room)) for room in config.rooms)
        self._permanent = {skeleton(plan.name): plan for plan in plans}
        self._openings = TokenBuckets(config.max_per_address / _REFILL_TIME, config.max_per_address)
        self._opened = 0

    @property
    def has_space(self) -> bool:
        return len(self.rooms.keys() - self._permanent.keys()) < self._config.max_rooms

    def listing(self) -> dict[str, RoomInfo]:
        idle = {key: plan.info for key, plan in self._permanent.items()}
        return idle | {key: room.info for key, room in self.rooms.items()}

    def choose(self, person: Person, watch: bool, elsewhere: Mapping[str, RoomInfo], now: float) -> str:
        """A room for someone who names none: the one that they were in, or else one with company."""
        for room in self.rooms.values():
            if any(seat.peer.is_silent(now) for seat in room.seats_of(person)):
                return room.name
        here = self.listing()
        usable = {
            key: info for key, info in {**elsewhere, **here}.items() if watch or info.players < info.size
        }
        for key, room in self.rooms.items():
            if key in usable and room.departures.knows(person):
                return room.name
        if usable:
            best = max(usable, key=lambda key: (usable[key].players > 0, key in here, usable[key].players))
            return usable[best].name
        if idle := next((room for room in self.rooms.values() if room.idlest), None):
            return idle.name
        names = (f"main {number}" if number > 1 else "main" for number in itertools.count(1))
        return next(name for name in names if skeleton(name) not in here and skeleton(name) not in elsewhere)

    def find_or_open(self, name: str, watch: bool, origin: str, now: float) -> Room:
        """A room with a place for one more. Raises Failure."""
        key = skeleton(name)
        room, plan = self.rooms.get(key), self._permanent.get(key, self._usual)
        players, everyone = (room.players, len(room.seats)) if room else (0, 0)
        if watch and everyone - players >= plan.config.max_watchers:
            raise Failure(Reason.FULL, f"The room {name} takes no more watchers; try another.")
        if not watch and players >= plan.config.room_size and not (room and room.idlest):
            raise Failure(Reason.FULL, f"The room {name} is full; join another, or watch.")
        if room:
            return room
        if not (plan.name or self.has_space):
            raise Failure(Reason.FULL, "The server cannot open another room; join one that is open.")
        if not self._openings.of(origin, now).take(now):
            raise Failure(Reason.TOO_FAST, "Your address is opening rooms too fast; wait a moment.")
        seed = None if self._config.seed is None else self._config.seed + self._opened
        self._opened += 1
        room = self.rooms[key] = Room(plan.name or name, plan.config, plan.rotation, seed, now)
        log.info("room %r opened", room.name)
        return room

    def close(self, room: Room, reason: Reason = Reason.CLOSED, sentence: str = "") -> None:
        del self.rooms[skeleton(room.name)]
        room.match.abandon()
        for seat in room.seats:
            seat.peer.data = None
            seat.peer.close(reason, sentence)
            log_leaving(seat)
        log.info("room %r closed", room.name)

    def abandon(self, room: Room) -> Failure:
        """End a room whose code has just raised, since its state can no longer be trusted."""
        log.exception("room %r failed", room.name)
        self.failures += 1
        failure = Failure(Reason.REFUSED, "The room ran into an error; join again.")
        self.close(room, failure.reason, str(failure))
        return failure


def log_leaving(seat: Seat) -> None:
    log.info("%r left room %r (%s)", seat.name, seat.room.name, seat.peer.ended)
