"""The book's messages, whatever the dialect.

A `desc` names a connection, usually as `ip:port`. Our (x, y) is the book's (x, z), and a heading
is its eulY: degrees from +z toward +x.
"""

import math
from dataclasses import dataclass

from game.sim.units import Point

WAITING_HP = -100  # with which the book's own server lists a connection that has not entered


@dataclass(frozen=True, slots=True)
class Enter:
    desc: str
    place: Point


@dataclass(frozen=True, slots=True)
class Move:
    desc: str
    place: Point
    heading: float = 0.0  # only ever sent


@dataclass(frozen=True, slots=True)
class Attack:
    desc: str
    heading: float


@dataclass(frozen=True, slots=True)
class Hit:
    """Called Hurt in one dialect. A server that relays it tells either the `hp` left or the `damage`."""

    desc: str
    victim: str
    heading: float = 0.0  # only ever sent
    hp: float | None = None
    damage: float = 0.0


@dataclass(frozen=True, slots=True)
class Die:
    desc: str
    by: str = ""


@dataclass(frozen=True, slots=True)
class Leave:
    desc: str


@dataclass(frozen=True, slots=True)
class Entry:
    desc: str
    place: Point | None  # where the fighter is going; None if that is no number
    hp: float

    @property
    def at_origin(self) -> bool:
        """As every connection is until it has entered."""
        return self.place == (0, 0)


@dataclass(frozen=True, slots=True)
class List:
    """Asks for every connection, and answers with them."""

    entries: tuple[Entry, ...] = ()


Outgoing = Enter | Move | Attack | Hit | List
Incoming = Outgoing | Die | Leave


@dataclass(frozen=True, slots=True)
class Heard:
    message: Incoming | None  # None for one that makes no sense
    at: float  # when it came, on the NetManager's clock


def heading_of(way: Point) -> float:
    return math.degrees(math.atan2(*way)) % 360


def way_of(heading: float) -> Point:
    return math.sin(math.radians(heading)), math.cos(math.radians(heading))
