"""What a room knows of each client in it."""

import itertools
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from game.common.text import skeleton
from game.messages import WIRE
from game.server import log
from game.sim.fighter import Fighter
from net import Message, Peer
from net.security.rate_limits import TokenBucket

if TYPE_CHECKING:
    from game.server.rooms.room import Room

CHAT_PER_SECOND, CHAT_BURST = 1, 8


@dataclass(frozen=True, slots=True)
class Person:
    """All that a server can tell players apart by."""

    identity: str  # empty if the client sent none
    name: str  # as it was asked for, without the number that makes it distinct
    origin: str
    secret: bytes = field(default=b"", repr=False)  # of the invite that the person came with

    def shares_name(self, other: "Person") -> bool:
        return skeleton(self.name) == skeleton(other.name)

    def shares_identity(self, other: "Person") -> bool:
        return bool(self.identity) and self.identity == other.identity


@dataclass(slots=True, eq=False)
class Seat:
    room: "Room"
    peer: Peer
    person: Person
    name: str
    speaker: str  # see `Said`
    fighter: Fighter | None  # None for a watcher
    order_limit: TokenBucket
    chat_limit: TokenBucket
    active_at: int  # the instant of the last order or chat line
    seated_at: int
    look: int  # these three are what a watcher in a party gets on taking a fighter
    colour: int
    character: str
    warned: bool = False  # of being idle
    team: int = 0  # as the player last knew it
    hit_delay: int = 0  # as the player was last told; see `Pace`
    next_order: int = 0
    away: bool = False  # timed out, but may come back

    def release(self) -> None:
        """Take the seat from its peer, whose session has ended."""
        self.peer.data = None
        log.info("%r left room %r (%s)", self.name, self.room.name, self.peer.ended)


def tell(seats: list[Seat], message: Message) -> int:
    """Encodes the message once for them all. Returns how many they are."""
    payload = WIRE.codec.encode(message)
    for seat in seats:
        seat.peer.send_encoded(payload, reliable=True)
    return len(seats)


def speaker_tag(person: Person, seats: list[Seat]) -> str:
    """Two players with one identity get different tags, so that muting one does not mute both."""
    taken = {seat.speaker for seat in seats}
    tags = (f"{person.identity[:8]}-{number}" for number in itertools.count())
    return next(tag for tag in tags if tag not in taken) if person.identity else ""
