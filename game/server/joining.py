"""From a `Join` to a seat: choosing the room, redirecting to another server, and taking a seat back.

A player whose game crashed joins again before the old session has timed out, and should get the old seat. But
a second window of the same player must not steal it. So the old link is probed, and the request waits until
that link has either answered or fallen silent.
"""

from collections.abc import Callable

from game.common.text import NAME_LIMIT, clean, skeleton
from game.messages import Join, Redirect
from game.server import log
from game.server.access.admission import Client
from game.server.rooms.registry import RoomRegistry
from game.server.rooms.seat import Person, Seat
from game.sim.rules_file import character_key
from net import Failure, Peer, Reason


class Joining:
    def __init__(self, registry: RoomRegistry, clock: Callable[[], float], welcome: Callable[[Seat], None]):
        self._registry = registry
        self._clock = clock
        self._welcome = welcome
        self._waiting: list[tuple[Peer, Person, Join, float]] = []  # with the time of the probe

    def join(self, peer: Peer, client: Client, request: Join) -> None:
        """Raises Failure."""
        registry = self._registry
        person = Person(client.identity, clean(request.name, NAME_LIMIT), peer.origin, client.secret)
        if not person.name:
            raise Failure(Reason.REFUSED, "Your name has no visible characters; choose another.")
        character = request.character = character_key(request.character)
        if character and character not in registry.characters and not (client.secret or request.private):
            known = ", ".join(sorted(registry.characters))
            raise Failure(Reason.REFUSED, f"This server has no character called {character}; it has {known}.")
        request.room = registry.name_for(person, request, self._clock())
        key = skeleton(request.room)
        if registry.directory and (registry.draining or key not in registry.rooms):
            registry.directory.place(key, lambda holder: self._continue(peer, person, request, None, holder))
        else:
            self._seat(peer, person, request, None)

    def retry_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        for arguments in waiting:
            self._continue(*arguments, holder=None)

    def _continue(
        self, peer: Peer, person: Person, request: Join, probed_at: float | None, holder: Redirect | None
    ) -> None:
        if peer.ended or peer.timed_out:
            peer.close(Reason.TIMED_OUT)
        elif holder:
            log.info("%r was sent to %s for room %r", person.name, holder.address, request.room)
            peer.send(holder)
            peer.close(Reason.CLOSED, f"That room is on {holder.address}; connect there.")
        else:
            try:
                self._seat(peer, person, request, probed_at)
            except Failure as failure:
                peer.close(failure.reason, str(failure))

    def _seat(self, peer: Peer, person: Person, request: Join, probed_at: float | None) -> None:
        registry, now = self._registry, self._clock()
        since = now if probed_at is None else probed_at
        room = registry.rooms.get(skeleton(request.room))
        own_seats = room.seats_of(person) if room else []
        old = next((seat for seat in own_seats if seat.peer.is_silent(now)), None)
        if not old and any(seat.peer.heard_at <= since for seat in own_seats):
            for seat in own_seats if since == now else ():
                seat.peer.request_echo()
            self._waiting.append((peer, person, request, since))
            return
        if room:
            room.check_entry(person, request.private, now)
        if registry.draining and not old:
            raise Failure(Reason.SHUTDOWN, "The server is closing; join another, or come back later.")
        if peer.over_limit and not old:
            raise Failure(Reason.FULL, "The server is full; try again later.")
        if not (room and old and request.watch == (old.fighter is None)):
            room = registry.find_or_open(person, request, now)
        if old:
            peer.over_limit = False
            sentence = "You have joined again from another window, which has your seat now."
            old.peer.close(Reason.KICKED, sentence)
            old.release()
        try:
            peer.data = room.seat(peer, person, request, now, old)
        except Exception as error:
            raise registry.fail(room) from error
        self._welcome(peer.data)
