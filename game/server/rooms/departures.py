"""Who has left a room lately, so that coming back neither costs nor gains anything.

Anyone can make a new identity, so an identity is trusted only to give a player their own fighter back.
Damage and the wait to respawn, which a cheat would like to lose, also follow the name and the address.
"""

from dataclasses import dataclass, replace

from game.server.rooms.seat import Person
from game.sim.fighter import Fighter
from game.sim.match import Match

MOST_REMEMBERED = 256
REMEMBERED_TIME = 600_000  # ms


@dataclass(frozen=True, slots=True, eq=False)
class _Departure:
    person: Person
    fighter: Fighter
    at: int


class Departures:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._recent: list[_Departure] = []  # the latest first

    def add(self, person: Person, fighter: Fighter) -> None:
        """`fighter` must be in the roster's `absent`."""
        self._recent.insert(0, _Departure(person, fighter, self._match.now))
        self._forget_old()

    def knows(self, person: Person) -> bool:
        return any(person.shares_identity(left.person) for left in self._recent)

    def enter(self, person: Person, name: str, look: int, colour: int) -> Fighter:
        """Bring back the person's fighter, or enter a new one."""
        self._forget_old()
        own = [left for left in self._recent if person.shares_identity(left.person)]
        if not own:
            return self._match.roster.enter(name, look, colour, like=self._inherited_state(person))
        left = max(own, key=lambda left: person.shares_name(left.person))
        self._recent.remove(left)
        fighter = left.fighter
        fighter.name, fighter.look, fighter.colour, fighter.orders = name, look, colour, 0
        return self._match.roster.come_back(fighter)

    def _inherited_state(self, person: Person) -> Fighter | None:
        """The state that a new fighter inherits. The same name from the same address keeps its damage.
        Another name from there may be a housemate, so it only waits as if that fighter were knocked out."""
        neighbours = [left for left in self._recent if left.person.origin == person.origin]
        for left in neighbours:
            if person.shares_name(left.person):
                return left.fighter
        for left in neighbours:
            if left.fighter.hp < self._match.world.rules.health:
                died_at = left.at if left.fighter.hp else left.fighter.died_at
                return replace(left.fighter, hp=0, team=0, died_at=died_at)
        return None

    def _forget_old(self) -> None:
        recent = self._recent
        while recent and (len(recent) > MOST_REMEMBERED or recent[-1].at < self._match.now - REMEMBERED_TIME):
            del self._match.roster.absent[recent.pop().fighter.id]
