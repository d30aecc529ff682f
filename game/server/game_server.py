"""The game's end of each session: it passes a client's messages to admission, joining or its room."""

import functools
import math
import secrets
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from game import messages
from game.common.text import ROOM_LIMIT, clean
from game.messages import Join, ListRooms, Login, Orders, Pause, Say
from game.messages.party import ChangeSelf, Configure, Upload, UsePower, Vote
from game.server import log
from game.server.access.admission import Admission, ClientState
from game.server.joining import Joining
from game.server.operations.config import Config
from game.server.operations.drain import Drain
from game.server.pacing import Pacer
from game.server.rooms.chat import ADDRESS_CHAT_BURST, ADDRESS_CHAT_PER_SECOND, say
from game.server.rooms.public_room import PublicRoom
from game.server.rooms.registry import RoomRegistry
from game.server.rooms.room import Room
from game.server.rooms.seat import Seat, tell
from net import Failure, Handler, Peer, ProtocolError, Reason
from net.security.rate_limits import TokenBuckets

if TYPE_CHECKING:
    from game.server.access.ban_file import BanFile

MOST_LISTED = 256  # rooms in the list, the fullest first; the rest can still be joined by name
_TOLD_PER_TICK = 64  # seats; to tell 2,000 of a new pace at once would take longer than a tick


