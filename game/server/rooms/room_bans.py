"""Who is shut out of one room, by its owner or by a vote. These bans are not stored."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from game.server.rooms.seat import Person

MOST_BANS = 256


class _Ban(NamedTuple):
    person: Person
    by_identity: bool
    by_address: bool
    until: float


class RoomBans:
    def __init__(self) -> None:
        self._bans: deque[_Ban] = deque(maxlen=MOST_BANS)

    def add(self, person: Person, others: Sequence[Person], until: float) -> None:
        """A new identity is free, so the address is banned too. What `others` share with it is spared."""
        by_identity = not any(person.shares_identity(other) for other in others)
        by_address = all(person.origin != other.origin for other in others)
        self._bans.append(_Ban(person, by_identity, by_address, until))

    def shuts_out(self, person: Person, now: float) -> bool:
        return any(
            (person.shares_identity(ban.person) and (ban.by_identity or person.shares_name(ban.person)))
            or (person.origin == ban.person.origin and (ban.by_address or person.shares_name(ban.person)))
            for ban in self._bans
            if now < ban.until
        )
