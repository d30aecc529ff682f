"""The book's messages, whatever the dialect.

A `desc` names a connection, usually as `ip:port`. Our (x, y) is the book's (x, z), and a heading
is its eulY: degrees from +z toward +x.
"""

import math

from msgspec import Struct

from game.sim.units import Point

WAITING_HP = -100  # with which the book's own server lists a connection that has not entered


class Enter(Struct, frozen=True):
    desc: str
    place: Point


class Move(Struct, frozen=True):
    desc: str
    place: Point
    heading: float = 0.0  # only ever sent


class Attack(Struct, frozen=True):
    desc: str
    heading: float


class Hit(Struct, frozen=True):
    """Called Hurt in one dialect. A server that relays it tells either the `hp` left or the `damage`."""

    desc: str
    victim: str
    heading: float = 0.0  # only ever sent
    hp: float | None = None
    damage: float = 0.0


class Die(Struct, frozen=True):
    desc: str
    by: str = ""


class Leave(Struct, frozen=True):
    desc: str


class Entry(Struct, frozen=True):
    desc: str
    place: Point | None  # where the fighter is going; None if that is no number
    hp: float

    @property
    def at_origin(self) -> bool:
        """As every connection is until it has entered."""
        return self.place == (0, 0)


class List(Struct, frozen=True):
    """Asks for every connection, and answers with them."""

    entries: tuple[Entry, ...] = ()


Outgoing = Enter | Move | Attack | Hit | List
Incoming = Outgoing | Die | Leave


class Heard(Struct, frozen=True):
    message: Incoming | None  # None for one that makes no sense
    at: float  # when it came, on the NetManager's clock


def heading_of(way: Point) -> float:
    return math.degrees(math.atan2(*way)) % 360


def way_of(heading: float) -> Point:
    return math.sin(math.radians(heading)), math.cos(math.radians(heading))
