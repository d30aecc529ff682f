"""Every message of the game, declared once. Orders and facts, which nest in them, are in `game.sim`."""

from typing import Annotated

from game.messages.party import Ballot, Name, PartyRequest, PartyState, Seated, Secret, Vote
from game.sim.facts import Fact
from game.sim.orders import Order
from game.sim.units import Colour, Count, FighterId, Instant, Look
from net import Failure, Message, Range, Reason, Registry, Size, Wire, message

VERSION = 2
MOST_ORDERS = 16  # in one message
MOST_SIBLINGS = 32
LONGEST_PASSWORD = 256

Line = Annotated[str, Size(400)]
Seconds = Annotated[float, Range(-1e12, 1e12)]


def check_password(password: str) -> None:
    if len(password) > LONGEST_PASSWORD or not password.isprintable():
        sentence = f"A password is up to {LONGEST_PASSWORD} characters that can be typed."
        raise Failure(Reason.PASSWORD, sentence)


# From a client.


@message(0)
class Login(Message):
    """The first message. The password is empty if the player gave none."""

    password: Annotated[str, Size(LONGEST_PASSWORD)]
    identity: Annotated[bytes, Size(32)] = b""  # the same at each visit to this server; empty for none
    secret: Secret = b""  # of an invite; it stands in for the password, but only to join that party


@message(1)
class ListRooms(Message):
    pass


@message(2)
class Join(Message):
    room: Name  # empty for any room with a free seat; a new name opens a room
    name: Name
    look: Look
    colour: Colour
    watch: bool
    character: Name = ""  # empty to go by `look`
    private: bool = False  # opens the room as a party
    scripted: bool = False  # in a party, a script counts as ready


@message(3, reliable=False)
class Orders(Message):
    """The client repeats each order until it is answered. The server takes each number once, in order."""

    confirmed: Count  # the number of the next fact that the client needs; 0 before its first keyframe
    missing: bool  # the client has seen a gap
    first: Count  # the number of the first order here
    orders: Annotated[tuple[Order, ...], Size(MOST_ORDERS)]


@message(4)
class Say(Message):
    text: Line
    team: bool


@message(5)
class Pause(Message):
    """The server obeys this only from a party's owner, or someone alone on a private server."""

    paused: bool


# From the server.


@message(0)
class RoomInfo(Message):
    name: Name
    mode: Name
    arena: Name
    players: Count
    size: Count


@message(16)
class Rooms(Message):
    server: Name
    rooms: Annotated[tuple[RoomInfo, ...], Size(1000)]
    hosted: bool = False  # by a window, so whoever joins lands in its one party


@message(17)
class Joined(Message):
    room: Name
    id: FighterId  # NOBODY for a watcher
    most_rewind: Annotated[int, Range(0, 1000)]


@message(18)
class Timing(Message):
    """A room's instants are milliseconds since `epoch` on the server's clock."""

    epoch: Seconds
    paused: bool


@message(19, reliable=False)
class Snapshot(Message):
    """A room's facts are numbered from 1. A snapshot holds all from `first`, its baseline, to the latest."""

    first: Count
    facts: tuple[Fact, ...]


@message(20, reliable=False)
class Keyframe(Message):
    """A full snapshot: facts that build the world as it stood before fact number `next`."""

    time: Instant
    tick: Count  # how many the room has run
    next: Count
    facts: tuple[Fact, ...]


@message(21)
class Said(Message):
    id: FighterId
    name: Name
    text: Line
    team: bool
    speaker: Name = ""  # stays the same when that player comes back under another name


@message(22)
class Notice(Message):
    """From the server itself: its greeting, or a line from its operator."""

    text: Line


@message(23)
class Status(Message):
    """The answer to a status query. Its fields stay the same in every version."""

    version: Count
    instance: Count  # random, so that a server with several addresses is listed once
    name: Name
    players: Count
    locked: bool  # has a password


@message(24)
class Redirect(Message):
    """In answer to `Join`: another server holds that room. Log in and ask again there."""

    address: Annotated[str, Size(300)]  # HOST:PORT; a loopback host means the sender's own
    fingerprint: Annotated[str, Size(64, 64)]  # to expect, unless one is remembered


@message(25)
class Siblings(Message):
    """Servers that share this one's rooms: where to go if it is lost."""

    servers: Annotated[tuple[Redirect, ...], Size(MOST_SIBLINGS)]


@message(26)
class Unseated(Message):
    """The player now watches, by choice or because its seat has gone to a newcomer."""


@message(40)
class Pace(Message):
    """How long the server may take, in ms. It comes with the seat, and again with each change."""

    batch: Annotated[int, Range(0, 1000)]  # from a fact's instant until it is sent
    hit_delay: Annotated[int, Range(0, 1000)]  # from a click until its hit lands on this player, at least


FromClient = Login | ListRooms | Join | Orders | Say | Pause | PartyRequest | Vote
FromServer = (
    Rooms
    | Joined
    | Timing
    | Pace
    | Snapshot
    | Keyframe
    | Said
    | Notice
    | Status
    | Redirect
    | Siblings
    | Unseated
    | PartyState
    | Seated
    | Ballot
)

WIRE = Wire(Registry(FromClient, FromServer), "brawl", VERSION)
