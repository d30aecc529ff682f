"""A server's rooms: which are open, which may be opened, and which suits a newcomer."""

import itertools
import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVarTuple

from game.common.text import ROOM_LIMIT, clean, skeleton
from game.messages import Join, RoomInfo
from game.server import log
from game.server.operations.config import Config
from game.server.rooms.party.room import PROCESSOR_BURST, PROCESSOR_SHARE, Party
from game.server.rooms.public_room import PublicRoom
from game.server.rooms.room import STALE_INVITE, Room
from game.server.rooms.seat import Person, Seat
from game.sim.catalogue import RULE_SETS, Rotation
from game.sim.combat.characters import BUILT_IN
from game.sim.modes import MODES
from net import Failure, Reason
from net.address import is_loopback
from net.security.rate_limits import TokenBuckets

if TYPE_CHECKING:
    from game.server.operations.directory import Directory

Args = TypeVarTuple("Args")

_REFILL_TIME = 30  # seconds in which an address earns back all the rooms that it may open at once


class _RoomSettings:
    def __init__(self, name: str, config: Config) -> None:
        self.name = clean(name, ROOM_LIMIT)  # empty for the rooms that players name
        self.config = config
        self.rotation = Rotation(config.modes, config.arenas)
        self.choices = self.rotation.setups  # for the players' vote
        if config.any_mode:
            every = Rotation(RULE_SETS, config.arenas).setups
            self.choices = [(rules, arena) for rules, arena in every if MODES[rules.goal].has_end]

    @property
    def info(self) -> RoomInfo:
        rules, arena = next(iter(self.rotation))
        return RoomInfo(self.name, rules.name, arena.name, 0, self.config.room_size)


class RoomRegistry:
    """Rooms are known by the skeletons of their names. A permanent one runs only while someone is in it."""

    def __init__(self, config: Config) -> None:
        """Raises FileError if a rule set or arena is wrong."""
        self.rooms: dict[str, Room] = {}
        self.directory: Directory | None = None
        self.draining = False
        self.failures = 0
        self._config = config
        self._default = _RoomSettings("", config)
        permanent = (_RoomSettings(room.name, config.for_room(room)) for room in config.rooms)
        self._permanent = {skeleton(settings.name): settings for settings in permanent}
        rotations = (settings.rotation for settings in (self._default, *self._permanent.values()))
        self.characters = set(BUILT_IN).union(*(rotation.characters for rotation in rotations))
        self._openings = TokenBuckets(config.max_per_address / _REFILL_TIME, config.max_per_address)
        self._opened = 0
        self._party_budgets = TokenBuckets(PROCESSOR_SHARE, PROCESSOR_BURST)

    @property
    def has_space(self) -> bool:
        return len(self.rooms.keys() - self._permanent.keys()) < self._config.max_rooms

    @property
    def seats(self) -> list[Seat]:
        return [seat for room in self.rooms.values() for seat in room.seats]

    @property
    def elsewhere(self) -> dict[str, RoomInfo]:
        """The rooms of the other servers in the directory."""
        return self.directory.rooms if self.directory else {}

    def listing(self) -> dict[str, RoomInfo]:
        empty = {key: settings.info for key, settings in self._permanent.items()}
        return empty | {key: room.info for key, room in self.rooms.items() if room.is_listed}

    def name_for(self, person: Person, request: Join, now: float) -> str:
        """Everyone who comes to a window's Host is a guest at its one party."""
        if self._config.hosted:
            return "main"
        if named := clean(request.room, ROOM_LIMIT):
            return named
        return (
            f"party-{secrets.token_hex(3)}" if request.private else self._choose(person, request.watch, now)
        )

    def _choose(self, person: Person, watch: bool, now: float) -> str:
        """Matchmaking, for someone who names no room: the one that they were in, or else the fullest."""
        for room in self.rooms.values():
            if room.is_listed and any(seat.peer.is_silent(now) for seat in room.seats_of(person)):
                return room.name
        here = self.listing()
        known = self.elsewhere | here
        usable = {key: info for key, info in known.items() if watch or info.players < info.size}
        shut = {key for key, room in self.rooms.items() if room.bans.shuts_out(person, now)}
        usable = {key: info for key, info in usable.items() if key not in shut}
        for key, room in self.rooms.items():
            if key in usable and room.departures.knows(person):
                return room.name
        if usable:
            best = max(usable, key=lambda key: (usable[key].players > 0, key in here, usable[key].players))
            return usable[best].name
        if idle := next((room for key, room in self.rooms.items() if room.idlest and key not in shut), None):
            return idle.name
        names = (f"main {number}" if number > 1 else "main" for number in itertools.count(1))
        return next(name for name in names if skeleton(name) not in known.keys() | self.rooms.keys())

    def find_or_open(self, person: Person, request: Join, now: float) -> Room:
        """A room with a place for one more. Raises Failure."""
        name, watch, key = request.room, request.watch, skeleton(request.room)
        room, settings = self.rooms.get(key), self._permanent.get(key, self._default)
        players, everyone = (room.players, len(room.seats)) if room else (0, 0)
        if watch and everyone - players >= settings.config.max_watchers:
            raise Failure(Reason.FULL, f"The room {name} takes no more watchers; try another.")
        if not watch and players >= settings.config.room_size and not (room and room.idlest):
            raise Failure(Reason.FULL, f"The room {name} is full; join another, or watch.")
        if room:
            return room
        if person.secret:
            raise Failure(Reason.REFUSED, STALE_INVITE)
        if request.private and settings.name:
            raise Failure(Reason.REFUSED, f"There is a room called {name} already; choose another name.")
        if self._config.hosted and not (request.private and is_loopback(person.origin.partition("/")[0])):
            raise Failure(Reason.REFUSED, "The host has not opened the party yet; try again.")
        if not (settings.name or self.has_space):
            raise Failure(Reason.FULL, "The server cannot open another room; join one that is open.")
        if not self._openings.of(person.origin, now).take(now):
            raise Failure(Reason.TOO_FAST, "Your address is opening rooms too fast; wait a moment.")
        seed = None if self._config.seed is None else self._config.seed + self._opened
        self._opened += 1
        if request.private:
            room = Party(name, settings.config, seed, self._party_budgets, now)
        else:
            room = PublicRoom(
                settings.name or name, settings.config, settings.rotation, settings.choices, seed, now
            )
        self.rooms[key] = room
        log.info("room %r opened", room.name)
        return room

    def close(self, room: Room, reason: Reason = Reason.CLOSED, sentence: str = "") -> None:
        del self.rooms[skeleton(room.name)]
        room.match.abandon()
        for seat in room.seats:
            seat.peer.close(reason, sentence)
            seat.release()
        log.info("room %r closed", room.name)

    def guard(self, room: Room, action: Callable[[*Args], object], *arguments: *Args) -> None:
        """Run a room's code, so that an error in it ends only that room."""
        try:
            action(*arguments)
        except Exception:
            self.fail(room)

    def fail(self, room: Room) -> Failure:
        """End a room whose code has just raised, since its state can no longer be trusted."""
        log.exception("room %r failed", room.name)
        self.failures += 1
        failure = Failure(Reason.REFUSED, "The room ran into an error; join again.")
        self.close(room, failure.reason, str(failure))
        return failure