class GameServer(Handler):
    """A peer's `data` is its Seat, once it has one."""

    def __init__(self, config: Config, clock: Callable[[], float], bans: "BanFile | None" = None) -> None:
        """Raises FileError if a rule set or arena is wrong."""
        self.config = config
        self.name = clean(config.name, ROOM_LIMIT) or Config.name
        self.admission = Admission(config.password, bans, local_only=config.hosted)
        self.registry = RoomRegistry(config)
        self.rooms = self.registry.rooms
        self.pacer = Pacer()
        self.joins = 0
        self.endings: Counter[Reason] = Counter()
        self.refusals: Counter[Reason] = Counter()
        self._clock = clock
        self._untold: list[Room] = []  # of the pacer's latest promise
        self._drain: Drain | None = None
        self._instance = secrets.randbits(32)
        self._siblings = messages.Siblings(())
        self._joining = Joining(self.registry, clock, self._welcome)
        self._chat_limits = TokenBuckets(ADDRESS_CHAT_PER_SECOND, ADDRESS_CHAT_BURST)
        # However often clients ask, these are computed once between sweeps or changes of seats.
        self._listing = functools.cache(self._encode_listing)
        self._players = functools.cache(lambda: sum(room.players for room in self.rooms.values()))
        self._listed: dict[Peer, bool] = {}  # who has had the list since the last sweep, and if they ask anew

    def next_run(self) -> float:
        """When `run` has something to do, unless more orders come first."""
        if self.pacer.is_batching:
            return self.pacer.next_run(-math.inf)
        return self.pacer.next_run(min([room.due for room in self.rooms.values()], default=math.inf))

    def run(self, now: float) -> bool:
        """Run the rooms that are due, if it is time. True if that was a tick."""
        if now < self.next_run():
            return False
        if self.pacer.start_run(now):
            self.tick(now)
            return True
        for room in [room for room in self.rooms.values() if room.due <= now]:
            self.registry.guard(room, room.run_between_ticks, now)
        return False

    def tick(self, now: float) -> None:
        if self.pacer.review_is_due(now):
            self.pacer.review(now, sum([len(room.seats) for room in self.rooms.values()]))
            self._untold = [room for room in self.rooms.values() if room.batch != self.pacer.promised]
        told = 0
        while self._untold and told < _TOLD_PER_TICK:
            room = self._untold.pop()
            room.promise(self.pacer.promised)
            told += len(room.seats)
        self._joining.retry_waiting()
        for room in list(self.rooms.values()):
            try:  # here and for orders not through `guard`, since the call would cost as much as a quiet tick
                room.tick(now)
            except Exception:
                self.registry.fail(room)

    def drain(self, done: Callable[[], object]) -> None:
        """Seat nobody new, and call `done` once the matches are over."""
        self._drain = self._drain or Drain(self.registry, self.config.drain_time, done, self._clock())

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
                self.registry.fail(seat.room)
            return
        client, now = self.admission.clients[peer], self._clock()
        match message:
            case Login() if client.state is ClientState.CONNECTED:
                self.admission.log_in(peer, message, now)
            case ListRooms() if client.state is not ClientState.CONNECTED:
                if seat or not client.secret:  # an invite that has yet to be checked shows nothing
                    self._list_rooms(peer)
            case Join() if client.state is ClientState.LOGGED_IN:
                client.state = ClientState.JOINING
                self._joining.join(peer, client, message)
            case Say() | Pause() | Vote() | Configure() | UsePower() | ChangeSelf() if (
                not client.requests.take(now)
            ):
                raise Failure(Reason.TOO_FAST, "You kept chatting too fast; slow down and join again.")
            case Say() if seat:
                address_limit = self._chat_limits.of(peer.origin, now)
                self.registry.guard(seat.room, say, seat, message, address_limit, now)
            case Pause() | Configure() | Upload() | UsePower() | ChangeSelf() if seat:
                self.registry.guard(seat.room, seat.room.request, seat, message, now)
            case Vote(candidate) if seat and isinstance(seat.room, PublicRoom):
                self.registry.guard(seat.room, seat.room.vote, seat, candidate)
            case Say() | Pause() if client.state is ClientState.JOINING:
                pass  # it has no room yet
            case _:
                raise ProtocolError(f"{type(message).__name__} came out of turn")

    def timed_out(self, peer: Peer) -> None:
        if seat := peer.data:
            log.info("%r timed out in room %r", seat.name, seat.room.name)
            self.registry.guard(seat.room, seat.room.step_away, seat, self._clock())

    def resumed(self, peer: Peer) -> None:
        self.admission.turn_away_if_banned(peer)
        if (seat := peer.data) and seat.away and not peer.ended:
            log.info("%r is back in room %r from %s", seat.name, seat.room.name, peer.latest_origin)
            self.registry.guard(seat.room, seat.room.come_back, seat)

    def left(self, peer: Peer) -> None:
        client = self.admission.leave(peer, self._clock())
        self.endings[peer.ended or Reason.CLOSED] += 1
        if seat := peer.data:
            seat.release()
            self.registry.guard(seat.room, self._unseat, seat)
            self._clear_caches()
        elif client.state is not ClientState.SEATED and peer.ended is not Reason.CLOSED:
            log.info("%s was sent away (%s)", peer.latest_origin, peer.ended)

    def status(self) -> messages.Status | None:
        if self._drain:
            return None
        locked = bool(self.config.password)
        return messages.Status(messages.VERSION, self._instance, self.name, self._players(), locked)

    def sweep(self, now: float) -> None:
        self._clear_caches()
        self.admission.sweep(now)
        listed, self._listed = self._listed, {}
        for peer, asking in listed.items():
            if asking:
                self._list_rooms(peer)
        if self._drain:
            self._drain.sweep(now)
        if directory := self.registry.directory:
            directory.publish(self.registry, len(self.admission.clients) >= self.config.limits.sessions)
            if (siblings := directory.siblings) != self._siblings:
                self._siblings = siblings
                self.broadcast(siblings)

    def broadcast(self, message: messages.Notice | messages.Siblings) -> int:
        """Send a message to every seated client. Returns how many there are."""
        return tell(self.registry.seats, message)

    def _welcome(self, seat: Seat) -> None:
        client = self.admission.clients[seat.peer]
        client.state, client.name = ClientState.SEATED, seat.name
        self.joins += 1
        seat.room.promise(self.pacer.promised)
        self._clear_caches()
        log.info("%r joined room %r from %s", seat.name, seat.room.name, seat.peer.latest_origin)
        if greeting := clean(self.config.greeting):
            seat.peer.send(messages.Notice(greeting))
        if self._siblings.servers:
            seat.peer.send(self._siblings)

    def _unseat(self, seat: Seat) -> None:
        seat.room.unseat(seat, self._clock())
        if not seat.room.seats:
            self.registry.close(seat.room)

    def _list_rooms(self, peer: Peer) -> None:
        """A client gets one list between sweeps. A further request is answered at the next sweep."""
        again = self._listed[peer] = peer in self._listed
        if not again:
            peer.send_encoded(self._listing(), reliable=True)

    def _encode_listing(self) -> bytes:
        rooms = {} if self._drain else self.registry.listing()
        for key, info in self.registry.elsewhere.items():
            if key not in rooms or info.players > rooms[key].players:
                rooms[key] = info
        fullest = sorted(rooms.values(), key=lambda info: -info.players)[:MOST_LISTED]
        return messages.WIRE.codec.encode(messages.Rooms(self.name, tuple(fullest), self.config.hosted))

    def _clear_caches(self) -> None:
        self._listing.cache_clear()
        self._players.cache_clear()
